// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where a program spends its cycles and its flash.

#ifndef KARAT_SIMULATE_PROFILE_H
#define KARAT_SIMULATE_PROFILE_H

#include "Simulate/Execution.h"
#include "Simulate/FlashMap.h"

#include <map>

namespace karat {

struct CallCount {
  uint64_t Calls = 0, Cycles = 0;
};

struct FunctionProfile : Piece {
  /// In its own instructions.
  uint64_t OwnCycles = 0;
  /// With its callees and any interrupts. A recursive call adds no cycles here.
  CallCount Whole = {};
  /// By their index in Profile::Functions. A jump to a function's first
  /// instruction counts as a call, and so does an interrupt.
  std::map<uint32_t, CallCount> Callees = {};
};

struct Profile {
  std::string Device;
  uint64_t Flash = 0;
  RunResult Result;
  /// What the program wrote to its UARTs.
  std::string Output;
  /// Their own cycles add up to the program's, as one of them stands for sleep.
  std::vector<FunctionProfile> Functions;

  /// Runs \p P until it ends or reaches the limit of \p Options.
  static llvm::Expected<Profile> measure(const Firmware &P, RunOptions Options);

  /// The own cycles and the bytes of all functions of one kind.
  uint64_t cyclesIn(Piece::Kind What) const;
  uint64_t flashIn(Piece::Kind What) const;

  /// docs/measuring.md describes both.
  std::string json() const;
  std::string callgrind() const;
};

} // namespace karat

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a linked AVR program from reset to exit.

#ifndef KARAT_SIMULATE_EXECUTION_H
#define KARAT_SIMULATE_EXECUTION_H

#include "Simulate/Firmware.h"

namespace karat {

/// The processor between two instructions.
struct Instant {
  /// The byte address of the next instruction.
  uint32_t PC = 0;
  /// While the program has written only one half, this is the old value.
  uint16_t SP = 0;
  uint64_t Cycles = 0;
  /// It sleeps, or is about to.
  bool Asleep = false;
};

struct RunOptions {
  /// Overrides the program's own.
  std::string DeviceName;
  uint64_t MaxCycles = 1'000'000'000;
  /// The functions to time, by any name that Firmware::find takes.
  std::vector<std::string> Timed;
  /// Receives what the program writes to its UARTs.
  llvm::raw_ostream *UART = nullptr;
  /// Sees every instant from reset to the end.
  llvm::function_ref<void(const Instant &)> Observer = {};
};

/// The calls of one function, each from its first instruction through `ret`,
/// with any interrupts in between. A recursive call is part of the outermost.
struct CallProfile {
  uint64_t Calls = 0;
  uint64_t MinCycles = 0, MaxCycles = 0, TotalCycles = 0;
  /// The deepest stack, not counting the function's own return address.
  unsigned Stack = 0;
};

struct RunResult {
  /// What main returned or exit was given; 0 if the program halted otherwise.
  int ExitStatus = 0;
  uint64_t Cycles = 0;
  /// One for each of RunOptions::Timed. Of several functions with one name, it
  /// is that of the last in the file.
  std::vector<CallProfile> Profiles;
  /// Where the program was when it reached RunOptions::MaxCycles.
  std::optional<uint32_t> StoppedAt;

  /// An error if it was stopped.
  llvm::Error requireEnd(const RunOptions &Options) const;
};

/// Runs until `exit`, until the program sleeps or spins on one instruction with
/// interrupts off, or for MaxCycles. A crash is an error.
llvm::Expected<RunResult> runAtMost(const Firmware &P,
                                    const RunOptions &Options);

/// The same, but reaching MaxCycles is an error too.
llvm::Expected<RunResult> run(const Firmware &P, const RunOptions &Options);

} // namespace karat

#endif

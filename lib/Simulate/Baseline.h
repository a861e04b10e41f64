// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A record of one run of a program, to hold later builds of it against.
// docs/measuring.md describes its JSON form.

#ifndef KARAT_SIMULATE_BASELINE_H
#define KARAT_SIMULATE_BASELINE_H

#include "Simulate/Execution.h"

#include <map>

namespace karat {

constexpr unsigned BaselineVersion = 1;

struct Baseline {
  std::string Device;
  uint64_t Flash = 0;
  int ExitStatus = 0;
  /// What the program wrote to its UARTs, with one code point for each byte.
  std::string Output;
  std::map<std::string, CallProfile> Functions;

  /// Runs \p P. Each timed function must complete a call.
  static llvm::Expected<Baseline> measure(const Firmware &P,
                                          RunOptions Options);

  /// Errors start with "Name: ".
  static llvm::Expected<Baseline> parse(llvm::StringRef Text,
                                        llvm::StringRef Name);
  std::string str() const;
};

struct Change {
  /// A figure grew, or the program behaves differently.
  bool IsRegression;
  std::string Description;
};

/// All that differs between two runs.
std::vector<Change> compare(const Baseline &Old, const Baseline &New);

} // namespace karat

#endif // KARAT_SIMULATE_BASELINE_H

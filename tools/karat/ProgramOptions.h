// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options with which a subcommand is told how to run a program.

#ifndef KARAT_TOOLS_PROGRAMOPTIONS_H
#define KARAT_TOOLS_PROGRAMOPTIONS_H

#include "Command.h"
#include "Simulate/Execution.h"

namespace karat {

struct SimulatorOptions {
  /// \p LimitText describes --max-cycles.
  SimulatorOptions(Command &Owner, uint64_t Limit, llvm::StringRef LimitText);

  RunOptions options() const;

  llvm::cl::opt<std::string> MCU;
  llvm::cl::opt<uint64_t> MaxCycles;
};

/// For timing the functions that the user names.
struct ProgramOptions : SimulatorOptions {
  explicit ProgramOptions(Command &Owner);

  RunOptions options() const;

  llvm::cl::list<std::string> Timed;
};

/// For a table of all functions.
struct ProfileOptions : SimulatorOptions {
  explicit ProfileOptions(Command &Owner);

  /// Keeps the rows that are to be shown, and returns how many others it had.
  template <class T> size_t cut(std::vector<T> &Rows) const {
    size_t Omitted = Top != 0 && Rows.size() > Top ? Rows.size() - Top : 0;
    Rows.resize(Rows.size() - Omitted);
    return Omitted;
  }

  llvm::cl::opt<unsigned> Top;
};

} // namespace karat

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "ProgramOptions.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

SimulatorOptions::SimulatorOptions(Command &Owner, uint64_t Limit,
                                   StringRef LimitText)
    : MCU("mcu", cl::desc("The device (default: the one in the file)"),
          cl::value_desc("device"), Owner),
      MaxCycles("max-cycles", cl::desc(LimitText), cl::init(Limit), Owner) {}

RunOptions SimulatorOptions::options() const { return {MCU, MaxCycles, {}}; }

ProgramOptions::ProgramOptions(Command &Owner)
    : SimulatorOptions(Owner, RunOptions().MaxCycles,
                       "Fail after this many cycles (default: a billion)"),
      Timed("time", cl::desc("Time the calls of these functions"),
            cl::value_desc("function"), cl::CommaSeparated, Owner) {}

/// Whether the comma after \p Name is inside its parameters or its template's.
static bool isUnfinished(StringRef Name) {
  return Name.count('(') > Name.count(')') ||
         (Name.count('<') > Name.count('>') && !Name.contains("operator<"));
}

RunOptions ProgramOptions::options() const {
  RunOptions Options = SimulatorOptions::options();
  for (const std::string &Part : Timed)
    if (!Options.Timed.empty() && isUnfinished(Options.Timed.back()))
      Options.Timed.back() += ',' + Part;
    else
      Options.Timed.push_back(Part);
  return Options;
}

// Most firmware never exits. The limit is about six seconds at 16 MHz.
ProfileOptions::ProfileOptions(Command &Owner)
    : SimulatorOptions(Owner, 100'000'000,
                       "Stop after this many cycles (default: 100 million)"),
      Top("top",
          cl::desc("Show this many functions, or all for 0 (default: 20)"),
          cl::init(20), Owner) {}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ProgramOptions.h"

using namespace karat;
using namespace llvm;

ProgramOptions::ProgramOptions(Command &Owner)
    : MCU("mcu", cl::desc("The device (default: the one in the file)"),
          cl::value_desc("device"), Owner),
      Timed("time", cl::desc("Time the calls of these functions"),
            cl::value_desc("function"), cl::CommaSeparated, Owner),
      MaxCycles("max-cycles",
                cl::desc("Fail after this many cycles (default: a billion)"),
                cl::init(RunOptions().MaxCycles), Owner) {}

RunOptions ProgramOptions::options() const {
  return {MCU, MaxCycles, {Timed.begin(), Timed.end()}};
}

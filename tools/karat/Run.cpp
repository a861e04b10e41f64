// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat run`: runs a program in simavr. Its UART goes to standard output, the
// figures to standard error, and its exit status becomes the tool's.

#include "ProgramOptions.h"

#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

static Expected<int> runProgram();
static Command Run("run", "Run an ELF file in simavr", runProgram);

static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::desc("<program.elf>"), Run);
static ProgramOptions Settings(Run);

static void print(StringRef Name, const CallProfile &P) {
  errs() << Name << ": ";
  if (P.Calls == 0) {
    errs() << "no completed call\n";
    return;
  }
  errs() << P.MinCycles;
  if (P.MaxCycles != P.MinCycles)
    errs() << " to " << P.MaxCycles;
  errs() << " cycles, " << P.Stack << " bytes of stack, " << P.Calls
         << (P.Calls == 1 ? " call\n" : " calls\n");
}

static Expected<int> runProgram() {
  Expected<Firmware> P = Firmware::load(Input);
  if (!P)
    return P.takeError();
  RunOptions Options = Settings.options();
  Options.UART = &outs();
  Expected<RunResult> Result = run(*P, Options);
  if (!Result)
    return createFileError(Input, Result.takeError());
  outs().flush();
  errs() << "exit status " << Result->ExitStatus << " after " << Result->Cycles
         << " cycles, " << P->Flash.size() << " bytes of flash\n";
  for (auto [Name, Profile] : zip_equal(Options.Timed, Result->Profiles))
    print(Name, Profile);
  return Result->ExitStatus;
}

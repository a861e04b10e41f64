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

/// \p Names, with one for each function where several have the same.
static Expected<std::vector<std::string>>
tellApart(const Firmware &P, ArrayRef<std::string> Names) {
  std::vector<std::string> Distinct;
  for (const std::string &Name : Names) {
    Expected<std::vector<const Symbol *>> Found = P.find(Name);
    if (!Found)
      return Found.takeError();
    for (const Symbol *S : *Found)
      Distinct.push_back(Found->size() == 1 ? Name : distinctName(*S, *Found));
  }
  return Distinct;
}

static Expected<int> runAndPrint(const Firmware &P) {
  RunOptions Options = Settings.options();
  Options.UART = &outs();
  if (Error E = tellApart(P, Options.Timed).moveInto(Options.Timed))
    return E;
  Expected<RunResult> Result = runAtMost(P, Options);
  if (!Result)
    return Result.takeError();
  outs().flush();
  if (!Result->StoppedAt)
    errs() << "exit status " << Result->ExitStatus << " after "
           << Result->Cycles << " cycles, " << P.Flash.size()
           << " bytes of flash\n";
  for (auto [Name, Profile] : zip_equal(Options.Timed, Result->Profiles))
    print(Name, Profile);
  if (Error E = Result->requireEnd(Options))
    return E;
  return Result->ExitStatus;
}

static Expected<int> runProgram() {
  Expected<Firmware> P = Firmware::load(Input);
  if (!P)
    return P.takeError();
  Expected<int> Status = runAndPrint(*P);
  if (!Status)
    return createFileError(Input, Status.takeError());
  return Status;
}

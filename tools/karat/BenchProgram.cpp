// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BenchProgram.h"

#include "Bench.h"
#include "Simulate/Baseline.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"

using namespace karat;
using namespace llvm;

ProgramBench::ProgramBench(Command &Owner)
    : Program(Owner),
      JSONPath("json", cl::value_desc("file"),
               cl::desc("Write a program's figures, to serve as a baseline"),
               Owner),
      BaselinePath("baseline", cl::value_desc("file"),
                   cl::desc("Fail if a program does worse than in this file"),
                   Owner) {}

bool ProgramBench::isWanted(ArrayRef<std::string> Inputs) const {
  return (Inputs.size() == 1 && StringRef(Inputs[0]).ends_with(".elf")) ||
         !Program.Timed.empty() || JSONPath.getNumOccurrences() ||
         BaselinePath.getNumOccurrences();
}

static void print(raw_ostream &OS, const Baseline &B) {
  Report R;
  R.header({"Function", "Calls", "Fewest cycles", "Most cycles", "Stack"});
  for (const auto &[Name, P] : B.Functions)
    R.row({Name, grouped(P.Calls), grouped(P.MinCycles), grouped(P.MaxCycles),
           grouped(P.Stack)});
  OS << R.Text << '\n'
     << B.Device << ", " << grouped(B.Flash) << " bytes of flash, exit status "
     << B.ExitStatus << '\n';
}

static Expected<Baseline> loadBaseline(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  return Baseline::parse(*Text, Path);
}

Expected<int> ProgramBench::run(ArrayRef<std::string> Inputs) const {
  if (Inputs.size() != 1)
    return createStringError("name one linked program to measure");
  RunOptions Options = Program.options();
  std::optional<Baseline> Old;
  if (BaselinePath.getNumOccurrences()) {
    if (Error E = loadBaseline(BaselinePath).moveInto(Old))
      return E;
    for (const auto &Function : Old->Functions)
      if (!is_contained(Options.Timed, Function.first))
        Options.Timed.push_back(Function.first);
  }
  if (Options.Timed.empty())
    return createStringError("name the functions to measure with --time");

  Expected<Firmware> P = Firmware::load(Inputs[0]);
  if (!P)
    return P.takeError();
  Expected<Baseline> New = Baseline::measure(*P, std::move(Options));
  if (!New)
    return createFileError(Inputs[0], New.takeError());

  raw_ostream &OS = JSONPath == "-" ? errs() : outs();
  print(OS, *New);
  bool Regressed = false;
  for (const Change &C : Old ? compare(*Old, *New) : std::vector<Change>()) {
    OS << (C.IsRegression ? "regression: " : "note: ") << C.Description << '\n';
    Regressed |= C.IsRegression;
  }
  // Naming one file for both makes a ratchet, which a regression cannot loosen.
  if (JSONPath.getNumOccurrences() &&
      !(Regressed && sys::fs::equivalent(JSONPath, BaselinePath)))
    if (Error E = writeFile(JSONPath, New->str()))
      return E;
  return Regressed ? 2 : 0;
}

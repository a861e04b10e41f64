// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat bench`: measures the functions of a user's program, and holds them
// against a baseline.

#include "Bench.h"
#include "ProgramOptions.h"
#include "Simulate/Baseline.h"
#include "Support/Files.h"
#include "Tables.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace karat;
using namespace llvm;

static Expected<int> runBench();
static Command Bench("bench", "Hold a program's functions against a baseline",
                     runBench);

static cl::list<std::string> Inputs(cl::Positional, cl::desc("<program.elf>"),
                                    Bench);
static ProgramOptions Program(Bench);
static cl::opt<std::string>
    JSONPath("json", cl::value_desc("file"),
             cl::desc("Write the figures, to serve as a baseline"), Bench);
static cl::opt<std::string>
    BaselinePath("baseline", cl::value_desc("file"),
                 cl::desc("Fail if the program does worse than in this file"),
                 Bench);
static TableOptions ManualTables(Bench, cl::Hidden);

/// Otherwise this command is the older spelling of `karat tables`.
static bool namesProgram() {
  return (Inputs.size() == 1 && StringRef(Inputs[0]).contains('.')) ||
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
  Expected<std::string> Text = readTextFile(Path, "a baseline");
  if (!Text)
    return Text.takeError();
  return Baseline::parse(*Text, Path);
}

static void warnOfNamesakes(const Firmware &P, ArrayRef<std::string> Names) {
  for (const std::string &Name : Names)
    if (auto Found = expectedToOptional(P.find(Name));
        Found && Found->size() > 1)
      WithColor::warning(errs(), "karat")
          << Found->size() << " functions have the name '" << Name
          << "'; measuring " << distinctName(*Found->back(), *Found) << '\n';
}

/// The exit status is 2 for a regression.
static Expected<int> runBench() {
  if (!namesProgram())
    return ManualTables.regenerate(Inputs);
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
  warnOfNamesakes(*P, Options.Timed);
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

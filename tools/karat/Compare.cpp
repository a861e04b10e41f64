// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat compare`: the profiles of two builds of a program, side by side.

#include "ProfileText.h"
#include "ProgramOptions.h"
#include "Support/TextTable.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace karat;
using namespace llvm;

static Expected<int> runCompare();
static Command Compare("compare",
                       "Compare the cycles, flash and output of two builds",
                       runCompare);

static cl::opt<std::string> BeforePath(cl::Positional, cl::Required,
                                       cl::desc("<before.elf>"), Compare);
static cl::opt<std::string> AfterPath(cl::Positional, cl::Required,
                                      cl::desc("<after.elf>"), Compare);
static ProfileOptions Settings(Compare);

namespace {

/// One function in both builds. Either may lack it.
struct Pair {
  const FunctionProfile *Before = nullptr, *After = nullptr;

  StringRef name() const { return (Before ? Before : After)->Name; }
  auto weight() const {
    auto Of = [](const FunctionProfile *F) {
      return F ? std::tuple(F->Whole.Cycles, F->Bytes)
               : std::tuple(uint64_t{0}, 0U);
    };
    return std::max(Of(Before), Of(After));
  }
};

} // namespace

static std::string ratio(double Before, double After) {
  return Before > 0 && After > 0 ? formatv("{0:F2}x", Before / After).str()
                                 : "";
}

/// Builds that never end run for equal times, so only single calls compare.
static double perCall(const FunctionProfile *F) {
  return F ? double(F->Whole.Cycles) /
                 double(std::max<uint64_t>(F->Whole.Calls, 1))
           : 0;
}

static void printFunctions(const Profile &Before, const Profile &After) {
  std::map<std::string, Pair> ByName;
  for (const FunctionProfile &F : Before.Functions)
    ByName[F.Name].Before = &F;
  for (const FunctionProfile &F : After.Functions)
    ByName[F.Name].After = &F;
  std::vector<Pair> Shown;
  for (const Pair &P : make_second_range(ByName))
    if (P.weight() != Pair().weight())
      Shown.push_back(P);
  sort(Shown, [](Pair A, Pair B) {
    return std::tuple(B.weight(), A.name()) < std::tuple(A.weight(), B.name());
  });
  size_t Omitted = Settings.cut(Shown);

  std::vector<TextRow> Rows{{"Calls: before", "after", "Cycles a call: before",
                             "after", "Speed-up", "Flash: before", "after",
                             "Function"}};
  for (Pair P : Shown) {
    TextRow &Row = Rows.emplace_back();
    auto Add = [&](auto Figure) {
      for (const FunctionProfile *F : {P.Before, P.After})
        Row.push_back(F ? grouped(Figure(F)) : "-");
    };
    Add([](auto *F) { return F->Whole.Calls; });
    Add([](auto *F) { return std::llround(perCall(F)); });
    Row.push_back(ratio(perCall(P.Before), perCall(P.After)));
    Add([](auto *F) { return F->Bytes; });
    Row.push_back(P.name().str());
  }
  printColumns(outs(), Rows);
  printOmitted(outs(), Omitted);
}

static void printTotals(const Profile &Before, const Profile &After) {
  std::vector<TextRow> Rows{{"Before", "After", "Whole program"}};
  auto Add = [&](std::string Title, auto Figure) {
    Rows.push_back({Figure(Before), Figure(After), std::move(Title)});
  };
  auto ShareOf = [](Piece::Kind What) {
    return [What](const Profile &P) {
      return share(P.cyclesIn(What), P.Result.Cycles);
    };
  };
  bool Ended = !Before.Result.StoppedAt && !After.Result.StoppedAt;
  Add(Ended ? "cycles, a speed-up of " + ratio(double(Before.Result.Cycles),
                                               double(After.Result.Cycles))
            : "cycles",
      [](const Profile &P) { return grouped(P.Result.Cycles); });
  Add("bytes of flash", [](const Profile &P) { return grouped(P.Flash); });
  Add("of the cycles in Karat's kernels", ShareOf(Piece::Kind::Kernel));
  Add("of the cycles in libgcc's helpers", ShareOf(Piece::Kind::Helper));
  printColumns(outs(), Rows);
}

/// Says whether the builds behave alike. One that was stopped may not yet have
/// written all that the other has.
static bool judge(const Profile &Before, const Profile &After) {
  auto [Left, Right] = mismatch(Before.Output, After.Output);
  bool BeforeIsOver = Left == Before.Output.end(),
       AfterIsOver = Right == After.Output.end();
  bool Stopped = Before.Result.StoppedAt || After.Result.StoppedAt;
  bool Equal = (BeforeIsOver && (AfterIsOver || Before.Result.StoppedAt)) ||
               (AfterIsOver && After.Result.StoppedAt);
  if (!Equal)
    outs() << "The output differs in line "
           << 1 + std::count(Before.Output.begin(), Left, '\n') << ".\n";
  else if (Before.Output.empty() && After.Output.empty())
    outs() << "Neither build wrote to a UART, so there is no output to "
              "compare.\n";
  else
    outs() << "The output is equal" << (Stopped ? " as far as both ran" : "")
           << ": " << grouped(Left - Before.Output.begin()) << " bytes.\n";
  if (describeEnd(Before) != describeEnd(After))
    outs() << "The ends differ: " << describeEnd(Before) << ", and "
           << describeEnd(After) << ".\n";
  return Equal &&
         (Stopped || Before.Result.ExitStatus == After.Result.ExitStatus);
}

/// The exit status is 2 if the builds behave differently.
static Expected<int> runCompare() {
  Expected<Profile> Before = profileFile(BeforePath, Settings.options());
  if (!Before)
    return Before.takeError();
  Expected<Profile> After = profileFile(AfterPath, Settings.options());
  if (!After)
    return After.takeError();
  printFunctions(*Before, *After);
  outs() << '\n';
  printTotals(*Before, *After);
  outs() << '\n';
  return judge(*Before, *After) ? 0 : 2;
}

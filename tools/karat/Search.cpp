// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat search`: looks for better plans and writes them as a catalog.

#include "ContractOptions.h"
#include "Search/PlanSearch.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>
#include <csignal>

using namespace karat;
using namespace llvm;

static Expected<int> runSearch();
static Command Searcher("search", "Search for faster or smaller plans",
                        runSearch);

static ContractOptions Wanted(Searcher);
static cl::opt<uint64_t> Seed("seed",
                              cl::desc("Decides the whole run (default: 1)"),
                              cl::init(1), Searcher);
static cl::opt<unsigned>
    Iterations("iterations", cl::desc("The plans to try (default: 20000)"),
               cl::init(20000), Searcher);
static cl::opt<unsigned> FlashPrice(
    "flash-price",
    cl::desc("The cycles that 100 bytes of flash are worth (default: 1)"),
    cl::init(1), Searcher);
static cl::opt<unsigned>
    PauseAfter("pause-after",
               cl::desc("Stop as if interrupted after this many iterations"),
               Searcher);
static cl::opt<std::string>
    Output("o", cl::desc("The catalog to write, or to add to"),
           cl::value_desc("file"), cl::Required, Searcher);

constexpr int InterruptedStatus = 130;
static volatile std::sig_atomic_t Interrupted = 0;

static Expected<Search> startOrResume(const SearchSettings &Settings,
                                      StringRef Checkpoint) {
  if (!sys::fs::exists(Checkpoint))
    return Search::start(Settings);
  Expected<std::string> Text = readTextFile(Checkpoint, "a checkpoint");
  if (!Text)
    return Text.takeError();
  errs() << "resuming from " << Checkpoint << '\n';
  return Search::resume(Settings, *Text, Checkpoint);
}

static Expected<Catalog> earlierPlans() {
  return sys::fs::exists(Output) ? Catalog::load(Output) : Catalog();
}

/// Runs \p S to its end or to an interruption, saving it every few seconds.
static Error runSaving(Search &S, StringRef Checkpoint) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point Due;
  for (uint64_t Steps = 0;
       !S.isDone() && !Interrupted && (!PauseAfter || Steps < PauseAfter);
       ++Steps) {
    if (Clock::now() >= Due) {
      errs() << S.iterationsDone() << " of " << Iterations << ": about "
             << S.bestCycles() << " cycles\n";
      if (Error E = writeFile(Checkpoint, S.checkpoint()))
        return E;
      Due = Clock::now() + std::chrono::seconds(5);
    }
    S.step();
  }
  return writeFile(Checkpoint, S.checkpoint());
}

static Expected<int> runSearch() {
  SearchSettings Settings{Contract(), Seed, Iterations, FlashPrice};
  if (Error E = Wanted.contract().moveInto(Settings.Spec))
    return E;
  if (Output == "-")
    return createStringError(
        "-o needs a file, beside which the checkpoint is kept");
  // A damaged catalog should show now, not after the search.
  if (Error E = earlierPlans().takeError())
    return E;
  std::string Checkpoint = Output + ".checkpoint";
  Expected<Search> S = startOrResume(Settings, Checkpoint);
  if (!S)
    return S.takeError();
  for (int Signal : {SIGINT, SIGTERM})
    std::signal(Signal, [](int) { Interrupted = 1; });
  if (Error E = runSaving(*S, Checkpoint))
    return E;
  if (!S->isDone()) {
    errs() << "paused at " << S->iterationsDone() << " of " << Iterations
           << "; the same command resumes\n";
    return InterruptedStatus;
  }

  Catalog Winners, All;
  if (Error E = S->winners().moveInto(Winners))
    return E;
  if (Error E = earlierPlans().moveInto(All))
    return E;
  for (const CatalogEntry &Entry : Winners.entries())
    outs() << Entry.Spec.str() << ": " << Entry.Price.Cycles << " cycles, "
           << Entry.Price.Bytes << " bytes, " << Entry.Price.Stack
           << " of stack" << (Entry.Spec.BlockZero ? "" : ", proved")
           << (All.add(Entry) ? "\n" : "; the catalog has as good a plan\n");
  if (Error E = writeFile(Output, All.str()))
    return E;
  if (std::error_code Failure = sys::fs::remove(Checkpoint))
    return createFileError(Checkpoint, Failure);
  return 0;
}

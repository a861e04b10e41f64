// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Simulated annealing over plans, scored by exact cycles.
//
// It starts from several trees and drops the worse half of them again and
// again. Stage.h says how the plans are priced on the way.

#ifndef KARAT_SEARCH_PLANSEARCH_H
#define KARAT_SEARCH_PLANSEARCH_H

#include "Catalog/DefaultPlanner.h"
#include "Search/LeafSearch.h"
#include "Search/Stage.h"
#include "Unrolled/Schedule.h"

namespace karat {

struct SearchSettings {
  Contract Spec;
  uint64_t Seed = 1;
  uint64_t Iterations = 0;
  /// What a byte of flash is worth, in hundredths of a cycle.
  unsigned FlashPrice = 1;
};

class Search {
public:
  /// It fails if the contract has no straight-line kernel.
  static llvm::Expected<Search> start(const SearchSettings &Settings);
  /// Goes on from what checkpoint() gave for the same settings.
  static llvm::Expected<Search> resume(const SearchSettings &Settings,
                                       llvm::StringRef Text,
                                       llvm::StringRef Name);
  std::string checkpoint() const;

  bool isDone() const { return Done == Settings.Iterations; }
  void step();

  uint64_t iterationsDone() const { return Done; }
  /// The cycles of the best plan so far; an estimate until the last stage.
  uint64_t bestCycles() const;

  /// The front of cycles against flash, once done. Each plan on it is proved.
  llvm::Expected<Catalog> winners() const;

private:
  struct Candidate {
    Plan Root;
    Appraisal Worth;
    int64_t Score = INT64_MAX;
  };

  explicit Search(const SearchSettings &Settings);
  Candidate judge(Plan Root, const Planner &Defaults,
                  AppraisalOptions Options = {}) const;
  CatalogEntry entry(const Candidate &C) const;
  void record(const Candidate &C);
  void changeStage();
  Candidate tidy(Candidate C) const;
  std::string heading() const;

  SearchSettings Settings;
  LeafLibrary Leaves;
  DefaultPlanner Rules{{}};
  uint64_t Done = 0;
  Stage Now;
  /// Where each walk stands, and the best place that it has seen.
  std::vector<Candidate> Current, Best;
  Catalog Front;
};

} // namespace karat

#endif // KARAT_SEARCH_PLANSEARCH_H

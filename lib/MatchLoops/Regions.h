// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the loop nests and the straight-line code that work on long numbers
// limb by limb, by what they compute. Changes nothing but in separateLoops.

#ifndef KARAT_MATCHLOOPS_REGIONS_H
#define KARAT_MATCHLOOPS_REGIONS_H

#include "MatchLoops/Effect.h"
#include "MatchLoops/Prefilter.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace karat::limbs {

/// What a region is proved to do for one value of its lengths.
struct Instance {
  Effect What;
  /// The program shows that these lengths occur.
  bool Passed = false;
};

/// With its lengths as in one of the instances, and its memory apart, control
/// goes from just before Start to just before End and does what that says.
struct Region {
  llvm::Instruction *Start = nullptr, *End = nullptr;
  llvm::SmallVector<Length, 2> Lengths;
  /// Sorted by length.
  std::vector<Instance> Instances;
  /// What it does for every length in a range, if induction shows that. The
  /// instances are then only those that are passed.
  std::optional<Effect> Every;
  /// Otherwise, if the program does not show all lengths, why not.
  std::string WhyNotEvery;
  /// The instructions that run in any of them.
  llvm::SetVector<llvm::Instruction *> Ran;
  /// The lengths can be nothing but those that are marked as passed.
  bool OnlyPassed = false;
};

/// A region that may be an idiom: a loop nest, or straight-line code if Header
/// is null.
struct Candidate {
  const LoopIdiom *Idiom = nullptr;
  /// The instruction that drew attention to it.
  llvm::Instruction *Seed = nullptr;
  llvm::BasicBlock *Header = nullptr;
  /// Whether to try to prove it for two lengths that differ.
  bool WantsUnequal = true;
};

/// Whether \p F has any candidates. Needs no analysis.
bool mayHaveRegions(const llvm::Function &F,
                    llvm::MutableArrayRef<Prefilter> Filters);

/// Where one loop ends straight in the next, puts an empty block between them,
/// since a region starts and ends in a block. Invalidates the analyses of \p F.
void separateLoops(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

/// Offers the candidates of one function, outer loops first. The function may
/// change between calls, if its analyses are invalidated and nothing is erased.
class RegionFinder {
public:
  RegionFinder(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
               llvm::MutableArrayRef<Prefilter> Filters);

  std::optional<Candidate> next();
  /// The region around \p C, or how far the search got.
  llvm::Expected<Region> examine(const Candidate &C);
  /// Skips the candidates within \p R, and returns their seeds.
  llvm::SmallVector<llvm::Instruction *> claim(const Region &R);

private:
  void addCandidates(Prefilter &Looks);

  llvm::Function &F;
  llvm::FunctionAnalysisManager &FAM;
  llvm::MutableArrayRef<Prefilter> Filters;
  /// The next is last.
  std::vector<Candidate> Waiting;
  llvm::SmallPtrSet<const llvm::Instruction *, 16> Claimed;
  /// The work that is left for candidates that turn out to be nothing.
  int64_t Patience;
};

/// Lists the candidates of \p F, each with its region or the reason against it.
void printRegions(llvm::raw_ostream &OS, llvm::Function &F,
                  llvm::FunctionAnalysisManager &FAM);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_REGIONS_H

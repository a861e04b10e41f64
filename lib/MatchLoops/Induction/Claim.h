// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a proof by induction has to show of a region, and one way through that
// region; private to this folder.

#ifndef KARAT_MATCHLOOPS_INDUCTION_CLAIM_H
#define KARAT_MATCHLOOPS_INDUCTION_CLAIM_H

#include "Algebra/PointSum.h"
#include "MatchLoops/Induction/NestInduction.h"
#include "MatchLoops/Induction/NestState.h"

#include "llvm/ADT/SetVector.h"

namespace llvm {
class CallInst;
class Loop;
} // namespace llvm

namespace karat::limbs {

/// A loop, and if it is in a helper, the call of that.
using LoopAt = std::pair<const llvm::Loop *, const llvm::CallInst *>;

/// The region, run so far, for all lengths at which Known's answers stand.
struct Path {
  NestState State;
  Witness Known;
  /// For each product in the claim, the bits at which the limbs start that have
  /// been multiplied.
  llvm::SmallVector<PointSum, 2> Products;
  /// The next instruction, or null after the end.
  llvm::Instruction *Next = nullptr;
  /// If that is in a helper, its call.
  llvm::CallInst *Call = nullptr;
  /// The loop whose next round starts there, unless it is the first.
  LoopAt Repeats;
  /// The lifetime markers that have run.
  llvm::SmallVector<Event, 2> Markers;
  std::string Failure;

  /// Returns \p Holds.
  bool require(bool Holds, const char *Otherwise) {
    if (!Holds && Failure.empty())
      Failure = Otherwise;
    return Holds;
  }
  bool goesOn() const { return Next && Failure.empty(); }
};

/// A value that must be \p Bits bits of the result from bit \p Low up.
struct ClaimedDigit {
  Role Is;
  Index Low;
  unsigned Bits;
};

class Claim {
public:
  /// For the first length \p Length, and a second that is \p Excess more.
  Claim(const Nest &Code, const Effect &E, Index Length, Index Excess);

  Index of(Affine X) const;
  /// The state at the start of the region.
  void start(Path &P);
  /// Checks where and when the region reads or writes some bytes.
  void noteAccess(Path &P, llvm::Value *Base, const Index &Low,
                  const Index &High, bool Writes);
  /// At the end, after the stores of single values have been checked.
  void finish(Path &P, llvm::ArrayRef<ClaimedDigit> Digits);

  /// Bytes of the array at \p Base, whose cells are limbs if they have weights.
  Stretch stretchAt(llvm::Value *Base, const Index &Low, const Index &High,
                    const Role &Holds) const;
  /// Whether the roles of its bytes may change. Otherwise two names for one
  /// byte do no harm.
  bool mayChange(const llvm::Value *Base) const;

  const Nest &Code;
  const Effect &E;
  const unsigned LimbBits, LimbBytes;
  /// The pairs of operands that are multiplied.
  const llvm::SmallVector<std::pair<unsigned, unsigned>, 2> Factors;
  const llvm::SmallVector<llvm::Value *> Bases;
  /// The operand that the region makes itself: a Montgomery quotient.
  std::optional<unsigned> Quotient;
  /// A square multiplies two different limbs once, and doubles that.
  bool Doubles = false;

private:
  void place(Path &P, const Effect::Input &In, const Role &Holds);
  bool mayWrite(const llvm::Value *Base) const;
  bool mayOverlap(llvm::Value *X, llvm::Value *Y) const;
  void checkProducts(Path &P) const;
  void checkKernelMayWrite(Path &P) const;

  const Index Length, Excess;
  llvm::SmallSetVector<llvm::Value *, 8> Accessed, Written;
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_INDUCTION_CLAIM_H

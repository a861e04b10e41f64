// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One step of a path: the code up to the next round of any loop, the next fill
// or copy of memory, or the end. It is traced on words, with an input for each
// value that the state has a role for; private to this folder.

#ifndef KARAT_MATCHLOOPS_INDUCTION_STEP_H
#define KARAT_MATCHLOOPS_INDUCTION_STEP_H

#include "MatchLoops/Induction/Claim.h"
#include "MatchLoops/Induction/LiveValues.h"
#include "MatchLoops/Tracer.h"

namespace karat::limbs {

/// A value that outlasts a step.
struct Kept {
  WordId Is = NoWord;
  /// What its place held before, and how to name that place.
  WordId Was = NoWord;
  Role Place{};
  /// It is in memory that the step did not write.
  bool IsUntouched = false;
  /// The role for the next step.
  Role Becomes{};
};

class Step : Tracer {
public:
  Step(Claim &C, Path &P, LiveValues &Live, int64_t &Budget)
      : Tracer(C.Code.Request, C.Code.DT, C.Code.Loops, Budget), C(C), P(P),
        Live(Live) {}

  /// Puts the lengths that lie in memory into the state.
  void placeLengths();
  void run();

private:
  /// Bytes that the step touches. The trace has them at an offset of its own.
  struct Slot {
    Stretch Bytes;
    WordId Was;
  };
  static constexpr int SlotBytes = MaxWordBits / 8;

  // In Step.cpp.
  WordId wordFor(const Role &R, unsigned Bits);
  Content contentFor(const Role &R, llvm::Type *Ty);
  std::optional<Address> slotAt(llvm::Value *Base, const Index &Offset,
                                unsigned Bytes);
  std::optional<Address> address(llvm::Value *Pointer, unsigned Bytes) override;
  void bindLengths();
  llvm::SmallVector<llvm::Value *, 16> variables();
  Frame &frameOf(const llvm::Value *V);
  void bindVariables(bool CountersAlone);
  llvm::Instruction *enterHelper(llvm::CallInst &Call);
  llvm::Instruction *leaveHelper(llvm::ReturnInst &Return);
  void runInstructions();
  void noteEvents();
  void keep(llvm::MutableArrayRef<Kept> Variables);
  void keepVariables();

  // In StepTransfers.cpp.
  void copyOrFill(llvm::MemIntrinsic &I);

  // In StepCounters.cpp.
  Content evaluate(const llvm::Operator &I, Getter Get) override;
  /// The role of a number or a pointer.
  std::optional<Role> counterIn(const Content &Held);
  Content counter(const Role &R, unsigned Bits);

  // In StepEnd.cpp.
  WordId wordOf(Effect::ScalarId Id);
  bool matches(Effect::ScalarId Id, WordId W, std::vector<Kept> &Digits,
               llvm::SmallVectorImpl<ClaimedDigit> &Claimed);
  void end();

  Claim &C;
  Path &P;
  LiveValues &Live;
  /// The values of the helper that the path is in.
  Frame Inner;
  /// The word that each variable began the step with.
  llvm::DenseMap<const llvm::Value *, WordId> Began;
  /// The roles of the graph's inputs.
  llvm::MapVector<WordId, Role> Inputs;
  llvm::SmallVector<Slot, 8> Slots;
  /// The slots that end() has compared with the claim.
  llvm::SmallVector<unsigned, 2> Checked;
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_INDUCTION_STEP_H

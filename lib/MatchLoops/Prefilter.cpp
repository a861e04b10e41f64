// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Prefilter.h"
#include "MatchLoops/Helpers.h"
#include "MatchLoops/LoopIdiom.h"

#include "llvm/ADT/SmallSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using namespace PatternMatch;

constexpr StringLiteral ExaminedKind = "karat.examined";

void limbs::markExamined(Instruction &I) {
  I.setMetadata(ExaminedKind, MDNode::get(I.getContext(), {}));
}

bool limbs::isExamined(const Instruction &I) {
  return I.hasMetadataOtherThanDebugLoc() && I.hasMetadata(ExaminedKind);
}

/// Whether \p I takes the top of a number, at the edge of a byte or a limb.
static bool takesTop(const Instruction &I) {
  const APInt *Amount = nullptr;
  if (match(&I, m_Shr(m_Value(), m_APInt(Amount))))
    return Amount->urem(8) == 0 || splitsAt(I);
  // Widening and moving up leaves the carries to a wider sum.
  if (match(&I, m_Shl(m_ZExt(m_Mul(m_Value(), m_Value())), m_APInt(Amount))))
    return Amount->urem(8) == 0;
  if (const auto *Cmp = dyn_cast<ICmpInst>(&I))
    return Cmp->isUnsigned() && !isa<Constant>(Cmp->getOperand(1));
  return match(&I, m_Intrinsic<Intrinsic::fshl>()) ||
         match(&I, m_Intrinsic<Intrinsic::uadd_with_overflow>());
}

bool limbs::carries(const Instruction &Seed) {
  constexpr unsigned MaxVisits = 48;
  // Fixed-point code takes the tops of signed products too, but keeps no
  // bottoms.
  auto TakesTop = [&](const Instruction &I) -> bool {
    return hasSignedFactor(Seed) ? splitsAt(I) : takesTop(I);
  };
  // With each instruction, whether a top has been taken on the way to it.
  using Step = PointerIntPair<const Instruction *, 1, bool>;
  SmallVector<Step, MaxVisits> Queue = {Step(&Seed, false)};
  for (size_t Next = 0; Next < Queue.size(); ++Next)
    for (const User *U : Queue[Next].getPointer()->users()) {
      const auto &I = *cast<Instruction>(U);
      bool IsTop = Queue[Next].getInt();
      if (IsTop && I.getOpcode() == Instruction::Add)
        return true;
      // Sums of columns may wait in a local array for their carries.
      if (const auto *Store = dyn_cast<StoreInst>(&I);
          Store && !IsTop && !hasSignedFactor(Seed) &&
          match(Store->getValueOperand(),
                m_c_Add(m_Load(m_Specific(Store->getPointerOperand())),
                        m_Value())) &&
          isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand())))
        return true;
      bool Passes = isa<CastInst, PHINode, SelectInst, ExtractValueInst>(I) ||
                    is_contained({Instruction::Add, Instruction::Or,
                                  Instruction::And, Instruction::Shl},
                                 I.getOpcode());
      Step To(&I, IsTop || TakesTop(I));
      if ((Passes || TakesTop(I)) && Queue.size() < MaxVisits &&
          !is_contained(Queue, To))
        Queue.push_back(To);
    }
  return false;
}

Prefilter::Look Prefilter::at(const Instruction &I, unsigned Depth) {
  constexpr unsigned MaxDepth = 2;
  const auto *Call = dyn_cast<CallInst>(&I);
  if ((!Call && I.getOpcode() != Idiom.StepOpcode) || isExamined(I))
    return Look::Other;
  if (!Call) {
    if (!I.getType()->isIntegerTy() || !Idiom.isSeed(I))
      return Look::Other;
    return !Idiom.SeedCarries || carries(I) ? Look::Carrying : Look::Limbs;
  }
  const Function *Callee = Call->getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Depth == MaxDepth)
    return Look::Other;
  if (!Helpers.contains(Callee)) {
    auto IsSeed = [&](const Instruction &Inner) {
      return at(Inner, Depth + 1) != Look::Other;
    };
    auto Splits = [](const Instruction &Inner) { return takesTop(Inner); };
    bool Found = isSmallHelper(Callee) && any_of(instructions(Callee), IsSeed);
    Found = Found && (any_of(instructions(Callee), Splits) || carries(I));
    Helpers[Callee] = Found;
  }
  return Helpers[Callee] ? Look::Carrying : Look::Other;
}

std::vector<Prefilter> Prefilter::all() {
  return {
#define KARAT_LOOP_IDIOM(Name, ...) Prefilter(Name##Idiom),
#include "MatchLoops/Idioms.def"
  };
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Prefilter.h"
#include "MatchLoops/Helpers.h"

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

static bool mayBeLimb(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 2;
  if (isa<ZExtInst, TruncInst, LoadInst, Argument, PHINode>(V) ||
      match(V, m_And(m_Value(), m_LowBitMask())) ||
      match(V, m_LShr(m_Value(), m_ConstantInt())))
    return true;
  Value *X = nullptr, *Y = nullptr;
  if (Depth == MaxDepth)
    return false;
  if (match(V, m_Shl(m_Value(X), m_One())))
    return mayBeLimb(X, Depth + 1);
  return match(V, m_Add(m_Value(X), m_Value(Y))) && mayBeLimb(X, Depth + 1) &&
         mayBeLimb(Y, Depth + 1);
}

/// Whether \p I takes the top of a number, at the edge of a byte.
static bool takesTop(const Instruction &I) {
  const APInt *Amount = nullptr;
  if (match(&I, m_Shr(m_Value(), m_APInt(Amount))))
    return Amount->urem(8) == 0;
  // Widening and moving up leaves the carries to a wider sum.
  if (match(&I, m_Shl(m_ZExt(m_Mul(m_Value(), m_Value())), m_APInt(Amount))))
    return Amount->urem(8) == 0;
  if (const auto *Cmp = dyn_cast<ICmpInst>(&I))
    return Cmp->isUnsigned() && !isa<Constant>(Cmp->getOperand(1));
  return match(&I, m_Intrinsic<Intrinsic::fshl>()) ||
         match(&I, m_Intrinsic<Intrinsic::uadd_with_overflow>());
}

static bool carries(const Instruction &Product) {
  constexpr unsigned MaxVisits = 48;
  // With each instruction, whether a top has been taken on the way to it.
  using Step = PointerIntPair<const Instruction *, 1, bool>;
  SmallVector<Step, MaxVisits> Queue = {Step(&Product, false)};
  for (size_t Next = 0; Next < Queue.size(); ++Next)
    for (const User *U : Queue[Next].getPointer()->users()) {
      const auto &I = *cast<Instruction>(U);
      bool IsTop = Queue[Next].getInt();
      if (IsTop && I.getOpcode() == Instruction::Add)
        return true;
      // Sums of columns may wait in a local array for their carries.
      if (const auto *Store = dyn_cast<StoreInst>(&I);
          Store && !IsTop &&
          match(Store->getValueOperand(),
                m_c_Add(m_Load(m_Specific(Store->getPointerOperand())),
                        m_Value())) &&
          isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand())))
        return true;
      bool Passes = isa<CastInst, PHINode, SelectInst, ExtractValueInst>(I) ||
                    is_contained({Instruction::Add, Instruction::Or,
                                  Instruction::And, Instruction::Shl},
                                 I.getOpcode());
      Step To(&I, IsTop || takesTop(I));
      if ((Passes || takesTop(I)) && Queue.size() < MaxVisits &&
          !is_contained(Queue, To))
        Queue.push_back(To);
    }
  return false;
}

Prefilter::Look Prefilter::at(const Instruction &I, unsigned Depth) {
  constexpr unsigned MaxDepth = 2;
  const auto *Call = dyn_cast<CallInst>(&I);
  if ((!Call && I.getOpcode() != Instruction::Mul) ||
      (I.hasMetadataOtherThanDebugLoc() && I.hasMetadata(ExaminedKind)))
    return Look::Other;
  if (!Call) {
    if (!I.getType()->isIntegerTy() || !mayBeLimb(I.getOperand(0)) ||
        !mayBeLimb(I.getOperand(1)))
      return Look::Other;
    return carries(I) ? Look::Carrying : Look::Limbs;
  }
  const Function *Callee = Call->getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Depth == MaxDepth)
    return Look::Other;
  if (!Helpers.contains(Callee)) {
    auto Multiplies = [&](const Instruction &Inner) {
      return at(Inner, Depth + 1) != Look::Other;
    };
    auto Splits = [](const Instruction &Inner) { return takesTop(Inner); };
    bool Found =
        isSmallHelper(Callee) && any_of(instructions(Callee), Multiplies);
    Found = Found && (any_of(instructions(Callee), Splits) || carries(I));
    Helpers[Callee] = Found;
  }
  return Helpers[Callee] ? Look::Carrying : Look::Other;
}

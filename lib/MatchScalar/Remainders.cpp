// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM computes a remainder from its quotient, not knowing that the helpers for
// up to 32 bits return both:
//
//     %q = udiv i32 %a, %b
//     %r = sub i32 %a, (mul i32 %q, %b)
//
// This makes %r a `urem` beside the division, and the back end calls once.

#include "MatchScalar/Prepare.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace karat;
using namespace llvm;
using namespace PatternMatch;

void karat::restoreRemainders(Function &F, FunctionAnalysisManager &,
                              Permission May) {
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(F)) {
    Value *X = nullptr, *Y = nullptr;
    Instruction *Quotient = nullptr;
    if (!I.getType()->isIntegerTy() || I.getType()->getIntegerBitWidth() > 32 ||
        !match(&I, m_Sub(m_Value(X),
                         m_c_Mul(m_CombineAnd(m_IDiv(m_Deferred(X), m_Value(Y)),
                                              m_Instruction(Quotient)),
                                 m_Deferred(Y)))) ||
        isa<Constant>(Y) || !May(I))
      continue;
    IRBuilder<> B(Quotient);
    I.replaceAllUsesWith(Quotient->getOpcode() == Instruction::UDiv
                             ? B.CreateURem(X, Y)
                             : B.CreateSRem(X, Y));
    Dead.emplace_back(&I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

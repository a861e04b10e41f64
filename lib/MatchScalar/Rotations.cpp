// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM folds one half of a rotation into the product before it, which makes two
// products of one:
//
//     %p = mul i8 %a, 29
//     %r = or (mul i8 %a, 208), (lshr i8 %p, 4)       ; 208 is 29 << 4
//
// This makes %r the rotation of %p again.

#include "MatchScalar/Prepare.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace karat;
using namespace llvm;
using namespace PatternMatch;

void karat::restoreRotations(Function &F, FunctionAnalysisManager &,
                             Permission May) {
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(F)) {
    Value *X = nullptr, *Product = nullptr;
    const APInt *Factor = nullptr, *Shifted = nullptr, *Down = nullptr;
    if (!I.getType()->isIntegerTy() ||
        !match(&I, m_c_Or(m_OneUse(m_Mul(m_Value(X), m_APInt(Shifted))),
                          m_LShr(m_Value(Product), m_APInt(Down)))) ||
        !match(Product, m_Mul(m_Specific(X), m_APInt(Factor))))
      continue;
    APInt Up = Factor->getBitWidth() - *Down;
    if (Down->isZero() || Down->uge(Factor->getBitWidth()) ||
        Factor->shl(Up) != *Shifted || !May(I))
      continue;
    IRBuilder<> B(&I);
    I.replaceAllUsesWith(B.CreateIntrinsic(I.getType(), Intrinsic::fshl,
                                           {Product, Product, B.getInt(Up)}));
    Dead.emplace_back(&I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Programs, and LLVM itself, often compute the two halves of a product by two
// multiplications. One kernel can give both. Beside
//
//     %wide = mul i32 (zext i16 %a), (zext i16 %b)
//
// in the same block, `mul i16 %a, %b` becomes `trunc %wide`.

#include "MatchScalar/Prepare.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace karat;
using namespace llvm;
using namespace PatternMatch;

using Factors = std::pair<Value *, Value *>;

/// The narrower values whose extensions \p I multiplies.
static std::optional<Factors> narrowFactors(Instruction &I) {
  Value *X = nullptr, *Y = nullptr;
  const APInt *Constant = nullptr;
  if (match(&I, m_Mul(m_ZExtOrSExt(m_Value(X)), m_ZExtOrSExt(m_Value(Y)))))
    return Factors(X, Y);
  if (match(&I, m_c_Mul(m_ZExtOrSExt(m_Value(X)), m_APInt(Constant))))
    return Factors(X, ConstantInt::get(
                          X->getType(),
                          Constant->trunc(X->getType()->getIntegerBitWidth())));
  return std::nullopt;
}

static void replaceByLowBits(Instruction &Narrow, Instruction &Wide) {
  for (Value *V : {Wide.getOperand(0), Wide.getOperand(1), cast<Value>(&Wide)})
    if (auto *I = dyn_cast<Instruction>(V)) {
      // The narrow product may be used where the wide one was poison.
      I->dropPoisonGeneratingFlags();
      if (I->getParent() == Narrow.getParent() && Narrow.comesBefore(I))
        I->moveBefore(Narrow.getIterator());
    }
  Narrow.replaceAllUsesWith(
      IRBuilder<>(&Narrow).CreateTrunc(&Wide, Narrow.getType()));
}

void karat::joinHalves(Function &F, FunctionAnalysisManager &, Permission May) {
  for (BasicBlock &Block : F) {
    SmallVector<Instruction *> Products;
    DenseMap<Factors, Instruction *> Wider;
    for (Instruction &I : Block) {
      if (I.getOpcode() != Instruction::Mul || !I.getType()->isIntegerTy() ||
          I.use_empty())
        continue;
      Products.push_back(&I);
      if (std::optional<Factors> Of = narrowFactors(I)) {
        Wider.try_emplace(*Of, &I);
        Wider.try_emplace({Of->second, Of->first}, &I);
      }
    }
    SmallVector<std::pair<Instruction *, Instruction *>> Twins;
    for (Instruction *I : Products)
      if (Instruction *Wide =
              Wider.lookup({I->getOperand(0), I->getOperand(1)}))
        Twins.emplace_back(I, Wide);
    // A product may be the wide one of some pair and the narrow one of another.
    for (auto [Narrow, Wide] : Twins)
      if (!Wide->use_empty() && May(*Narrow))
        replaceByLowBits(*Narrow, *Wide);
    for (auto [Narrow, Wide] : Twins)
      if (Narrow->use_empty())
        Narrow->eraseFromParent();
  }
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/EndPointers.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using namespace PatternMatch;

constexpr int MaxStride = 8;

/// The bytes by which \p Pointer moves in each round, or 0.
static int strideOf(Value *Pointer, ScalarEvolution &Evolution) {
  const auto *Walk = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Pointer));
  const auto *Step =
      Walk ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution))
           : nullptr;
  return Step ? int(Step->getAPInt().getSExtValue()) : 0;
}

/// The size of the elements that the difference \p Bytes is divided into.
static int elementOf(Value &Bytes) {
  uint64_t Shift = 0;
  for (User *U : Bytes.users())
    if (match(U, m_Exact(m_Shr(m_Value(), m_ConstantInt(Shift)))) && Shift < 16)
      return 1 << Shift;
  return 1;
}

SmallVector<Length, 2> limbs::findEndPointers(const Loop &L,
                                              ArrayRef<Value *> Conditions,
                                              ScalarEvolution &Evolution) {
  auto BaseOf = [&](Value *Pointer) -> Value * {
    const auto *Base = dyn_cast<SCEVUnknown>(
        Evolution.getPointerBase(Evolution.getSCEV(Pointer)));
    return Base && L.isLoopInvariant(Base->getValue()) &&
                   !Base->getType()->getPointerAddressSpace()
               ? Base->getValue()
               : nullptr;
  };
  SmallVector<Length, 2> Ends;
  auto Add = [&](Value *End, Value *From, int Stride) {
    End = BaseOf(End);
    From = BaseOf(From);
    if (End && From && End != From && std::abs(Stride) <= MaxStride &&
        isPowerOf2_32(std::abs(Stride)) &&
        none_of(Ends, [&](const Length &Old) {
          return Old.Is == End || Old.From == End;
        }))
      Ends.push_back({End, {}, From, Stride});
  };
  Value *X = nullptr, *Y = nullptr;
  // A comparison goes first, since it shows which of the two is walked from.
  for (Value *V : Conditions)
    if (match(V, m_ICmp(m_Value(X), m_Value(Y))) &&
        X->getType()->isPointerTy()) {
      if (L.isLoopInvariant(X))
        std::swap(X, Y);
      if (L.isLoopInvariant(Y))
        Add(Y, X, strideOf(X, Evolution));
    }
  for (Value *V : Conditions)
    if (match(V, m_Sub(m_PtrToIntOrAddr(m_Value(X)),
                       m_PtrToIntOrAddr(m_Value(Y)))) &&
        X->getType()->isPointerTy() && Y->getType()->isPointerTy())
      Add(X, Y, elementOf(*V));
  return Ends;
}

Constant *limbs::constantSteps(const Length &End, const DataLayout &Layout) {
  const int64_t Bytes =
      End.Is->getPointerOffsetFrom(End.From, Layout).value_or(0);
  if (Bytes % End.Stride || Bytes / End.Stride <= 0 ||
      std::abs(Bytes) > MaxOffset)
    return nullptr;
  return ConstantInt::get(Type::getInt16Ty(End.Is->getContext()),
                          Bytes / End.Stride);
}

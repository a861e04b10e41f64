// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An index into an array hides a product by the size of an element:
//
//     %p = getelementptr [7 x i8], ptr %rows, i16 %i
//
// becomes `getelementptr i8, ptr %rows, (mul i16 %i, 7)`. Indices stay if the
// back end turns them into shifts, or into an addition in each turn of a loop.

#include "MatchScalar/Prepare.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

using namespace karat;
using namespace llvm;

namespace {

class IndexExpander {
public:
  IndexExpander(Function &F, FunctionAnalysisManager &FAM) : F(F), FAM(FAM) {}
  void expand(GetElementPtrInst &Address, Permission May);

private:
  Loop *loopOf(const Instruction &I) {
    return FAM.getResult<LoopAnalysis>(F).getLoopFor(I.getParent());
  }
  bool needsProduct(Value *Index, const APInt &Stride, const Instruction &At);
  Value *offsetFor(Value *Index, const APInt &Stride, Instruction &At);

  Function &F;
  FunctionAnalysisManager &FAM;
  /// The products so far, by index and stride.
  DenseMap<std::pair<Value *, Value *>, SmallVector<Value *, 1>> Offsets;
};

} // namespace

bool IndexExpander::needsProduct(Value *Index, const APInt &Stride,
                                 const Instruction &At) {
  if (isa<Constant>(Index) || Stride.isZero() || Stride.abs().isPowerOf2())
    return false;
  Loop *L = loopOf(At);
  if (!L || F.hasOptNone())
    return true;
  const auto *Step = dyn_cast<SCEVAddRecExpr>(
      FAM.getResult<ScalarEvolutionAnalysis>(F).getSCEV(Index));
  return !Step || !Step->isAffine() || Step->getLoop() != L;
}

/// The back end would share equal products and take them out of loops, which
/// it cannot do with kernels.
Value *IndexExpander::offsetFor(Value *Index, const APInt &Stride,
                                Instruction &At) {
  IRBuilder<> B(&At);
  Value *Factor = B.getInt(Stride);
  auto Scale = [&] {
    Value *Narrow = B.CreateSExtOrTrunc(Index, Factor->getType());
    return Stride.isPowerOf2() ? B.CreateShl(Narrow, Stride.logBase2())
                               : B.CreateMul(Narrow, Factor);
  };
  if (F.hasOptNone() || !needsProduct(Index, Stride, At))
    return Scale();

  const DominatorTree &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  SmallVector<Value *, 1> &Earlier = Offsets[{Index, Factor}];
  for (Value *Offset : Earlier)
    if (DT.dominates(Offset, &At))
      return Offset;
  for (Loop *L = loopOf(At); L && L->isLoopInvariant(Index);
       L = L->getParentLoop())
    if (BasicBlock *Before = L->getLoopPredecessor();
        Before && DT.dominates(Index, Before->getTerminator()))
      B.SetInsertPoint(Before->getTerminator());
  return Earlier.emplace_back(Scale());
}

void IndexExpander::expand(GetElementPtrInst &Address, Permission May) {
  const DataLayout &DL = F.getDataLayout();
  unsigned Bits = DL.getIndexTypeSizeInBits(Address.getType());
  SmallMapVector<Value *, APInt, 4> Strides;
  APInt Fixed(Bits, 0);
  if (Address.getType()->isVectorTy() ||
      !Address.collectOffset(DL, Bits, Strides, Fixed) ||
      none_of(Strides,
              [&](const auto &Term) {
                return needsProduct(Term.first, Term.second, Address);
              }) ||
      !May(Address))
    return;
  IRBuilder<> B(&Address);
  Value *Pointer = Address.getPointerOperand();
  for (const auto &[Index, Stride] : Strides)
    Pointer = B.CreatePtrAdd(Pointer, offsetFor(Index, Stride, Address));
  if (!Fixed.isZero())
    Pointer = B.CreatePtrAdd(Pointer, B.getInt(Fixed));
  Address.replaceAllUsesWith(Pointer);
  Address.eraseFromParent();
}

void karat::expandIndices(Function &F, FunctionAnalysisManager &FAM,
                          Permission May) {
  IndexExpander Expander(F, FAM);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : make_early_inc_range(*Block))
      if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
        Expander.expand(*Address, May);
}

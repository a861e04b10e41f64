// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/UnequalProduct.h"
#include "Lower/MemoryCall.h"
#include "Operations/Linear.h"
#include "Operations/Product.h"

using namespace llvm;
using namespace karat;

std::array<Contract, 2> karat::unequalProductContracts(unsigned Limb) {
  return {LinearOp{LinearOp::Kind::MulAdd, std::nullopt, 0, Limb}.contract(),
          ProductOp{}.contract()};
}

void karat::emitUnequalProduct(IRBuilderBase &B, Function &F, unsigned Limb,
                               ArrayRef<const Kernel *> Kernels,
                               KernelPool &Pool) {
  MemoryCall Call(B, Pool);
  auto NewBlock = [&] { return BasicBlock::Create(F.getContext(), "", &F); };
  BasicBlock *Start = B.GetInsertBlock(), *Test = NewBlock(), *Row = NewBlock(),
             *Done = NewBlock();
  Value *R = F.getArg(0), *XBytes = F.getArg(3), *YBytes = F.getArg(4),
        *Swaps = B.CreateICmpULT(XBytes, YBytes),
        *Short = B.CreateSelect(Swaps, XBytes, YBytes),
        *Long = B.CreateSelect(Swaps, YBytes, XBytes),
        *X = B.CreateSelect(Swaps, F.getArg(2), F.getArg(1)),
        *Y = B.CreateSelect(Swaps, F.getArg(1), F.getArg(2));
  Call.call(*Kernels[1], {R, X, Y, Short});
  B.CreateBr(Test);
  B.SetInsertPoint(Test);
  PHINode *Index = B.CreatePHI(Short->getType(), 2);
  Index->addIncoming(Short, Start);
  B.CreateCondBr(B.CreateICmpEQ(Index, Long), Done, Row);
  B.SetInsertPoint(Row);
  Value *To = Call.offset(R, Index),
        *Carry = Call.call(
            *Kernels[0],
            {To, To, Y, Call.load(Call.offset(X, Index), Limb), Short});
  Call.store(Call.field(Carry, 0, 8 * Limb), Call.offset(To, Short));
  Index->addIncoming(B.CreateAdd(Index, B.getInt16(Limb)), Row);
  B.CreateBr(Test);
  B.SetInsertPoint(Done);
}

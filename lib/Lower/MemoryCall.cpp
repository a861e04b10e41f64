// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/MemoryCall.h"

using namespace llvm;
using namespace karat;

MemoryCall::~MemoryCall() {
  for (Value *Slot : Slots)
    B.CreateLifetimeEnd(Slot);
}

Value *MemoryCall::slot(unsigned Bytes) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  Value *Slot = IRBuilder<>(&Entry, Entry.begin())
                    .CreateAlloca(ArrayType::get(B.getInt8Ty(), Bytes), nullptr,
                                  "karat.temp");
  B.CreateLifetimeStart(Slot);
  return Slots.emplace_back(Slot);
}

Value *MemoryCall::pointerTo(const MemoryOperand &N, unsigned Padded) {
  assert(!N.Home != N.Pieces.empty() && "a number has a home, or else pieces");
  unsigned Zeros = Padded - std::min(Padded, N.Bytes), Done = 0;
  if (N.Home && !N.ReversedLimb && !Zeros)
    return N.Home;
  Value *Slot = slot(N.Bytes + Zeros);
  if (Zeros)
    B.CreateMemSet(offset(Slot, N.Bytes), B.getInt8(0), B.getInt16(Zeros),
                   Align(1));
  if (N.Home)
    copy(Slot, N.Home, N.Bytes, N.ReversedLimb);
  for (Value *Piece : N.Pieces) {
    store(Piece, offset(Slot, Done));
    Done += Piece->getType()->getIntegerBitWidth() / 8;
  }
  assert(Done <= N.Bytes && "the pieces overflow their slot");
  return Slot;
}

Value *MemoryCall::call(const Kernel &K, ArrayRef<Value *> Arguments) {
  Function &Callee = Pool.functionFor(K, *B.GetInsertBlock()->getParent());
  SmallVector<Value *> Passed;
  for (auto [Given, Taken] : zip_equal(Arguments, Callee.args()))
    Passed.push_back(Taken.getType()->isIntegerTy()
                         ? B.CreateZExtOrTrunc(Given, Taken.getType())
                         : Given);
  return B.CreateCall(&Callee, Passed);
}

void MemoryCall::copy(Value *To, Value *From, unsigned Bytes,
                      unsigned ReversedLimb) {
  if (!ReversedLimb) {
    B.CreateMemCpy(To, Align(1), From, Align(1), B.getInt16(Bytes));
    return;
  }
  assert(Bytes && Bytes % ReversedLimb == 0 && "not whole limbs");
  unsigned Limbs = Bytes / ReversedLimb;
  Value *Starts[] = {To, offset(From, Bytes),
                     B.getIntN(Limbs > UINT8_MAX ? 16 : 8, Limbs)};
  BasicBlock *Before = B.GetInsertBlock(), *Next = Before->getNextNode();
  auto *Loop = BasicBlock::Create(B.getContext(), "karat.loop",
                                  Before->getParent(), Next),
       *After = BasicBlock::Create(B.getContext(), "karat.next",
                                   Before->getParent(), Next);
  B.CreateBr(Loop);
  B.SetInsertPoint(Loop);
  SmallVector<PHINode *, 3> Phis;
  for (Value *Start : Starts)
    Phis.emplace_back(B.CreatePHI(Start->getType(), 2))
        ->addIncoming(Start, Before);
  Value *Source = offset(Phis[1], -int(ReversedLimb));
  store(load(Source, ReversedLimb), Phis[0]);
  Value *Ends[] = {
      offset(Phis[0], ReversedLimb), Source,
      B.CreateSub(Phis[2], ConstantInt::get(Phis[2]->getType(), 1))};
  for (auto [Phi, End] : zip_equal(Phis, Ends))
    Phi->addIncoming(End, Loop);
  B.CreateCondBr(B.CreateIsNotNull(Ends[2]), Loop, After);
  B.SetInsertPoint(After);
}

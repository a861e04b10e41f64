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
  unsigned Zeros = Padded - std::min(Padded, N.Bytes);
  if (N.Home && !N.ReversedLimb && !Zeros)
    return N.Home;
  Value *Slot = slot(N.Bytes + Zeros);
  if (Zeros)
    B.CreateMemSet(offset(Slot, N.Bytes), B.getInt8(0), B.getInt16(Zeros),
                   Align(1));
  if (N.Home)
    copy(Slot, N.Home, B.getInt16(N.Bytes), N.ReversedLimb);
  store(N.Pieces, Slot);
  return Slot;
}

void MemoryCall::store(ArrayRef<Value *> Pieces, Value *To) {
  unsigned Done = 0;
  for (Value *Piece : Pieces) {
    B.CreateAlignedStore(Piece, offset(To, Done), Align(1));
    Done += Piece->getType()->getIntegerBitWidth() / 8;
  }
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

void MemoryCall::copy(Value *To, Value *From, Value *Bytes,
                      unsigned ReversedLimb) {
  if (!ReversedLimb) {
    B.CreateMemCpy(To, Align(1), From, Align(1), Bytes);
    return;
  }
  auto *Known = dyn_cast<ConstantInt>(Bytes);
  Value *Starts[] = {To, offset(From, Bytes),
                     Known && Known->getValue().isIntN(8)
                         ? B.CreateTrunc(Bytes, B.getInt8Ty())
                         : Bytes};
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
      B.CreateSub(Phis[2], ConstantInt::get(Phis[2]->getType(), ReversedLimb))};
  for (auto [Phi, End] : zip_equal(Phis, Ends))
    Phi->addIncoming(End, Loop);
  B.CreateCondBr(B.CreateIsNotNull(Ends[2]), Loop, After);
  B.SetInsertPoint(After);
}

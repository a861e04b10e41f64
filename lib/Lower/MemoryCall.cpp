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
  const int Limb = int(ReversedLimb);
  walk(B.CreateUDiv(Bytes, B.getInt16(Limb)),
       {{To, Limb}, {offset(From, Bytes), -Limb}}, {},
       [&](ArrayRef<Value *> At, auto) {
         store(load(offset(At[1], -Limb), Limb), At[0]);
       });
}

SmallVector<Value *> MemoryCall::walk(
    Value *Count, ArrayRef<std::pair<Value *, int>> Pointers,
    ArrayRef<Value *> State,
    function_ref<void(ArrayRef<Value *>, MutableArrayRef<Value *>)> Body) {
  if (auto *Known = dyn_cast<ConstantInt>(Count);
      Known && Known->getValue().isIntN(8))
    Count = B.CreateTrunc(Count, B.getInt8Ty());
  BasicBlock *Before = B.GetInsertBlock(), *Next = Before->getNextNode();
  auto *Loop = BasicBlock::Create(B.getContext(), "karat.loop",
                                  Before->getParent(), Next),
       *After = BasicBlock::Create(B.getContext(), "karat.next",
                                   Before->getParent(), Next);
  B.CreateBr(Loop);
  B.SetInsertPoint(Loop);
  SmallVector<Value *> Values(State);
  append_range(Values, make_first_range(Pointers));
  Values.push_back(Count);
  SmallVector<PHINode *> Phis;
  for (Value *&V : Values) {
    Phis.emplace_back(B.CreatePHI(V->getType(), 2))->addIncoming(V, Before);
    V = Phis.back();
  }
  MutableArrayRef<Value *> At =
      MutableArrayRef(Values).slice(State.size(), Pointers.size());
  Body(At, MutableArrayRef(Values).take_front(State.size()));
  for (auto [Pointer, Step] : zip_equal(At, make_second_range(Pointers)))
    Pointer = offset(Pointer, Step);
  Values.back() =
      B.CreateSub(Values.back(), ConstantInt::get(Count->getType(), 1));
  for (auto [Phi, V] : zip_equal(Phis, Values))
    Phi->addIncoming(V, B.GetInsertBlock());
  B.CreateCondBr(B.CreateIsNotNull(Values.back()), Loop, After);
  B.SetInsertPoint(After);
  Values.resize(State.size());
  return Values;
}

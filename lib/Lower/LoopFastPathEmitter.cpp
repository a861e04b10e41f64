// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Emits a fast path. It reads all that it needs, then multiplies, then writes
// its outputs in the order that the region had.

#include "Lower/LoopFastPath.h"
#include "Lower/Values.h"

#include "llvm/IR/Module.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Op = Word::Op;

namespace karat::limbs {

class FastPathEmitter {
public:
  FastPathEmitter(const FastPath &S, IRBuilderBase &B)
      : S(S), M(S.model().What), T(*S.model().Run), B(B) {}

  SmallVector<Value *> emit(Value *Length, KernelPool &Pool);

private:
  Value *size(unsigned Bytes) { return B.getInt16(Bytes); }
  Value *offset(Value *Pointer, int Bytes) {
    return Bytes ? B.CreatePtrAdd(Pointer,
                                  ConstantInt::getSigned(B.getInt16Ty(), Bytes))
                 : Pointer;
  }
  Value *pointer(Address At) { return offset(At.Base, At.Offset); }
  Value *load(Value *From, unsigned Bytes) {
    return B.CreateAlignedLoad(B.getIntNTy(8 * Bytes), From, Align(1));
  }
  void store(Value *V, Value *To) { B.CreateAlignedStore(V, To, Align(1)); }
  Value *field(Value *V, unsigned Low, unsigned Bits) {
    return B.CreateZExtOrTrunc(Low ? B.CreateLShr(V, Low) : V,
                               B.getIntNTy(Bits));
  }

  Value *temporary(unsigned Bytes);
  void repeat(unsigned Times, MutableArrayRef<Value *> State,
              function_ref<void()> Body);
  void copy(Value *To, Value *From, const Span &Shape);

  void readInputs(WordId W);
  Value *word(WordId W);
  Value *limb(const Slice &Part) {
    return field(word(Part.Of), Part.Low, Part.Bits);
  }
  Value *number(const Multiplicand &N, unsigned Bits);
  Value *pointerTo(const Multiplicand &N, unsigned AtLeast = 0);
  void multiplyInRegisters();
  void callKernel(Value *Length, KernelPool &Pool);
  Value *resultAt(unsigned Position, unsigned Bytes);
  void write(const Output &O, Value *Stored);

  const FastPath &S;
  const Match &M;
  const Trace &T;
  IRBuilderBase &B;
  DenseMap<WordId, Value *> Words;
  DenseMap<WordId, const Window *> Windows;
  DenseSet<WordId> Visited;
  SmallVector<Value *> Temporaries;
  /// The result, or a pointer to it; and the first of its bytes that is there.
  Value *Result = nullptr;
  unsigned FirstByte = 0;
};

} // namespace karat::limbs

Value *FastPathEmitter::temporary(unsigned Bytes) {
  return Temporaries.emplace_back(emitTemporary(B, Bytes));
}

/// A loop in which \p Body takes \p State from one round to the next.
void FastPathEmitter::repeat(unsigned Times, MutableArrayRef<Value *> State,
                             function_ref<void()> Body) {
  if (Times == 0)
    return;
  BasicBlock *Before = B.GetInsertBlock();
  auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(B.getContext(), Name, Before->getParent(),
                              B.GetInsertBlock()->getNextNode());
  };
  BasicBlock *Loop = NewBlock("karat.loop");
  B.CreateBr(Loop);
  B.SetInsertPoint(Loop);
  IntegerType *Count = B.getIntNTy(Times > UINT8_MAX ? 16 : 8);
  auto Carry = [&](Value *Initial) {
    PHINode *Phi = B.CreatePHI(Initial->getType(), 2);
    Phi->addIncoming(Initial, Before);
    return Phi;
  };
  SmallVector<PHINode *> Phis;
  for (Value *&V : State)
    V = Phis.emplace_back(Carry(V));
  PHINode *Left = Carry(ConstantInt::get(Count, Times));
  Body();
  for (auto [Phi, V] : zip_equal(Phis, State))
    Phi->addIncoming(V, Loop);
  Value *Next = B.CreateSub(Left, ConstantInt::get(Count, 1));
  Left->addIncoming(Next, Loop);
  BasicBlock *After = NewBlock("karat.next");
  B.CreateCondBr(B.CreateIsNotNull(Next), Loop, After);
  B.SetInsertPoint(After);
}

void FastPathEmitter::copy(Value *To, Value *From, const Span &Shape) {
  unsigned Limb = Shape.ReversedLimb;
  if (!Limb) {
    B.CreateMemCpy(To, Align(1), From, Align(1), size(Shape.Bytes));
    return;
  }
  Value *State[] = {To, offset(From, Shape.Bytes)};
  repeat(Shape.Bytes / Limb, State, [&] {
    State[1] = offset(State[1], -int(Limb));
    store(load(State[1], Limb), State[0]);
    State[0] = offset(State[0], Limb);
  });
}

/// Loads what \p W needs from memory, while that is as it was.
void FastPathEmitter::readInputs(WordId W) {
  if (W == NoWord || Windows.contains(W) || !Visited.insert(W).second)
    return;
  if (T.Graph[W].What == Op::Input)
    word(W);
  for (WordId Operand : T.Graph[W].operands())
    readInputs(Operand);
}

Value *FastPathEmitter::word(WordId W) {
  if (Value *Known = Words.lookup(W))
    return Known;
  const Word &N = T.Graph[W];
  if (const Window *Part = Windows.lookup(W))
    return Words[W] = field(resultAt(Part->Position, Part->Bytes), 0, N.bits());
  SmallVector<Value *, 3> Args;
  for (WordId Operand : N.operands())
    if (Operand != NoWord)
      Args.push_back(word(Operand));
  auto Compute = [&]() -> Value * {
    switch (N.What) {
    case Op::Constant:
      return B.getInt(N.Values[0]);
    case Op::Input: {
      const Source &From = T.Sources.at(W);
      return From.Outside ? field(From.Outside, 0, N.bits())
                          : load(pointer(From.At), N.bits() / 8);
    }
    case Op::Add:
      return B.CreateAdd(Args[0], Args[1]);
    case Op::Sub:
      return B.CreateSub(Args[0], Args[1]);
    case Op::Mul:
      return B.CreateMul(Args[0], Args[1]);
    case Op::And:
      return B.CreateAnd(Args[0], Args[1]);
    case Op::Or:
      return B.CreateOr(Args[0], Args[1]);
    case Op::Xor:
      return B.CreateXor(Args[0], Args[1]);
    case Op::Shl:
      return B.CreateShl(Args[0], Args[1]);
    case Op::LShr:
      return B.CreateLShr(Args[0], Args[1]);
    case Op::AShr:
      return B.CreateAShr(Args[0], Args[1]);
    case Op::ZExt:
    case Op::Trunc:
      return field(Args[0], 0, N.bits());
    case Op::SExt:
      return B.CreateSExt(Args[0], B.getIntNTy(N.bits()));
    case Op::Less:
      return B.CreateICmpULT(Args[0], Args[1]);
    case Op::Equal:
      return B.CreateICmpEQ(Args[0], Args[1]);
    case Op::Select:
      return B.CreateSelect(Args[0], Args[1], Args[2]);
    }
    llvm_unreachable("an unknown operation");
  };
  Value *V = Compute();
  return Words[W] = V;
}

Value *FastPathEmitter::number(const Multiplicand &N, unsigned Bits) {
  if (N.isPlain())
    return field(load(pointer(N.Home->At), N.bytes()), 0, Bits);
  unsigned Low = 0, Own = 8 * N.bytes();
  Value *Total = nullptr;
  for (const Slice &Part : N.Parts) {
    Value *Limb = field(limb(Part), 0, Own);
    Total = Total ? B.CreateOr(Total, B.CreateShl(Limb, Low)) : Limb;
    Low += Part.Bits;
  }
  return field(Total, 0, Bits);
}

Value *FastPathEmitter::pointerTo(const Multiplicand &N, unsigned AtLeast) {
  unsigned Zeros = AtLeast - std::min(AtLeast, N.bytes());
  if (N.isPlain() && !Zeros)
    return pointer(N.Home->At);
  Value *Slot = temporary(N.bytes() + Zeros);
  if (Zeros)
    B.CreateMemSet(offset(Slot, N.bytes()), B.getInt8(0), size(Zeros),
                   Align(1));
  if (N.Home) {
    copy(Slot, pointer(N.Home->At), *N.Home);
    return Slot;
  }
  unsigned Low = 0;
  for (const Slice &Part : N.Parts) {
    store(limb(Part), offset(Slot, Low / 8));
    Low += Part.Bits;
  }
  return Slot;
}

void FastPathEmitter::multiplyInRegisters() {
  unsigned Bits = 8 * PowerOf2Ceil(M.resultBytes());
  Value *X = number(M.A, Bits);
  Result = B.CreateMul(X, M.Square ? X : number(M.B, Bits));
  markExamined(*cast<Instruction>(Result));
  for (const Multiplicand &Addend : M.Addends)
    Result = B.CreateAdd(Result, number(Addend, Bits));
  FirstByte = M.Windows.front().Position;
  Result = field(Result, 8 * FirstByte, 8 * (M.resultBytes() - FirstByte));
}

void FastPathEmitter::callKernel(Value *Length, KernelPool &Pool) {
  Value *Total =
      S.Direct && !S.ProductApart
          ? pointer(S.Direct->To.At)
          : temporary(std::max(M.resultBytes(), S.Spec->Result.bytes()));
  Result = S.Direct && S.ProductApart ? pointer(S.Direct->To.At) : Total;
  SmallVector<Value *> Args = {Total}, Addends;
  for (const Multiplicand *N : S.Arguments)
    Args.push_back(pointerTo(*N, S.PaddedBytes));
  for (const FastPath::Addition &Each : S.AddedLater)
    Addends.push_back(pointerTo(*Each.Addend));
  if (S.Instances.size() > 1)
    Args.push_back(S.emitSize(B, M.A.bytes(), Length));
  auto Call = [&](const Kernel *K, ArrayRef<Value *> With) {
    return B.CreateCall(&Pool.functionFor(*K, *B.GetInsertBlock()->getParent()),
                        With);
  };
  Call(S.Multiplier, Args);

  if (!Addends.empty())
    for (unsigned I = S.Multiplier->Spec.Result.bytes(); I < M.resultBytes();
         ++I)
      store(B.getInt8(0), offset(Total, I));
  for (auto [Each, Addend] : zip_equal(S.AddedLater, Addends)) {
    Value *Carry = Call(Each.Kernels.front(), {Result, Total, Addend});
    if (int Done = int(Each.Addend->bytes()); Each.Kernels.size() > 1)
      Call(Each.Kernels.back(),
           {offset(Result, Done), offset(Total, Done), Carry});
    Total = Result;
  }
}

Value *FastPathEmitter::resultAt(unsigned Position, unsigned Bytes) {
  return S.Multiplier ? load(offset(Result, Position), Bytes)
                      : field(Result, 8 * (Position - FirstByte), 8 * Bytes);
}

void FastPathEmitter::write(const Output &O, Value *Stored) {
  Value *To = pointer(O.To.At);
  if (Stored && Stored->getType()->getIntegerBitWidth() != 8 * O.To.Bytes) {
    B.CreateMemSet(To, Stored, size(O.To.Bytes), Align(1));
  } else if (Stored) {
    store(Stored, To);
  } else if (S.Multiplier) {
    copy(To, offset(Result, O.Position), O.To);
  } else {
    unsigned Limb = O.To.ReversedLimb ? O.To.ReversedLimb : O.To.Bytes;
    for (unsigned Low = 0; Low < O.To.Bytes; Low += Limb)
      store(resultAt(O.Position + Low, Limb),
            offset(To, O.To.Bytes - Limb - Low));
  }
}

SmallVector<Value *> FastPathEmitter::emit(Value *Length, KernelPool &Pool) {
  for (const Window &W : M.Windows)
    Windows[W.Is] = &W;
  SmallVector<Event> Markers = lifetimeMarkers(S.model());
  for (const Event &E : Markers)
    if (E.What == Event::Kind::LifetimeStart)
      B.CreateLifetimeStart(E.At.Base);
  for (const Output &O : M.Outputs)
    readInputs(O.Word);
  for (const auto &[Old, Held] : M.LiveOuts)
    readInputs(Held.Word);

  if (S.Multiplier)
    callKernel(Length, Pool);
  else
    multiplyInRegisters();

  // What is still read of a result of run-time length is its top.
  if (S.Instances.size() > 1)
    Result =
        offset(B.CreatePtrAdd(Result, S.emitSize(B, M.resultBytes(), Length)),
               -int(M.resultBytes()));
  SmallVector<Value *> LiveOuts, Stored;
  for (const auto &[Old, Held] : M.LiveOuts)
    LiveOuts.push_back(Held.Pointer.Base ? pointer(Held.Pointer)
                                         : word(Held.Word));
  for (const Output &O : M.Outputs)
    Stored.push_back(O.Word == NoWord ? nullptr : word(O.Word));
  for (auto [O, V] : zip_equal(M.Outputs, Stored))
    if (&O != S.Direct)
      write(O, V);

  for (const Event &E : Markers)
    if (E.What == Event::Kind::LifetimeEnd)
      Temporaries.push_back(E.At.Base);
  for (Value *Slot : Temporaries)
    B.CreateLifetimeEnd(Slot);
  return LiveOuts;
}

Value *FastPath::emitSize(IRBuilderBase &B, unsigned Bytes,
                          Value *Length) const {
  if (Instances.size() == 1)
    return B.getInt16(Bytes);
  unsigned Scale = Bytes / model().Lengths[0];
  Value *Count = B.CreateZExtOrTrunc(Length, B.getInt16Ty());
  if (Scale == 1)
    return Count;
  return isPowerOf2_32(Scale) ? B.CreateShl(Count, Log2_32(Scale))
                              : B.CreateMul(Count, B.getInt16(Scale));
}

SmallVector<Value *> FastPath::emit(IRBuilderBase &B, Value *Length,
                                    KernelPool &Pool) const {
  return FastPathEmitter(*this, B).emit(Length, Pool);
}

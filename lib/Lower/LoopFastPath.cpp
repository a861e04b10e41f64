// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A fast path reads all that it needs, then computes, then writes its outputs
// in the order that the region had.

#include "Lower/LoopFastPath.h"
#include "Lower/ShortLimbs.h"
#include "Support/Tuning.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;
using Op = Word::Op;
using Kind = Effect::Scalar::Kind;

Error limbs::requireStack(unsigned Bytes, const Function &F, KernelPool &Pool) {
  const unsigned RAM =
      expectedToOptional(Pool.deviceOf(F)).value_or(Device()).RAMBytes;
  if (RAM && Bytes > RAM / tuning::BufferShareOfRAM)
    return createStringError("its copies would take " + Twine(Bytes) +
                             " bytes of stack, too much for this device");
  return Error::success();
}

void FastPathEmitter::require(Value *Holds) {
  BasicBlock *Next = BasicBlock::Create(B.getContext(), "karat.holds",
                                        Otherwise->getParent(), Otherwise);
  B.CreateCondBr(Holds, Next, Otherwise);
  B.SetInsertPoint(Next);
}

Value *FastPathEmitter::number(Affine X, unsigned Bits) {
  auto Constant = [&](int64_t Number) {
    return B.getInt(APInt(64, Number).sextOrTrunc(Bits));
  };
  if (!X.isVariable())
    return Constant(X.Value);
  Value *Total = nullptr;
  for (auto [Length, Factor] : {std::pair(Lengths.front(), X.Slope - X.Skew),
                                std::pair(Lengths.back(), X.Skew)}) {
    if (!Factor)
      continue;
    Value *Term = field(Length, 0, Bits);
    if (Factor > 1 && isPowerOf2_64(Factor) && Log2_64(Factor) < Bits)
      Term = B.CreateShl(Term, Log2_64(Factor));
    else if (Factor != 1)
      Term = B.CreateMul(Term, Constant(Factor));
    Total = Total ? B.CreateAdd(Total, Term) : Term;
  }
  const int64_t Rest = X.Value - X.Slope * E.Lengths[0].Value;
  return Rest ? B.CreateAdd(Total, Constant(Rest)) : Total;
}

Value *FastPathEmitter::operation(const Effect::Scalar &N) {
  SmallVector<Value *, 3> Args;
  for (Effect::ScalarId Operand : N.Operands)
    Args.push_back(scalar(Operand));
  switch (N.What) {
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
    return field(Args[0], 0, N.Bits);
  case Op::SExt:
    return B.CreateSExt(Args[0], B.getIntNTy(N.Bits));
  case Op::Less:
    return B.CreateICmpULT(Args[0], Args[1]);
  case Op::Equal:
    return B.CreateICmpEQ(Args[0], Args[1]);
  case Op::Select:
    return B.CreateSelect(Args[0], Args[1], Args[2]);
  case Op::Constant:
  case Op::Input:
    break;
  }
  llvm_unreachable("not an operation");
}

Value *FastPathEmitter::scalar(Effect::ScalarId Id) {
  if (Scalars[Id])
    return Scalars[Id];
  const Effect::Scalar &N = E.Scalars[Id];
  auto Compute = [&]() -> Value * {
    switch (N.From) {
    case Kind::Operation:
      return operation(N);
    case Kind::Constant:
      return N.Wide ? B.getInt(*N.Wide) : number(N.Number, N.Bits);
    case Kind::Outside:
      return field(N.Outside, 0, N.Bits);
    case Kind::Memory:
      return load(pointer(N.At), N.Bits / 8);
    case Kind::Result:
      return field(resultAt(N.Number, N.ResultBits), 0, N.Bits);
    }
    llvm_unreachable("an unknown kind of scalar");
  };
  return Scalars[Id] = Compute();
}

Value *FastPathEmitter::integer(const Effect::Input &In, unsigned Bits) {
  if (In.IsPlain)
    return field(load(pointer(In.Home->At), In.bytes()), 0, Bits);
  MemoryOperand N = operand(In);
  for (unsigned End = N.Home ? N.Bytes : 0; End; End -= N.ReversedLimb)
    N.Pieces.push_back(
        load(offset(N.Home, int(End - N.ReversedLimb)), N.ReversedLimb));
  unsigned Low = 0;
  Value *Total = nullptr;
  for (Value *Piece : N.Pieces) {
    Value *Limb = field(Piece, 0, 8 * N.Bytes);
    Total = Total ? B.CreateOr(Total, B.CreateShl(Limb, Low)) : Limb;
    Low += Piece->getType()->getIntegerBitWidth();
  }
  return field(Total, 0, Bits);
}

MemoryOperand FastPathEmitter::operand(const Effect::Input &In) {
  if (In.Home)
    return {In.bytes(), pointer(In.Home->At), In.Home->ReversedLimb};
  MemoryOperand Loose{In.bytes()};
  for (Effect::ScalarId Piece : In.Pieces)
    Loose.Pieces.push_back(scalar(Piece));
  return Loose;
}

Value *FastPathEmitter::callKernel(unsigned Index, ArrayRef<Value *> Arguments,
                                   Value *Bytes) {
  SmallVector<Value *> All(Arguments);
  if (S.Specs[Index].LengthReg)
    All.push_back(Bytes);
  return call(*S.Kernels[Index], All);
}

Value *FastPathEmitter::resultAt(Affine Low, unsigned Bits) {
  Low = Low - Done.Origin;
  if (!Done.Result->getType()->isPointerTy())
    return field(Done.Result, Low.Value, Bits);
  if (Low.Slope % 8 == 0 && Low.Skew % 8 == 0) {
    const unsigned Shift = Low.Value & 7;
    return field(load(offset(Done.Result, number((Low - Shift) / 8)),
                      divideCeil(Shift + Bits, 8)),
                 Shift, Bits);
  }
  Value *Position = number(Low),
        *Around = load(offset(Done.Result, B.CreateAShr(Position, 3)),
                       divideCeil(7 + Bits, 8));
  return field(B.CreateLShr(Around, B.CreateZExt(B.CreateAnd(Position, 7),
                                                 Around->getType())),
               0, Bits);
}

void FastPathEmitter::write(const Effect::Store &Each) {
  const Effect::Array &To = Each.To;
  Value *At = pointer(To.At);
  if (Each.Fills) {
    B.CreateMemSet(At, scalar(*Each.Stored), number(To.Bytes), Align(1));
  } else if (Each.Stored) {
    store(scalar(*Each.Stored), At);
  } else if (E.Limb.isShort()) {
    unpackLimbs(B, E.Limb, At, Done.Result, number(To.Bytes / E.Limb.Bytes),
                number(Each.Position - Done.Origin));
  } else if (Done.Result->getType()->isPointerTy()) {
    copy(At, offset(Done.Result, number((Each.Position - Done.Origin) / 8)),
         number(To.Bytes), To.ReversedLimb);
  } else {
    const int Bytes = int(To.Bytes.Value),
              Limb = To.ReversedLimb ? int(To.ReversedLimb) : Bytes;
    for (int Low = 0; Low < Bytes; Low += Limb)
      store(resultAt(Each.Position + Affine(Low) * 8, 8 * Limb),
            offset(At, Bytes - Limb - Low));
  }
}

void FastPathEmitter::emitTests() {
  for (const auto &[X, Y] : E.MustBeApart) {
    // They overlap if the last byte of X is among the first so many from Y.
    Value *Distance = B.CreateSub(B.CreatePtrToInt(X.At.Base, B.getInt16Ty()),
                                  B.CreatePtrToInt(Y.At.Base, B.getInt16Ty()));
    require(B.CreateICmpUGE(
        B.CreateAdd(Distance, number(X.At.Offset + X.Bytes - Y.At.Offset - 1)),
        number(X.Bytes + Y.Bytes - 1)));
  }
  for (Effect::ScalarId Condition : E.Conditions)
    require(B.CreateFreeze(scalar(Condition)));
}

SmallVector<Value *> FastPathEmitter::emitWork() {
  for (Value *Slot : E.Born)
    B.CreateLifetimeStart(Slot);
  for (auto [Id, N] : enumerate(E.Scalars))
    if (N.From == Kind::Memory)
      scalar(Id);
  Done = S.Compute(*this);

  SmallVector<Value *> LiveOuts;
  for (const Effect::LiveOut &Out : E.LiveOuts)
    LiveOuts.push_back(Out.Integer ? scalar(*Out.Integer)
                                   : pointer(Out.Pointer));
  for (const Effect::Store &Each : E.Stores)
    if (Each.Stored)
      scalar(*Each.Stored);
  for (auto [Index, Each] : enumerate(E.Stores))
    if (Index != E.Direct)
      write(Each);
  append_range(Slots, E.Dead);
  return LiveOuts;
}

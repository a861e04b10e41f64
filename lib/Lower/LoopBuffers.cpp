// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/LoopBuffers.h"
#include "Lower/ShortLimbs.h"
#include "Operations/Linear.h"
#include "Operations/Product.h"
#include "Support/Tuning.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

/// The stack for the total and for the areas, as multiples of n and further
/// bytes.
static std::array<std::pair<unsigned, unsigned>, 2>
layoutOf(const BufferPlan &P) {
  return {{{2 + P.Aligns, 1 + P.Spare + PackingMargin},
           {2 * P.HasAreas, P.HasAreas ? P.Spare + 2 * PackingMargin : 0}}};
}

Error BufferPlan::complete(FastPath &S, const Function &F, KernelPool &Pool) {
  constexpr int64_t MaxSpareBits = 128;
  Effect &E = S.What;
  E.Direct.reset();
  if (Pool.aimOf(F) == Goal::Smallest)
    return createStringError("at -Oz its kernels and copies would only add "
                             "flash");
  // Signs take further passes.
  if (Bits.Value < 8 * int64_t{tuning::MinBufferedBytes + 2 * E.Limb.IsSigned})
    return createStringError("copying numbers this short would cost what a "
                             "kernel saves");
  if (E.Limb.IsSigned) {
    // Room for a sign and a borrow, and for all the result's bits.
    Bits = Bits + std::max<int64_t>(2, (E.most(E.EndBit - Bits * 2) + 1) / 2);
  }
  int64_t SpareBits = std::max<int64_t>(0, E.most(E.EndBit - Bits * 2));
  for (const Effect::Input &Addend : E.Addends)
    SpareBits = std::max(SpareBits, E.most(Addend.Bits - Bits * 2));
  HasAreas = Aligns || !E.Addends.empty();
  bool Fits = SpareBits <= (E.Limb.IsSigned ? 0 : MaxSpareBits);
  for (const Effect::Input &Factor : ArrayRef(E.Operands).take_front(Factors)) {
    Fits &= E.most(Factor.Bits - Bits) <= 0 &&
            3 * Factor.Bits.Value >= 2 * Bits.Value;
    HasAreas |= !Factor.IsPlain || !(Factor.Bits == Bits);
  }
  if (!Fits)
    return createStringError("its numbers have lengths that are too unequal");
  Spare = divideCeil(SpareBits, 8);

  unsigned Stack = 0;
  for (auto [Count, More] : layoutOf(*this))
    Stack += Count * divideCeil(Bits.Value, 8) + More;
  if (Error Failure = requireStack(Stack, F, Pool))
    return Failure;
  S.GrowsStack = !bytes();

  Squares = Factors == 1 && (!Aligns || Bits.isMultipleOf(8));
  if (Factors)
    Multiply = S.add(ProductOp{
        Squares ? ProductOp::Kind::Square : ProductOp::Kind::Product, bytes()}
                         .contract());
  if (E.Addends.size() > !Factors || Aligns)
    Add = S.add(LinearOp{LinearOp::Kind::Add, std::nullopt}.contract());
  if (E.Limb.IsSigned) {
    SubtractWord = S.add(
        LinearOp{LinearOp::Kind::SubtractWord, std::nullopt, /*WordBits=*/16}
            .contract());
    MulSubtract = S.add(LinearOp{LinearOp::Kind::MulSubtract, std::nullopt,
                                 /*WordBits=*/0, /*FactorBytes=*/1}
                            .contract());
  }
  return Error::success();
}

Value *Buffers::size(unsigned Count, unsigned More) {
  Value *Size = B.getInt16(More);
  for (unsigned I = 0; I < Count; ++I)
    Size = I || More ? B.CreateAdd(N, Size) : N;
  return Size;
}

/// With \p Room, the bytes above the number are cleared up to that size.
void Buffers::put(const Effect::Input &In, Value *To, Value *Room,
                  bool Shifted) {
  const Radix Limb = Out.E.Limb;
  if (Limb.isShort()) {
    if (Room)
      clear(To, Room);
    Value *Shift =
        Shifted ? B.CreateAnd(Out.number(Plan.Bits * -1), 7) : B.getInt16(0);
    const PackedLimbs Packed =
        packLimbs(B, Limb, To, Out.pointer(In.Home->At),
                  Out.number(In.Home->Bytes / Limb.Bytes), Shift);
    Out.require(Packed.Valid);
    if (!Packed.Borrow)
      return;
    // The borrow runs on into the margin, so that it always has two bytes.
    Value *Bits = Out.number(In.Bits), *Below = B.CreateLShr(Bits, 3),
          *Top = Out.offset(To, Below),
          *Unit = B.CreateShl(B.getInt16(1), B.CreateAnd(Bits, 7));
    Out.callKernel(
        Plan.SubtractWord,
        {Top, Top,
         B.CreateMul(B.CreateZExt(Packed.Borrow, B.getInt16Ty()), Unit)},
        B.CreateSub(B.CreateAdd(Room, B.getInt16(PackingMargin)), Below));
    return;
  }
  Value *Bytes = Out.number(In.Bits / 8);
  if (In.Home)
    Out.copy(To, Out.pointer(In.Home->At), Bytes, In.Home->ReversedLimb);
  else
    Out.store(Out.operand(In).Pieces, To);
  if (Room)
    clear(Out.offset(To, Bytes), B.CreateSub(Room, Bytes));
}

Value *Buffers::fetch(const Effect::Input &In, Value *Area, bool Shifted) {
  const bool IsWhole = In.Bits == Plan.Bits;
  if (In.IsPlain && IsWhole)
    return Out.pointer(In.Home->At);
  put(In, Area, IsWhole ? nullptr : N, Shifted);
  return Area;
}

/// A negative factor was taken for 256^n more than it is.
void Buffers::correctSigns(ArrayRef<Value *> Factors) {
  Value *Upper = Out.offset(Total, N);
  for (auto [Own, Other] : zip_equal(Factors, reverse(Factors))) {
    Value *Times = B.CreateLShr(
        Out.load(Out.offset(Own, B.CreateSub(N, B.getInt16(1))), 1), 7);
    Out.callKernel(
        Plan.MulSubtract,
        {Upper, Upper, Other, Plan.Squares ? B.CreateShl(Times, 1) : Times}, N);
  }
}

Buffers::Buffers(FastPathEmitter &Out, const BufferPlan &Plan)
    : Out(Out), B(Out.B), Plan(Plan) {
  N = Plan.Bits.isMultipleOf(8) ? Out.number(Plan.Bits / 8)
                                : B.CreateLShr(Out.number(Plan.Bits + 7), 3);
  auto [Own, Above] = layoutOf(Plan);
  Value *Size = size(Own.first + Above.first, Own.second + Above.second);
  Value *Stack = Plan.bytes()
                     ? Out.slot(cast<ConstantInt>(Size)->getZExtValue())
                     : B.CreateAlloca(B.getInt8Ty(), Size);
  Total = Out.offset(Stack, 1);
  Areas[0] = Out.offset(Stack, size(Own.first, Own.second));
  Areas[1] = Out.offset(Areas[0], size(1, PackingMargin));

  const Effect &E = Out.E;
  ArrayRef<Effect::Input> Addends = E.Addends;
  Value *All = size(2, Plan.Spare);
  if (Plan.Factors) {
    SmallVector<Value *, 3> Arguments{
        Total, fetch(E.Operands[0], Areas[0], Plan.Aligns)};
    if (!Plan.Squares)
      Arguments.push_back(fetch(E.Operands[Plan.Factors - 1], Areas[1]));
    Out.callKernel(Plan.Multiply, Arguments, N);
    if (E.Limb.IsSigned)
      correctSigns(ArrayRef(Arguments).drop_front());
    if (Plan.Spare)
      clear(Out.offset(Total, size(2)), B.getInt16(Plan.Spare));
  } else if (Addends.empty()) {
    clear(Total, All);
  } else {
    put(Addends.consume_front(), Total, All, Plan.Aligns);
  }
  for (const Effect::Input &Addend : Addends) {
    put(Addend, Areas[0], All, Plan.Aligns);
    Out.callKernel(Plan.Add, {Total, Total, Areas[0]}, All);
  }
}

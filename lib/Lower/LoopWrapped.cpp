// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the kernels for a product whose upper columns wrap round with a
// factor c.
//
// Let R be the weight of column n, and P = lo + hi * R the product. If the
// lower columns carry e into the upper ones, the result is
//
//     lo + e * R + c * (hi - e).
//
// The two highest of the lower columns give e. The others add less than two
// limbs to those, so they carry just if that makes the top two limbs of lo
// smaller.

#include "Lower/LoopFastPath.h"
#include "Operations/Linear.h"
#include "Operations/Product.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

enum : uint8_t { Multiply, Fold, Subtract };

/// e, for factors at \p X and \p Y and their product at \p P.
static Value *lowerCarry(FastPathEmitter &Out, Value *X, Value *Y, Value *P) {
  IRBuilderBase &B = Out.B;
  const int Bits = int(Out.E.FirstLimbBits), Limb = Bits / 8,
            Bytes = int(Out.E.Operands[0].bytes());
  Type *Column = B.getIntNTy(4 * Bits), *Two = B.getIntNTy(2 * Bits);
  auto Load = [&](Value *At) { return Out.load(At, Limb); };
  auto Times = [&](Value *U, Value *V) {
    return B.CreateMul(B.CreateZExt(U, Column), B.CreateZExt(V, Column));
  };
  Value *Last = Out.offset(Y, Bytes - Limb);
  const SmallVector<Value *> Sums =
      Out.walk(B.getInt16(Bytes / Limb - 1), {{X, Limb}, {Last, -Limb}},
               {Times(Load(Out.offset(X, Bytes - Limb)), Load(Y)),
                Constant::getNullValue(Column)},
               [&](ArrayRef<Value *> At, MutableArrayRef<Value *> Sum) {
                 Value *Own = Load(At[0]);
                 Sum[0] = B.CreateAdd(Sum[0], Times(Own, Load(At[1])));
                 Sum[1] = B.CreateAdd(
                     Sum[1], Times(Own, Load(Out.offset(At[1], -Limb))));
               });
  Value *Both = B.CreateAdd(B.CreateShl(Sums[0], Bits), Sums[1]),
        *Top = Out.load(Out.offset(P, Bytes - 2 * Limb), 2 * Limb);
  // Adding what is missing from the top limbs carries with no branch.
  Both = B.CreateAdd(
      Both, B.CreateZExt(B.CreateSub(Top, B.CreateTrunc(Both, Two)), Column));
  return Out.field(Both, 2 * Bits, 32);
}

static Computed multiplyAndFold(FastPathEmitter &Out) {
  IRBuilderBase &B = Out.B;
  const Effect &E = Out.E;
  const int Bytes = int(E.Operands[0].bytes());
  SmallVector<Value *, 3> Arguments{Out.slot(2 * Bytes)};
  for (const Effect::Input &Factor : E.Operands)
    Arguments.push_back(Out.pointerTo(Out.operand(Factor)));
  Value *Low = Arguments[0], *High = Out.offset(Low, Bytes);
  Out.callKernel(Multiply, Arguments);
  Value *Carried = lowerCarry(Out, Arguments[1], Arguments.back(), Low),
        *Over = Out.callKernel(Fold, {Low, Low, High}),
        *Under = Out.callKernel(
            Subtract, {Low, Low, B.CreateMul(Carried, B.getInt32(E.Variant))});
  Value *Top = B.CreateSub(B.CreateAdd(Carried, Out.field(Over, 0, 32)), Under);
  Out.store(Out.field(Top, 0, 64), High);
  return {Low};
}

Error limbs::planWrapped(FastPath &S, const Function &F, KernelPool &Pool) {
  // Then e fits a limb and a byte, and c * e four bytes.
  constexpr unsigned MaxLimbs = 255, MaxLimbBits = 16, MinBytes = 12;
  Effect &E = S.What;
  const unsigned Bytes = E.Operands[0].bytes();
  if (E.takesLength() || E.Limb.isShort() || E.FirstLimbBits > MaxLimbBits ||
      Bytes < MinBytes || 8 * Bytes > MaxLimbs * E.FirstLimbBits ||
      !E.Addends.empty())
    return createStringError("its kernels are for 12 bytes or more, in up to "
                             "255 whole limbs of 8 or 16 bits, with no addend");
  if (Pool.aimOf(F) == Goal::Smallest)
    return createStringError("at -Oz its kernels would only add flash");
  E.Direct.reset();
  S.add(ProductOp{E.Operands.size() == 1 ? ProductOp::Kind::Square
                                         : ProductOp::Kind::Product,
                  Bytes}
            .contract());
  S.add(LinearOp{LinearOp::Kind::MulAdd, Bytes, 0, 0, uint32_t(E.Variant)}
            .contract());
  S.add(LinearOp{LinearOp::Kind::SubtractWord, Bytes, /*WordBits=*/32}
            .contract());
  S.Compute = multiplyAndFold;
  return Error::success();
}

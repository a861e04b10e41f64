// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the kernels for a region that computes T + Q * M, whose low half is
// zero.
//
// With R = 256^n and T = L + H * R, the result is (U + H) * R, where U is the
// reduction of L. As L is below R, U is at most M, so the lazy kernel subtracts
// nothing. If the quotient has s bits fewer than R, T is shifted up by s: that
// gives the same U with a quotient of Q * 2^s.

#include "Lower/LoopBuffers.h"
#include "Operations/Montgomery.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

/// -1/m modulo 2^32, from the inverse for one limb. Each round of Newton's
/// method doubles the bits that are right.
static Value *widenInverse(FastPathEmitter &Out, Value *Modulus) {
  IRBuilderBase &B = Out.B;
  Value *Narrow = Out.scalar(Out.E.Parameters[0]),
        *Inverse = Out.field(Narrow, 0, 32);
  for (unsigned Bits = Narrow->getType()->getIntegerBitWidth(); Bits < 32;
       Bits *= 2)
    Inverse = B.CreateMul(
        Inverse,
        B.CreateAdd(B.CreateMul(Inverse, Out.load(Modulus, 4)), B.getInt32(2)));
  return Inverse;
}

static Computed reduce(FastPathEmitter &Out, const BufferPlan &Plan,
                       unsigned Kernel) {
  Buffers Stack(Out, Plan);
  Value *Modulus = Stack.fetch(Out.E.Operands.end()[-2], Stack.Areas[0]);
  Value *N = Stack.size(1), *HighBytes = Stack.size(1, Plan.Spare),
        *Zeros = Out.offset(Stack.Total, N), *High = Out.offset(Zeros, N),
        *Reduced = Stack.Areas[1];
  // The spare bytes lie where the high half goes, so they move first.
  if (Plan.Spare)
    Out.copy(Out.offset(High, N), High, Out.B.getInt16(Plan.Spare));
  Out.copy(High, Zeros, N);
  Stack.clear(Zeros, N);
  Out.callKernel(
      Kernel, {Reduced, Stack.Total, Modulus, widenInverse(Out, Modulus)}, N);
  if (Plan.Spare)
    Stack.clear(Out.offset(Reduced, N), Out.B.getInt16(Plan.Spare));
  Out.callKernel(Plan.Add, {High, High, Reduced}, HighBytes);
  return {High, Plan.Bits};
}

Error limbs::planMontgomery(FastPath &S, const Function &F, KernelPool &Pool) {
  const Effect &E = S.What;
  BufferPlan Plan{unsigned(E.Operands.size() - 2), E.Operands.back().Bits,
                  /*Aligns=*/true};
  if (!(E.Operands.end()[-2].Bits == Plan.Bits) ||
      Plan.Bits.Value > MaxOperandBits)
    return createStringError("its quotient is not as long as its modulus");
  const unsigned Kernel = S.add(MontgomeryOp{
      MontgomeryOp::Input::Number, Reduction::Kind::Lazy, Plan.bytes()}
                                    .contract());
  if (Error Failure = Plan.complete(S, F, Pool))
    return Failure;
  if (E.most(Plan.Bits * -1) > -8 * int64_t{std::max(4U, Plan.Spare)})
    return createStringError("its modulus is too short");
  S.Description = std::string("Montgomery ") +
                  std::array{"reduction", "square", "product"}[Plan.Factors] +
                  " of " +
                  (Plan.bytes() ? std::to_string(Plan.Bits.Value) + " bits"
                                : "run-time length");
  S.Compute = [=](FastPathEmitter &Out) { return reduce(Out, Plan, Kernel); };
  return Error::success();
}

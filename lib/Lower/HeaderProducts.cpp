// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// karat_mul and karat_mullo of a number by itself, and the operations that
// have only straight-line kernels.

#include "Lower/HeaderArguments.h"

using namespace llvm;
using namespace karat;

Expected<Contract> karat::specialize(ProductOp P, CallBase &Call,
                                     KernelPool &Pool, Arrangement &A) {
  // A squaring kernel is faster, but is one more kernel.
  const Function &Caller = *Call.getFunction();
  if (P.isSquare() || Call.getArgOperand(1) != Call.getArgOperand(2) ||
      Pool.aimOf(Caller) != Goal::Speed ||
      (P.isLowHalf() && !(P.Length && Pool.mayUnroll(P.contract(), Caller))))
    return P.contract();
  A.Arguments.pop_back();
  if (P.isLowHalf())
    return Contract::square(*P.Length, *P.Length);
  P.What = ProductOp::Kind::Square;
  return P.contract();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): as for every family.
Expected<Contract> karat::specialize(OtherOp Op, CallBase &Call,
                                     KernelPool &Pool, Arrangement &) {
  Contract Spec = Op.contract(), Work = Spec;
  // A plain number costs as much as its product with one byte.
  if (!Work.Terms[0].B)
    Work.Terms[0].B = Operand::constant(APInt(1, 1));
  if (!Pool.mayUnroll(Work, *Call.getFunction()))
    return createStringError("straight-line code would take too much flash");
  return Spec;
}

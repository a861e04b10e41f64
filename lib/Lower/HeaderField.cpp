// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The modular operations, the choices and the shifts of karat.h.

#include "Lower/HeaderArguments.h"

using namespace karat;
using namespace llvm;

Expected<Contract> karat::specialize(ModularOp P, CallBase &Call,
                                     KernelPool &Pool, Arrangement &A) {
  // A squaring kernel is faster, but is one more kernel.
  if (P.Of == ModularOp::Input::Product &&
      Call.getArgOperand(1) == Call.getArgOperand(2) &&
      Pool.aimOf(*Call.getFunction()) == Goal::Speed) {
    P.Of = ModularOp::Input::Square;
    A.Arguments.pop_back();
  }
  return P.contract();
}

Expected<Contract> karat::specialize(ChoiceOp Op, CallBase &, KernelPool &,
                                     Arrangement &) {
  return Op.contract();
}

Expected<Contract> karat::specialize(ShiftOp Op, CallBase &, KernelPool &,
                                     Arrangement &) {
  return Op.contract();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses how far to unroll a row of short limbs.

#include "Looped/ShortRowKernel.h"
#include "Select/SelectUnrolled.h"
#include "Select/Selector.h"

using namespace llvm;
using namespace karat;

Expected<KernelRef> karat::kernelForGoal(const ShortRowOp &Op, const Request &R,
                                         Selector &) {
  Kernel K = shortRowKernel(Op, loopBlock, R.Aim == Goal::Speed ? 2 : 1);
  K.Spec.Time = R.Spec.Time;
  return std::make_shared<const Kernel>(std::move(K));
}

Kernels karat::kernelsForBudget(const ShortRowOp &Op, const Request &R,
                                Selector &S) {
  return {cantFail(kernelForGoal(Op, {R.Spec, Goal::Size}, S))};
}

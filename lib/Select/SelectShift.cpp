// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses how far to unroll a shift of a run-time length.

#include "Looped/ShiftKernels.h"
#include "Select/Selector.h"

using namespace llvm;
using namespace karat;

Expected<KernelRef> karat::kernelForGoal(const ShiftOp &Op, const Request &R,
                                         Selector &) {
  Kernel K = shiftKernel(Op, R.Aim == Goal::Speed ? 4 : 1);
  K.Spec.Time = R.Spec.Time;
  return std::make_shared<const Kernel>(std::move(K));
}

Kernels karat::kernelsForBudget(const ShiftOp &Op, const Request &R,
                                Selector &S) {
  return {cantFail(kernelForGoal(Op, {R.Spec, Goal::Size}, S))};
}

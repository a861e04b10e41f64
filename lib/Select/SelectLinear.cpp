// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses how far to unroll a linear operation.

#include "Looped/LinearKernels.h"
#include "Select/Selector.h"

using namespace llvm;
using namespace karat;

Expected<KernelRef> karat::kernelForGoal(const LinearOp &L, const Request &R,
                                         Selector &) {
  unsigned Stride = R.Aim == Goal::Smallest ? 1 : R.Aim == Goal::Size ? 3 : 12;
  if (R.Aim == Goal::Speed && L.Length <= tuning::MaxUnrolledLinearBytes)
    Stride = tuning::MaxUnrolledLinearBytes;
  if (!L.Length && R.Aim != Goal::Smallest)
    Stride = R.Aim == Goal::Size && L.multiplies() ? 2 : 4;
  Kernel K = linearKernel(L, Stride);
  K.Spec.Time = R.Spec.Time;
  return std::make_shared<const Kernel>(std::move(K));
}

Kernels karat::kernelsForBudget(const LinearOp &L, const Request &R,
                                Selector &S) {
  return {cantFail(kernelForGoal(L, {R.Spec, Goal::Size}, S)),
          cantFail(kernelForGoal(L, {R.Spec, Goal::Smallest}, S))};
}

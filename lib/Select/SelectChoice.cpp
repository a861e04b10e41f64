// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses how far to unroll a comparison or a lookup.

#include "Looped/ChoiceKernels.h"
#include "Select/Selector.h"

using namespace llvm;
using namespace karat;

Expected<KernelRef> karat::kernelForGoal(const ChoiceOp &Op, const Request &R,
                                         Selector &) {
  Kernel K = choiceKernel(Op, R.Aim == Goal::Smallest ? 1
                              : R.Aim == Goal::Size || !Op.Length
                                  ? 4
                                  : tuning::MaxUnrolledLinearBytes);
  K.Spec.Time = R.Spec.Time;
  return std::make_shared<const Kernel>(std::move(K));
}

Kernels karat::kernelsForBudget(const ChoiceOp &Op, const Request &R,
                                Selector &S) {
  return {cantFail(kernelForGoal(Op, {R.Spec, Goal::Size}, S)),
          cantFail(kernelForGoal(Op, {R.Spec, Goal::Smallest}, S))};
}

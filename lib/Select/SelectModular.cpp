// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the kernels of an operation modulo a constant.

#include "Looped/ModularCalls.h"
#include "Select/Selector.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;
using namespace karat::tuning;

static KernelRef unrolled(const ModularOp &P, Timing Time, Selector &S) {
  Contract Spec = P.contract();
  Spec.Time = Time;
  return P.Length <= MaxUnrolledLinearBytes
             ? expectedToOptional(S.Stock.unrolled(Spec)).value_or(nullptr)
             : nullptr;
}

/// Adds the kernels whose product is the one for \p Aim.
static void offer(Kernels &Found, const ModularOp &P, Timing Time, Goal Aim,
                  Selector &S) {
  if (!P.multiplies()) {
    Found.push_back(unrolled(P, Time, S));
    return;
  }
  if (Aim == Goal::Speed && P.Length <= MaxUnrolledBytes &&
      !isLooped(S.Prefs.Forced))
    Found.push_back(unrolled(P, Time, S));
  KernelRef Product =
      expectedToOptional(S.byGoal({P.product().contract(), Aim}))
          .value_or(nullptr);
  if (!Product)
    return;
  if (std::optional<Kernel> Looped =
          modularWithLoop(P, Product, Aim == Goal::Smallest ? 1 : 3)) {
    Found.push_back(S.Stock.keep(std::move(*Looped)));
    if (Aim != Goal::Speed)
      return;
  }
  if (KernelRef Reduce = unrolled(P.reduction(), Timing::BranchFree, S))
    Found.push_back(S.Stock.keep(modularOverCalls(P, Product, Reduce)));
}

Expected<KernelRef> karat::kernelForGoal(const ModularOp &P, const Request &R,
                                         Selector &S) {
  unsigned Room = R.Aim == Goal::Speed ? S.roomOnDevice() : ModularFlash;
  Kernels Found;
  for (Goal Aim : {Goal::Speed, Goal::Size, Goal::Smallest}) {
    if (Aim < R.Aim)
      continue;
    offer(Found, P, R.Spec.Time, Aim, S);
    erase(Found, nullptr);
    if (KernelRef K = fastestWithin(Found, Room); K && K->Price.Bytes <= Room)
      return K;
  }
  return createStringError(
      Found.empty()
          ? "the modulus is too long for straight-line code"
          : "the reduction by this modulus takes too much flash for this goal");
}

Kernels karat::kernelsForBudget(const ModularOp &P, const Request &R,
                                Selector &S) {
  Kernels Found;
  for (Goal Aim : {Goal::Speed, Goal::Size, Goal::Smallest})
    offer(Found, P, R.Spec.Time, Aim, S);
  erase(Found, nullptr);
  return Found;
}

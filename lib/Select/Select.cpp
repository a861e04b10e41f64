// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Select/Selector.h"
#include "Unrolled/Schedule.h"

#include "llvm/ADT/STLExtras.h"
using namespace karat;
using namespace llvm;

KernelRef karat::fastestWithin(ArrayRef<KernelRef> Found, unsigned MaxBytes) {
  auto Rank = [&](const KernelRef &K) {
    return std::pair(std::max(K->Price.Bytes, MaxBytes), K->Price.Cycles);
  };
  return Found.empty() ? nullptr : *min_element(Found, [&](auto &A, auto &B) {
    return Rank(A) < Rank(B);
  });
}

unsigned Selector::roomOnDevice() const {
  unsigned Flash = Prefs.DeviceFlash;
  return !Flash ? ~0U : Flash / (Flash <= tuning::SmallDeviceFlash ? 4 : 2);
}

Expected<KernelRef> karat::kernelForGoal(const OtherOp &, const Request &R,
                                         Selector &S) {
  if (!canUnroll(R.Spec))
    return createStringError("a carry, a swap, a comparison and a table are "
                             "for the operations of karat.h, in the C ABI");
  if (R.Spec.LengthReg)
    return createStringError(
        "a run-time length is for plain products, squares and low halves");
  return S.Stock.unrolled(R.Spec, Algorithm::Karatsuba,
                          R.Aim == Goal::Smallest ? 0 : ~0U);
}

Expected<KernelRef> Selector::byGoal(const Request &R) {
  if (Error E = R.Spec.validate())
    return E;
  if (R.Spec.BlockZero)
    return createStringError(
        "a block is part of a loop, and no kernel by itself");
  Expected<KernelRef> K =
      std::visit([&](const auto &Op) { return kernelForGoal(Op, R, *this); },
                 classify(R.Spec));
  if (!K || *K)
    return K;
  return createStringError(
      Prefs.Forced == Algorithm::Auto
          ? "no kernel does this"
          : "the algorithm that was asked for does not suit this length");
}

/// All that a budget may choose from, each once.
static Expected<Kernels> candidates(const Request &R, Selector &S) {
  Expected<KernelRef> Fastest = S.byGoal({R.Spec, Goal::Speed});
  if (!Fastest)
    return Fastest.takeError();
  Kernels Found = std::visit(
              [&](const auto &Op) { return kernelsForBudget(Op, R, S); },
              classify(R.Spec)),
          Distinct;
  Found.push_back(*Fastest);
  copy_if(Found, std::back_inserter(Distinct),
          [&](const KernelRef &K) { return !is_contained(Distinct, K); });
  return Distinct;
}

static unsigned bytesOf(ArrayRef<KernelRef> Chosen) {
  SmallVector<const Kernel *> Plain;
  for (const KernelRef &K : Chosen)
    if (K)
      Plain.push_back(K.get());
  return totalBytes(Plain);
}

/// One kernel from each list: the fastest set within \p Budget, or the
/// smallest.
static std::vector<KernelRef> fitBudget(ArrayRef<Kernels> Lists,
                                        unsigned Budget) {
  struct Set {
    std::vector<KernelRef> Chosen;
    uint64_t Cycles = 0;
    unsigned Bytes = 0;
  };
  // A set that is beaten may still win by what later kernels share with it, so
  // sets are only dropped once there are many.
  constexpr size_t MaxSets = 400;
  std::vector<Set> Sets(1);
  for (const Kernels &List : Lists) {
    std::vector<Set> Next;
    for (const Set &Before : Sets)
      for (const KernelRef &K : List) {
        Set &New = Next.emplace_back(Before);
        New.Chosen.push_back(K);
        New.Cycles += K ? K->Price.Cycles : 0;
        New.Bytes = bytesOf(New.Chosen);
      }
    std::vector<std::tuple<unsigned, uint64_t, size_t>> Order;
    for (auto [Index, Each] : enumerate(Next))
      Order.emplace_back(Each.Bytes, Each.Cycles, Index);
    sort(Order);
    Sets.clear();
    uint64_t Fastest = UINT64_MAX;
    for (auto [Bytes, Cycles, Index] : Order) {
      // Nothing grows smaller, so beyond the budget only the smallest matter.
      bool Useful = Cycles < Fastest && Bytes <= Budget;
      if (Useful || Sets.size() < MaxSets)
        Sets.push_back(std::move(Next[Index]));
      Fastest = std::min(Fastest, Cycles);
    }
  }
  auto Rank = [&](const Set &S) {
    return std::pair(std::max(S.Bytes, Budget), S.Cycles);
  };
  return min_element(Sets, [&](const Set &A,
                               const Set &B) { return Rank(A) < Rank(B); })
      ->Chosen;
}

/// Chooses again for the requests that \p Wanted accepts, under the settings
/// that \p S has now. Keeps the outcome if it saves \p Bytes of flash.
static bool tryAgain(Selector &S, ArrayRef<Request> Requests,
                     std::vector<KernelRef> &Chosen, unsigned Bytes,
                     function_ref<bool(const Contract &)> Wanted) {
  std::vector<KernelRef> Other = Chosen;
  for (auto [R, K] : zip_equal(Requests, Other))
    if (K && Wanted(R.Spec))
      K = expectedToOptional(S.byGoal(R)).value_or(K);
  if (bytesOf(Other) + Bytes > bytesOf(Chosen))
    return false;
  Chosen = std::move(Other);
  return true;
}

/// Takes slightly slower kernels where they have much in common.
static void share(Selector &S, ArrayRef<Request> Requests,
                  std::vector<KernelRef> &Chosen) {
  for (Sharing More : {Sharing::Kernels, Sharing::Functions})
    if (Sharing Before = std::exchange(S.Shares, More);
        !tryAgain(S, Requests, Chosen, tuning::WorthSharing,
                  [](const Contract &) { return true; }))
      S.Shares = Before;
  // For each operation, one loop for all lengths may be smaller than one each.
  S.OneLoop = true;
  for (auto What : {ProductOp::Kind::Product, ProductOp::Kind::Square,
                    ProductOp::Kind::LowHalf})
    tryAgain(S, Requests, Chosen, 1, [&](const Contract &Spec) {
      std::optional<ProductOp> P = ProductOp::of(Spec);
      return P && P->What == What;
    });
}

Selection karat::selectKernels(ArrayRef<Request> Requests,
                               const Preferences &Prefs) {
  Selector S(Prefs);
  Selection Result;
  Result.Failures.resize(Requests.size());
  if (Prefs.FlashBudget) {
    std::vector<Kernels> Lists(Requests.size(), {nullptr});
    for (auto [R, List, Failure] : zip(Requests, Lists, Result.Failures))
      if (Error E = candidates(R, S).moveInto(List))
        Failure = toString(std::move(E));
    Result.Kernels = fitBudget(Lists, *Prefs.FlashBudget);
  } else {
    Result.Kernels.resize(Requests.size());
    for (auto [R, K, Failure] : zip(Requests, Result.Kernels, Result.Failures))
      if (Error E = S.byGoal(R).moveInto(K))
        Failure = toString(std::move(E));
    if (Requests.size() > 1)
      share(S, Requests, Result.Kernels);
  }
  assert(Result.Kernels.size() == Requests.size() && "a request was lost");
  Result.Bytes = bytesOf(Result.Kernels);
  return Result;
}

Expected<Kernel> karat::selectKernel(const Contract &Spec,
                                     const Preferences &Prefs) {
  Selection One = selectKernels(Request{Spec, Prefs.Aim}, Prefs);
  if (!One.Kernels.front())
    return createStringError(One.Failures.front());
  return *One.Kernels.front();
}

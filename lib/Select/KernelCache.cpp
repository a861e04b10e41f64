// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Select/KernelCache.h"
#include "Select/SelectUnrolled.h"

using namespace karat;
using namespace llvm;

static KernelRef share(Kernel K) {
  return std::make_shared<const Kernel>(std::move(K));
}

static std::string keyOf(const Contract &Spec) {
  return frontKey(Spec) + (Spec.Target.HasCall ? " " : " rcall ");
}

Expected<KernelRef> KernelCache::unrolled(const Contract &Spec, Algorithm Kind,
                                          unsigned MaxBytes) {
  KernelRef &Known =
      Kernels[keyOf(Spec) +
              ("unrolled " + Twine(unsigned(Kind)) + " " + Twine(MaxBytes))
                  .str()];
  if (Known)
    return Known;
  Expected<PlannedKernel> Planned = Kind == Algorithm::Karatsuba
                                        ? selectUnrolled(Spec, Prefs, MaxBytes)
                                        : forceUnrolled(Spec, Prefs, Kind);
  if (!Planned)
    return Planned.takeError();
  return Known = share(std::move(Planned->Code));
}

KernelRef KernelCache::keep(Kernel K) {
  KernelRef &Known =
      Kernels[keyOf(K.Spec) + (K.Algorithm + " " + Twine(K.Price.Bytes) + " " +
                               Twine(K.Price.Cycles))
                                  .str()];
  if (!Known)
    Known = share(std::move(K));
  return Known;
}

KernelRef KernelCache::callee(const KernelRef &K, bool Bare) {
  if (!K || !Bare)
    return K;
  KernelRef &Known = BareForms[K];
  if (!Known)
    Known = share(withoutSaves(*K));
  return Known;
}

KernelRef KernelCache::makeBase(const ProductOp &P, Timing Time,
                                const Method &How) {
  if (!isLooped(How.Base)) {
    if (!P.Length)
      return nullptr;
    Contract Spec = P.contract();
    Spec.Time = Time;
    return expectedToOptional(unrolled(Spec, How.Base)).value_or(nullptr);
  }
  if (P.Length && How.Shared)
    return share(
        withConstantLength(P, get(P.withLength(std::nullopt), Time, How)));
  if (How.Base == Algorithm::Bytewise)
    return share(byteLoop(P));
  WordLoop Style =
      How.Base == Algorithm::Rows ? WordLoop::Rows : WordLoop::Columns;
  if (suitsWordLoop(P, Style))
    return share(wordLoop(P, Style, loopBlock));
  unsigned Words = P.nominalLength() / WordBytes * WordBytes;
  return Words < MinWordLoopBytes
             ? nullptr
             : share(extendByRows(P, get(P.withLength(Words), Time, How)));
}

KernelRef KernelCache::makeLevel(const ProductOp &P, Timing Time,
                                 const Method &How) {
  constexpr unsigned MinHalf = 4;
  unsigned N = P.Length.value_or(0), K = How.Padded / 2;
  if (K < MinHalf || 3 * K > 2 * N)
    return nullptr;
  Method Below = How;
  --Below.Levels;
  Below.Padded = K;
  KernelRef Inner = callee(
      get(P.withLength(P.isLowHalf() ? N - K : K), Time, Below), How.Bare);
  if (!Inner)
    return nullptr;
  KernelRef Product =
      !P.isLowHalf()
          ? Inner
          : callee(get({ProductOp::Kind::Product, K, P.Target}, Time, Below),
                   How.Bare);
  if (!Product)
    return nullptr;
  Kernel Made = P.isLowHalf() ? lowHalfOverCalls(P, Product, Inner, How.Stride)
                              : karatsubaOverCalls(P, Inner, How.Stride);
  // The name says "over calls" once, however many levels there are.
  if (Below.Levels)
    Made.Algorithm = Product->Algorithm;
  return share(std::move(Made));
}

KernelRef KernelCache::makePeeled(const ProductOp &P, Timing Time, Method How) {
  How.Peeled = false;
  KernelRef Inner = get(P.withLength(P.nominalLength() - 1), Time, How);
  return Inner ? share(extendByRows(P, Inner)) : nullptr;
}

KernelRef KernelCache::get(const ProductOp &P, Timing Time, Method How) {
  if (!How.Padded && !How.Peeled)
    How.Padded = alignTo(P.nominalLength(), 1U << How.Levels);
  if (isLooped(How.Base))
    Time = Timing::BranchFree;
  std::string Key = keyOf(P.contract());
  for (unsigned Part :
       {unsigned(Time), unsigned(How.Base), How.Levels,
        How.Levels ? How.Stride : 0, How.Levels ? How.Padded : 0,
        unsigned(How.Peeled), unsigned(How.Bare && How.Levels),
        unsigned(How.Shared && P.Length)})
    Key += std::to_string(Part) + ' ';
  if (auto Known = Kernels.find(Key); Known != Kernels.end())
    return Known->second;
  KernelRef New = How.Peeled   ? makePeeled(P, Time, How)
                  : How.Levels ? makeLevel(P, Time, How)
                               : makeBase(P, Time, How);
  // A caller is only as free of branches as what it calls.
  if (New && New->Spec.Time != Time) {
    Kernel Marked = *New;
    Marked.Spec.Time = Time;
    New = share(std::move(Marked));
  }
  return Kernels[Key] = New;
}

KernelRef KernelCache::build(const Contract &Spec, const ProductOp &P,
                             const Method &How) {
  if (!isLooped(How.Base) && !How.Levels && !How.Peeled && P.Length)
    return expectedToOptional(unrolled(Spec, How.Base)).value_or(nullptr);
  KernelRef Plain = get(P, Spec.Time, How);
  if (!Plain || !Spec.MayOverlap)
    return Plain;
  return P.Length ? share(allowingOverlap(Plain, How.Stride)) : nullptr;
}

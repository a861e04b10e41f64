// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Select/Select.h"
#include "Looped/LinearKernels.h"
#include "Select/KernelCache.h"
#include "Select/SelectMontgomery.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace karat;
using namespace llvm;

/// -Os takes a plain loop up to this length, and above it at most this flash.
constexpr unsigned MaxPlainLoopBytes = 64, SizeGoalFlash = 1800;
constexpr unsigned SmallDeviceFlash = 8192;
/// Below this, the work between calls costs more than a level saves.
constexpr unsigned MinBaseBytes = 8;

using Kernels = SmallVector<KernelRef, 8>;

namespace {

class Selector {
public:
  explicit Selector(const Preferences &Prefs) : Prefs(Prefs), Stock(Prefs) {}

  /// The kernel that the goal asks for.
  Expected<KernelRef> byGoal(const Request &R, bool Shared);
  /// All that a budget may choose from.
  Expected<Kernels> candidates(const Request &R);

  Sharing Shares = Sharing::None;

private:
  void add(Kernels &Found, const Request &R, const ProductOp &P,
           const Method &How);
  void addLevels(Kernels &Found, const Request &R, const ProductOp &P,
                 Method How, unsigned MinLevels);
  Kernels forced(const Request &R, const ProductOp &P, bool Shared);
  Kernels everything(const Request &R, const ProductOp &P);
  /// The Montgomery orders leave plain products to their goal.
  bool isForced() const {
    return Prefs.Forced != Algorithm::Auto && Prefs.Forced < Algorithm::Fips;
  }
  unsigned roomOnDevice() const;
  Kernels modular(const Request &R, const MontgomeryOp &P, bool Everything);
  KernelRef forSpeed(const Request &R, const ProductOp &P);
  KernelRef forSize(const Request &R, const ProductOp &P, bool Shared);

  const Preferences &Prefs;
  KernelCache Stock;
};

} // namespace

/// The fastest that has at most \p MaxBytes, or else the smallest.
static KernelRef fastestWithin(ArrayRef<KernelRef> Found, unsigned MaxBytes) {
  auto Rank = [&](const KernelRef &K) {
    return std::pair(std::max(K->Price.Bytes, MaxBytes), K->Price.Cycles);
  };
  return Found.empty() ? nullptr : *min_element(Found, [&](auto &A, auto &B) {
    return Rank(A) < Rank(B);
  });
}

void Selector::add(Kernels &Found, const Request &R, const ProductOp &P,
                   const Method &How) {
  if (KernelRef K = Stock.build(R.Spec, P, How))
    Found.push_back(std::move(K));
}

void Selector::addLevels(Kernels &Found, const Request &R, const ProductOp &P,
                         Method How, unsigned MinLevels) {
  for (How.Levels = MinLevels;
       How.Levels == MinLevels ||
       P.Length.value_or(0) >> How.Levels >= MinBaseBytes;
       ++How.Levels) {
    add(Found, R, P, How);
    // A loop over whole words is smaller, and may be faster.
    unsigned Grain = WordBytes << How.Levels;
    if (isLooped(How.Base) && How.Levels && P.nominalLength() % Grain) {
      Method Words = How;
      Words.Padded = alignTo(P.nominalLength(), Grain);
      Words.Peeled = P.nominalLength() % Grain == 1;
      Words.Padded -= Words.Peeled ? Grain : 0;
      add(Found, R, P, Words);
    }
  }
}

Kernels Selector::forced(const Request &R, const ProductOp &P, bool Shared) {
  Kernels Found;
  if (Prefs.Forced == Algorithm::Calls)
    add(Found, R, P, {Algorithm::Karatsuba, std::max(1U, levelsToUnroll(P))});
  else if (Prefs.Forced == Algorithm::CallsOverLoop)
    addLevels(Found, R, P, {Algorithm::Rows, 0, 8, Shared}, 1);
  else
    add(Found, R, P, {Prefs.Forced, 0, 8, Shared});
  // The loop for every length takes the short ones too.
  if (Found.empty() && isLooped(Prefs.Forced))
    add(Found, R, P, {Prefs.Forced, 0, 8, true});
  return Found;
}

Kernels Selector::everything(const Request &R, const ProductOp &P) {
  Kernels Found;
  for (unsigned Stride : {8, 4, 2}) {
    addLevels(Found, R, P, {Algorithm::Karatsuba, 0, Stride},
              levelsToUnroll(P));
    for (bool Shared : {false, true})
      for (Algorithm Base :
           {Algorithm::Rows, Algorithm::Rps, Algorithm::Bytewise})
        addLevels(Found, R, P, {Base, 0, Stride, Shared}, 0);
  }
  if (P.Length && !levelsToUnroll(P))
    if (std::optional<KernelRef> Smaller =
            expectedToOptional(Stock.unrolled(R.Spec, Algorithm::Karatsuba, 0)))
      Found.push_back(*Smaller);
  return Found;
}

/// One multiplication should not crowd out the rest of a small device's
/// program.
unsigned Selector::roomOnDevice() const {
  return !Prefs.DeviceFlash
             ? ~0U
             : Prefs.DeviceFlash /
                   (Prefs.DeviceFlash <= SmallDeviceFlash ? 4 : 2);
}

Kernels Selector::modular(const Request &R, const MontgomeryOp &P,
                          bool Everything) {
  return modularCandidates(
      R, P, Prefs.Forced, Everything, Shares, Stock,
      [&](const Request &Product) {
        return expectedToOptional(byGoal(Product, false)).value_or(nullptr);
      });
}

KernelRef Selector::forSpeed(const Request &R, const ProductOp &P) {
  Kernels Found;
  Method How{P.Length ? Algorithm::Karatsuba : Algorithm::Rows,
             levelsToUnroll(P)};
  How.Bare = Shares != Sharing::Functions;
  add(Found, R, P, How);
  // Just above a length that halves well, rows may cost less than padding.
  if (unsigned N = P.nominalLength(); levelsToUnroll(P)) {
    How.Levels = levelsToUnroll(P.withLength(N - 1));
    How.Peeled = true;
    if (N % (2 << How.Levels) == 1)
      add(Found, R, P, How);
  }
  unsigned Room = roomOnDevice();
  return fastestWithin(!Found.empty() && Found[0]->Price.Bytes <= Room
                           ? Found
                           : everything(R, P),
                       Room);
}

KernelRef Selector::forSize(const Request &R, const ProductOp &P, bool Shared) {
  Kernels Found;
  unsigned Room = 0;
  if (R.Aim == Goal::Smallest || P.nominalLength() < MinWordLoopBytes) {
    add(Found, R, P, {Algorithm::Bytewise, 0, 1, Shared});
    if (R.Aim == Goal::Size)
      add(Found, R, P, {Algorithm::Rows, 0, 2, Shared});
  } else if (P.nominalLength() <= MaxPlainLoopBytes) {
    add(Found, R, P, {Algorithm::Rows, 0, 2, Shared});
  } else {
    for (unsigned Stride : {4, 2, 1})
      addLevels(Found, R, P, {Algorithm::Rows, 0, Stride, Shared}, 0);
    Room = SizeGoalFlash;
  }
  // The shortest products are smaller unrolled; at -Os, a little more is fine.
  constexpr unsigned MaxShortBytes = 12, ShortFlash = 300;
  if (P.nominalLength() <= MaxShortBytes) {
    add(Found, R, P, {});
    Room = R.Aim == Goal::Size && !Shared ? ShortFlash : 0;
  }
  return fastestWithin(Found, Room);
}

static Error unsuited(const Preferences &Prefs) {
  return createStringError(
      Prefs.Forced == Algorithm::Auto
          ? "no kernel does this"
          : "the algorithm that was asked for does not suit this length");
}

static Expected<KernelRef> linear(const Contract &Spec, Goal Aim) {
  constexpr unsigned MaxUnrolledLinearBytes = 66;
  std::optional<LinearOp> L = LinearOp::of(Spec);
  if (!L)
    return createStringError("a carry, a swap and 'in place' are for the "
                             "linear operations of karat.h, in the C ABI");
  unsigned Stride = Aim == Goal::Smallest ? 1 : Aim == Goal::Size ? 3 : 12;
  if (Aim == Goal::Speed && L->Length <= MaxUnrolledLinearBytes)
    Stride = MaxUnrolledLinearBytes;
  Kernel K = linearKernel(*L, Stride);
  K.Spec.Time = Spec.Time;
  return std::make_shared<const Kernel>(std::move(K));
}

Expected<KernelRef> Selector::byGoal(const Request &R, bool Shared) {
  if (Error E = R.Spec.validate())
    return E;
  if (R.Spec.BlockZero)
    return createStringError(
        "a block is part of a loop, and no kernel by itself");
  if (R.Spec.needsLinearKernel())
    return linear(R.Spec, R.Aim);
  if (std::optional<MontgomeryOp> P = MontgomeryOp::of(R.Spec)) {
    unsigned Room = R.Aim == Goal::Speed  ? roomOnDevice()
                    : R.Aim == Goal::Size ? SizeGoalFlash
                                          : 0;
    KernelRef K = fastestWithin(modular(R, *P, false), Room);
    if (K && R.Aim == Goal::Speed && K->Price.Bytes > Room)
      K = fastestWithin(modular(R, *P, true), Room);
    return K ? Expected<KernelRef>(K) : unsuited(Prefs);
  }
  std::optional<ProductOp> P = ProductOp::of(R.Spec);
  if (!P && R.Spec.LengthReg)
    return createStringError(
        "a run-time length is for plain products, squares and low halves");
  if (!P)
    return Stock.unrolled(R.Spec, Algorithm::Karatsuba,
                          R.Aim == Goal::Smallest ? 0 : ~0U);
  Shared &= R.Aim != Goal::Speed;
  KernelRef K = isForced() ? fastestWithin(forced(R, *P, Shared), ~0U)
                : R.Aim == Goal::Speed ? forSpeed(R, *P)
                                       : forSize(R, *P, Shared);
  if (!K)
    return unsuited(Prefs);
  return K;
}

Expected<Kernels> Selector::candidates(const Request &R) {
  Expected<KernelRef> Fastest = byGoal({R.Spec, Goal::Speed}, false);
  if (!Fastest)
    return Fastest.takeError();
  std::optional<ProductOp> P = ProductOp::of(R.Spec);
  Kernels Found = !P           ? Kernels()
                  : isForced() ? forced(R, *P, true)
                               : everything(R, *P);
  // Those of a Montgomery operation have callees in common with other requests.
  if (std::optional<MontgomeryOp> Modular = MontgomeryOp::of(R.Spec)) {
    SaveAndRestore ForOthers(Shares, Sharing::Functions);
    Found = modular(R, *Modular, true);
  }
  Found.push_back(*Fastest);
  if (R.Spec.needsLinearKernel())
    for (Goal Aim : {Goal::Size, Goal::Smallest})
      Found.push_back(cantFail(linear(R.Spec, Aim)));
  return Found;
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

/// \p Chosen, or slightly slower kernels that have much in common.
static std::vector<KernelRef> shareCallees(Selector &Chooser,
                                           ArrayRef<Request> Requests,
                                           std::vector<KernelRef> Chosen) {
  constexpr unsigned WorthSharing = 512;
  if (Requests.size() < 2)
    return Chosen;
  Sharing Best = Sharing::None;
  for (Sharing More : {Sharing::Kernels, Sharing::Functions}) {
    Chooser.Shares = More;
    std::vector<KernelRef> Other = Chosen;
    for (auto [R, K] : zip(Requests, Other))
      if (K && (R.Spec.Montgomery || !K->Callees.empty()))
        K = expectedToOptional(Chooser.byGoal(R, /*Shared=*/false)).value_or(K);
    if (bytesOf(Other) + WorthSharing <= bytesOf(Chosen)) {
      Chosen = std::move(Other);
      Best = More;
    }
  }
  Chooser.Shares = Best;
  return Chosen;
}

Selection karat::selectKernels(ArrayRef<Request> Requests,
                               const Preferences &Prefs) {
  Selector Chooser(Prefs);
  Selection Result;
  Result.Failures.resize(Requests.size());
  if (Prefs.FlashBudget) {
    std::vector<Kernels> Lists(Requests.size(), {nullptr});
    for (auto [R, List, Failure] : zip(Requests, Lists, Result.Failures))
      if (Error E = Chooser.candidates(R).moveInto(List))
        Failure = toString(std::move(E));
    for (Kernels &List : Lists) {
      Kernels Distinct;
      copy_if(List, std::back_inserter(Distinct),
              [&](const KernelRef &K) { return !is_contained(Distinct, K); });
      List = Distinct;
    }
    Result.Kernels = fitBudget(Lists, *Prefs.FlashBudget);
  } else {
    Result.Kernels.resize(Requests.size());
    for (auto [R, K, Failure] : zip(Requests, Result.Kernels, Result.Failures))
      if (Error E = Chooser.byGoal(R, /*Shared=*/false).moveInto(K))
        Failure = toString(std::move(E));
    Result.Kernels = shareCallees(Chooser, Requests, Result.Kernels);
    // For each operation, one loop for all lengths may be smaller than one
    // each.
    for (auto What : {ProductOp::Kind::Product, ProductOp::Kind::Square,
                      ProductOp::Kind::LowHalf}) {
      std::vector<KernelRef> OneLoop = Result.Kernels;
      for (auto [R, K] : zip(Requests, OneLoop))
        if (std::optional<ProductOp> P =
                K ? ProductOp::of(R.Spec) : std::nullopt;
            P && P->What == What && Requests.size() > 1)
          K = expectedToOptional(Chooser.byGoal(R, /*Shared=*/true))
                  .value_or(K);
      if (bytesOf(OneLoop) < bytesOf(Result.Kernels))
        Result.Kernels = std::move(OneLoop);
    }
  }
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

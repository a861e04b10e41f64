// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the method of a product, a square or a low half.

#include "Select/Selector.h"

using namespace llvm;
using namespace karat;
using namespace karat::tuning;

namespace {

/// Gathers kernels for one request.
struct Offers {
  void add(const Method &How) {
    if (KernelRef K = S.Stock.build(R.Spec, P, How))
      Found.push_back(std::move(K));
  }
  /// Adds \p How with its own levels of Karatsuba, and with each greater
  /// number.
  void addLevels(Method How);
  void addForced(bool Shared);
  void addEverything();
  KernelRef forSpeed();
  KernelRef forSize();

  const ProductOp &P;
  const Request &R;
  Selector &S;
  Kernels Found{};
};

} // namespace

void Offers::addLevels(Method How) {
  do {
    add(How);
    // A loop over whole words is smaller, and may be faster.
    unsigned Grain = WordBytes << How.Levels;
    if (isLooped(How.Base) && How.Levels && P.nominalLength() % Grain) {
      Method Words = How;
      Words.Padded = alignTo(P.nominalLength(), Grain);
      Words.Peeled = P.nominalLength() % Grain == 1;
      Words.Padded -= Words.Peeled ? Grain : 0;
      add(Words);
    }
  } while (P.Length.value_or(0) >> ++How.Levels >= MinCalleeBytes);
}

void Offers::addForced(bool Shared) {
  Algorithm Forced = S.Prefs.Forced;
  if (Forced == Algorithm::Calls)
    add(Method().levels(std::max(1U, levelsToUnroll(P))));
  else if (Forced == Algorithm::CallsOverLoop)
    addLevels(Method{Algorithm::Rows}.levels(1).shared(Shared));
  else
    add(Method{Forced}.shared(Shared));
  // The loop for every length takes the short ones too.
  if (Found.empty() && isLooped(Forced))
    add(Method{Forced}.shared(true));
}

void Offers::addEverything() {
  for (unsigned Stride : {8, 4, 2}) {
    addLevels(Method().levels(levelsToUnroll(P)).stride(Stride));
    for (bool Shared : {false, true})
      for (Algorithm Base :
           {Algorithm::Rows, Algorithm::Rps, Algorithm::Bytewise})
        addLevels(Method{Base}.stride(Stride).shared(Shared));
  }
  if (P.Length && !levelsToUnroll(P))
    if (std::optional<KernelRef> Smaller = expectedToOptional(
            S.Stock.unrolled(R.Spec, Algorithm::Karatsuba, /*MaxBytes=*/0)))
      Found.push_back(*Smaller);
}

KernelRef Offers::forSpeed() {
  Method How = Method{P.Length ? Algorithm::Karatsuba : Algorithm::Rows}.levels(
      levelsToUnroll(P));
  How.Bare = S.Shares != Sharing::Functions;
  add(How);
  // Just above a length that halves well, rows may cost less than padding.
  if (unsigned N = P.nominalLength(); levelsToUnroll(P)) {
    How.Levels = levelsToUnroll(P.withLength(N - 1));
    How.Peeled = true;
    if (N % (2 << How.Levels) == 1)
      add(How);
  }
  if (Found.empty() || Found[0]->Price.Bytes > S.roomOnDevice()) {
    Found.clear();
    addEverything();
  }
  return fastestWithin(Found, S.roomOnDevice());
}

KernelRef Offers::forSize() {
  const Method Rows = Method{Algorithm::Rows}.stride(2).shared(S.OneLoop);
  unsigned Room = 0;
  if (R.Aim == Goal::Smallest || P.nominalLength() < MinWordLoopBytes) {
    add(Method{Algorithm::Bytewise}.stride(1).shared(S.OneLoop));
    if (R.Aim == Goal::Size)
      add(Rows);
  } else if (P.nominalLength() <= MaxPlainLoopBytes) {
    add(Rows);
  } else {
    for (unsigned Stride : {4, 2, 1})
      addLevels(Rows.stride(Stride));
    Room = SizeGoalFlash;
  }
  // The shortest products are smaller unrolled.
  if (P.nominalLength() <= MaxShortBytes) {
    add(Method());
    Room = R.Aim == Goal::Size && !S.OneLoop ? ShortFlash : 0;
  }
  return fastestWithin(Found, Room);
}

Expected<KernelRef> karat::kernelForGoal(const ProductOp &P, const Request &R,
                                         Selector &S) {
  Offers All{P, R, S};
  if (!isForProducts(S.Prefs.Forced))
    return R.Aim == Goal::Speed ? All.forSpeed() : All.forSize();
  All.addForced(S.OneLoop && R.Aim != Goal::Speed);
  return fastestWithin(All.Found, ~0U);
}

Kernels karat::kernelsForBudget(const ProductOp &P, const Request &R,
                                Selector &S) {
  Offers All{P, R, S};
  isForProducts(S.Prefs.Forced) ? All.addForced(/*Shared=*/true)
                                : All.addEverything();
  return All.Found;
}

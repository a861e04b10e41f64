// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Search/Stage.h"

#include <algorithm>

using namespace karat;

/// The percentage of the iterations that are exact. A large kernel gains less
/// from them, and pays more.
static unsigned exactShare(const Contract &Spec) {
  unsigned Reduced = modulusBytes(Spec);
  unsigned Products = 1 + Reduced * Reduced;
  for (const Term &T : Spec.Terms)
    Products += T.B ? T.A.bytes() * T.B->bytes() : 0;
  return std::clamp(8000 / Products, 8U, 50U);
}

Stage karat::stageAt(const Contract &Spec, uint64_t Done, uint64_t Total) {
  unsigned Share = exactShare(Spec);
  uint64_t Guessing = Total * (100 - Share) / 100;
  // At their full price from the start, moves would be mended by spills before
  // there had been time to find an order that needs neither.
  int64_t FirstMovePrice = 80 - Share;
  if (Done < Guessing)
    return {false, MaxWalks >> std::min<uint64_t>(3, Done * 5 / Guessing),
            FirstMovePrice, int64_t(8 + 50 * (Guessing - Done) / Guessing)};
  constexpr int64_t Rounds = 10;
  auto Round = int64_t((Done - Guessing) * Rounds / (Total - Guessing + 1));
  Round = Done == Total ? Rounds - 1 : Round;
  return {true, 1,
          std::min<int64_t>(100, FirstMovePrice + (100 - FirstMovePrice) *
                                                      Round / (Rounds - 2)),
          20 - 3 * Round / 2};
}

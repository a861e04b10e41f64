// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Algebra/PointSum.h"
#include "Algebra/Witness.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

/// 1 / (1 - x^-d) is -x^d / (1 - x^d).
void PointSum::Term::divide(Direction D) {
  if (D < Direction(0, 0)) {
    D = {-D.first, -D.second};
    I = I + D.first;
    J = J + D.second;
    Times = -Times;
  }
  Lines.insert(upper_bound(Lines, D), D);
}

void PointSum::add(const PointSum &Other, int64_t Times) {
  for (const Term &T : Other.Terms)
    Terms.emplace_back(T).Times *= Times;
}

PointSum PointSum::mirrored() const {
  PointSum Image;
  for (const Term &T : Terms) {
    Image.add(T.J, T.I, T.Times);
    for (auto [I, J] : T.Lines)
      Image.Terms.back().divide({J, I});
  }
  return Image;
}

std::optional<PointSum> PointSum::over(unsigned Number,
                                       const Index &Count) const {
  PointSum Sum;
  for (const Term &T : Terms) {
    const Direction D{factorOf(T.I, Number), factorOf(T.J, Number)};
    if (D == Direction(0, 0))
      return std::nullopt;
    for (const auto &[At, Sign] :
         {std::pair(Index(0), 1), std::pair(Count, -1)})
      Sum.Terms
          .emplace_back(Term{replaced(T.I, Number, At),
                             replaced(T.J, Number, At), Sign * T.Times,
                             T.Lines})
          .divide(D);
  }
  return Sum;
}

bool PointSum::isProvedZero() const {
  constexpr size_t MaxLines = 10;
  SmallVector<Direction> Common;
  for (const Term &T : Terms) {
    SmallVector<Direction> Both;
    std::set_union(Common.begin(), Common.end(), T.Lines.begin(), T.Lines.end(),
                   std::back_inserter(Both));
    Common = std::move(Both);
  }
  if (Common.size() > MaxLines)
    return false;

  // The numerator over the common denominator. Only terms whose exponents have
  // the same multiples of the symbols can cancel.
  using ByJ = std::map<Index, std::map<Direction, int64_t>, Index::FormOrder>;
  std::map<Index, ByJ, Index::FormOrder> Numerator;
  for (const Term &T : Terms) {
    SmallVector<Direction> Missing;
    std::set_difference(Common.begin(), Common.end(), T.Lines.begin(),
                        T.Lines.end(), std::back_inserter(Missing));
    const Direction Own{T.I.constantPart(), T.J.constantPart()};
    auto &Like = Numerator[T.I - Own.first][T.J - Own.second];
    for (unsigned Chosen = 0; Chosen < 1U << Missing.size(); ++Chosen) {
      Direction At = Own;
      for (auto [Bit, D] : enumerate(Missing))
        if (Chosen >> Bit & 1)
          At = {At.first + D.first, At.second + D.second};
      Like[At] += popcount(Chosen) % 2 ? -T.Times : T.Times;
    }
  }
  for (const ByJ &Row : make_second_range(Numerator))
    for (const auto &Like : make_second_range(Row))
      if (any_of(make_second_range(Like), [](int64_t Times) { return Times; }))
        return false;
  return true;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Induction/NestState.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Kind = Role::Kind;

bool Role::isLike(const Role &Other) const {
  auto Shape = [](const Role &R) {
    return std::tie(R.What, R.Base, R.Bytes, R.Operand, R.Shift, R.InBounds,
                    R.IsLimit, R.Bits);
  };
  return Shape(*this) == Shape(Other);
}

/// The bytes [Low, High) of \p S, unless that cuts a cell.
static std::optional<Stretch> cut(Stretch S, const Index &Low,
                                  const Index &High, Witness &Known) {
  if (S.CellBytes) {
    const Index Skipped = Known.quotient(Low - S.Low, S.CellBytes),
                Kept = Known.quotient(High - Low, S.CellBytes);
    if (!Known.isEqual(S.CellBytes * Skipped, Low - S.Low) ||
        !Known.isEqual(S.CellBytes * Kept, High - Low))
      return std::nullopt;
    S.Holds.At = S.Holds.At + S.Slope * Skipped;
  }
  S.Low = Low;
  S.High = High;
  return S;
}

std::optional<SmallVector<Stretch, 1>> NestState::read(Value *Base,
                                                       const Index &Low,
                                                       const Index &High,
                                                       Witness &Known) const {
  SmallVector<Stretch, 1> Found;
  Index Next = Low;
  auto AddGap = [&](const Index &End) {
    if (!(Next == End))
      Found.push_back({Base, Next, End, {Kind::Fixed, Next, Base}});
    Next = End;
  };
  for (const Stretch &S : Memory) {
    if (S.Base != Base || Known.isAtMost(S.High, Next))
      continue;
    if (Known.isAtMost(High, S.Low))
      break;
    if (!Known.isAtMost(S.Low, Next))
      AddGap(S.Low);
    const bool IsLast = Known.isAtMost(High, S.High);
    std::optional<Stretch> Piece = cut(S, Next, IsLast ? High : S.High, Known);
    if (!Piece)
      return std::nullopt;
    Next = Found.emplace_back(std::move(*Piece)).High;
    if (IsLast)
      break;
  }
  AddGap(High);
  return Found;
}

void NestState::write(Stretch New, unsigned LimbBits, Witness &Known) {
  if (New.Holds.What == Kind::Unknown || New.Holds.isZero())
    New.CellBytes = 0;
  if (!New.Holds.hasWeight())
    New.Slope = 0;
  std::vector<Stretch> Below, Above;
  bool Passed = false;
  auto Keep = [&](std::vector<Stretch> &Side, const Stretch &S,
                  const Index &Low, const Index &High) {
    if (!(Low == High))
      Side.push_back(*cut(S, Low, High, Known));
  };
  for (Stretch &S : Memory) {
    Passed |= S.Base == New.Base;
    if (S.Base != New.Base) {
      (Passed ? Above : Below).push_back(std::move(S));
    } else if (Known.isAtMost(S.High, New.Low)) {
      Below.push_back(std::move(S));
    } else if (Known.isAtMost(New.High, S.Low)) {
      Above.push_back(std::move(S));
    } else {
      if (Known.isAtMost(S.Low, New.Low))
        Keep(Below, S, S.Low, New.Low);
      if (Known.isAtMost(New.High, S.High))
        Keep(Above, S, New.High, S.High);
    }
  }
  Memory = std::move(Below);
  Memory.push_back(std::move(New));
  append_range(Memory, Above);
  mergeStretches(LimbBits);
}

static bool continues(const Stretch &Lower, const Stretch &Upper,
                      unsigned LimbBits) {
  const Role &X = Lower.Holds, &Y = Upper.Holds;
  if (Lower.Base != Upper.Base || Lower.Written != Upper.Written ||
      Lower.CellBytes != Upper.CellBytes || Lower.Slope != Upper.Slope ||
      !X.isLike(Y) || !(Lower.High == Upper.Low))
    return false;
  if (!Lower.CellBytes)
    return true;
  // A small carry on top of whole limbs keeps its own bound.
  const Dyadic Radix = Dyadic::powerOfTwo(int(LimbBits));
  auto IsWhole = [&](const Role &R) {
    return R.Max < Radix && Radix < R.Max.scaled(1);
  };
  return X.hasWeight() && (X.Max == Y.Max || (IsWhole(X) && IsWhole(Y))) &&
         Lower.CellBytes * (Y.At - X.At) ==
             Lower.Slope * (Lower.High - Lower.Low);
}

void NestState::mergeStretches(unsigned LimbBits) {
  for (size_t Upper = Memory.size(); Upper-- > 1;) {
    Stretch &Lower = Memory[Upper - 1];
    if (!continues(Lower, Memory[Upper], LimbBits))
      continue;
    Lower.High = Memory[Upper].High;
    Lower.Holds.Max = std::max(Lower.Holds.Max, Memory[Upper].Holds.Max);
    Lower.Holds.Growth.reset();
    Memory.erase(Memory.begin() + ptrdiff_t(Upper));
  }
}

void NestState::forgetCopies() {
  for (Stretch &S : Memory)
    if (S.Holds.What == Kind::Copy)
      S = {S.Base, S.Low, S.High, {}, 0, 0, S.Written};
  for (Role &R : Variables)
    if (R.What == Kind::Copy)
      R = {};
}

bool NestState::isLike(const NestState &Other) const {
  return all_of_zip(Variables, Other.Variables, std::mem_fn(&Role::isLike)) &&
         all_of_zip(
             Memory, Other.Memory, [](const Stretch &X, const Stretch &Y) {
               return std::tie(X.Base, X.CellBytes, X.Slope, X.Written) ==
                          std::tie(Y.Base, Y.CellBytes, Y.Slope, Y.Written) &&
                      X.Holds.isLike(Y.Holds);
             });
}

SmallVector<Role *, 16> NestState::roles() {
  SmallVector<Role *, 16> All(make_pointer_range(Variables));
  for (Stretch &S : Memory)
    All.push_back(&S.Holds);
  return All;
}

SmallVector<Index *, 32> NestState::indices() {
  SmallVector<Index *, 32> All;
  for (Role *R : roles())
    All.push_back(&R->At);
  for (Stretch &S : Memory)
    All.append({&S.Low, &S.High});
  All.append({&Floor, &QuotientBits});
  return All;
}

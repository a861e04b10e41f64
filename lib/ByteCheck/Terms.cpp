// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ByteCheck/Terms.h"

#include <numeric>

using namespace llvm;
using namespace karat::bytes;

constexpr uint32_t Identity = 256;

static uint8_t evaluate(Terms::Kind Function, uint8_t A, uint8_t B, bool C) {
  int SignedA = SignExtend32<8>(A), SignedB = SignExtend32<8>(B);
  switch (Function) {
  case Terms::Sum:
    return A + B + C;
  case Terms::SumCarry:
    return A + B + C > UINT8_MAX;
  case Terms::SumSign:
    return SignedA + SignedB + C < 0;
  case Terms::BitAnd:
    return A & B;
  case Terms::BitOr:
    return A | B;
  case Terms::BitXor:
    return A ^ B;
  case Terms::ProductLow:
    return A * B;
  case Terms::ProductHigh:
    return A * B >> 8;
  case Terms::SignedHigh:
    return SignedA * SignedB >> 8;
  case Terms::Difference:
    return A - B - C;
  case Terms::Borrow:
    return A < B + C;
  case Terms::DifferenceSign:
    return SignedA - SignedB - C < 0;
  case Terms::MixedHigh:
    return SignedA * B >> 8;
  case Terms::RotateRight:
    return A >> 1 | C << 7;
  case Terms::SwapNibbles:
    return A >> 4 | A << 4;
  case Terms::Bit:
    return A >> B % 8 & 1;
  case Terms::WithBit:
    return (A & ~(1 << B % 8)) | C << B % 8;
  case Terms::IsZero:
    return A == 0;
  default:
    llvm_unreachable("not a function");
  }
}

Term Terms::make(Kind What, Term A, Term B, Term C) {
  auto [Entry, IsNew] = Known.try_emplace(keyOf(What, A, B, C), Nodes.size());
  if (IsNew) {
    bool Fixed = What == Symbol || What == Frame ||
                 (What == Tabulated && Nodes[B].Fixed) ||
                 (What == Displaced && Nodes[A].Fixed && Nodes[B].Fixed);
    Nodes.push_back({What, Fixed, A, B, C});
  }
  return Entry->second;
}

uint8_t Terms::atZero(Term T) const {
  const Node &N = Nodes[T];
  return N.What == Displaced   ? atZero(N.B)
         : N.What == Tabulated ? Tables[N.A - Identity][0]
                               : 0;
}

Term Terms::tabulate(Kind Function, Term Base, const Term (&Arguments)[3]) {
  char Values[256];
  auto Number = [&] {
    auto [Entry, IsNew] = TableNumbers.try_emplace(
        StringRef(Values, sizeof Values), Identity + Tables.size());
    if (IsNew)
      Tables.push_back(Entry->first());
    return Entry->second;
  };
  if (Tables.empty()) {
    std::iota(std::begin(Values), std::end(Values), 0);
    Number();
  }
  uint32_t Given[3];
  for (auto [Table, T] : zip_equal(Given, Arguments))
    Table = T < 256 ? T : T == Base ? Identity : Nodes[T].A;
  auto [Entry, IsNew] =
      Composed.try_emplace(keyOf(Function, Given[0], Given[1], Given[2]));
  if (IsNew) {
    for (unsigned X = 0; X < 256; ++X) {
      auto At = [&](uint32_t Table) {
        return uint8_t(Table < 256 ? Table : Tables[Table - Identity][X]);
      };
      Values[X] = char(
          evaluate(Function, At(Given[0]), At(Given[1]), At(Given[2]) & 1));
    }
    Entry->second = all_equal(Values) ? uint8_t(Values[0]) : Number();
  }
  uint32_t Table = Entry->second;
  return Table < 256         ? Table
         : Table == Identity ? Base
                             : make(Tabulated, Table, Base);
}

Term Terms::apply(Kind Function, Term A, Term B, Term C) {
  if ((A | B | C) < 256)
    return evaluate(Function, A, B, C & 1);
  if (Function <= SignedHigh && A < B)
    std::swap(A, B);
  Term Base = baseOf(std::max({A, B, C}));
  auto Fits = [&](Term T) { return T < 256 || baseOf(T) == Base; };
  // The high byte of a pointer plus constants: all that they add to it is a
  // table of the low byte.
  Node Inner = Nodes[A];
  bool AddsConstant = (Function == Sum || Function == Difference) && B < 256,
       Joins = AddsConstant && Inner.What == Displaced &&
               (C < 256 || baseOf(Inner.B) == baseOf(C));
  if (!Joins && Fits(A) && Fits(B) && Fits(C))
    return tabulate(Function, Base, {A, B, C});
  if (!AddsConstant)
    return make(Function, A, B, C);

  Term Added = apply(Function, 0, B, C);
  if (Joins) {
    Added = apply(Sum, Added, Inner.B);
    A = Inner.A;
  } else if (Inner.What == Tabulated && apply(Sum, Inner.B, atZero(A)) == A) {
    Added = apply(Sum, Added, atZero(A));
    A = Inner.B;
  }
  return Added < 256 ? apply(Sum, A, Added) : make(Displaced, A, Added);
}

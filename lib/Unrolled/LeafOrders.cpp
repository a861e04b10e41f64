// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Orders of byte products that work for every shape of leaf.

#include "Unrolled/Strategy.h"

#include "llvm/ADT/BitVector.h"

using namespace karat;
using namespace llvm;

static bool isNeeded(unsigned I, unsigned J, const Shape &S) {
  return I < S.A && J < S.B && I + J < S.N && (!S.Square || I <= J);
}

LeafOrder karat::fitLeafOrder(ArrayRef<Step> Order, const Shape &S) {
  BitVector Listed(S.A * S.B);
  LeafOrder Fitted;
  Fitted.reserve(Order.size());
  auto Offer = [&](Step Next) {
    if (isNeeded(Next.I, Next.J, S) && !Listed.test(Next.I * S.B + Next.J)) {
      Listed.set(Next.I * S.B + Next.J);
      Fitted.push_back(Next);
    }
  };
  for (Step Next : Order)
    Offer(Next);
  for (unsigned I = 0; I < S.A; ++I)
    for (unsigned J = 0; J < S.B; ++J)
      Offer({uint8_t(I), uint8_t(J), Step::Reach});
  return Fitted;
}

/// A square's diagonal: each parked product catches the carry of the one below.
static void appendDiagonal(LeafOrder &Order, const Shape &S) {
  for (uint8_t I = 0; S.Square && I < S.A; I += 2) {
    Order.push_back({uint8_t(I + 1), uint8_t(I + 1), Step::Park});
    Order.push_back({I, I, Step::Reach | Step::Merge});
  }
}

/// Operand scanning. A row goes in groups of up to three, the first of \p Lead:
/// the top product is parked, and its high byte ends the chains of the others.
static LeafOrder rows(const Shape &S, bool OverB, unsigned Lead,
                      bool Downward) {
  LeafOrder Order;
  unsigned Rows = OverB ? S.B : S.A, Length = OverB ? S.A : S.B;
  for (unsigned Count = 0; Count < Rows; ++Count) {
    unsigned Row = Downward ? Rows - 1 - Count : Count;
    auto Add = [&](unsigned Index, unsigned Flags) {
      Order.push_back({uint8_t(OverB ? Index : Row),
                       uint8_t(OverB ? Row : Index), uint8_t(Flags)});
    };
    unsigned Begin = S.Square && !OverB ? Row + 1 : 0;
    unsigned End = std::min(S.Square && OverB ? Row : Length, S.N - Row);
    for (unsigned Size = Lead; Begin < End; Begin += Size, Size = 3) {
      Size = std::min(Size, End - Begin);
      bool Last = Begin + Size == End;
      unsigned Flags = Step::Reach | (Last ? Step::Merge : 0);
      if (Size > 1)
        Add(Begin + Size - 1, Step::Park);
      if (Size == 3 && Begin > 0)
        Add(Begin + 1, Step::Reach), Add(Begin, Flags);
      else if (Size == 3)
        Add(Begin, Step::Reach), Add(Begin + 1, Flags);
      else
        Add(Begin, Flags);
      if (Last)
        Order.back().Flags |= Step::Flush;
    }
  }
  appendDiagonal(Order, S);
  return Order;
}

/// Product scanning, which needs the fewest registers.
static LeafOrder columns(const Shape &S) {
  LeafOrder Order;
  for (unsigned Column = 0; Column < S.N; ++Column)
    for (unsigned I = 0; I <= Column; ++I)
      if (isNeeded(I, Column - I, S) && !(S.Square && 2 * I == Column))
        Order.push_back({uint8_t(I), uint8_t(Column - I), Step::Reach});
  appendDiagonal(Order, S);
  return Order;
}

/// Two rows at once in blocks of two by two, each from the top down, as reverse
/// product scanning does.
static LeafOrder blocks(const Shape &S) {
  LeafOrder Order;
  for (unsigned Row = 0; Row < S.A; Row += 2)
    for (unsigned Column = 0; Column < S.B; Column += 2) {
      uint8_t I = Row, J = Column, NextI = I + 1, NextJ = J + 1;
      Order.push_back({NextI, NextJ, Step::Park});
      Order.push_back({I, NextJ, Step::NewerHigh});
      Order.push_back({NextI, J, Step::NewerHigh});
      Order.push_back({I, J, Step::Reach | Step::Merge});
    }
  return Order;
}

std::vector<LeafOrder> karat::regularLeafOrders(const Shape &S) {
  std::vector<LeafOrder> Orders{columns(S)};
  if (!S.Square)
    Orders.push_back(blocks(S));
  for (bool OverB : {false, true})
    for (unsigned Lead : {3, 2, 1}) {
      Orders.push_back(rows(S, OverB, Lead, false));
      // From the top down, a truncated product overwrites its operand.
      if (S.N < S.A + S.B)
        Orders.push_back(rows(S, OverB, Lead, true));
    }
  return Orders;
}

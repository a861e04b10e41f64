// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Search/LeafSearch.h"
#include "Unrolled/Strategy.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

using namespace karat;

/// One random change; the same products stay listed.
static void mutateOnce(LeafOrder &Order, Random &Dice) {
  // Parking and reaching decide most.
  constexpr uint8_t Flags[] = {Step::Park,    Step::Park,     Step::Park,
                               Step::Reach,   Step::Reach,    Step::Merge,
                               Step::Merge,   Step::NewerLow, Step::NewerHigh,
                               Step::Through, Step::Flush};
  unsigned Size = Order.size(), From = Dice.below(Size);
  unsigned Span = Dice.percent(80) ? 4 : Size;
  unsigned Lowest = From - std::min(From, Span),
           To = Lowest + Dice.below(std::min(Size, From + Span + 1) - Lowest);
  unsigned Choice = Dice.below(10);
  if (Choice < 3) {
    Order[From].Flags ^= Dice.pick(Flags);
  } else if (Choice < 5) {
    std::swap(Order[From].I, Order[To].I);
    std::swap(Order[From].J, Order[To].J);
  } else if (Choice < 6) {
    std::swap(Order[From], Order[To]);
  } else {
    if (Choice == 6)
      Order[From].Flags ^= Dice.pick(Flags);
    // Move a step or a short run.
    unsigned Run = Dice.percent(70) ? 1 : 2 + Dice.below(3);
    auto At = [&](unsigned Index) {
      return Order.begin() + std::min(Index, Size);
    };
    if (From < To)
      std::rotate(At(From), At(From + Run), At(To + Run));
    else
      std::rotate(At(To), At(From), At(From + Run));
  }
}

static void mutateLeaf(LeafOrder &Order, Random &Dice) {
  do
    mutateOnce(Order, Dice);
  while (Dice.percent(30));
}

namespace {

/// Prices orders on a stand-in for the leaf's job, in hundredths of a cycle.
class LeafJudge {
public:
  LeafJudge(const Shape &S, unsigned RegisterPrice)
      : B(P, /*Annotate=*/false), RegisterPrice(RegisterPrice) {
    J.A = B.operand(Operand::memory(2, 8 * S.A));
    J.B = S.Square ? J.A : B.operand(Operand::memory(4, 8 * S.B));
    // A byte above the product counts carries.
    if (S.Addend)
      J.Addend.add(0, B.operand(Operand::memory(6, S.Addend == S.A + S.B + 1
                                                       ? 8 * S.Addend - 7
                                                       : 8 * S.Addend)));
    J.N = S.N;
  }

  struct Verdict {
    int64_t Price = 0;
    /// Equal for orders that give the same code.
    uint64_t Fingerprint = 0;
  };

  Verdict judge(const LeafOrder &Order) {
    Builder::Mark Start = B.mark();
    Number Result = runLeaf(B, J, Order, /*InAddressOrder=*/false);
    Verdict V{100 * B.cyclesSince(Start) +
              RegisterPrice * B.pressureSince(Start, Result)};
    for (const ByteOp &Op : llvm::drop_begin(P.Ops, Start.Ops))
      V.Fingerprint =
          (V.Fingerprint * 0x10001 + Op.A) * 0x9e3779b97f4a7c15 + Op.B;
    B.rewind(Start);
    return V;
  }
  int64_t price(const LeafOrder &Order) { return judge(Order).Price; }

private:
  Program P;
  Builder B;
  Job J;
  unsigned RegisterPrice;
};

} // namespace

bool karat::varyLeaf(const Shape &S, LeafOrder &Order, Random &Dice) {
  constexpr unsigned Tries = 24;
  LeafJudge Judge(S, /*RegisterPrice=*/60);
  Order = fitLeafOrder(Order, S);
  const LeafJudge::Verdict Start = Judge.judge(Order);
  int64_t Limit = Start.Price + Dice.tolerance(/*Temperature=*/60);
  bool Changed = false;
  LeafOrder Next;
  for (unsigned Try = 0; Try < Tries; ++Try) {
    Next = Order;
    mutateLeaf(Next, Dice);
    LeafJudge::Verdict New = Judge.judge(Next);
    if (New.Price > Limit)
      continue;
    std::swap(Order, Next);
    Changed = New.Fingerprint != Start.Fingerprint;
    if (Changed && Dice.percent(50))
      break;
  }
  return Changed;
}

const LeafOrder &LeafLibrary::get(const Shape &S, unsigned Variant) {
  LeafOrder &Best = Known[{S.A, S.B, S.N, S.Addend, S.Square, Variant}];
  if (!Best.empty())
    return Best;
  constexpr unsigned RegisterPrices[NumVariants] = {20, 60, 120, 250};
  LeafJudge Judge(S, RegisterPrices[Variant]);
  int64_t BestPrice = INT64_MAX;
  for (const LeafOrder &Regular : regularLeafOrders(S)) {
    LeafOrder Order = fitLeafOrder(Regular, S);
    if (int64_t Price = Judge.price(Order); Price < BestPrice) {
      BestPrice = Price;
      Best = Order;
    }
  }

  constexpr int64_t Temperature = 13;
  Random Dice{Seed, S.A, S.B, S.N, S.Addend, Variant};
  LeafOrder Current = Best, Next;
  int64_t CurrentPrice = BestPrice;
  uint64_t Steps = Effort * 16 / std::max<size_t>(16, Best.size());
  for (uint64_t Done = 0; Done < Steps; ++Done) {
    Next = Current;
    mutateLeaf(Next, Dice);
    int64_t Price = Judge.price(Next);
    if (Price > CurrentPrice + Dice.tolerance(Temperature))
      continue;
    std::swap(Current, Next);
    CurrentPrice = Price;
    if (Price <= BestPrice) {
      BestPrice = Price;
      Best = Current;
    }
  }
  return Best;
}

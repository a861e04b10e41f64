// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/StepProducts.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

std::vector<std::pair<Index, int64_t>>
karat::runsOf(std::vector<Index> Offsets) {
  sort(Offsets, Index::FormOrder());
  std::vector<std::pair<Index, int64_t>> Runs;
  for (const Index &Each : Offsets)
    if (!Runs.empty() && Each == Runs.back().first + Runs.back().second)
      ++Runs.back().second;
    else
      Runs.emplace_back(Each, 1);
  return Runs;
}

Polynomial StepProducts::takeFrom(const Weighted &Change,
                                  std::optional<int> Bits, IndexFacts &Known) {
  constexpr size_t Budget = 100'000;
  Numbers Words(All.Nodes);
  std::optional<Reduced> InAtoms =
      All.Product ? Rewriter(Words).reduce(Change.Value, Bits, Budget)
                  : std::nullopt;
  Polynomial Guess;
  if (!InAtoms)
    return Guess;
  for (const PolyTerm &T : InAtoms->Rest) {
    SmallVector<const Place *, 2> Factors;
    for (Variable V : T.Vars)
      if (auto It = All.Sources.find(Circuit::nodeOf(V));
          It != All.Sources.end())
        Factors.push_back(&It->second);
    if (T.Vars.size() != 2 || Factors.size() != 2)
      continue;
    if (Factors[0]->Object != All.Product->A.Reg)
      std::swap(Factors[0], Factors[1]);
    const Place &First = *Factors[0], &Second = *Factors[1];
    std::optional<int64_t> Distance =
        Known.valueOf(First.Offset + Second.Offset - Change.Offset);
    if (!Distance || First.Object != All.Product->A.Reg ||
        Second.Object != All.Product->B->Reg)
      continue;
    for (int Times : {1, 2})
      if (T.Coefficient == Dyadic(Times).scaled(8 * int(*Distance))) {
        Pairs.push_back({First.Offset, Second.Offset, Times});
        Guess.add(T);
      }
  }
  return Guess;
}

/// Neighbouring pairs are merged, which leaves fewer cases to tell apart.
StepFunction StepProducts::asRectangles() const {
  using Offsets = std::map<Index, std::vector<Index>, Index::FormOrder>;
  std::map<int, Offsets> RowsByTimes;
  for (const Pair &Each : Pairs)
    RowsByTimes[Each.Times][Each.I].push_back(Each.J);
  StepFunction Rectangles;
  for (const auto &[Times, Rows] : RowsByTimes) {
    std::map<int64_t, Offsets> RowsByWidth;
    for (const auto &[I, Row] : Rows)
      for (const auto &[J, Width] : runsOf(Row))
        RowsByWidth[Width][J].push_back(I);
    for (const auto &[Width, Columns] : RowsByWidth)
      for (const auto &[J, Column] : Columns)
        for (const auto &[I, Count] : runsOf(Column))
          Rectangles.push_back(
              {within(symbols::i(), I, Count) & within(symbols::j(), J, Width),
               Times});
  }
  return Rectangles;
}

static Plateau mirrored(Plateau P) {
  for (Index &Edge : P.Where.NotNegative)
    Edge = Edge.substitute([](unsigned Symbol) {
      return Symbol == symbols::First    ? symbols::j()
             : Symbol == symbols::Second ? symbols::i()
                                         : Index::symbol(Symbol);
    });
  return P;
}

bool StepProducts::leadFromTo(const StepFunction &Before,
                              const StepFunction &After,
                              const std::optional<Index> &Modulus,
                              IndexFacts &Known) const {
  if (!All.Product)
    return true;
  StepFunction Excess = asRectangles();
  append_range(Excess, Before);
  for (const Plateau &Each : After)
    Excess.push_back({Each.Where, -Each.Height});

  Index I = symbols::i(), J = symbols::j();
  Region Domain =
      within(I, 0, symbols::length()) & within(J, 0, symbols::length());
  if (Modulus)
    Domain = Domain & below(I + J, *Modulus);
  if (All.Product->A.Reg == All.Product->B->Reg) {
    append_range(Excess, map_range(StepFunction(Excess), mirrored));
    Domain = Domain & atMost(I, J);
  }
  return Known.isZero(Domain, std::move(Excess));
}

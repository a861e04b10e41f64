// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Algebra/IndexFacts.h"

#include "Algebra/Inequalities.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace llvm;

bool IndexFacts::areContradictory() const { return isProvedEmpty(Known); }

bool IndexFacts::implyNotNegative(const Index &E) {
  if (std::optional<int64_t> Value = E.asConstant())
    return *Value >= 0;
  int64_t Needed = -E.constantPart();
  int64_t &Best = LowerBounds.try_emplace(E + Needed, INT64_MIN).first->second;
  if (Best < Needed && isProvedEmpty(Known & below(E, 0)))
    Best = Needed;
  return Best >= Needed;
}

bool IndexFacts::imply(const Region &Claim) {
  return all_of(Claim.NotNegative,
                [&](const Index &E) { return implyNotNegative(E); });
}

std::optional<int64_t> IndexFacts::valueOf(const Index &E) {
  if (std::optional<int64_t> Value = E.asConstant())
    return Value;
  constexpr int64_t Small = 32;
  if (!imply(atMost(E, Small) & atMost(-Small, E)))
    return std::nullopt;
  int64_t Least = *partition_point(seq(-Small, Small), [&](int64_t Value) {
    return imply(below(Value, E));
  });
  return imply(sameValue(E, Least)) ? std::optional(Least) : std::nullopt;
}

Index IndexFacts::simplified(const Index &E) {
  Index Result = E;
  for (const auto &[Of, Factor] : E.multiples()) {
    if (Of->What != Index::Atom::Kind::Quotient)
      continue;
    Index Dividend = simplified(Of->Argument), Value = Dividend / Of->Number;
    for (int64_t Whole : {0, -1})
      if (imply(within(Dividend, Whole * Of->Number, Of->Number)))
        Value = Whole;
    Result = Result + Factor * (Value - Of->Argument / Of->Number);
  }
  return Result;
}

namespace {

/// Cuts a domain along the edges of plateaus.
struct Cells {
  /// Each with the number of its function.
  SmallVector<std::pair<const Plateau *, size_t>, 16> Plateaus;
  function_ref<bool(ArrayRef<int>)> Accept;

  /// \p Cell is inside the plateau \p Next as far as its first \p Edge edges
  /// go, and \p Values are the sums of the plateaus before that one.
  bool visit(const Region &Cell, size_t Next, size_t Edge,
             SmallVector<int, 3> Values) const {
    if (Next == Plateaus.size())
      return Accept(Values);
    auto [Each, Function] = Plateaus[Next];
    if (Edge == Each->Where.NotNegative.size()) {
      Values[Function] += Each->Height;
      return visit(Cell, Next + 1, 0, Values);
    }
    const Index &E = Each->Where.NotNegative[Edge];
    if (is_contained(Cell.NotNegative, E))
      return visit(Cell, Next, Edge + 1, Values);
    Region Inside = Cell & atMost(0, E), Outside = Cell & below(E, 0);
    if (is_contained(Cell.NotNegative, -1 - E) || isProvedEmpty(Inside))
      return visit(Cell, Next + 1, 0, Values);
    if (isProvedEmpty(Outside))
      return visit(Cell, Next, Edge + 1, Values);
    return visit(Inside, Next, Edge + 1, Values) &&
           visit(Outside, Next + 1, 0, Values);
  }
};

} // namespace

/// Whether \p E divides by 256 or more, as the upper byte of a counter does.
static bool splitsBytes(const Index &E) {
  return any_of(E.multiples(), [](const Index::Multiple &M) {
    return M.Of->What == Index::Atom::Kind::Quotient &&
           (M.Of->Number > UINT8_MAX || splitsBytes(M.Of->Argument));
  });
}

bool IndexFacts::holdsEverywhere(
    const Region &Domain, ArrayRef<StepFunction> Functions,
    function_ref<bool(ArrayRef<int>)> Accept) const {
  auto HoldsIn = [&](const Region &Whole) {
    // A plateau that lies outside would only cut the cells finer.
    Cells All{{}, Accept};
    for (auto [Number, F] : enumerate(Functions))
      for (const Plateau &Each : F)
        if (!isProvedEmpty(Whole & Each.Where))
          All.Plateaus.emplace_back(&Each, Number);
    return isProvedEmpty(Whole) ||
           All.visit(Whole, 0, 0, SmallVector<int, 3>(Functions.size()));
  };
  // Facts about the bytes of counters seldom matter here, and cost the most.
  Region Plain = Known;
  erase_if(Plain.NotNegative, splitsBytes);
  return HoldsIn(Plain & Domain) ||
         (Plain.NotNegative.size() < Known.NotNegative.size() &&
          HoldsIn(Known & Domain));
}

bool IndexFacts::isZero(const Region &Domain, StepFunction F) const {
  for (auto [Count, Each] : enumerate(F))
    for (Plateau &Earlier : MutableArrayRef(F).take_front(Count))
      if (Earlier.Where.NotNegative == Each.Where.NotNegative)
        Each.Height += std::exchange(Earlier.Height, 0);
  erase_if(F, [](const Plateau &Each) { return Each.Height == 0; });
  return F.empty() || holdsEverywhere(Domain, F, [](ArrayRef<int> Values) {
           return Values[0] == 0;
         });
}

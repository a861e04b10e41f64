// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Algebra/Inequalities.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>
#include <vector>

using namespace karat;
using namespace llvm;

using Atom = Index::Atom;

namespace {

/// The sum of the constant and of these multiples of the variables is not
/// negative.
struct Row {
  SmallVector<int64_t, 20> Factors;
  int64_t Constant = 0;
  /// A hash of the factors that changes its sign with them. It is 0 until the
  /// row has been rounded, and again once the row changes.
  int64_t Key = 0;

  /// Becomes this times \p Own, plus \p Other times \p Theirs.
  Row &combine(int64_t Own, const Row &Other, int64_t Theirs) {
    for (size_t I = 0; I != Factors.size(); ++I)
      Factors[I] = Factors[I] * Own + Other.Factors[I] * Theirs;
    Constant = Constant * Own + Other.Constant * Theirs;
    Key = 0;
    return *this;
  }
  Row combined(int64_t Own, const Row &Other, int64_t Theirs) const {
    return Row(*this).combine(Own, Other, Theirs);
  }
};

using Rows = std::vector<Row>;

/// Gives each atom a variable.
class Variables {
public:
  void collect(const Index &E) {
    for (const Index::Multiple &M : E.multiples())
      if (numberOf(*M.Of) == Atoms.size()) {
        Atoms.push_back(M.Of.get());
        collect(M.Of->Argument);
      }
  }
  ArrayRef<const Atom *> atoms() const { return Atoms; }
  Row rowFor(const Index &E) const {
    Row R{SmallVector<int64_t, 20>(Atoms.size()), E.constantPart()};
    for (const Index::Multiple &M : E.multiples())
      R.Factors[numberOf(*M.Of)] = M.Factor;
    return R;
  }

private:
  size_t numberOf(const Atom &A) const {
    auto Same = [&](const Atom *Each) { return !compareForms(*Each, A); };
    return find_if(Atoms, Same) - Atoms.begin();
  }

  SmallVector<const Atom *, 20> Atoms;
};

} // namespace

/// Divides \p R by the common divisor of its factors, which it returns, and
/// gives it a key unless combining it with another row could overflow.
static int64_t roundRow(Row &R) {
  int64_t Common =
      any_of(R.Factors, [](int64_t Factor) { return std::abs(Factor) == 1; });
  for (int64_t Factor : R.Factors)
    if (Factor && Common != 1)
      Common = std::gcd(Common, Factor);
  if (Common > 1) {
    for (int64_t &Factor : R.Factors)
      Factor = Factor ? Factor / Common : 0;
    R.Constant = divideFloorSigned(R.Constant, Common);
  }
  if (!isInt<31>(R.Constant) || !all_of(R.Factors, isInt<31>))
    return Common;
  uint64_t Hash = 0;
  for (int64_t Factor : R.Factors)
    Hash = (Hash + Factor) * 0x9e3779b97f4a7c15;
  R.Key = int64_t(Hash) / 4;
  return Common;
}

/// Rounds the rows, and drops those that say nothing more. Leaving out a row is
/// always safe. Returns false on finding a contradiction.
static bool tidy(Rows &All) {
  for (size_t At = 0; At != All.size(); ++At) {
    Row &R = All[At];
    if (R.Key)
      continue;
    if (roundRow(R) == 0 && R.Constant < 0)
      return false;
    for (Row &Other : All)
      if (R.Key && Other.Key == R.Key && &Other != &R)
        (Other.Constant > R.Constant ? Other : R).Key = 0;
  }
  for (size_t At = All.size(); At-- != 0;)
    if (!All[At].Key) {
      if (At + 1 != All.size())
        All[At] = std::move(All.back());
      All.pop_back();
    }
  return true;
}

/// Of tidy rows, one that its opposite forces to be zero or less.
static const Row *findEquation(const Rows &All) {
  for (const Row &R : All)
    if (R.Key > 0)
      for (const Row &Other : All)
        if (Other.Key == -R.Key && Other.Constant <= -R.Constant &&
            Other.Factors == R.combined(-1, R, 0).Factors)
          return &R;
  return nullptr;
}

/// Solves \p Zero for a variable if one has the factor 1 or -1. Otherwise takes
/// a step of Euclid's algorithm toward that, by a change of variables.
static void useEquation(Rows &All, const Row &Zero) {
  auto Size = [](int64_t Factor) { return uint64_t(std::abs(Factor)) - 1; };
  size_t Least =
      min_element(Zero.Factors,
                  [&](int64_t A, int64_t B) { return Size(A) < Size(B); }) -
      Zero.Factors.begin();
  int64_t Pivot = Zero.Factors[Least];
  for (Row &R : All) {
    if (!R.Factors[Least])
      continue;
    if (std::abs(Pivot) == 1) {
      R.combine(1, Zero, -Pivot * R.Factors[Least]);
      continue;
    }
    R.Key = 0;
    for (auto [Column, Factor] : enumerate(Zero.Factors))
      if (Column != Least)
        R.Factors[Column] -= Factor / Pivot * R.Factors[Least];
  }
}

/// The variable to eliminate next: if possible one whose elimination loses
/// nothing, because it has only unit factors on one side.
static size_t chooseVariable(const Rows &All) {
  std::tuple<bool, size_t, size_t> Best{true, SIZE_MAX, 0};
  for (size_t Column = 0; Column != All.front().Factors.size(); ++Column) {
    std::array<size_t, 2> Count{};
    std::array<bool, 2> Large{};
    for (const Row &R : All)
      if (int64_t Factor = R.Factors[Column]) {
        ++Count[Factor > 0];
        Large[Factor > 0] |= std::abs(Factor) > 1;
      }
    if (Count[0] || Count[1])
      Best =
          std::min(Best, {Large[0] && Large[1], Count[0] * Count[1], Column});
  }
  return std::get<2>(Best);
}

static void eliminate(Rows &All, size_t Column) {
  auto Bounds = std::partition(All.begin(), All.end(), [&](const Row &R) {
    return R.Factors[Column] == 0;
  });
  const SmallVector<Row, 8> Old(Bounds, All.end());
  All.erase(Bounds, All.end());
  for (const Row &Lower : Old)
    for (const Row &Upper : Old)
      if (Lower.Factors[Column] > 0 && Upper.Factors[Column] < 0)
        All.emplace_back(Lower).combine(-Upper.Factors[Column], Upper,
                                        Lower.Factors[Column]);
}

static bool contradicts(Rows All) {
  constexpr size_t MaxRows = 500, MaxSteps = 200;
  for (size_t Step = 0; Step != MaxSteps; ++Step) {
    if (!tidy(All))
      return true;
    if (All.empty() || All.size() > MaxRows)
      break;
    if (const Row *Zero = findEquation(All))
      useEquation(All, Row(*Zero));
    else
      eliminate(All, chooseVariable(All));
  }
  return false;
}

/// Each of \p Choices is a pair of rows, of which one is zero.
static bool contradictsInAllCases(Rows All,
                                  ArrayRef<std::array<Row, 2>> Choices) {
  if (contradicts(All))
    return true;
  return !Choices.empty() && all_of(Choices.front(), [&](const Row &Zero) {
    Rows Case = All;
    Case.push_back(Zero.combined(-1, Zero, 0));
    return contradictsInAllCases(std::move(Case), Choices.drop_front());
  });
}

bool karat::isProvedEmpty(const Region &R) {
  Variables Names;
  for (const Index &E : R.NotNegative)
    Names.collect(E);
  Rows All;
  for (const Index &E : R.NotNegative)
    All.push_back(Names.rowFor(E));

  std::vector<std::array<Row, 2>> Choices;
  for (auto [Column, Each] : enumerate(Names.atoms())) {
    Row Itself = Names.rowFor(0), Argument = Names.rowFor(Each->Argument);
    Itself.Factors[Column] = 1;
    if (Each->What == Atom::Kind::Quotient) {
      All.push_back(Argument.combined(1, Itself, -Each->Number));
      All.push_back(Argument.combined(-1, Itself, Each->Number));
      All.back().Constant += Each->Number - 1;
    } else if (Each->What == Atom::Kind::AtLeastZero) {
      Choices.push_back({Itself, Itself.combined(1, Argument, -1)});
      append_range(All, Choices.back());
    }
  }
  return contradictsInAllCases(std::move(All), Choices);
}

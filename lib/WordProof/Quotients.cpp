// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordProof/Quotients.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

bool limbs::areEqual(const Polynomial &A, const Polynomial &B) {
  return std::equal(A.begin(), A.end(), B.begin(), B.end(),
                    [](const PolyTerm &X, const PolyTerm &Y) {
                      return X.Vars == Y.Vars && X.Coefficient == Y.Coefficient;
                    });
}

Polynomial Quotients::unknown(std::optional<Range> Bounds) {
  Unknowns.push_back({std::move(Bounds)});
  return Polynomial::variable(2 * Unknowns.size());
}

Polynomial Quotients::sum(const Polynomial &A, const Polynomial &B,
                          const Dyadic &Factor) {
  Work += A.size() + B.size();
  Polynomial Total;
  Total.reserve(A.size() + B.size());
  const PolyTerm *X = A.begin();
  for (const PolyTerm &Y : B) {
    for (; X != A.end() && Y.Vars < X->Vars; ++X)
      Total.add(*X);
    Dyadic Coefficient = Y.Coefficient * Factor;
    if (X != A.end() && X->Vars == Y.Vars)
      Coefficient += X++->Coefficient;
    Total.add({Y.Vars, std::move(Coefficient)});
  }
  for (; X != A.end(); ++X)
    Total.add(*X);
  return Total;
}

void Quotients::noteFits(const Polynomial &P, int Bits) {
  Polynomial Zero;
  divide(P, Bits, &Zero);
}

std::optional<Range> Quotients::bound(const Polynomial &P) const {
  constexpr size_t MaxTerms = 4;
  if (P.size() > MaxTerms)
    return std::nullopt;
  Box Ranges;
  for (const PolyTerm &T : P)
    for (Variable V : T.Vars) {
      if (!about(V).Bounds)
        return std::nullopt;
      Ranges[V] = *about(V).Bounds;
    }
  return boundOver(P, std::move(Ranges));
}

/// \p Known, if not null, is the quotient; it is remembered if it was not
/// known.
Polynomial Quotients::divide(const Polynomial &P, int Bits,
                             const Polynomial *Known) {
  if (Bits == 0)
    return P;
  Work += P.size();

  // Multiples of the divisor come out whole.
  Polynomial Whole, Odd, Even;
  Odd.reserve(P.size());
  Dyadic Constant;
  int Gap = Bits;
  for (const PolyTerm &T : P) {
    int Exponent = T.Coefficient.exponent();
    if (T.Vars.empty()) {
      Dyadic Times = floorShift(T.Coefficient, Bits);
      Constant = T.Coefficient - Times.scaled(Bits);
      Whole.add({{}, Times});
    } else if (Exponent >= Bits) {
      Whole.add({T.Vars, T.Coefficient.scaled(-Bits)});
    } else if (Exponent == 0) {
      Odd.add(T);
    } else {
      Even.add(T);
      Gap = std::min(Gap, Exponent);
    }
  }
  if (Odd.empty() && Even.empty())
    return Whole;
  Odd.add({{}, Constant});
  Polynomial KnownRest = Known ? sum(*Known, Whole, -1) : Polynomial();
  Known = Known ? &KnownRest : nullptr;
  if (Even.empty())
    return sum(Whole, divideOdd(std::move(Odd), Bits, Known));

  // (X + 2^j Y) >> k is ((X >> j) + Y) >> (k - j).
  Polynomial Upper = sum(floor(Odd, Gap), Even, Dyadic::powerOfTwo(-Gap));
  return sum(Whole, divide(Upper, Bits - Gap, Known));
}

/// The variables of \p P have odd coefficients; its constant is below 2^Bits.
Polynomial Quotients::divideOdd(Polynomial P, int Bits,
                                const Polynomial *Known) {
  const PolyTerm &Lead = *P.begin();
  if (Lead.Coefficient.isNegative()) {
    // Complementing commutes with shifting.
    Polynomial Flipped = Known ? sum(-1, *Known, -1) : Polynomial();
    return sum(-1, divide(sum(-1, P, -1), Bits, Known ? &Flipped : nullptr),
               -1);
  }
  bool HasConstant = std::prev(P.end())->Vars.empty();
  if (P.size() == 1U + HasConstant && Lead.Vars.size() == 1 &&
      Lead.Coefficient == 1) {
    // ((X >> j) + c) >> k is (X + 2^j c) >> (j + k).
    if (const Division *Inner = about(Lead.Vars[0]).Origin) {
      Dyadic Constant = HasConstant ? std::prev(P.end())->Coefficient : 0;
      return divide(sum(Inner->Dividend, Constant.scaled(Inner->Bits)),
                    Inner->Bits + Bits, Known);
    }
  }

  uint64_t Hash = Bits;
  for (const PolyTerm &T : P)
    for (Variable V : T.Vars)
      Hash = (Hash ^ V) * 0x100000001b3;
  for (const auto &[Key, D] : make_range(Divisions.equal_range(Hash)))
    if (D.Bits == Bits && areEqual(D.Dividend, P))
      return D.Result;

  std::optional<Range> Bounds = bound(P);
  if (Bounds) {
    Bounds = {floorShift(Bounds->Min, Bits), floorShift(Bounds->Max, Bits)};
    if (Bounds->Min == Bounds->Max)
      return Bounds->Min;
  }
  Polynomial Result = Known ? *Known : unknown(Bounds);
  auto Entry = Divisions.emplace(Hash, Division{std::move(P), Bits, Result});
  if (!Known)
    Unknowns.back().Origin = &Entry->second;
  return Result;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Polynomials with floor(P / 2^k). Each quotient is brought to a normal form
// before it gets a variable, so carries that a program finds in different ways
// get the same variable, and cancel.

#ifndef KARAT_WORDPROOF_QUOTIENTS_H
#define KARAT_WORDPROOF_QUOTIENTS_H

#include "Algebra/Range.h"

#include <optional>
#include <unordered_map>
#include <vector>

namespace karat::limbs {

/// All polynomials here have integer coefficients, and are collected.
class Quotients {
public:
  /// A new unknown integer.
  Polynomial unknown(std::optional<Range> Bounds);

  /// \p A + \p Factor * \p B.
  Polynomial sum(const Polynomial &A, const Polynomial &B,
                 const Dyadic &Factor = 1);
  /// floor(P / 2^Bits).
  Polynomial floor(const Polynomial &P, int Bits) {
    return divide(P, Bits, nullptr);
  }
  /// The caller has proved that \p P lies in [0, 2^Bits).
  void noteFits(const Polynomial &P, int Bits);

  /// The number of terms handled so far.
  size_t work() const { return Work; }

private:
  struct Division {
    Polynomial Dividend;
    int Bits;
    Polynomial Result;
  };
  struct Unknown {
    std::optional<Range> Bounds;
    const Division *Origin = nullptr;
  };

  Polynomial divide(const Polynomial &P, int Bits, const Polynomial *Known);
  Polynomial divideOdd(Polynomial P, int Bits, const Polynomial *Known);
  std::optional<Range> bound(const Polynomial &P) const;
  const Unknown &about(Variable V) const { return Unknowns[V / 2 - 1]; }

  std::vector<Unknown> Unknowns;
  /// By a hash of the dividend and the shift.
  std::unordered_multimap<uint64_t, Division> Divisions;
  size_t Work = 0;
};

bool areEqual(const Polynomial &A, const Polynomial &B);

/// floor(X / 2^Bits).
inline Dyadic floorShift(const Dyadic &X, int Bits) {
  return X.scaled(-Bits).floor();
}

} // namespace karat::limbs

#endif // KARAT_WORDPROOF_QUOTIENTS_H

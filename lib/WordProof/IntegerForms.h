// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Integers as polynomials with bounds, and the arithmetic on them.

#ifndef KARAT_WORDPROOF_INTEGERFORMS_H
#define KARAT_WORDPROOF_INTEGERFORMS_H

#include "WordProof/Quotients.h"

#include <memory>

namespace karat::limbs {

/// An integer, as a polynomial and the range of its values.
struct Form {
  std::shared_ptr<const Polynomial> Terms;
  Range Bounds;

  Form() = default;
  Form(Polynomial P, Range R)
      : Terms(std::make_shared<Polynomial>(std::move(P))),
        Bounds(std::move(R)) {}
  Form(const Dyadic &Value) : Form(Polynomial(Value), {Value, Value}) {}
  const Polynomial &poly() const { return *Terms; }
  explicit operator bool() const { return Terms != nullptr; }
};

inline Range unsignedRange(unsigned Bits) {
  return {0, Dyadic::powerOfTwo(Bits) - 1};
}

/// The least k for which \p R lies in [-2^k, 2^k).
int magnitude(const Range &R);

class Forms : public Quotients {
public:
  /// \p X + \p Factor * \p Y.
  Form add(const Form &X, const Form &Y, const Dyadic &Factor = 1);
  /// Right only modulo 2^Bits.
  Form multiply(const Form &X, const Form &Y, unsigned Bits);
  Form shiftRight(const Form &X, unsigned Bits);
  Form modulo(const Form &X, unsigned Bits);
  Form field(const Form &X, unsigned Low, unsigned Bits);
  /// A new unknown of so many bits.
  Form anything(unsigned Bits);
};

} // namespace karat::limbs

#endif // KARAT_WORDPROOF_INTEGERFORMS_H

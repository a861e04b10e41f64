// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Differences of parts of an operand, which every kind of Karatsuba takes.

#ifndef KARAT_UNROLLED_DIFFERENCE_H
#define KARAT_UNROLLED_DIFFERENCE_H

#include "RegAlloc/Builder.h"

namespace karat {

/// Where the borrow Mask is 0, the difference is Bytes. Where it is 255, it is
/// Bytes - 256^size, or once made absolute -Bytes.
struct Difference {
  Number Bytes;
  ValueId Mask = NoValue;
};

/// \p X - \p Y, in as many bytes as the longer has.
Difference subtractNumbers(Builder &B, Number X, Number Y, bool Absolute);

/// That \p Absolute is |X - Y|, given the \p Raw difference and its borrow.
Claim absoluteClaim(NamedNumber Absolute, const NamedNumber &X,
                    const NamedNumber &Y, const NamedNumber &Raw,
                    ByteName Mask);

inline NamedNumber asNames(NumberRef X) {
  return NamedNumber(X.begin(), X.end());
}

} // namespace karat

#endif // KARAT_UNROLLED_DIFFERENCE_H

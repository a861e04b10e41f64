// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Division by a constant as a multiplication (Granlund and Montgomery). Kernels
// take factors of any length, so no correction step is needed.

#ifndef KARAT_MATCHSCALAR_RECIPROCAL_H
#define KARAT_MATCHSCALAR_RECIPROCAL_H

#include "llvm/ADT/APInt.h"

namespace karat {

/// floor(x * Factor / 2^Shift) is x / d for x >= 0. For x < 0 it is one less
/// than the quotient rounded toward zero.
struct Reciprocal {
  llvm::APInt Factor;
  unsigned Shift = 0;

  /// For 0 <= x < 2^Bits, or with \p Signed for -2^Bits <= x < 2^Bits.
  /// \p Divisor is unsigned, and not zero or a power of two.
  static Reciprocal find(const llvm::APInt &Divisor, unsigned Bits,
                         bool Signed);
};

} // namespace karat

#endif // KARAT_MATCHSCALAR_RECIPROCAL_H

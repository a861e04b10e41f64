// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Adds a multiple of one number to another, where both keep fewer than 16 bits
// in each limb of two bytes. Loops get this kernel; karat.h has no such limbs.

#ifndef KARAT_OPERATIONS_SHORTMULTIPLE_H
#define KARAT_OPERATIONS_SHORTMULTIPLE_H

#include "Kernel/Contract.h"

namespace karat {

struct ShortRowOp {
  /// Fewer bits take so many shifts that the kernel gains nothing.
  static constexpr unsigned MinBits = 12, MaxBits = 15;

  unsigned Bits = MaxBits;
  /// There is none: the number of limbs is the last argument.
  std::optional<unsigned> Length = std::nullopt;
  Core Target{};

  static std::optional<ShortRowOp> of(const Contract &Spec);
  /// `uint16_t f(void *r, const void *b, uint16_t k, uint16_t c, size_t
  /// limbs)`.
  Contract contract() const;
};

} // namespace karat

#endif // KARAT_OPERATIONS_SHORTMULTIPLE_H

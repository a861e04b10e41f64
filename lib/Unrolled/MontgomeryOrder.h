// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The methods of Montgomery multiplication, unrolled or looped.

#ifndef KARAT_UNROLLED_MONTGOMERYORDER_H
#define KARAT_UNROLLED_MONTGOMERYORDER_H

#include "llvm/ADT/StringRef.h"

namespace karat {

/// The values of Knob::Order: in which order the words of A B and Q M are
/// added.
enum class MontgomeryOrder : uint8_t {
  /// The whole product, then Q M by halves, so that its blocks can be
  /// Karatsuba.
  Halves,
  Fips, ///< Finely integrated product scanning.
  Sps,  ///< Separated product scanning.
  Cios, ///< Coarsely integrated operand scanning.
  Sos,  ///< Separated operand scanning.
  Cihs, ///< Coarsely integrated hybrid scanning.
  Fios, ///< Finely integrated operand scanning.
  /// The whole product, then Q M by arbitrary-degree Karatsuba.
  Adk,
};

llvm::StringRef nameOf(MontgomeryOrder How);

} // namespace karat

#endif // KARAT_UNROLLED_MONTGOMERYORDER_H

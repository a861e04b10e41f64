// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Montgomery reduction as straight-line code.

#ifndef KARAT_UNROLLED_EXPANDMONTGOMERY_H
#define KARAT_UNROLLED_EXPANDMONTGOMERY_H

#include "Unrolled/MontgomeryOrder.h"
#include "Unrolled/Strategy.h"

namespace karat {

/// The result of \p Spec, which has the reduction \p Goal.
Number reduceMontgomery(Context &C, const Contract &Spec, const Reduction &Goal,
                        Plan &Root);

/// The method's name, for remarks and listings.
std::string describeReduction(const Contract &Spec, const Plan &Root);

/// \p Modulus in signed digits of base 256, with runs of 255 rewritten from
/// byte \p From on.
std::vector<int> signedDigits(const llvm::APInt &Modulus, unsigned From);

} // namespace karat

#endif // KARAT_UNROLLED_EXPANDMONTGOMERY_H

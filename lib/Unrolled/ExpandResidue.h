// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arithmetic modulo a constant, as straight-line code.

#ifndef KARAT_UNROLLED_EXPANDRESIDUE_H
#define KARAT_UNROLLED_EXPANDRESIDUE_H

#include "Unrolled/Strategy.h"

namespace karat {

/// The result of \p Spec, which is the residue \p Goal.
Number reduceToResidue(Context &C, const Contract &Spec, const Residue &Goal,
                       Plan &Root);

/// The method's name, for remarks and listings.
std::string describeResidue(const Contract &Spec);

} // namespace karat

#endif

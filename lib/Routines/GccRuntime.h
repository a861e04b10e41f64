// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Replacements for the multiplication helpers that avr-gcc calls.

#ifndef KARAT_ROUTINES_GCCRUNTIME_H
#define KARAT_ROUTINES_GCCRUNTIME_H

#include "Routines/FloatMultiply.h"

namespace karat {

struct GccHelper {
  llvm::StringLiteral Symbol;
  Contract Spec;
};

/// The integer helpers. Each contract has exactly the scratch registers that
/// avr-gcc allows for.
std::vector<GccHelper> gccHelpers(const Core &Target);

/// The helper that a floatProduct() can stand for.
constexpr llvm::StringLiteral GccFloatHelper = "__mulsf3";

} // namespace karat

#endif // KARAT_ROUTINES_GCCRUNTIME_H

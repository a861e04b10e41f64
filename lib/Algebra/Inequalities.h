// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shows that a region has no integer point, as the Omega test does: equations
// are solved exactly, and the other variables go by Fourier-Motzkin
// elimination, with each inequality rounded to integers.

#ifndef KARAT_ALGEBRA_INEQUALITIES_H
#define KARAT_ALGEBRA_INEQUALITIES_H

#include "Algebra/Index.h"

namespace karat {

/// False if \p R has a point, and in rare cases if it has none.
bool isProvedEmpty(const Region &R);

} // namespace karat

#endif // KARAT_ALGEBRA_INEQUALITIES_H

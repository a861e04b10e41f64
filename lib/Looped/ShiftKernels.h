// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shifts of a run-time length.

#ifndef KARAT_LOOPED_SHIFTKERNELS_H
#define KARAT_LOOPED_SHIFTKERNELS_H

#include "Kernel/Kernel.h"
#include "Operations/Shift.h"

namespace karat {

/// A round does \p Stride bytes, which is 1, 2 or 4.
Kernel shiftKernel(const ShiftOp &Op, unsigned Stride);

} // namespace karat

#endif // KARAT_LOOPED_SHIFTKERNELS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Kernels that compare numbers, or pick one from a table.

#ifndef KARAT_LOOPED_CHOICEKERNELS_H
#define KARAT_LOOPED_CHOICEKERNELS_H

#include "Kernel/Kernel.h"
#include "Operations/Choice.h"

namespace karat {

/// A round of its loop does \p Stride bytes, of a table's entry at most 16.
Kernel choiceKernel(const ChoiceOp &Op, unsigned Stride);

} // namespace karat

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The loop for a row of short limbs.

#ifndef KARAT_LOOPED_SHORTROWKERNEL_H
#define KARAT_LOOPED_SHORTROWKERNEL_H

#include "Looped/Assembler.h"
#include "Operations/ShortMultiple.h"

namespace karat {

/// A round does \p Stride limbs, which is 1, 2 or 4.
Kernel shortRowKernel(const ShortRowOp &Op, BlockSource Blocks,
                      unsigned Stride);

} // namespace karat

#endif // KARAT_LOOPED_SHORTROWKERNEL_H

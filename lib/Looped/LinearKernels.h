// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Kernels for the operations that pass once over their operands.

#ifndef KARAT_LOOPED_LINEARKERNELS_H
#define KARAT_LOOPED_LINEARKERNELS_H

#include "Kernel/Kernel.h"
#include "Operations/Linear.h"

namespace karat {

/// Does about \p Stride bytes in each round of a loop, and has no loop if that
/// is all of them. For a run-time length the stride is a power of two, and
/// another loop does the odd bytes first.
Kernel linearKernel(const LinearOp &L, unsigned Stride);

} // namespace karat

#endif // KARAT_LOOPED_LINEARKERNELS_H

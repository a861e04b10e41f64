// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Montgomery kernels that loop or call.

#ifndef KARAT_LOOPED_MONTGOMERYKERNELS_H
#define KARAT_LOOPED_MONTGOMERYKERNELS_H

#include "Looped/Products.h"
#include "Operations/Montgomery.h"
#include "Unrolled/MontgomeryOrder.h"

namespace karat {

/// Separated operand scanning: \p Product into the frame, or a copy if there is
/// none, then a row for each word of the quotient. Without \p Blocks, a row
/// for each byte.
Kernel montgomeryLoop(const MontgomeryOp &P, const KernelRef &Product,
                      BlockSource Blocks, unsigned Stride);

/// Whether montgomeryInOrder() can do \p P.
bool suitsOrder(const MontgomeryOp &P, MontgomeryOrder How);

/// One of the classic methods, as loops over words. A \p Product takes the
/// place of the method's own.
Kernel montgomeryInOrder(const MontgomeryOp &P, MontgomeryOrder How,
                         const KernelRef &Product, BlockSource Blocks,
                         unsigned Stride);

/// \p Product into the frame, then \p Reduce.
Kernel productThenReduction(const MontgomeryOp &P, const KernelRef &Product,
                            const KernelRef &Reduce);

/// \p Product, if there is one, and a reduction around \p Quotient, whose
/// length may be a little greater.
Kernel montgomeryOverCalls(const MontgomeryOp &P, const KernelRef &Product,
                           const KernelRef &Quotient);

/// A quotient of even length, by two calls each of \p Quotient and \p Product
/// for half that length.
Kernel quotientOverCalls(const MontgomeryOp &P, const KernelRef &Quotient,
                         const KernelRef &Product);

} // namespace karat

#endif // KARAT_LOOPED_MONTGOMERYKERNELS_H

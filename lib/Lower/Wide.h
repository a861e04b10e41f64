// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Products too wide for registers: kernels that take pointers.

#ifndef KARAT_LOWER_WIDE_H
#define KARAT_LOWER_WIDE_H

#include "Lower/KernelPool.h"
#include "MatchScalar/InPlaceAccess.h"

namespace karat {

/// Tells \p Pool which kernel lowerWide will ask for.
void requestWideKernel(const Formula &F, const MemoryAccesses &Accesses,
                       KernelPool &Pool);

/// Adds what is no longer needed to \p Dead.
void lowerWide(const Formula &F, const MemoryAccesses &Accesses,
               KernelPool &Pool,
               llvm::SmallVectorImpl<llvm::WeakTrackingVH> &Dead);

} // namespace karat

#endif // KARAT_LOWER_WIDE_H

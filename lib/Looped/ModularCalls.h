// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Modular products that leave the multiplying to another kernel.

#ifndef KARAT_LOOPED_MODULARCALLS_H
#define KARAT_LOOPED_MODULARCALLS_H

#include "Looped/Assembler.h"
#include "Operations/Modular.h"

namespace karat {

/// \p Product into the frame, and \p Reduce from there.
Kernel modularOverCalls(const ModularOp &P, const KernelRef &Product,
                        const KernelRef &Reduce);

/// The same with a loop for the reduction. There is one only for a lazy result,
/// and where 256^n is congruent to a small even number.
std::optional<Kernel>
modularWithLoop(const ModularOp &P, const KernelRef &Product, unsigned Stride);

} // namespace karat

#endif

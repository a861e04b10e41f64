// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the kernels of a Montgomery operation.

#ifndef KARAT_SELECT_SELECTMONTGOMERY_H
#define KARAT_SELECT_SELECTMONTGOMERY_H

#include "Looped/MontgomeryKernels.h"
#include "Select/KernelCache.h"

namespace karat {

/// The multiplications that may come before a reduction, for each goal.
using ProductSource = llvm::function_ref<KernelRef(const Request &)>;

/// The kernels that suit \p P and the goal of \p R. With \p Everything, smaller
/// ones too, for when flash is short.
llvm::SmallVector<KernelRef, 8>
modularCandidates(const Request &R, const MontgomeryOp &P, Algorithm Forced,
                  bool Everything, Sharing Shares, KernelCache &Stock,
                  ProductSource Products);

/// Whether a kernel for just this modulus of \p Bytes bytes beats the general
/// one.
bool isSpecialModulus(const llvm::APInt &Modulus, unsigned Bytes);

} // namespace karat

#endif // KARAT_SELECT_SELECTMONTGOMERY_H

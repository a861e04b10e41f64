// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A product of two numbers of any lengths; private to this library. The kernel
// for a run-time length multiplies the shorter factor with as much of the
// longer one, and rows do the rest.

#ifndef KARAT_LOWER_UNEQUALPRODUCT_H
#define KARAT_LOWER_UNEQUALPRODUCT_H

#include "Lower/KernelPool.h"

#include "llvm/IR/IRBuilder.h"

namespace karat {

/// Those of the row and of the product, for lengths that are multiples of
/// \p Limb bytes.
std::array<Contract, 2> unequalProductContracts(unsigned Limb);

/// Makes \p F, of `r, a, b, aBytes, bBytes`, go on from \p B to compute
/// `r = a * b`. Leaves \p B at the end of an open block.
void emitUnequalProduct(llvm::IRBuilderBase &B, llvm::Function &F,
                        unsigned Limb, llvm::ArrayRef<const Kernel *> Kernels,
                        KernelPool &Pool);

} // namespace karat

#endif // KARAT_LOWER_UNEQUALPRODUCT_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives kernels to products by rows whose factors have any two lengths; private
// to this library.

#ifndef KARAT_LOWER_ROWPRODUCTS_H
#define KARAT_LOWER_ROWPRODUCTS_H

#include "Lower/KernelPool.h"
#include "Lower/RowSite.h"

#include "llvm/IR/PassManager.h"

namespace karat {

/// Whether the loop around \p S is such a product, and a kernel would pay.
bool isRowOfProduct(const RowSite &S, llvm::FunctionAnalysisManager &FAM,
                    const KernelPool &Pool);

/// Then this puts a fast path round that loop, and returns whether it could.
bool lowerRowProduct(const RowSite &S, llvm::FunctionAnalysisManager &FAM,
                     KernelPool &Pool);

} // namespace karat

#endif // KARAT_LOWER_ROWPRODUCTS_H

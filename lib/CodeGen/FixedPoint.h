// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The intrinsics for `_Fract` and `_Accum` as integer arithmetic.

#ifndef KARAT_CODEGEN_FIXEDPOINT_H
#define KARAT_CODEGEN_FIXEDPOINT_H

#include "llvm/IR/IntrinsicInst.h"

namespace karat {

bool isFixedProduct(const llvm::IntrinsicInst &Call);

/// Replaces \p Call, if it is a fixed-point product, quotient or shift.
void expandFixedOperation(llvm::IntrinsicInst &Call);

} // namespace karat

#endif // KARAT_CODEGEN_FIXEDPOINT_H

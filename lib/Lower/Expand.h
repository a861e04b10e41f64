// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rewrites the operations that hide a multiplication into plain wide ones, for
// the recognizer to narrow: checked multiplication, and division by a constant.

#ifndef KARAT_LOWER_EXPAND_H
#define KARAT_LOWER_EXPAND_H

#include "Catalog/Select.h"

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace karat {

/// Metadata on a multiplication that stands for a division. libgcc's helper
/// could be slower than the division was, so it needs a kernel.
constexpr llvm::StringLiteral ReciprocalMark = "karat.reciprocal";

/// Returns the divisions by a constant that stay, because libgcc's loop is
/// smaller than a kernel.
llvm::SmallVector<llvm::Instruction *> expandIntoProducts(llvm::Function &F,
                                                          Goal Aim);

} // namespace karat

#endif // KARAT_LOWER_EXPAND_H

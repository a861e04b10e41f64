// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds what a field of a struct may hold, from the constant structs of that
// kind in the module, such as the parameters of curves. It is only a hint.

#ifndef KARAT_MATCHLOOPS_LENGTHTABLES_H
#define KARAT_MATCHLOOPS_LENGTHTABLES_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class ConstantInt;
class LoadInst;
} // namespace llvm

namespace karat::limbs {

llvm::SmallVector<llvm::ConstantInt *> findTableEntries(llvm::LoadInst &Load);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_LENGTHTABLES_H

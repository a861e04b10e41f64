// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Under -flto, products wait for the link. By then the optimizer has inlined
// across files, so a reduction from another file joins its product, and all
// files choose their shared kernels together.

#ifndef KARAT_LOWER_LINKTIME_H
#define KARAT_LOWER_LINKTIME_H

#include "Lower/Pass.h"

namespace llvm {
class ModulePass;
} // namespace llvm

namespace karat {

/// A function attribute: its products are still to be lowered.
constexpr const char *DeferredAttribute = "karat-deferred";

/// Marks the functions of \p M and returns true, if the linker is sure to load
/// Karat, and to do what \p Options ask.
bool deferProducts(llvm::Module &M, const PassOptions &Options);

/// The linker's optimizer takes no plugins, so this runs first in its back end.
llvm::ModulePass *createLinkTimePass(PassOptions Options);

} // namespace karat

#endif // KARAT_LOWER_LINKTIME_H

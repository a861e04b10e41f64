// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which lengths of a region get a fast path, and which share one;
// private to this library.

#ifndef KARAT_LOWER_LOOPCHOICE_H
#define KARAT_LOWER_LOOPCHOICE_H

#include "Lower/LoopFastPath.h"
#include "Lower/Rewrites.h"
#include "MatchLoops/Regions.h"

namespace karat::limbs {

/// Lengths that the program shows get kernels of their own. The rest share
/// those for any length, if they can.
llvm::Expected<std::vector<FastPath>> chooseFastPaths(const Region &R,
                                                      KernelPool &Pool);

Rewrite rewriteFor(const LoopIdiom &Idiom);

} // namespace karat::limbs

#endif // KARAT_LOWER_LOOPCHOICE_H

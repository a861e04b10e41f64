// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves a kernel for every run-time length at once, from the invariants of its
// loops. The code is followed along each path. Where a path meets a loop, the
// invariant must hold for the first round; the path then goes on from any round
// at all, and ends where it begins the next one.

#ifndef KARAT_VERIFY_INDUCTION_H
#define KARAT_VERIFY_INDUCTION_H

#include "Verify/Prover.h"

namespace karat {

/// \p Targets comes from resolveTargets(). The proof has only the stack and the
/// clobbered registers. \p Position is set to the instruction reached last.
llvm::Expected<Proof> proveByInduction(const Kernel &K,
                                       llvm::ArrayRef<unsigned> Targets,
                                       unsigned &Position);

} // namespace karat

#endif // KARAT_VERIFY_INDUCTION_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Formulas of up to 64 bits: kernels that take their operands in registers.

#ifndef KARAT_LOWER_SCALAR_H
#define KARAT_LOWER_SCALAR_H

#include "Lower/KernelPool.h"
#include "MatchScalar/Formula.h"

namespace karat {

struct ScalarSite {
  Formula What;
  /// How often it is guessed to run for each call of its function.
  unsigned Frequency = 1;
};

/// Takes all sites of a module at once, since they share kernels. Adds what is
/// no longer needed to \p Dead.
void lowerScalars(llvm::ArrayRef<ScalarSite> Sites, KernelPool &Pool,
                  llvm::SmallVectorImpl<llvm::WeakTrackingVH> &Dead);

} // namespace karat

#endif // KARAT_LOWER_SCALAR_H

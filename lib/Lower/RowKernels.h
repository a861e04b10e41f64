// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The contract for each kind of row; private to this library.

#ifndef KARAT_LOWER_ROWKERNELS_H
#define KARAT_LOWER_ROWKERNELS_H

#include "Lower/Rewrites.h"
#include "MatchLoops/Row.h"

namespace karat {

struct RowKernel {
  Rewrite Kind{};
  /// Its arguments are the result if it has one, the operands unless they are
  /// the result, the factor and the carry if it takes them, and the length
  /// unless that is fixed.
  Contract Spec;
  /// For remarks. With an Obstacle, there is no contract.
  std::string Description, Obstacle;
};

/// For numbers of \p Bytes bytes, or of a length that is known at run time.
RowKernel kernelFor(const limbs::Row &What, std::optional<unsigned> Bytes,
                    Goal Aim);

} // namespace karat

#endif // KARAT_LOWER_ROWKERNELS_H

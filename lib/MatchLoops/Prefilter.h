// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells at a glance which multiplications may be part of a long one, so that
// ordinary code is never traced.

#ifndef KARAT_MATCHLOOPS_PREFILTER_H
#define KARAT_MATCHLOOPS_PREFILTER_H

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace karat::limbs {

class Prefilter {
public:
  enum class Look : uint8_t {
    Other,
    Limbs, ///< Multiplies two unsigned variables, or calls a helper that does.
    Carrying, ///< Besides, the top of the product is added to something.
  };

  Look at(const llvm::Instruction &I) { return at(I, 0); }

private:
  Look at(const llvm::Instruction &I, unsigned Depth);

  /// Whether each helper multiplies limbs.
  llvm::DenseMap<const llvm::Function *, bool> Helpers;
};

/// Keeps \p I, which has been dealt with, from being looked at again.
void markExamined(llvm::Instruction &I);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_PREFILTER_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Routines that multiply IEEE 754 floats of 32 bits, with ties to even. Each is
// a C function around a proved kernel for the product of the mantissas. The
// code around that kernel is tested, not proved.

#ifndef KARAT_ROUTINES_FLOATMULTIPLY_H
#define KARAT_ROUTINES_FLOATMULTIPLY_H

#include "Routines/KernelSource.h"

namespace karat {

struct FloatRoutine {
  /// The whole function. Its contract is only that of the mantissas, and its
  /// cycles are the most that ordinary operands take. A specialized routine
  /// calls the general one for all other operands, and its bytes include that.
  std::shared_ptr<const Kernel> Body;
  /// The proved part, as it is inside Body. A power of two needs none.
  std::optional<Kernel> Mantissas;
};

/// `float f(float a, float b)`. Ordinary operands are from 2^-63 up to 2^64.
llvm::Expected<FloatRoutine> floatProduct(const Core &Target,
                                          KernelSource Source);

/// `float f(float a)`, which gives a * a. \p General is a floatProduct().
llvm::Expected<FloatRoutine> floatSquare(const FloatRoutine &General,
                                         KernelSource Source);

/// `float f(float a)`, which gives a times the normal number with the bits
/// \p Constant.
llvm::Expected<FloatRoutine> floatMultiple(uint32_t Constant,
                                           const FloatRoutine &General,
                                           KernelSource Source);

} // namespace karat

#endif // KARAT_ROUTINES_FLOATMULTIPLY_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The ways to compute a scalar formula with kernels, one product at a time.
// A tailored kernel is fastest; a general one serves more sites.

#ifndef KARAT_LOWER_SCALAROPTIONS_H
#define KARAT_LOWER_SCALAROPTIONS_H

#include "Kernel/Contract.h"
#include "MatchScalar/Formula.h"

namespace karat {

/// What one kernel computes: a product, perhaps added to the running sum.
struct KernelStep {
  /// The running sum is the first term if Accumulates. The product is next.
  Contract Spec;
  Product What;
  /// Otherwise ordinary IR adds the result to the running sum, if there is one.
  bool Accumulates = false;
  /// It is so short that it is always inlined, on any registers that are free.
  bool Floats = false;

  const Term &product() const { return Spec.Terms[Accumulates]; }
  /// The kernel reads its factors from the function's FactorTable.
  bool usesTable() const { return product().A.Where == Operand::Kind::Memory; }
};

struct ScalarOption {
  /// The running sum starts as the total of these.
  llvm::SmallVector<Product, 1> Addends;
  unsigned SumBytes = 0;
  llvm::SmallVector<KernelStep, 1> Steps;
  /// The shift that is left for ordinary IR.
  unsigned Shift = 0;
  /// All bits of the outcome are the quotient's, not only its ResultBits.
  bool Whole = false;
  /// An estimate of the instructions around the kernels.
  unsigned Glue = 0;
  /// Options with the same style tend to use the same kernels.
  unsigned Style = 0;
};

/// How many factors a block keeps alive, and so what reloading one costs.
struct Crowding {
  /// The bytes of those that it keeps alive at once.
  unsigned Bytes = 0;
  /// Y follows the accesses through the frame (see ByteOpt/FrameWindow.cpp).
  bool Slides = false;
};

/// From the most tailored to the most general.
llvm::SmallVector<ScalarOption, 0> scalarOptions(const Formula &F,
                                                 Crowding Crowd);

/// The instructions around libgcc's helpers, estimated as ScalarOption::Glue
/// is.
unsigned stockGlue(const Formula &F, Crowding Crowd);

} // namespace karat

#endif // KARAT_LOWER_SCALAROPTIONS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves that a result is congruent to the contract's sum, and below a bound.
// It follows one number, which starts as that sum. Each hint changes the number
// by a multiple of the modulus M, and narrows the range that it lies in. The
// result is right if it equals the number in the end, and the range fits.

#ifndef KARAT_VERIFY_RESIDUEPROOF_H
#define KARAT_VERIFY_RESIDUEPROOF_H

#include "Verify/Facts.h"

namespace karat {

class ResidueProof {
public:
  /// \p Total is the sum of the terms of \p Spec, whose result is a Residue.
  ResidueProof(const Contract &Spec, const Polynomial &Total, Circuit &Nodes,
               Facts &Known);

  /// Takes off \p Quotient times M, which has to leave any \p Rest.
  llvm::Error subtract(const Polynomial &Quotient,
                       const std::optional<Polynomial> &Rest);
  /// Proves that \p Scaled equals \p Form, and takes off M times what Scaled
  /// has above its lowest \p Point bytes.
  llvm::Error estimate(Bytes Scaled, unsigned Point, const Polynomial &Form);
  /// Proves that \p Signed is the number in two's complement, and adds
  /// Residue::topMultiple() to the number if it is negative.
  llvm::Error correct(Bytes Signed);

  /// The result of a callee that is proved to meet \p Callee.
  llvm::Expected<std::vector<NodeId>> assumeResult(const Contract &Callee,
                                                   Facts::OperandReader Read);
  llvm::Error proveResult(Bytes Result);

private:
  const Contract &Spec;
  const Residue &Goal;
  const Dyadic M;
  Circuit &Nodes;
  Facts &Known;
  Polynomial Current;
  Range Bounds;
};

} // namespace karat

#endif

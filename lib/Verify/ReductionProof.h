// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves Montgomery reductions. With R = 256^n, a kernel finds some Q below R
// for which T + Q M is a multiple of R, and subtracts M from that multiple U if
// U is at least a limit K: M itself, or R for the lazy form. docs/montgomery.md
// says what that proves; here are the identities that it rests on.

#ifndef KARAT_VERIFY_REDUCTIONPROOF_H
#define KARAT_VERIFY_REDUCTIONPROOF_H

#include "Kernel/Hints.h"
#include "Verify/Facts.h"

namespace karat {

class ReductionProof {
public:
  /// \p Total is T. The contract must have a reduction.
  ReductionProof(const Contract &Spec, Polynomial Total,
                 Facts::OperandReader Read, Circuit &Nodes, Facts &Known);

  /// Proves that \p Low is zero, as Before + Quotient M is modulo their size.
  llvm::Error cancel(Bytes Low, Bytes Before, Bytes Quotient);
  /// Proves that \p Difference is U - K in two's complement. With no
  /// \p Quotient, Q is made of those that were cancelled with.
  llvm::Error compare(Bytes Difference, Bytes Quotient);
  /// The result of a callee that is proved to meet \p Callee.
  llvm::Expected<std::vector<NodeId>> assumeResult(const Contract &Callee,
                                                   Facts::OperandReader Read);
  llvm::Error proveResult(Bytes Result);

private:
  int bits() const { return 8 * static_cast<int>(N); }
  /// T + Q M, less the bytes that are known to be zero.
  Polynomial multiple(Bytes Quotient);
  /// Q and U for \p Number and the modulus \p M, which have one length.
  std::vector<NodeId> assumeQuotient(Bytes Number, Bytes M);

  const Reduction &Goal;
  const unsigned N;
  Polynomial Total;
  Circuit &Nodes;
  Facts &Known;
  std::vector<NodeId> Modulus, Inverse;
  std::vector<NodeId> Zeros, Quotients;
  /// What the result must be modulo R, once the comparison is proved.
  std::optional<Polynomial> Due;
  /// The result of a callee that has done the whole job.
  std::vector<NodeId> Delegated;
};

} // namespace karat

#endif // KARAT_VERIFY_REDUCTIONPROOF_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What each kind of result means to the prover: how to prove it of a kernel,
// and what to assume of a callee that is proved to have it.

#ifndef KARAT_VERIFY_RESULTRULES_H
#define KARAT_VERIFY_RESULTRULES_H

#include "Verify/Facts.h"

namespace karat {

class ReductionProof;
class ResidueProof;

/// What a rule has to work with.
struct Evidence {
  const Contract &Spec;
  /// The bytes that each operand of Spec had on entry to its kernel.
  Facts::OperandReader Input;
  Circuit &Nodes;
  Facts &Known;
  /// Null unless the kernel under proof is a reduction, and is on its one path.
  ReductionProof *Reducing;
  /// The same for a kernel whose result is a residue.
  ResidueProof *Residues;
};

/// What a kernel has computed when it returns.
struct Returned {
  /// The sum of the contract's terms.
  const Polynomial &Total;
  /// The contract's outputs, one above the other.
  Bytes Outputs;
  /// The bytes that a Remainder hint has named.
  Bytes Remainder;
};

#define KARAT_RESULT(Type)                                                     \
  llvm::Error proveResult(const Type &, const Evidence &, const Returned &);   \
  /* The callee's outputs, one above the other. */                             \
  llvm::Expected<std::vector<NodeId>> assumeResult(const Type &,               \
                                                   const Evidence &);
KARAT_RESULT(Truncated)
#include "Kernel/Results.def"

/// Proves that \p Limb and \p Carry are what a row of short limbs makes of the
/// sum \p Total.
llvm::Error proveLimb(const ShortRow &Kind, Facts &Known, Bytes Limb,
                      const Polynomial &Total, const Polynomial &Carry);

} // namespace karat

#endif // KARAT_VERIFY_RESULTRULES_H

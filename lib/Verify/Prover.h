// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves, for all inputs, that a kernel's instructions meet its contract.
// docs/proof.md says exactly what is proved and what is trusted.

#ifndef KARAT_VERIFY_PROVER_H
#define KARAT_VERIFY_PROVER_H

#include "Kernel/Kernel.h"

namespace karat {

struct Proof {
  /// Measured by executing the instructions; Kernel::Price is not consulted.
  Cost Price;
  /// The registers that may differ on return, those of the result included.
  /// r1 is among them only if the contract's Scratch has it.
  RegMask Clobbers = 0;
};

/// Why a kernel is not proved. It need not be wrong: a hint may be missing.
class ProofError : public llvm::ErrorInfo<ProofError> {
public:
  ProofError(const Kernel *Where, unsigned Index, std::string Reason)
      : Where(Where), Index(Index), Reason(std::move(Reason)) {}

  void log(llvm::raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override;

  static char ID;
  /// The kernel that was given, or one of its callees.
  const Kernel *Where;
  /// Into Where->Code.
  unsigned Index;
  std::string Reason;
};

/// Proves a kernel whose contract has no run-time length. Every error is a
/// ProofError.
llvm::Expected<Proof> prove(const Kernel &K);

/// Proves a kernel with a run-time length for that length being \p N.
llvm::Expected<Proof> prove(const Kernel &K, unsigned N);

/// Proves such a kernel for every length at which its result fits the address
/// space, from its invariants. The proof has no cycles, and the deepest stack
/// but for a frame that grows with the length.
llvm::Expected<Proof> proveForAllLengths(const Kernel &K);

/// The run-time length that a kernel's stated cycles are for.
constexpr unsigned QuotedLength = 32;

/// Proves any kernel wholly. With a run-time length, the cycles are those of
/// QuotedLength, and so is the frame of a Montgomery reduction.
llvm::Expected<Proof> proveForUse(const Kernel &K);

} // namespace karat

#endif // KARAT_VERIFY_PROVER_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The arithmetic half of a proof: checks claims about a circuit's bytes, and
// remembers those that hold.

#ifndef KARAT_VERIFY_FACTS_H
#define KARAT_VERIFY_FACTS_H

#include "Kernel/Contract.h"
#include "Verify/Carries.h"
#include "Verify/Numbers.h"

namespace karat {

/// A failure that is best shown at an instruction other than the current one.
class BlameError : public llvm::ErrorInfo<BlameError> {
public:
  BlameError(unsigned Index, std::string Reason)
      : Index(Index), Reason(std::move(Reason)) {}
  void log(llvm::raw_ostream &OS) const override { OS << Reason; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static char ID;
  unsigned Index;
  std::string Reason;
};

class Facts {
public:
  using OperandReader =
      llvm::function_ref<std::vector<NodeId>(const Operand &)>;

  explicit Facts(Circuit &Nodes)
      : Nodes(Nodes), Words(Nodes), Carries(Nodes), Rules(Words) {}

  Polynomial value(Bytes Number) { return Words.value(Number); }
  /// The value in bytes, so that its product with a newer number cancels before
  /// that number is rewritten.
  Polynomial spelledOut(Bytes Number) const;
  Polynomial sumOfTerms(const Contract &Spec, OperandReader Read);

  /// Proves that \p Number equals each of \p Forms as an integer.
  llvm::Error proveClaim(Bytes Number, llvm::ArrayRef<Polynomial> Forms);

  /// Proves that \p Result is floor(Total / 2^Shift) modulo its size. \p Below
  /// is the generator's Remainder.
  llvm::Error proveResult(Bytes Result, const Polynomial &Total, unsigned Shift,
                          Bytes Below);

  /// Makes the result of a callee that is proved to meet \p Spec.
  std::vector<NodeId> assumeResult(const Contract &Spec, OperandReader Read);

  /// The same for \p Size bytes, and \p Owed more that hold the negative of
  /// what
  /// \p Total has above those.
  std::vector<NodeId> assumeWithBorrow(Polynomial Total, unsigned Size,
                                       unsigned Owed);

  /// Proves that \p P is a multiple of 2^Bits; errors call it \p Subject.
  llvm::Error proveCongruent(const Polynomial &P, int Bits,
                             llvm::StringRef Subject) {
    return proveMultiple(P, Bits, Subject).takeError();
  }
  /// Proves that \p P is zero.
  llvm::Error proveZero(const Polynomial &P, llvm::StringRef Subject) {
    return proveMultiple(P, std::nullopt, Subject).takeError();
  }
  Range bound(const Polynomial &P) const { return Words.bound(P); }
  /// The value of a number that a callee multiplies.
  Polynomial multipliedWhole(Bytes Number) {
    Words.markMultipliedWhole(Number);
    return Words.value(Number);
  }
  /// Makes \p Size bytes for \p Value, which is known to be from 0 to \p Max.
  std::vector<NodeId> assumeNumber(const Polynomial &Value, unsigned Size,
                                   const Dyadic &Max);

private:
  llvm::Expected<Reduced> reduce(const Polynomial &P,
                                 std::optional<int> ModulusBits);
  llvm::Expected<Polynomial> proveMultiple(const Polynomial &P,
                                           std::optional<int> ModulusBits,
                                           llvm::StringRef Subject);
  bool boundAsAtoms(llvm::ArrayRef<NodeId> Dropped);
  const PolyTerm *firstNonzero(const Polynomial &P);
  llvm::Error blame(const PolyTerm &Left, llvm::StringRef Subject) const;

  Circuit &Nodes;
  Numbers Words;
  CarryProver Carries;
  Rewriter Rules;
};

} // namespace karat

#endif // KARAT_VERIFY_FACTS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The memory and the arithmetic of one step in a proof by induction. A step is
// the code from one invariant to the next. Given the balance that
// Kernel/Invariant.h describes before the step, the ledger proves it after.

#ifndef KARAT_VERIFY_LEDGER_H
#define KARAT_VERIFY_LEDGER_H

#include "Algebra/IndexFacts.h"
#include "Kernel/Invariant.h"
#include "Verify/Facts.h"

namespace karat {

/// A number that counts 256^Offset times.
struct Weighted {
  Index Offset;
  Polynomial Value;
};

struct Balance {
  Progress Done;
  llvm::SmallVector<Weighted, 2> Carries;
};

/// A byte of an object, which is known by the pair that pointed to it on entry.
struct Place {
  uint8_t Object;
  Index Offset;
};

/// What all steps of a proof share, or those of one stage of a reduction.
struct Books {
  struct Object {
    uint8_t Number;
    Index Start, Size;
  };

  /// \p Spec, or for a comparison, a subtraction into an object that no pointer
  /// reaches.
  static Contract asSum(Contract Spec);
  /// Refuses a contract that has no balance of the kind that a ledger keeps.
  static llvm::Error admit(const Contract &Spec);
  Books(Contract Spec, Facts &Known, Circuit &Nodes);
  Books(const Books &) = delete;

  /// Makes inputs for an operand in registers.
  void addRegisters(const Operand &O);
  /// The byte that \p Address is known to be, if any.
  std::optional<Place> placeAt(const Index &Address) const;
  Index resultBytes() const { return Spec.Result.bytes() * symbols::length(); }
  /// For an operand in registers, or a constant.
  Polynomial valueOf(const Operand &O) const;
  /// On entry to the kernel.
  Balance opening() const;
  /// With \p Length bytes of each operand done, and no carries.
  Balance finished(const Index &Length) const;

  const Contract Spec;
  llvm::SmallVector<Object, 3> Objects;
  /// The products are added to what the result holds, and cancel its low half.
  bool Reduces = false;
  /// The term whose factors are both in memory, if there is one.
  const Term *Product = nullptr;
  /// For each object that is written, the terms that it is the sum of.
  llvm::SmallVector<std::pair<uint8_t, llvm::SmallVector<Term, 2>>, 2> Outputs;

  Facts &Known;
  Circuit &Nodes;
  std::map<unsigned, NodeId> RegisterInputs;
  /// Where each byte was loaded from, for the objects that are only read.
  std::map<NodeId, Place> Sources;
};

class Ledger {
public:
  Ledger(std::shared_ptr<Books> All, Balance Before)
      : All(std::move(All)), Before(std::move(Before)) {}

  Books &books() const { return *All; }
  /// A step in the same books that starts from \p Start.
  Ledger from(Balance Start) const { return {All, std::move(Start)}; }

  llvm::Expected<NodeId> load(const Place &At, IndexFacts &Known);
  llvm::Error store(const Place &At, NodeId Value, IndexFacts &Known);
  /// In the balance alone, \p Zero takes the place of a byte of the result.
  llvm::Error cancel(const Place &At, NodeId Zero, IndexFacts &Known);
  bool hasStores() const;

  /// Proves the balance \p After, modulo 256^Modulus if that is given. Returns
  /// the most that the step's products add, in units of the lowest weight that
  /// they meet.
  llvm::Expected<Dyadic> settle(const Balance &After,
                                const std::optional<Index> &Modulus,
                                IndexFacts &Known);

private:
  struct Touched {
    Place At;
    /// What the byte held when the step began, and what was stored there.
    NodeId Old;
    std::optional<NodeId> New;
    bool IsCancelled = false;
  };
  llvm::Expected<Touched *> touch(const Place &At, IndexFacts &Known);
  llvm::Error checkNotOverwritten(const Place &At, IndexFacts &Known) const;
  llvm::Error checkUntouched(uint8_t Object, const Balance &After,
                             IndexFacts &Known) const;
  llvm::Expected<Polynomial> termsAt(llvm::ArrayRef<Term> Terms,
                                     const Index &Offset, IndexFacts &Known);
  llvm::Error listChanges(uint8_t Object, llvm::ArrayRef<Term> Terms,
                          const Balance &After, IndexFacts &Known,
                          llvm::SmallVectorImpl<Weighted> &Changes);

  llvm::Error settleLimb(const ShortRow &Kind, const Balance &After,
                         IndexFacts &Known);

  std::shared_ptr<Books> All;
  Balance Before;
  std::vector<Touched> Accesses;
};

} // namespace karat

#endif // KARAT_VERIFY_LEDGER_H

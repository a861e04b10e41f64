// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs one kernel on symbolic operands. Executor.cpp has the flow of control,
// Interface.cpp what contracts mean on entry, on return and at calls, and
// HintChecks.cpp the hints.

#ifndef KARAT_VERIFY_EXECUTOR_H
#define KARAT_VERIFY_EXECUTOR_H

#include "Verify/Facts.h"
#include "Verify/Prover.h"
#include "Verify/ReductionProof.h"
#include "Verify/ResidueProof.h"
#include "Verify/ResultRules.h"
#include "Verify/State.h"

namespace karat {

/// Proves a callee for a length, which is 0 if its contract has none.
using CalleeProver =
    llvm::function_ref<llvm::Expected<Proof>(const Kernel &, unsigned)>;

/// The bytes that the operands of a contract had on entry to its kernel.
struct OperandBytes {
  std::vector<std::pair<Operand, std::vector<NodeId>>> Entries;

  std::vector<NodeId> operator()(const Operand &O) const {
    auto Found =
        llvm::find_if(Entries, [&](auto &Each) { return Each.first == O; });
    assert(Found != Entries.end() && "not an input of the contract");
    return Found->second;
  }
};

/// Refuses a call in the state \p S that \p Callee is not made for.
llvm::Error checkConvention(const Contract &Caller, const Contract &Callee,
                            const State &S);

class Executor {
public:
  /// \p Targets comes from resolveTargets().
  Executor(const Kernel &K, unsigned Length, std::vector<unsigned> Targets,
           CalleeProver ProveCallee, bool GuessSigns);

  /// The proof has no flash size yet.
  llvm::Expected<Proof> run();
  /// The instruction that was reached last.
  unsigned position() const { return Current; }
  /// See Circuit.
  bool hasGuessedSigns() const { return Nodes.hasGuessedSigns(); }

private:
  llvm::Error step(State &S);
  llvm::Error execute(const Instr &I, State &S);
  llvm::Error accessMemory(const Instr &I, State &S);
  llvm::Error readPort(const Instr &I, State &S);
  llvm::Error writePort(const Instr &I, State &S);
  llvm::Error branch(const Instr &I, State &S);
  llvm::Error join(NodeId Condition, State &Taken, State &S);
  void noteStack(const State &S, unsigned Extra = 0);

  State enter();
  Evidence evidence(const Contract &For, Facts::OperandReader Input,
                    bool OnEveryPath);
  llvm::Expected<RegMask> checkReturn(State &S);
  llvm::Error call(const Kernel &Callee, State &S);

  llvm::Error applyHints(State &S);
  /// With \p SpellsOut, each byte of the form is a variable of its own.
  llvm::Expected<Polynomial> valueOf(const Sum &Form, const State &S,
                                     bool SpellsOut);
  llvm::Error checkResidueHint(const Hint &H, const State &S);
  llvm::Error checkClaim(const Claim &C, const State &S);
  llvm::Error checkReductionHint(const Hint &H, State &S);

  const Kernel &K;
  /// With the length filled in.
  Contract Spec;
  unsigned Length;
  std::vector<unsigned> Targets;
  CalleeProver ProveCallee;
  /// For each instruction, its hints.
  std::vector<llvm::SmallVector<const Hint *, 0>> HintsAt;

  Circuit Nodes;
  Facts Known{Nodes};
  std::array<Content, NumRegs> EntryRegs;
  /// The contract's sum of terms.
  Polynomial Goal;
  OperandBytes Inputs;
  std::optional<ReductionProof> Reducing;
  std::optional<ResidueProof> Residues;
  std::vector<Flags> SavedStatus;

  unsigned Current = 0;
  unsigned DeepestStack = 0;
  unsigned OpenBranches = 0;
  uint64_t Steps = 0, MaxSteps = 0;
};

} // namespace karat

#endif // KARAT_VERIFY_EXECUTOR_H

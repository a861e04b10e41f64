// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The paths of a proof by induction, and the class that follows them; private
// to this library.

#ifndef KARAT_VERIFY_INDUCTIONPATHS_H
#define KARAT_VERIFY_INDUCTIONPATHS_H

#include "Verify/Prover.h"
#include "Verify/ReductionStages.h"
#include "Verify/VariableFrame.h"

namespace karat::induction {

/// The values of the symbols for rounds, by depth.
using RoundValues = std::map<unsigned, Index>;

/// A loop that a path has entered.
struct Loop {
  const Invariant &Holds;
  /// The path is in this round, and all rounds are below the limit.
  Index Round, Limit;
  /// Those of the loops around it.
  RoundValues Outer;
  /// What no round may change. The rest of it is unknown.
  State Fixed;
  VariableFrame Frame;
  ReductionStages::Stage Stage;
  /// The most that an accumulating carry holds in the first round.
  Dyadic FirstTotal;
};

struct Path {
  State S;
  IndexFacts Known;
  /// The step since the last invariant.
  Ledger Step;
  /// The one entered last is last.
  llvm::SmallVector<std::shared_ptr<const Loop>, 4> Loops;
  RoundValues Rounds;
  unsigned Branches = 0;
  VariableFrame Frame{};
  ReductionStages Stages{};
  /// What has been shifted out below the result.
  NodeId Remainder = 0;
};

class Induction {
public:
  Induction(const Kernel &K, llvm::ArrayRef<unsigned> Targets,
            unsigned &Current)
      : K(K), Targets(Targets), Current(Current) {}

  llvm::Expected<Proof> run();

private:
  // In Induction.cpp.
  Path enter();
  llvm::Error follow(Path P);
  llvm::Error execute(const Instr &I, Path &P);
  llvm::Error accessMemory(const Instr &I, Path &P);
  llvm::Error branch(const Instr &I, Path &P);
  llvm::Error checkReturn(Path &P);

  // In InductionLandmarks.cpp.
  llvm::Error callProduct(const Kernel &Callee, Path &P);
  llvm::Error passLandmark(const Landmark &Here, Path &P);

  llvm::Error enterLoop(const Invariant &Holds, Path &P);
  llvm::Error repeatLoop(const Loop &L, Path &P);
  llvm::Expected<Dyadic> checkInvariant(const Loop &L, const Index &Round,
                                        Path &P, bool Exactly);
  void assumeInvariant(const Loop &L, Path &P);
  Balance balanceOf(const Invariant &Holds, const RoundValues &Rounds, Path &P);
  RegMask writtenInLoop() const;

  const Kernel &K;
  llvm::ArrayRef<unsigned> Targets;
  unsigned &Current;
  Circuit Nodes{/*GuessSigns=*/false};
  Facts Arithmetic{Nodes};
  Counts Control;
  std::array<Content, NumRegs> EntryRegs;
  /// The paths that are still to be followed.
  std::vector<Path> Waiting;
  unsigned NextSymbol = symbols::Rounds, Steps = 0;
  Proof Found;
};

/// An expression of an invariant, in the symbols of the proof. It may use the
/// first \p Offsets of i and j.
Index evaluate(const Index &E, const RoundValues &Rounds, unsigned Offsets = 0);
/// A register, or a flag by its number in an invariant.
Content &placeOf(unsigned Reg, State &S);

} // namespace karat::induction

#endif // KARAT_VERIFY_INDUCTIONPATHS_H

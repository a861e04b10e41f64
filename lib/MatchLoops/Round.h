// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One round of a loop that walks along arrays and hands one integer on to the
// next round, as a graph of words. What is proved of the round holds by
// induction for any number of them, so the loop's length plays no part.

#ifndef KARAT_MATCHLOOPS_ROUND_H
#define KARAT_MATCHLOOPS_ROUND_H

#include "MatchLoops/Trace.h"
#include "WordProof/BitProver.h"

#include "llvm/ADT/MapVector.h"

namespace llvm {
class LoadInst;
class Loop;
class PHINode;
class SCEV;
} // namespace llvm

namespace karat::limbs {

/// The bytes of one array that a round reads or writes. They are adjacent to
/// those of the next round.
struct Stream {
  /// The lowest of them in the first round.
  const llvm::SCEV *Start = nullptr;
  /// A pointer to one of them, for alias analysis.
  llvm::Value *Pointer = nullptr;
  /// What they hold before and after, if they are read and written.
  WordId Before = NoWord, After = NoWord;
};

struct Round {
  /// None unless \p L has one block, whose rounds can be counted before it
  /// starts. Values for which \p IsZero holds are taken to be zero.
  static std::optional<Round>
  of(llvm::Loop &L, llvm::ScalarEvolution &Evolution,
     llvm::function_ref<bool(const llvm::Value *)> IsZero);

  /// Whether \p I loads from the same address in each round of \p L.
  static bool isReload(const llvm::Instruction &I, const llvm::Loop &L);

  /// \p W, with \p Changes in place of some words.
  WordId substitute(WordId W, llvm::ArrayRef<Equation> Changes);

  Trace Run;
  /// The rounds after the first.
  const llvm::SCEV *Repeats = nullptr;
  /// The bytes of each stream, negative if they go downward.
  int Stride = 0;
  /// At most one is written.
  llvm::SmallVector<Stream, 3> Streams;
  /// No byte is read after one at its place in another stream was written, so
  /// streams may coincide.
  bool ReadsFirst = true;
  /// The integer that is handed on, and its words in this round and the next.
  llvm::PHINode *Carry = nullptr;
  WordId CarryIn = NoWord, CarryOut = NoWord;
  /// Those whose values the round does not use. Whoever has put something in
  /// their place must show that the loop leaves their memory alone.
  llvm::SmallVector<llvm::LoadInst *, 2> Reloads;
  /// The values that are used after the loop, other than its counters.
  llvm::MapVector<llvm::Instruction *, WordId> LiveOuts;
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_ROUND_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs IR with its lengths fixed and its data unknown. Then control flow and
// addresses are constants, and what remains is a graph of words.
//
// Different base pointers are taken to point to different memory. Whoever uses
// a trace must make sure of that, or show that it does not matter.

#ifndef KARAT_MATCHLOOPS_TRACE_H
#define KARAT_MATCHLOOPS_TRACE_H

#include "WordProof/WordGraph.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include "MatchLoops/Radix.h"
#include <string>

namespace llvm {
class DominatorTree;
class Instruction;
class LoadInst;
class LoopInfo;
class ScalarEvolution;
class Value;
} // namespace llvm

namespace karat::limbs {

class LoopIdiom;

/// Small enough that no two offsets are equal modulo 2^16.
constexpr int MaxOffset = 8192;

struct Address {
  llvm::Value *Base = nullptr;
  int Offset = 0;

  Address operator+(int Bytes) const { return {Base, Offset + Bytes}; }
  bool operator==(const Address &Other) const {
    return Base == Other.Base && Offset == Other.Offset;
  }
};

/// What an IR value holds: a word, two words or an address, which may have been
/// cast to an integer.
struct Content {
  WordId Word = NoWord, Second = NoWord;
  Address Pointer;
  /// The address was reached without wrapping round.
  bool InBounds = true;
  /// It comes from an end pointer, and need not point into the object that its
  /// base does. So it may only be compared.
  bool IsLimit = false;

  explicit operator bool() const {
    return Word != NoWord || Second != NoWord || Pointer.Base;
  }
};

struct Event {
  enum class Kind : uint8_t { Read, Write, LifetimeStart, LifetimeEnd };
  Kind What;
  Address At;
  unsigned Bytes = 0;
  /// What is written. A word of one byte fills them all.
  WordId Word = NoWord;
};

/// Where an input of the graph comes from: the low bits of a value that exists
/// before the region, or else memory as it was then.
struct Source {
  llvm::Value *Outside = nullptr;
  Address At;
};

/// A point where the region could end, and how long each list was there.
struct Stop {
  llvm::Instruction *Before;
  unsigned Events, Steps, Defined, ShortLimbs;
};

struct Trace {
  WordGraph Graph;
  /// If its limbs are short, what is read with their size is taken to be short.
  Radix Limb;
  /// The inputs for which that was assumed, in order.
  std::vector<WordId> ShortLimbs;
  llvm::DenseMap<WordId, Source> Sources;
  std::vector<Event> Events;
  /// The units of work that the idiom has counted.
  std::vector<WordId> Steps;
  /// The instructions that ran, helpers aside, and what they held last.
  std::vector<llvm::Instruction *> Defined;
  llvm::DenseMap<const llvm::Value *, Content> Values;
  std::vector<Stop> Stops;
  /// Why the trace went no further.
  std::string Ending;
  bool ReachedAnchor = false, TooLong = false;
};

/// An integer that decides the course of a region.
struct Length {
  llvm::Value *Is = nullptr;
  /// If the region loads it anew, the place. The length is then what lies there
  /// when the region starts, and Is is one such load.
  Address At;
  /// If Is is an end pointer, the length is the number of steps of Stride bytes
  /// that lead to it from here. Stride is a power of two, or the negative of
  /// one.
  llvm::Value *From = nullptr;
  int Stride = 0;

  unsigned bits() const;
};

struct TraceRequest {
  const LoopIdiom &Idiom;
  llvm::Instruction *Start = nullptr;
  /// The region cannot end before this.
  llvm::Instruction *Anchor = nullptr;
  /// If not null, the trace ends here.
  llvm::Instruction *End = nullptr;
  /// Integers that exist before Start, and the values that they are given.
  llvm::ArrayRef<Length> Lengths;
  llvm::ArrayRef<uint64_t> Binding;
  /// If not null, finds the pointers that an enclosing loop moves in step.
  llvm::ScalarEvolution *Evolution = nullptr;
  Radix Limb;
};

/// Runs as far as it can within one round of the loop that holds the start.
/// The function must be reducible, so that nothing before a stop runs again.
/// Takes the instructions that it runs from \p Budget. Changes nothing.
Trace trace(const TraceRequest &Request, const llvm::DominatorTree &DT,
            const llvm::LoopInfo &Loops, int64_t &Budget);

/// The pointer that \p Load is at a constant distance from.
Address placeOf(llvm::LoadInst &Load);

/// Whether \p V exists before \p Start, or could be computed there.
bool isAvailableAt(const llvm::Value *V, const llvm::Instruction *Start,
                   const llvm::DominatorTree &DT, unsigned Depth = 0);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_TRACE_H

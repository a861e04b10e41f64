// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What memory holds during a trace, byte by byte.

#ifndef KARAT_MATCHLOOPS_TRACEMEMORY_H
#define KARAT_MATCHLOOPS_TRACEMEMORY_H

#include "MatchLoops/Trace.h"

namespace karat::limbs {

/// What the limb \p W is if it is short.
WordId shortened(WordGraph &G, WordId W, Radix Limb);

class TraceMemory {
public:
  /// Adds the inputs and the events to \p T.
  explicit TraceMemory(Trace &T) : T(T) {}

  WordId read(Address At, unsigned Bytes);
  /// Takes \p W to be what lies there at the start.
  void assume(Address At, WordId W);
  /// A word of one byte fills them all.
  void write(Address At, unsigned Bytes, WordId W);
  void copy(Address To, Address From, unsigned Bytes);

  /// The bytes that were read or written.
  size_t size() const { return Cells.size(); }
  /// The bytes that became inputs.
  size_t inputs() const { return Inputs; }

  using Key = std::pair<llvm::Value *, int>;
  struct Cell {
    WordId Word = NoWord;
    unsigned Byte = 0;
    bool Written = false;
  };
  using Changes = llvm::DenseMap<Key, Cell>;

  /// Calls \p Arm, takes back its writes and returns them. Its events stay.
  Changes tryOut(llvm::function_ref<void()> Arm);
  /// What the bytes would hold after \p Made, if the trace wrote them all;
  /// otherwise NoWord.
  WordId writtenAfter(const Changes &Made, Address At, unsigned Bytes);

private:
  WordId join(llvm::ArrayRef<Cell> Bytes);

  Trace &T;
  Changes Cells;
  size_t Inputs = 0;
  /// Within tryOut, what each cell held before it was first written.
  Changes *Before = nullptr;
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_TRACEMEMORY_H

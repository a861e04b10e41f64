// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A table in the frame for the factors of long sums of products.
//
// A field multiplication keeps dozens of factors alive. The back end spills
// them, and needs ten cycles to reload each pair that lies beyond Y+63. A
// kernel that is pointed at them needs four. Where the frame window slides, the
// table is slower than the reloads, but still smaller.

#ifndef KARAT_LOWER_FACTORTABLE_H
#define KARAT_LOWER_FACTORTABLE_H

#include "MatchScalar/Formula.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace karat {

class FactorTable {
public:
  /// The low \p Bytes bytes of \p N will be read just before \p At. Calls come
  /// in program order within each block. Returns a handle for offsetOf().
  unsigned request(const IRNumber &N, unsigned Bytes, llvm::Instruction &At);

  /// Creates the table, and stores each factor where it is computed.
  void build();

  llvm::AllocaInst *base() const { return Base; }
  unsigned offsetOf(unsigned Handle) const { return Entries[Handle].Offset; }

private:
  struct Entry {
    IRNumber What;
    unsigned Bytes;
    /// It is stored before Start, and last read before End.
    llvm::Instruction *Start, *End;
    /// Both are in one block, as are all its reads.
    bool Local;
    unsigned Offset = 0;
  };
  unsigned assignOffsets();

  std::vector<Entry> Entries;
  llvm::DenseMap<std::pair<llvm::Value *, unsigned>, unsigned> Handles;
  llvm::AllocaInst *Base = nullptr;
};

} // namespace karat

#endif // KARAT_LOWER_FACTORTABLE_H

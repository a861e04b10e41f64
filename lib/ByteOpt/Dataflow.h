// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What instructions read and write, liveness, and loops; private to this
// library.

#ifndef KARAT_BYTEOPT_DATAFLOW_H
#define KARAT_BYTEOPT_DATAFLOW_H

#include "ByteOpt/Optimizer.h"

namespace karat::bytes {

enum Use : uint8_t { Read = 1, Written = 2, Changed = Read | Written };

struct OpInfo {
  Use OfD;
  Places Reads, Writes;
};
constexpr OpInfo OpInfos[] = {
#define KARAT_BYTE_OP(Name, ...) {__VA_ARGS__},
#include "AVR/ByteCode.def"
};

inline Use useOfD(const Insn &I) { return OpInfos[size_t(I.Code)].OfD; }
inline bool movesPointer(const Insn &I) {
  return I.is(Op::LdInc, Op::LdDec, Op::StInc, Op::StDec);
}
inline bool isStore(const Insn &I) {
  return I.is(Op::St, Op::StInc, Op::StDec);
}
inline bool isCopy(const Insn &I) { return I.is(Op::Mov) && I.S != Nowhere; }
inline bool isSlot(Place P) { return P >= FirstSlot && P != Nowhere; }

/// What \p I reads and writes besides its operands.
inline Places fixedReads(const Insn &I) {
  return I.Reads | OpInfos[size_t(I.Code)].Reads;
}
inline Places fixedWrites(const Insn &I) {
  return I.Writes | OpInfos[size_t(I.Code)].Writes |
         (I.is(Op::Out) && I.Imm == PortSREG ? AllFlags : 0);
}

/// The same with its operands, slots aside.
inline Places reads(const Insn &I) {
  return fixedReads(I) | only(I.S) | only(I.S2) |
         (useOfD(I) & Read ? only(I.D) | only(I.D2) : 0);
}
inline Places writes(const Insn &I) {
  return fixedWrites(I) | (movesPointer(I) ? only(I.S) | only(I.S2) : 0) |
         (useOfD(I) & Written ? only(I.D) | only(I.D2) : 0);
}

/// The registers that could stand for the operand D, or for S.
RegMask allowedRegs(const Insn &I, bool ForS);

/// Gives \p I another meaning, at the same place in the source.
inline void become(Insn &I, Op Code, Place D, Place S = Nowhere, int Imm = 0) {
  Insn New{Code, D, S, Imm};
  New.Origin = I.Origin;
  New.LiveAfter = I.LiveAfter;
  I = New;
}
/// Makes \p I a copy of a register to itself, which removeDeadCode() drops.
inline void discard(Insn &I) { become(I, Op::Mov, 0, 0); }
inline bool isDiscarded(const Insn &I) { return I.is(Op::Mov) && I.D == I.S; }

struct LiveSet {
  Places Fixed = 0;
  llvm::BitVector Slots;

  bool has(Place P) const {
    return isSlot(P) ? Slots[P - FirstSlot] : Fixed & only(P);
  }
};

/// What is live on entry to each block. An instruction whose results are dead
/// keeps nothing alive.
std::vector<LiveSet> findLiveness(const Routine &F);

struct ControlFlow {
  explicit ControlFlow(const Routine &F);

  /// The blocks that can be reached, each after its predecessors but for loops.
  std::vector<unsigned> Order;
  std::vector<llvm::SmallVector<unsigned, 2>> Predecessors;
  /// For a block that a loop goes back to, the blocks of that loop.
  std::vector<std::vector<unsigned>> LoopAt;
  std::vector<unsigned> Depth;
};

} // namespace karat::bytes

#endif // KARAT_BYTEOPT_DATAFLOW_H

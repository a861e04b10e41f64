// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Register allocation for straight-line code, in two passes. The first decides
// what is in registers when, and so adds all loads, stores and copies. It
// counts registers and leaves it to the second to choose them.

#ifndef KARAT_REGALLOC_ALLOCATOR_H
#define KARAT_REGALLOC_ALLOCATOR_H

#include "RegAlloc/Program.h"

namespace karat {

/// One stay in a register, through any number of two-address instructions.
/// It lasts from the first instruction that names it to the last.
using WebId = uint32_t;
constexpr WebId NoWeb = ~0U;

struct Web {
  static constexpr uint8_t Anywhere = 0xff;
  /// Where it must start: r0 or r1 for a product, or a pointer register.
  uint8_t Start = Anywhere;
  /// It is there on entry.
  bool OnEntry = false;
  /// It stays where it starts.
  bool Stays = false;
};

/// An instruction on webs. D2 and S2 are the upper halves of pairs; a product
/// reads S and S2 and writes D and D2; a load or store has its pointer in S.
struct WebInstr {
  Opcode Op = Opcode::Nop;
  uint8_t Ties = 0;
  WebId D = NoWeb, D2 = NoWeb, S = NoWeb, S2 = NoWeb;
  int Imm = 0;
  /// The operation that this carries out, if it is not the allocator's own.
  const ByteOp *From = nullptr;

  /// D and S may trade places.
  bool Commutes = false;

  /// Stands for a heading, a claim or the edge of a branch's arms.
  bool isMarker() const { return Op == Opcode::Label; }
};

struct WebCode {
  std::vector<Web> Webs;
  std::vector<WebInstr> Code;
  /// Registers to fill at the end; NoWeb for zero.
  llvm::SmallVector<std::pair<uint8_t, WebId>, 8> Outputs;
  /// The most stack bytes, and registers, in use at once.
  unsigned Stack = 0, Peak = 0;
  /// A guess at the moves, in tenths, that pairs cost for lack of aligned room.
  unsigned Crowding = 0;
  /// The code leaves r1 zero by itself.
  bool ClearsR1 = false;
};

/// What the allocator has to work with.
struct Resources {
  /// The registers that it may write. Inputs in others are read in place.
  RegMask Usable = 0;
  /// Those among them that cost a push and a pop.
  RegMask Costly = 0;
  /// A register that is zero throughout, if there is one.
  std::optional<uint8_t> ZeroReg;
  /// A zero that is made after the last product goes to r1 and stays there.
  bool LateZero = false;
  /// Pointers in X, Y and Z are used where they are, and stay there.
  bool InLoop = false;
  /// Stack bytes to set aside on entry.
  unsigned Frame = 0;
  /// Where the result goes; a result in memory is stored by the program.
  Operand Result;
  /// The result's bytes are no scratch space before this operation.
  unsigned ScratchFrom = 0;
  Core Target;
};

/// The first pass. It fails if the registers are too few.
std::optional<WebCode> spill(const Program &P, const Resources &R);

/// A finished instruction, or a marker with the branch's register in Rd.
struct PlacedInstr {
  Instr I;
  const ByteOp *From = nullptr;
};

/// The second pass. It follows \p Width partial assignments side by side.
std::vector<PlacedInstr> color(const WebCode &W, const Resources &R,
                               unsigned Width);

} // namespace karat

#endif // KARAT_REGALLOC_ALLOCATOR_H

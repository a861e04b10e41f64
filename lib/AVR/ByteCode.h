// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A compiled function as instructions on single bytes. This is all that the
// optimizer in ByteOpt and its checker in ByteCheck have in common.

#ifndef KARAT_AVR_BYTECODE_H
#define KARAT_AVR_BYTECODE_H

#include "AVR/Registers.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"

#include <vector>

namespace karat::bytes {

/// A register, a flag, or from FirstSlot on a byte of the frame.
using Place = uint16_t;
constexpr Place CarryFlag = 32, ZeroFlag = 33, NegativeFlag = 34, SignFlag = 35,
                TransferFlag = 36, FirstSlot = 64, Nowhere = UINT16_MAX;

/// A set of registers and flags. No compiled code tests the other flags.
using Places = uint64_t;
constexpr Places only(Place P) { return P < FirstSlot ? Places{1} << P : 0; }
constexpr Places Carry = only(CarryFlag), Zero = only(ZeroFlag),
                 Negative = only(NegativeFlag), Sign = only(SignFlag),
                 Transfer = only(TransferFlag),
                 ResultFlags = Zero | Negative | Sign,
                 SumFlags = Carry | ResultFlags, AllFlags = SumFlags | Transfer,
                 Product = regMask(0, 2) | Carry | Zero;

enum class Op : uint8_t {
#define KARAT_BYTE_OP(Name, ...) Name,
#include "AVR/ByteCode.def"
};

struct Insn {
  Op Code = Op::Other;
  Place D = Nowhere, S = Nowhere;
  int Imm = 0;
  Place D2 = Nowhere, S2 = Nowhere;
  /// Imm is not a number, but stands for one that only the linker knows.
  bool Symbolic = false;
  /// It must run, in its order among all other such instructions and stores.
  bool Volatile = false;
  /// For Other and EnterFrame, and for an In that saves the flags.
  Places Reads = 0, Writes = 0;
  /// Which instruction of the compiler's it comes from.
  unsigned Origin = 0;
  /// What is read later, as the optimizer finds it. The checker ignores it.
  Places LiveAfter = 0;

  template <class... Ops> bool is(Ops... Codes) const {
    return ((Code == Codes) || ...);
  }
};

struct Block {
  std::vector<Insn> Code;
  /// All that may run next. The branches are among the last instructions.
  llvm::SmallVector<unsigned, 2> Successors;
};

struct Routine {
  /// The first is the entry, and has no predecessor.
  std::vector<Block> Blocks;
  /// By their distance from Y, the bytes of the frame whose addresses the
  /// program never sees: its spill slots.
  llvm::BitVector Private;
  /// Y is the frame pointer.
  bool HasFrame = false;
  /// r1 is zero on entry.
  bool HasZero = true;
  /// The registers that may be written, and those of them that then need
  /// saving.
  RegMask Usable = 0, Costly = 0;
  bool ForSize = false;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Insn &I);
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Routine &F);

} // namespace karat::bytes

#endif // KARAT_AVR_BYTECODE_H

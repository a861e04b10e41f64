// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The symbolic state of the processor.

#ifndef KARAT_VERIFY_STATE_H
#define KARAT_VERIFY_STATE_H

#include "Kernel/Contract.h"
#include "Verify/Circuit.h"

#include "llvm/ADT/BitVector.h"

#include <array>

namespace karat {

/// An object, or the stack, and a distance from its pointer on entry.
struct Address {
  static constexpr uint8_t Stack = UINT8_MAX;
  uint8_t Base;
  int Offset;

  Address operator+(int Bytes) const { return {Base, Offset + Bytes}; }
};

/// What a register, a byte of memory or a flag holds.
struct Content {
  enum class Kind : uint8_t {
    Unknown,       ///< Anything; two of these need not be equal.
    Data,          ///< The node Id.
    PointerLow,    ///< The low byte of Base + Id, with Id below 256.
    PointerHigh,   ///< The high byte of Base + Id, with Id below 65536.
    Entry,         ///< What register Id held on entry.
    Status,        ///< The copy of SREG with number Id.
    ReturnAddress, ///< Byte Aux of the address of instruction Id.
    Count,         ///< In a proof by induction, the counter with number Id.
    // Only flags hold the rest.
    CountIsZero,   ///< Whether the counter Id, never negative, is zero.
    ZeroOf,        ///< Whether the node Id is zero.
    TopBitOf,      ///< Bit 7 of the node Id.
    PointerCarry,  ///< The carry from adding Aux to PointerLow(Base, Id).
    PointerBorrow, ///< The borrow from subtracting Aux from the same.
    PointerOrder,  ///< The borrow from subtracting PointerLow(Base, Aux).
  };
  Kind What = Kind::Unknown;
  uint8_t Base = 0;
  uint16_t Aux = 0;
  uint32_t Id = 0;

  static Content data(NodeId N) { return {Kind::Data, 0, 0, N}; }
  static Content low(Address A) {
    return {Kind::PointerLow, A.Base, 0, static_cast<uint8_t>(A.Offset)};
  }
  static Content high(Address A) {
    return {Kind::PointerHigh, A.Base, 0, static_cast<uint16_t>(A.Offset)};
  }
  /// The address that two bytes make, if they belong together.
  static std::optional<Address> address(Content Low, Content High);

  bool isConcrete() const { return What == Kind::Data && isConstant(Id); }
  /// Whether the two are certainly equal.
  bool isSame(Content Other) const {
    return What != Kind::Unknown && What == Other.What && Base == Other.Base &&
           Aux == Other.Aux && Id == Other.Id;
  }
  /// As a node; an opaque one if it is not data.
  NodeId byte(Circuit &Nodes) const;
  NodeId bit(Circuit &Nodes) const;
};

struct Flags {
  Content C, Z, T;
  /// Otherwise the interrupt flag is as it was on entry.
  bool InterruptsOff = false;
};

/// The bytes that a kernel may touch: operands, result and its own stack.
class Memory {
public:
  /// Makes an object for each pointer in \p Spec, with unknown contents.
  explicit Memory(const Contract &Spec);

  /// Where the pair \p Reg pointed on entry.
  std::optional<Address> entryPointer(uint8_t Reg) const;
  /// The byte at \p A, or null if there is none. This is no access.
  Content *find(Address A);
  llvm::Expected<Content> load(Address A);
  llvm::Error store(Address A, Content Value);
  /// Whether \p A is in its object or just past it, and so has not wrapped.
  bool isComparable(Address A) const;
  /// Whether a store to \p Written may change the other object \p Read.
  bool mayAlias(uint8_t Written, uint8_t Read) const {
    return (MayOverlap || InPlace) && Written != Read &&
           Written != Address::Stack && Read != Address::Stack && Read != Apart;
  }

  Address stackPointer() const {
    return {Address::Stack, -static_cast<int>(Frame.size())};
  }
  /// Bytes that fall below the stack pointer are forgotten.
  llvm::Error setStackPointer(Address A);
  llvm::Error push(Content Value);
  llvm::Expected<Content> pop();

  /// Joins two paths whose stack pointers are equal.
  void merge(const Memory &Other,
             llvm::function_ref<Content(Content, Content)> Select);

private:
  enum class Access : uint8_t { None, Read, Write };
  struct Object {
    uint8_t Reg;
    unsigned Begin;
    std::vector<Content> Contents;
    std::vector<Access> Rights;
    llvm::BitVector Written;
  };
  void declare(const Operand &O, Access Right);
  std::string describe(Address A) const;

  /// The result's object, if it has one, is the first.
  llvm::SmallVector<Object, 3> Objects;
  /// Element I is at the stack pointer on entry, less I.
  std::vector<Content> Frame;
  bool MayOverlap, InPlace;
  /// An object that the result never overlaps: the modulus.
  uint8_t Apart = Address::Stack;
  bool ResultWritten = false;
};

struct State {
  explicit State(const Contract &Spec) : Mem(Spec) {}

  std::optional<Address> pointer(uint8_t Reg) const {
    return Content::address(Regs[Reg], Regs[Reg + 1]);
  }
  void setPointer(uint8_t Reg, Address A) {
    Regs[Reg] = Content::low(A);
    Regs[Reg + 1] = Content::high(A);
  }

  /// Calls the local subroutine at \p Target, or returns from one or from the
  /// kernel. A return address has \p Bytes bytes.
  llvm::Error callLabel(unsigned Target, unsigned Bytes);
  llvm::Error returnFromCall(unsigned Bytes);
  /// The registers of the \p Result, and those that differ from \p Entry, which
  /// must be \p Scratch.
  llvm::Expected<RegMask> clobbersSince(llvm::ArrayRef<Content> Entry,
                                        RegMask Scratch, RegMask Result) const;

  std::array<Content, NumRegs> Regs;
  Flags Status;
  Memory Mem;
  unsigned Next = 0;
  /// Local subroutines that have not returned.
  unsigned CallDepth = 0;
  bool Returned = false;
  uint64_t Cycles = 0;
  /// Since `cli`.
  unsigned CyclesWithoutInterrupts = 0;
  /// The port and value of a write to one half of the stack pointer.
  std::optional<std::pair<int, Content>> HalfOfStackPointer;

  /// What hints have named. The key is a ByteName.
  llvm::DenseMap<uint64_t, Content> Names;
  std::vector<Content> Remainder;
};

} // namespace karat

#endif // KARAT_VERIFY_STATE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Appends operations to a Program and keeps a bound on each value.

#ifndef KARAT_REGALLOC_BUILDER_H
#define KARAT_REGALLOC_BUILDER_H

#include "RegAlloc/Program.h"

#include "llvm/ADT/Twine.h"

namespace karat {

class Builder {
public:
  /// Claims and headings are kept only if \p Annotate; a search needs none.
  Builder(Program &P, bool Annotate) : P(P), Annotate(Annotate) {}

  bool annotates() const { return Annotate; }
  const ByteValue &value(ValueId V) const { return P.Values[V]; }
  unsigned max(ValueId V) const { return value(V).Max; }
  bool isConstant(ValueId V) const {
    return value(V).Origin == ByteValue::Kind::Constant;
  }
  void setMax(ValueId V, unsigned Max);

  ValueId constant(uint8_t Byte);
  /// The bytes of \p O; the same place always gives the same values.
  Number operand(const Operand &O);

  /// A + B or A - B, with the carry flag if \p Carry.
  ValueId add(ValueId A, ValueId B, bool Carry);
  ValueId subtract(ValueId A, ValueId B, bool Carry);
  /// An addition in the first arm of a branch and a subtraction in the second.
  ValueId addOrSubtract(ValueId A, ValueId B, bool Carry);
  bool canOverflow(ValueId A, ValueId B, bool Carry) const {
    return max(A) + max(B) + Carry > 255;
  }

  /// Any other instruction that changes A, with B or bit 0 as its operand.
  ValueId apply(Opcode Code, ValueId A, ValueId B = NoValue);
  /// A - 1, with the borrow in the carry flag.
  ValueId decrement(ValueId A);
  /// The carry flag as the byte 0 or 1.
  ValueId carryByte() { return add(Zero, Zero, true); }
  /// The carry flag as the byte 0 or 255, and back.
  ValueId carryMask() { return apply(Opcode::Sbc, NoValue); }
  void restoreCarry(ValueId Mask) { apply(Opcode::Lsr, Mask); }
  /// 255 if the top bit of \p V is set, or else 0.
  ValueId signMask(ValueId V);

  /// The low and high bytes, which the next product displaces.
  std::pair<ValueId, ValueId> multiply(Opcode Code, ValueId A, ValueId B);
  ValueId move(ValueId V);
  std::pair<ValueId, ValueId> movePair(ValueId Low, ValueId High);

  /// Loads those of \p Bytes that are inputs in memory, in this order.
  void touch(NumberRef Bytes);
  void storeT(ValueId Mask);
  /// With \p Inverse, the second arm runs where the bit is clear.
  void beginArms(ValueId Mask, bool Inverse);
  void endArms();

  void heading(const llvm::Twine &Title);
  void hint(HintKind What);

  /// Operations from here on are allocated under \p New.
  void setPolicy(const Policy &New);
  const Policy &policy() const { return P.Policies.back(); }

  /// For trying out alternatives: a point to measure from and return to.
  struct Mark {
    size_t Values, Ops;
  };
  Mark mark() const { return {P.Values.size(), P.Ops.size()}; }
  void rewind(Mark M);
  /// The cycles since \p M, given enough registers.
  unsigned cyclesSince(Mark M) const;
  /// The most values defined since \p M that are alive at a multiplication.
  unsigned pressureSince(Mark M, NumberRef Results) const;

private:
  ValueId newValue(unsigned Max);
  ByteOp &append(ByteOp::Kind What, ValueId A = NoValue, ValueId B = NoValue);

  Program &P;
  bool Annotate;
  /// The first byte of each distinct input and constant.
  llvm::SmallVector<ValueId, 0> Given;
};

} // namespace karat

#endif // KARAT_REGALLOC_BUILDER_H

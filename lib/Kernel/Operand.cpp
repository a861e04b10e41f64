// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel/Operand.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace karat;

Operand Operand::memory(uint8_t Pointer, unsigned Bits, bool Signed,
                        unsigned Offset) {
  return {Kind::Memory, Pointer, Signed, Bits, Offset, APInt()};
}

Operand Operand::registers(uint8_t First, unsigned Bits, bool Signed) {
  return {Kind::Registers, First, Signed, Bits, 0, APInt()};
}

Operand Operand::constant(const APInt &Value) {
  unsigned Bits = std::max(1U, Value.getActiveBits());
  return {Kind::Constant, 0, false, Bits, 0, Value.zextOrTrunc(Bits)};
}

RegMask Operand::regs() const {
  if (Where == Kind::Constant)
    return 0;
  return regMask(Reg, Where == Kind::Memory ? 2 : bytes());
}

bool Operand::operator==(const Operand &Other) const {
  return Where == Other.Where && Reg == Other.Reg && Signed == Other.Signed &&
         Bits == Other.Bits && Offset == Other.Offset &&
         Scaled == Other.Scaled && ReversedLimb == Other.ReversedLimb &&
         APInt::isSameValue(Value, Other.Value);
}

Error Operand::validate(unsigned MaxBits, bool HasLength) const {
  constexpr unsigned MaxScaledBits = 32;
  if (Scaled && (!HasLength || Where != Kind::Memory || Bits % 8 != 0 ||
                 Bits > MaxScaledBits))
    return createStringError("a scaled operand needs a length register, and is "
                             "1 to 4 bytes of memory for each unit");
  if (Bits == 0 || Bits > MaxBits)
    return createStringError("a width of %u bits is outside 1 to %u", Bits,
                             MaxBits);
  if (ReversedLimb && (Where != Kind::Memory || Scaled || Bits % 8 != 0 ||
                       bytes() % ReversedLimb != 0))
    return createStringError(
        "a big-endian operand is a fixed number of whole limbs in memory");
  if (Signed && Bits % 8 != 0)
    return createStringError("a signed operand must be whole bytes");
  if (Where == Kind::Constant)
    return Signed ? createStringError("a constant is unsigned")
                  : Error::success();
  bool InMemory = Where == Kind::Memory;
  if (Reg < 2 || Reg + (InMemory ? 2 : bytes()) > NumRegs ||
      (regs() & regMask(RegY, 2)))
    return createStringError("operands live in r2 to r27, r30 and r31");
  if (InMemory && Reg % 2 != 0)
    return createStringError("a pointer starts at an even register");
  if (Offset > MaxBits)
    return createStringError("an offset of %u bytes is too large", Offset);
  return Error::success();
}

raw_ostream &karat::operator<<(raw_ostream &OS, const Operand &O) {
  if (O.Where == Operand::Kind::Constant)
    return OS << "0x"
              << toString(O.Value, 16, false, false, /*UpperCase=*/false);
  bool InMemory = O.Where == Operand::Kind::Memory;
  OS << (InMemory ? "[r" : "r") << unsigned(O.Reg);
  if (O.Offset)
    OS << '+' << O.Offset;
  OS << (InMemory ? "]:" : ":") << (O.Signed ? 's' : 'u') << O.Bits
     << (O.Scaled ? "n" : "");
  return O.ReversedLimb ? OS << "be" << 8 * O.ReversedLimb : OS;
}

bool karat::consumeOperand(StringRef &S, Operand &O) {
  if (S.consume_front("0x")) {
    StringRef Digits = S.take_while(isHexDigit);
    APInt Value;
    if (Digits.size() > MaxOperandBits || Digits.getAsInteger(16, Value))
      return false;
    S = S.drop_front(Digits.size());
    O = Operand::constant(Value);
    return true;
  }
  bool InMemory = S.consume_front("[");
  O.Where = InMemory ? Operand::Kind::Memory : Operand::Kind::Registers;
  if (!S.consume_front("r") || S.consumeInteger(10, O.Reg))
    return false;
  if (InMemory && S.consume_front("+") && S.consumeInteger(10, O.Offset))
    return false;
  if (!S.consume_front(InMemory ? "]:" : ":"))
    return false;
  O.Signed = S.consume_front("s");
  if ((!O.Signed && !S.consume_front("u")) || S.consumeInteger(10, O.Bits))
    return false;
  O.Scaled = S.consume_front("n");
  unsigned LimbBits = 0;
  if (S.consume_front("be") &&
      (S.consumeInteger(10, LimbBits) || !LimbBits || LimbBits % 8 != 0))
    return false;
  O.ReversedLimb = LimbBits / 8;
  return true;
}

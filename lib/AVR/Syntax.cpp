// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "AVR/Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"

using namespace karat;
using namespace llvm;

static bool isPostIncrement(Opcode Op) {
  return Op == Opcode::LdInc || Op == Opcode::StInc;
}

static bool isPreDecrement(Opcode Op) {
  return Op == Opcode::LdDec || Op == Opcode::StDec;
}

static bool takesByte(Opcode Op) {
  return is_contained({Opcode::Subi, Opcode::Sbci, Opcode::Cpi, Opcode::Andi,
                       Opcode::Ori, Opcode::Ldi},
                      Op);
}

static Error require(bool Holds, const char *Rule) {
  return Holds ? Error::success() : createStringError(Rule);
}

static Error checkAccess(const Instr &I) {
  if (I.Rr != RegX && I.Rr != RegY && I.Rr != RegZ)
    return createStringError("the pointer must be X, Y or Z");
  bool Moves = isPostIncrement(I.Op) || isPreDecrement(I.Op);
  if (Moves && (I.Rd & ~1) == I.Rr)
    return createStringError(
        "the result is undefined when a moving pointer is also the data");
  if (Moves || I.Rr == RegX)
    return require(I.Imm == 0, "this form takes no displacement");
  return require(isUInt<6>(I.Imm), "a displacement is 0 to 63");
}

Error karat::checkEncodable(const Instr &I, const Core &C) {
  if (I.Rd >= NumRegs || I.Rr >= NumRegs)
    return createStringError("the registers are r0 to r31");
  if (takesByte(I.Op))
    return require(I.Rd >= 16 && I.Imm >= INT8_MIN && I.Imm <= UINT8_MAX,
                   "the operands must be r16 to r31 and a byte");
  switch (I.Op) {
  case Opcode::Adiw:
  case Opcode::Sbiw:
    return require(I.Rd >= 24 && I.Rd % 2 == 0 && isUInt<6>(I.Imm),
                   "the operands must be r24, r26, r28 or r30, and 0 to 63");
  case Opcode::Muls:
    return require(I.Rd >= 16 && I.Rr >= 16, "the operands must be r16 to r31");
  case Opcode::Mulsu:
    return require(I.Rd / 8 == 2 && I.Rr / 8 == 2,
                   "the operands must be r16 to r23");
  case Opcode::Movw:
    return require(I.Rd % 2 == 0 && I.Rr % 2 == 0,
                   "the operands must be even registers");
  case Opcode::Bst:
  case Opcode::Bld:
  case Opcode::Sbrc:
  case Opcode::Sbrs:
    return require(isUInt<3>(I.Imm), "a bit number is 0 to 7");
  case Opcode::In:
  case Opcode::Out:
    return require(isUInt<6>(I.Imm), "a port is 0 to 63");
  case Opcode::Call:
    return require(C.HasCall, "the device has no `call`");
  default:
    OperandForm Form = operandForm(I.Op);
    if (Form == OperandForm::Load || Form == OperandForm::Store)
      return checkAccess(I);
    return require(Form != OperandForm::Label || I.Imm >= 0,
                   "a label's number is not negative");
  }
}

static void printPointer(raw_ostream &OS, const Instr &I) {
  OS << (isPreDecrement(I.Op) ? "-" : "")
     << static_cast<char>('X' + (I.Rr - RegX) / 2)
     << (isPostIncrement(I.Op) ? "+" : "");
  if (I.Imm)
    OS << '+' << I.Imm;
}

void karat::printInstr(raw_ostream &OS, const Instr &I, StringRef Symbol) {
  unsigned Rd = I.Rd, Rr = I.Rr;
  if (I.Op == Opcode::Label) {
    OS << Symbol << ':';
    return;
  }
  if (Rd == Rr && is_contained({Opcode::Eor, Opcode::Add, Opcode::Adc}, I.Op)) {
    OS << (I.Op == Opcode::Eor   ? "clr"
           : I.Op == Opcode::Add ? "lsl"
                                 : "rol")
       << " r" << Rd;
    return;
  }
  OS << mnemonic(I.Op);
  switch (operandForm(I.Op)) {
  case OperandForm::None:
    break;
  case OperandForm::Rd:
    OS << " r" << Rd;
    break;
  case OperandForm::RdRr:
    OS << " r" << Rd << ", r" << Rr;
    break;
  case OperandForm::RdImm:
    OS << " r" << Rd << ", " << (I.Imm & UINT8_MAX);
    break;
  case OperandForm::Load:
    printPointer(OS << (I.Imm ? "d r" : " r") << Rd << ", ", I);
    break;
  case OperandForm::Store:
    printPointer(OS << (I.Imm ? "d " : " "), I);
    OS << ", r" << Rd;
    break;
  case OperandForm::PortIn:
    OS << " r" << Rd << ", " << format_hex(I.Imm, 4);
    break;
  case OperandForm::PortOut:
    OS << ' ' << format_hex(I.Imm, 4) << ", r" << Rd;
    break;
  case OperandForm::Label:
  case OperandForm::Callee:
    OS << ' ' << Symbol;
    break;
  }
}

static std::optional<Opcode> opcodeNamed(StringRef Name) {
  // Of the opcodes that share a mnemonic, the first is the plain one.
  if (Name == "rcall")
    return Opcode::Rcall;
#define KARAT_OPCODE(Op, Mnemonic, Form, Classic, XMega, XT)                   \
  {Mnemonic, Opcode::Op},
  static constexpr std::pair<StringLiteral, Opcode> Names[] = {
#include "AVR/Opcodes.def"
      {"ldd", Opcode::Ld},    {"std", Opcode::St},  {"brlo", Opcode::Brcs},
      {"brsh", Opcode::Brcc}, {"sbr", Opcode::Ori},
  };
  for (auto [Mnemonic, Op] : Names)
    if (Name == Mnemonic && Op != Opcode::Label)
      return Op;
  return std::nullopt;
}

static bool parseRegister(StringRef Text, uint8_t &Reg) {
  return Text.consume_front_insensitive("r") && !Text.getAsInteger(10, Reg) &&
         Reg < NumRegs && (Text.size() == 1 || Text.front() != '0');
}

/// As in an assembler, a leading zero means octal. No assembler knows "0o".
static bool parseNumber(StringRef Text, int32_t &Value) {
  return !Text.contains_insensitive('o') && !Text.trim().getAsInteger(0, Value);
}

/// `ldd` and `std` must have a displacement, and `ld` and `st` must not. GNU as
/// reads `ldd r24, Z+` as `ldd r24, Z+0`, with no increment.
static bool parsePointer(StringRef Text, bool Displaced, Instr &I) {
  bool IsLoad = I.Op == Opcode::Ld;
  bool Decrements = Text.consume_front("-");
  Text = Text.ltrim();
  size_t Number = Text.empty() ? StringRef::npos
                               : StringRef("xyz").find(toLower(Text.front()));
  if (Number == StringRef::npos)
    return false;
  I.Rr = RegX + 2 * Number;
  Text = Text.drop_front().ltrim();
  if (Decrements)
    I.Op = IsLoad ? Opcode::LdDec : Opcode::StDec;
  if (Text.empty())
    return !Displaced;
  if (Decrements || !Text.consume_front("+"))
    return false;
  if (Displaced)
    return I.Rr != RegX && parseNumber(Text, I.Imm);
  I.Op = IsLoad ? Opcode::LdInc : Opcode::StInc;
  return Text.empty();
}

static bool parseOperands(StringRef Name, ArrayRef<StringRef> Ops,
                          ParsedInstr &P) {
  Instr &I = P.I;
  bool Displaced = Name == "ldd" || Name == "std";
  bool Two = Ops.size() == 2;
  switch (operandForm(I.Op)) {
  case OperandForm::None:
    return Ops.empty();
  case OperandForm::Rd:
    return Ops.size() == 1 && parseRegister(Ops[0], I.Rd);
  case OperandForm::RdRr:
    return Two && parseRegister(Ops[0], I.Rd) && parseRegister(Ops[1], I.Rr);
  case OperandForm::RdImm:
  case OperandForm::PortIn:
    return Two && parseRegister(Ops[0], I.Rd) && parseNumber(Ops[1], I.Imm);
  case OperandForm::PortOut:
    return Two && parseNumber(Ops[0], I.Imm) && parseRegister(Ops[1], I.Rd);
  case OperandForm::Load:
    return Two && parseRegister(Ops[0], I.Rd) &&
           parsePointer(Ops[1], Displaced, I);
  case OperandForm::Store:
    return Two && parsePointer(Ops[0], Displaced, I) &&
           parseRegister(Ops[1], I.Rd);
  case OperandForm::Label:
  case OperandForm::Callee:
    P.Symbol = Ops.size() == 1 ? Ops[0] : "";
    // clang would take such a symbol for the register.
    uint8_t Reg = 0;
    return !P.Symbol.empty() && !parseRegister(P.Symbol, Reg) &&
           !is_contained(split("x y z xl xh yl yh zl zh sp spl sph sreg", ' '),
                         P.Symbol.lower());
  }
  llvm_unreachable("unknown operand form");
}

Expected<ParsedInstr> karat::parseInstr(StringRef Text) {
  Text = Text.trim();
  std::string Name = Text.take_until(isSpace).lower();
  SmallVector<StringRef, 2> Ops;
  if (StringRef Rest = Text.drop_front(Name.size()); !Rest.empty())
    for (StringRef Op : split(Rest, ','))
      Ops.push_back(Op.trim());

  StringRef Doubled = StringSwitch<StringRef>(Name)
                          .Case("clr", "eor")
                          .Case("lsl", "add")
                          .Case("rol", "adc")
                          .Case("tst", "and")
                          .Default("");
  if (Ops.size() == 1 && (!Doubled.empty() || Name == "ser")) {
    Ops.push_back(Doubled.empty() ? "255" : Ops[0]);
    Name = Doubled.empty() ? "ldi" : Doubled;
  }
  std::optional<Opcode> Op = opcodeNamed(Name);
  if (!Op && Doubled.empty())
    return createStringError("'" + StringRef(Name).take_front(24) +
                             "' is not an instruction that kernels may use");
  ParsedInstr P{{Op.value_or(Opcode::Nop)}, ""};
  if (!Op || Text.ends_with(",") || !parseOperands(Name, Ops, P))
    return createStringError("cannot read the operands of '" + Name + "'");
  return P;
}

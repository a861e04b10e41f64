// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/Counts.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

using Kind = Content::Kind;

uint32_t Counts::numberOf(const Index &Value) {
  auto [It, IsNew] = Numbers.try_emplace(Value, Values.size());
  if (IsNew)
    Values.push_back(Value);
  return It->second;
}

Content Counts::make(const Index &Value) {
  if (std::optional<int64_t> Constant = Value.asConstant())
    return Content::data(*Constant);
  return {Kind::Count, 0, 0, numberOf(Value)};
}

Content Counts::zeroFlag(const Index &Value) {
  if (std::optional<int64_t> Constant = Value.asConstant())
    return Content::data(*Constant == 0);
  return {Kind::CountIsZero, 0, 0, numberOf(Value)};
}

std::optional<Index> Counts::valueOf(Content C) const {
  if (C.isConcrete())
    return Index(C.Id);
  return C.What == Kind::Count ? std::optional(Values[C.Id]) : std::nullopt;
}

std::optional<Index> Counts::zeroIfSet(Content Z) const {
  if (Z.isConcrete())
    return Index(!Z.Id);
  return Z.What == Kind::CountIsZero ? std::optional(Values[Z.Id])
                                     : std::nullopt;
}

std::optional<Index> Counts::pairAt(const State &S, unsigned Reg) const {
  std::optional<Index> Low = valueOf(S.Regs[Reg]),
                       High = valueOf(S.Regs[Reg + 1]);
  if (!Low || !High)
    return std::nullopt;
  return *Low + 256 * *High;
}

void Counts::setPair(State &S, unsigned Reg, const Index &Value) {
  S.Regs[Reg] = make(Value % 256);
  S.Regs[Reg + 1] = make(Value / 256 % 256);
}

bool Counts::executeSum(const Instr &I, State &S, const Index &A,
                        const Index &B) {
  bool Adds = I.Op == Opcode::Add || I.Op == Opcode::Adc;
  bool Chained =
      is_contained({Opcode::Adc, Opcode::Sbc, Opcode::Sbci, Opcode::Cpc}, I.Op);
  std::optional<Index> Carry = Chained ? valueOf(S.Status.C) : Index(0);
  if (!Carry)
    return false;
  int Sign = Adds ? 1 : -1;
  Index Total = A + Sign * (B + *Carry), Byte = Total % 256;
  std::optional<Index> Below = zeroIfSet(S.Status.Z);
  S.Status.Z = Adds || !Chained ? zeroFlag(Byte)
               : Below          ? zeroFlag(*Below + 256 * Byte)
                                : Content();
  S.Status.C = make(Sign * (Total / 256));
  if (writtenRegs(I))
    S.Regs[I.Rd] = make(Byte);
  return true;
}

/// The byte \p A with only the bits of \p Mask, if those are at one end of it.
static std::optional<Index> masked(const Index &A, const Index &Mask) {
  std::optional<int64_t> Bits = Mask.asConstant();
  if (A == Mask)
    return A;
  if (Bits && isPowerOf2_64(*Bits + 1))
    return A % (*Bits + 1);
  if (Bits && isPowerOf2_64(256 - *Bits))
    return A - A % (256 - *Bits);
  return std::nullopt;
}

bool Counts::execute(const Instr &I, State &S) {
  std::optional<Index> A = valueOf(S.Regs[I.Rd]),
                       B = operandForm(I.Op) == OperandForm::RdRr
                               ? valueOf(S.Regs[I.Rr])
                               : Index(I.Imm & UINT8_MAX);
  if (!A || !B)
    return false;
  auto Set = [&](const Index &Byte) {
    S.Regs[I.Rd] = make(Byte);
    S.Status.Z = zeroFlag(Byte);
    return true;
  };
  switch (I.Op) {
  case Opcode::Add:
  case Opcode::Adc:
  case Opcode::Sub:
  case Opcode::Sbc:
  case Opcode::Subi:
  case Opcode::Sbci:
  case Opcode::Cp:
  case Opcode::Cpc:
  case Opcode::Cpi:
    return executeSum(I, S, *A, *B);
  case Opcode::Inc:
    return Set((*A + 1) % 256);
  case Opcode::Dec:
    return Set((*A - 1) % 256);
  case Opcode::And:
  case Opcode::Andi: {
    std::optional<Index> Byte = masked(*A, *B);
    return Byte && Set(*Byte);
  }
  case Opcode::Lsr:
  case Opcode::Ror: {
    std::optional<Index> Top =
        I.Op == Opcode::Ror ? valueOf(S.Status.C) : Index(0);
    if (!Top)
      return false;
    S.Status.C = make(*A % 2);
    return Set(*A / 2 + 128 * *Top);
  }
  case Opcode::Adiw:
  case Opcode::Sbiw: {
    std::optional<Index> Pair = pairAt(S, I.Rd);
    if (!Pair)
      return false;
    int Sign = I.Op == Opcode::Adiw ? 1 : -1;
    Index Total = *Pair + Sign * *B;
    setPair(S, I.Rd, Total);
    S.Status.C = make(Sign * (Total / 65536));
    S.Status.Z = zeroFlag(Total % 65536);
    return true;
  }
  case Opcode::Mul: {
    std::optional<int64_t> Factor = B->asConstant();
    if (!Factor)
      return false;
    setPair(S, 0, *Factor * *A);
    S.Status.C = S.Status.Z = Content();
    return true;
  }
  default:
    return false;
  }
}

bool Counts::isBranch(const Instr &I) {
  return is_contained({Opcode::Breq, Opcode::Brne, Opcode::Brcs, Opcode::Brcc,
                       Opcode::Brts, Opcode::Brtc, Opcode::Cpse},
                      I.Op);
}

std::optional<Counts::Condition> Counts::conditionOf(const Instr &I,
                                                     const State &S) const {
  std::optional<Index> Tested;
  if (I.Op == Opcode::Breq || I.Op == Opcode::Brne) {
    Tested = zeroIfSet(S.Status.Z);
  } else if (I.Op == Opcode::Brcs || I.Op == Opcode::Brcc) {
    Tested = valueOf(S.Status.C);
  } else if (I.Op == Opcode::Brts || I.Op == Opcode::Brtc) {
    Tested = valueOf(S.Status.T);
  } else if (I.Op == Opcode::Cpse) {
    std::optional<Index> A = valueOf(S.Regs[I.Rd]), B = valueOf(S.Regs[I.Rr]);
    if (A && B)
      Tested = (*A - *B) % 256;
  }
  if (!Tested)
    return std::nullopt;
  return Condition{*Tested, is_contained({Opcode::Breq, Opcode::Brcc,
                                          Opcode::Brtc, Opcode::Cpse},
                                         I.Op)};
}

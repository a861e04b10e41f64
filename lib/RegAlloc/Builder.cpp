// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RegAlloc/Builder.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

/// No square of a byte ends in a larger byte than this.
constexpr unsigned MaxSquareLowByte = 249;

ValueId Builder::newValue(unsigned Max) {
  P.Values.push_back({ByteValue::Kind::Computed, uint8_t(std::min(Max, 255U))});
  return P.Values.size() - 1;
}

ByteOp &Builder::append(ByteOp::Kind What, ValueId A, ValueId B) {
  ByteOp &Op = P.Ops.emplace_back();
  Op.What = What;
  Op.Policy = P.Policies.size() - 1;
  Op.A = A;
  Op.B = B;
  return Op;
}

void Builder::setMax(ValueId V, unsigned Max) {
  if (value(V).Origin == ByteValue::Kind::Computed)
    P.Values[V].Max = std::min(max(V), Max);
}

ValueId Builder::constant(uint8_t Byte) {
  if (Byte == 0)
    return Zero;
  for (ValueId V : Given)
    if (isConstant(V) && max(V) == Byte)
      return V;
  P.Values.push_back({ByteValue::Kind::Constant, Byte});
  return Given.emplace_back(P.Values.size() - 1);
}

Number Builder::operand(const Operand &O) {
  Number Bytes;
  for (unsigned I = 0; I < O.bytes(); ++I) {
    unsigned Bits = std::min(8U, O.Bits - 8 * I);
    if (O.Where == Operand::Kind::Constant) {
      Bytes.push_back(constant(O.Value.extractBitsAsZExtValue(Bits, 8 * I)));
      continue;
    }
    uint8_t Max = (1U << Bits) - 1;
    ByteValue New =
        O.Where == Operand::Kind::Memory
            ? ByteValue{ByteValue::Kind::Memory, Max, O.Reg,
                        O.Offset + O.position(I)}
            : ByteValue{ByteValue::Kind::Register, Max, uint8_t(O.Reg + I)};
    auto *Known = find_if(Given, [&](ValueId V) {
      return value(V).Origin == New.Origin && value(V).Reg == New.Reg &&
             value(V).Offset == New.Offset;
    });
    if (Known == Given.end()) {
      P.Values.push_back(New);
      Known = &Given.emplace_back(P.Values.size() - 1);
    }
    Bytes.push_back(*Known);
  }
  return Bytes;
}

ValueId Builder::apply(Opcode Code, ValueId A, ValueId B) {
  ByteOp &Op = append(ByteOp::Kind::Machine, A, B);
  Op.Code = Code;
  return Op.Def = newValue(255);
}

ValueId Builder::add(ValueId A, ValueId B, bool Carry) {
  ValueId Sum = apply(Carry ? Opcode::Adc : Opcode::Add, A, B);
  setMax(Sum, max(A) + max(B) + Carry);
  return Sum;
}

ValueId Builder::subtract(ValueId A, ValueId B, bool Carry) {
  return apply(Carry ? Opcode::Sbc : Opcode::Sub, A, B);
}

ValueId Builder::decrement(ValueId A) {
  ValueId V = apply(Opcode::Subi, A);
  P.Ops.back().Imm = 1;
  return V;
}

ValueId Builder::addOrSubtract(ValueId A, ValueId B, bool Carry) {
  ValueId V = apply(Carry ? Opcode::Adc : Opcode::Add, A, B);
  P.Ops.back().Flips = true;
  return V;
}

ValueId Builder::signMask(ValueId V) {
  add(V, V, false);
  return carryMask();
}

std::pair<ValueId, ValueId> Builder::multiply(Opcode Code, ValueId A,
                                              ValueId B) {
  bool Unsigned = Code == Opcode::Mul;
  unsigned Max = Unsigned ? max(A) * max(B) : 0xffff;
  ValueId Low = apply(Code, A, B);
  setMax(Low, Unsigned && A == B ? std::min(Max, MaxSquareLowByte) : Max);
  return {Low, P.Ops.back().Def2 = newValue(Max >> 8)};
}

ValueId Builder::move(ValueId V) {
  ValueId Copy = apply(Opcode::Mov, V);
  setMax(Copy, max(V));
  return Copy;
}

std::pair<ValueId, ValueId> Builder::movePair(ValueId Low, ValueId High) {
  ByteOp &Op = append(ByteOp::Kind::MovePair, Low, High);
  Op.Def = newValue(max(Low));
  Op.Def2 = newValue(max(High));
  return {Op.Def, Op.Def2};
}

void Builder::touch(NumberRef Bytes) {
  for (ValueId V : Bytes)
    if (value(V).Origin == ByteValue::Kind::Memory)
      append(ByteOp::Kind::Touch, V);
}

void Builder::storeT(ValueId Mask) {
  append(ByteOp::Kind::Machine, Mask).Code = Opcode::Bst;
}

void Builder::beginArms(ValueId Mask, bool Inverse) {
  append(ByteOp::Kind::BeginArms, Mask).Imm = Inverse;
}

void Builder::endArms() { append(ByteOp::Kind::EndArms); }

void Builder::heading(const Twine &Title) {
  if (!Annotate)
    return;
  append(ByteOp::Kind::Heading).Imm = int(P.Headings.size());
  P.Headings.push_back(Title.str());
}

void Builder::hint(HintKind What) {
  append(ByteOp::Kind::Hint).Imm = int(P.Hints.size());
  P.Hints.push_back(std::move(What));
}

void Builder::setPolicy(const Policy &New) { P.Policies.push_back(New); }

void Builder::rewind(Mark M) {
  P.Values.resize(M.Values);
  P.Ops.resize(M.Ops);
  erase_if(Given, [&](ValueId V) { return V >= M.Values; });
}

unsigned Builder::cyclesSince(Mark M) const {
  unsigned Cycles = 0;
  for (const ByteOp &Op : drop_begin(P.Ops, M.Ops)) {
    if (Op.What == ByteOp::Kind::MovePair)
      ++Cycles;
    else if (Op.What == ByteOp::Kind::Machine)
      // Adding to zero takes a cleared register first.
      Cycles += cycles({Op.Code}, Core()) + (Op.A == Zero);
  }
  return Cycles;
}

unsigned Builder::pressureSince(Mark M, NumberRef Results) const {
  std::vector<bool> Alive(P.Values.size());
  unsigned Count = 0, Peak = 0;
  auto Set = [&](ValueId V, bool Now) {
    if (V == NoValue || Alive[V] == Now)
      return;
    Alive[V] = Now;
    Count += Now ? 1 : -1;
  };
  for (ValueId V : Results)
    Set(V, true);
  for (const ByteOp &Op : reverse(drop_begin(P.Ops, M.Ops))) {
    Set(Op.Def, false);
    Set(Op.Def2, false);
    Set(Op.A, true);
    Set(Op.B, true);
    if (Op.What == ByteOp::Kind::Machine && Op.Def2 != NoValue)
      Peak = std::max(Peak, Count);
  }
  return Peak;
}

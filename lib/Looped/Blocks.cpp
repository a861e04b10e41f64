// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Looped/Blocks.h"
#include "Looped/ProductInvariants.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

void karat::emitBlock(Assembler &A, BlockSource Blocks, Operand Result,
                      ArrayRef<Term> Terms, RegMask Scratch, uint8_t ZeroReg) {
  Contract Spec;
  Spec.Result = std::move(Result);
  Spec.Terms.assign(Terms.begin(), Terms.end());
  Spec.Scratch = Scratch | regMask(0, 2);
  Spec.Target = A.contract().Target;
  Spec.BlockZero = ZeroReg;
  A.emit(Blocks(Spec));
}

void karat::skipIfEmpty(Assembler &A, unsigned N, int Label) {
  A.op(Opcode::Cp, N, 1);
  A.op(Opcode::Cpc, N + 1, 1);
  A.jump(Opcode::Breq, Label);
}

void karat::countWords(Assembler &A, const ProductOp &P, unsigned Into) {
  if (P.Length) {
    A.imm(Opcode::Ldi, Into, int(*P.Length / WordBytes));
    return;
  }
  for (unsigned Halving = 0; Halving < 2; ++Halving) {
    A.op(Opcode::Lsr, P.lengthArg() + 1);
    A.op(Opcode::Ror, P.lengthArg());
  }
  A.op(Opcode::Mov, Into, P.lengthArg());
}

void karat::pushSquareArguments(Assembler &A, unsigned Words) {
  A.push({RegZ, RegZ + 1, RegX, RegX + 1, Words});
}

void karat::emitDiagonal(Assembler &A, const ProductOp &P, BlockSource Blocks) {
  constexpr unsigned Total = 10, Top = Total + 2 * WordBytes, Carry = 19,
                     ZeroReg = 22, Words = 23;
  A.heading("doubling, and the squares of the words");
  A.pop({RegZ, RegZ + 1, RegX, RegX + 1, Words});
  A.clear(ZeroReg);
  auto Square = [&](unsigned Bytes, bool CarryIn) {
    unsigned First = Top - 2 * Bytes;
    Operand Piece = Operand::memory(RegX, 8 * Bytes);
    SmallVector<Term, 3> Terms{
        addend(Operand::registers(First, 16 * Bytes + 1)), {Piece, Piece}};
    if (CarryIn) {
      A.op(Opcode::Mov, Carry, Top);
      Terms.insert(&Terms.back(), addend(inRegisters(Carry, 1)));
    }
    A.transfer(Opcode::Ld, First, 2 * Bytes, RegZ);
    A.clear(Top);
    for (unsigned Reg = First; Reg <= Top; ++Reg)
      A.op(Reg == First ? Opcode::Add : Opcode::Adc, Reg, Reg);
    emitBlock(A, Blocks, inRegisters(First, 2 * Bytes + 1), Terms,
              regMask(2, 8) | regMask(Carry, 3) | regMask(24, 2), ZeroReg);
    A.transfer(Opcode::StInc, First, 2 * Bytes, RegZ);
  };
  unsigned Count = P.nominalLength() / WordBytes;
  if (unsigned Rest = P.nominalLength() % WordBytes)
    Square(Rest, /*CarryIn=*/false);
  else
    A.clear(Top);
  const WordSpan Span(P, WordBytes);
  Index K = symbols::round(0), Doubled = 2 * WordBytes * K;
  Invariant Holds{0,
                  Span.Words,
                  {{Words, 1, Span.Words - K},
                   {RegX, 2, Span.First + WordBytes * K},
                   {RegZ, 2, Span.Result + Doubled}},
                  {carryIn(Top, 1, Doubled)}};
  Holds.Done = {
      {{Span.start(2 * WordBytes * Span.Words), 2}, {Span.start(Doubled), -1}},
      {{Span.belowDiagonal(), 2},
       {sameValue(Span.wordOfI(), Span.wordOfJ()) & below(Span.wordOfI(), K)}}};
  A.countDown(Words, Count, [&] {
    A.invariant(Holds);
    Square(WordBytes, /*CarryIn=*/true);
  });
}

/// By four products of two bytes by two. The product of their top bytes has
/// room for the carries of the two in the middle.
void CatchingSum::multiplyAdd(Assembler &A) const {
  const unsigned Loaded = Work, Upper = Work + 2;
  for (unsigned I : {0, 2}) {
    A.transfer(Opcode::LdInc, Loaded, 2, RegX);
    for (unsigned J : {0, 2}) {
      unsigned Into = Total + I + J;
      auto Add = [&](std::initializer_list<std::pair<unsigned, unsigned>> Row) {
        for (auto [Index, Bytes] : enumerate(Row))
          A.op(Index ? Opcode::Adc : Opcode::Add, Bytes.first, Bytes.second);
      };
      A.op(Opcode::Mul, Loaded + 1, Held + J + 1);
      A.copyPair(Upper, 0);
      for (unsigned Side : {0, 1}) {
        A.op(Opcode::Mul, Loaded + Side, Held + J + 1 - Side);
        Add({{Into + 1, 0}, {Upper, 1}, {Upper + 1, ZeroReg}});
      }
      A.op(Opcode::Mul, Loaded, Held + J);
      Add({{Into, 0},
           {Into + 1, 1},
           {Into + 2, Upper},
           {Into + 3, Upper + 1},
           {I && J ? Into + 4 : Catchers[I || J], ZeroReg}});
    }
  }
}

void CatchingSum::clearCatchers(Assembler &A) const {
  for (unsigned Reg : Catchers)
    A.clear(Reg);
}

void CatchingSum::settle(Assembler &A) const {
  for (auto [Byte, Addend] : enumerate(
           std::array{Catchers[0], ZeroReg, Catchers[1], ZeroReg, ZeroReg}))
    A.op(Byte ? Opcode::Adc : Opcode::Add, Total + WordBytes + Byte, Addend);
  clearCatchers(A);
}

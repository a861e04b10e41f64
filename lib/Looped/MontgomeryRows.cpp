// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Montgomery reduction as a loop of rows, for any length.

#include "Looped/MontgomeryInvariants.h"
#include "Looped/MontgomeryParts.h"

using namespace karat;
using namespace llvm;

using Mark = Landmark::Kind;

constexpr unsigned Length = LoopLength;

/// A loop of the final subtraction, which reads the result unless it reads the
/// frame's upper half at X.
static Invariant finalPass(const MontgomeryOp &P, unsigned Source, int Sign) {
  SmallVector<std::pair<unsigned, Index>, 3> Pointers{
      {RegY, symbols::pointer(P.modulusArg())},
      {RegZ, symbols::pointer(ProductOp::ResultArg)}};
  if (Source == RegX)
    Pointers.emplace_back(RegX, symbols::frame() + symbols::length());
  return passInvariant(Pointers, Sign);
}

void karat::keepMontgomeryArguments(Assembler &A, const MontgomeryOp &P) {
  A.copyPair(KeptResult, ProductOp::ResultArg);
  if (P.Modulus)
    return;
  A.copyPair(KeptModulus, P.modulusArg());
  A.copyPair(KeptInverse, P.inverseArg());
  A.copyPair(KeptInverse + 2, P.inverseArg() + 2);
  if (!P.Length)
    A.copyPair(Length, P.lengthArg());
}

void karat::correctByModulus(Assembler &A, const MontgomeryOp &P, unsigned Top,
                             unsigned Source, unsigned Stride,
                             const NamedNumber &Quotient) {
  constexpr unsigned Mask = 19;
  bool Lazy = P.What == Reduction::Kind::Lazy;
  A.copyPair(RegY, KeptModulus);
  A.copyPair(RegZ, KeptResult);
  A.hint(Subtraction{A.name(Binding::Kind::Registers, Top, 0, 1),
                     uint8_t(Source), Quotient});
  A.op(Opcode::Add, Top, Top);
  A.op(Opcode::Sbc, Mask, Mask);
  if (Lazy)
    A.op(Opcode::Com, Mask);
  A.op(Opcode::Clc);
  emitMemoryLoop(A, P.Length, Stride,
                 {Lazy ? Opcode::Sbc : Opcode::Adc, Source, RegY, Mask,
                  finalPass(P, Source, Lazy ? -1 : 1)});
}

void karat::subtractModulus(Assembler &A, const MontgomeryOp &P, unsigned Top,
                            unsigned Stride) {
  bool Lazy = P.What == Reduction::Kind::Lazy;
  A.heading("final subtraction");
  A.landmark({Mark::NextStage, Top, 1});
  if (Lazy) {
    A.op(Opcode::Sec);
  } else {
    A.copyPair(RegY, KeptModulus);
    A.copyPair(RegZ, KeptResult);
    A.op(Opcode::Clc);
    emitMemoryLoop(
        A, P.Length, Stride,
        {Opcode::Sbc, RegX, RegY, std::nullopt, finalPass(P, RegX, -1)});
    A.landmark({Mark::NextStage, Invariant::CarryFlag, 1});
  }
  A.op(Opcode::Sbc, Top, 1);
  correctByModulus(A, P, Top, Lazy ? RegX : RegZ, Stride);
}

namespace {

/// Cancels the low half of the number at Z, with the modulus at X. Each row's
/// top joins the number above it, and the Carry of that goes to the next row.
/// Z ends at the upper half.
///
/// Where the length is no whole words, each row ends with single bytes of the
/// modulus. The odd bytes of the quotient get rows of their own, unless a
/// constant length starts its first word in zeros that are pushed below the
/// number.
class QuotientRows {
public:
  QuotientRows(Assembler &A, const MontgomeryOp &P, BlockSource Blocks)
      : A(A), P(P), Blocks(Blocks) {}
  void run();
  static constexpr unsigned Carry = 23;

private:
  void byWords();
  void byBytes(std::optional<int> Words);
  void byteRow();
  void setToLength(unsigned Pair);
  NamedNumber name(unsigned Reg, unsigned Count) {
    return A.name(Binding::Kind::Registers, Reg, 0, Count);
  }
  void addTop(unsigned Top, unsigned Count, unsigned Bit);

  Assembler &A;
  const MontgomeryOp &P;
  BlockSource Blocks;
  /// BytesLeft is a pair that counts the quotient's bytes down.
  static constexpr unsigned Q = 12, Low = 16, BytesLeft = 20;
};

} // namespace

void QuotientRows::addTop(unsigned Top, unsigned Count, unsigned Bit) {
  A.op(Opcode::Lsr, Bit);
  for (unsigned I = 0; I < Count; ++I) {
    A.transfer(Opcode::Ld, 0, 1, RegZ, I);
    A.op(Opcode::Adc, 0, Top + I);
    A.transfer(Opcode::St, 0, 1, RegZ, I);
  }
  A.op(Opcode::Adc, Bit, Bit);
}

void QuotientRows::byWords() {
  constexpr unsigned Window = Low + WordBytes, Bit = 5, Rows = 10, Words = 11,
                     ZeroReg = 24, Left = 25;
  constexpr RegMask Scratch = regMask(2, 3) | regMask(RegY, 2);
  unsigned N = P.nominalLength(), Count = N / WordBytes;
  // One odd byte takes less time as a row of its own.
  bool OddByte = N % WordBytes == 1;
  unsigned Padding = OddByte ? 0 : -N % WordBytes;
  unsigned RowCount = (N + Padding) / WordBytes;
  if (OddByte) {
    A.clear(Carry);
    byteRow();
  }
  A.clear(ZeroReg);
  for (unsigned I = 0; I < Padding; ++I)
    A.push({ZeroReg});
  A.push({KeptResult, KeptResult + 1});
  if (P.Length) {
    A.addToPair(RegZ, -int(Padding));
    A.imm(Opcode::Ldi, Left, int(RowCount));
    A.op(Opcode::Mov, Rows, Left);
  } else {
    A.push({Length, Length + 1});
    for (unsigned Pair : {Length, Length, BytesLeft, BytesLeft}) {
      A.op(Opcode::Lsr, Pair + 1);
      A.op(Opcode::Ror, Pair);
    }
    A.op(Opcode::Mov, Words, Length);
    A.op(Opcode::Mov, Rows, BytesLeft);
  }
  OddByte || !P.Length ? A.op(Opcode::Mov, Bit, Carry) : A.clear(Bit);
  const Index AllWords = symbols::length() / WordBytes,
              Odd = symbols::length() % WordBytes,
              Inner = symbols::round(QuotientRow::InnerDepth);
  const QuotientRow Row{P, symbols::round(0) + WordBytes * symbols::round(1),
                        WordBytes, Bit};
  Invariant EachRow =
      Row.start(1, (symbols::length() - symbols::round(0)) / WordBytes);
  EachRow.Counters.push_back({Rows, 1, EachRow.Rounds - symbols::round(1)});
  Operand Both = inRegisters(Low, 2 * WordBytes),
          LowWord = inRegisters(Low, WordBytes);
  Term Product{wordAt(RegX), inRegisters(Q, WordBytes)};
  auto Step = [&](unsigned Bytes) {
    Operand Piece = Operand::memory(RegX, 8 * Bytes);
    emitBlock(A, Blocks, inRegisters(Window - Bytes, Bytes + WordBytes),
              {addend(inRegisters(Window, WordBytes)),
               {Piece, inRegisters(Q, WordBytes)},
               addend(Operand::memory(RegZ, 8 * Bytes))},
              Bytes == WordBytes
                  ? Scratch
                  : regMask(2, 3) | regMask(Low, WordBytes - Bytes),
              ZeroReg);
    A.transfer(Opcode::StInc, Window - Bytes, Bytes, RegZ);
  };
  A.countDown(Rows, RowCount, [&] {
    A.invariant(EachRow);
    A.transfer(Opcode::Ld, Low, WordBytes, RegZ);
    NamedNumber Before = name(Low, WordBytes);
    emitBlock(A, Blocks, inRegisters(Q, WordBytes),
              {{LowWord, inRegisters(KeptInverse, WordBytes)}},
              Scratch | regMask(Window, WordBytes), ZeroReg);
    A.landmark({Mark::Quotient, Q, WordBytes, Row.Offset});
    emitBlock(A, Blocks, Both, {addend(LowWord), Product}, Scratch, ZeroReg);
    A.landmark({Mark::Cancellation, Low, WordBytes});
    A.hint(Cancellation{name(Low, WordBytes), Before, name(Q, WordBytes)});
    A.addToPair(RegZ, WordBytes);
    if (P.Length) {
      A.overBytes(Count - 1, 1, Left, [&](unsigned) { Step(WordBytes); });
      A.overBytes(N % WordBytes, 1, Left, Step);
    } else {
      A.op(Opcode::Mov, Left, Words);
      A.op(Opcode::Dec, Left);
      A.countDown(Left, Count - 1, [&] {
        A.invariant(
            Row.after(WordBytes * (Inner + 1), Window, Left, 1, AllWords - 1));
        Step(WordBytes);
      });
      int Whole = A.newLabel();
      A.pop({RegY, RegY + 1});
      A.push({RegY, RegY + 1});
      A.op(Opcode::Mov, Left, RegY);
      A.imm(Opcode::Andi, Left, WordBytes - 1);
      A.jump(Opcode::Breq, Whole);
      A.countDown(Left, 0, [&] {
        A.invariant(
            Row.after(WordBytes * AllWords + Inner, Window, Left, 1, Odd));
        Step(1);
      });
      A.place(Whole);
    }
    addTop(Window, WordBytes, Bit);
    if (!P.Length) {
      A.subtractPair(RegX, RegY);
      A.subtractPair(RegZ, RegY);
    }
    A.addToPair(RegX, -int(P.Length.value_or(0)));
    A.addToPair(RegZ, int(WordBytes) - int(P.Length.value_or(0)));
  });
  A.op(Opcode::Mov, Carry, Bit);
  A.copyPair(KeptModulus, RegX);
  if (!P.Length)
    A.pop({Length, Length + 1});
  A.pop({KeptResult, KeptResult + 1});
  for (unsigned I = 0; I < Padding; ++I)
    A.pop({0});
}

void QuotientRows::setToLength(unsigned Pair) {
  P.Length ? A.setPair(Pair, *P.Length) : A.copyPair(Pair, Length);
}

void QuotientRows::byteRow() {
  constexpr unsigned Byte = Low, Top = 17, ZeroReg = 18, Multiplier = 19,
                     Left = 24;
  auto MultiplyAdd = [&] {
    A.op(Opcode::LdInc, 0, RegX);
    A.op(Opcode::Mul, 0, Multiplier);
    A.op(Opcode::Add, Byte, 0);
    A.op(Opcode::Adc, 1, ZeroReg);
  };
  int Test = A.newLabel();
  A.clear(ZeroReg);
  A.op(Opcode::LdInc, Byte, RegZ);
  A.copyPair(RegY, RegZ);
  NamedNumber Before = name(Byte, 1);
  A.op(Opcode::Mul, Byte, KeptInverse);
  A.op(Opcode::Mov, Multiplier, 0);
  const QuotientRow Row{P, symbols::round(0), 1, Carry};
  A.landmark({Mark::Quotient, Multiplier, 1, Row.Offset});
  MultiplyAdd();
  A.landmark({Mark::Cancellation, Byte, 1});
  A.hint(Cancellation{name(Byte, 1), Before, name(Multiplier, 1)});
  setToLength(Left);
  A.jump(Opcode::Rjmp, Test);
  A.weighted(P.nominalLength(), [&] {
    int Again = A.here();
    A.invariant(Row.after(symbols::round(QuotientRow::InnerDepth) + 1, Top,
                          Left, 2, symbols::length() - 1));
    A.op(Opcode::Ld, Byte, RegZ);
    MultiplyAdd();
    A.op(Opcode::Add, Byte, Top);
    A.op(Opcode::Adc, 1, ZeroReg);
    A.op(Opcode::StInc, Byte, RegZ);
    A.place(Test);
    A.op(Opcode::Mov, Top, 1);
    A.addToPair(Left, -1);
    A.jump(Opcode::Brne, Again);
  });
  addTop(Top, 1, Carry);
  A.copyPair(RegX, KeptModulus);
  A.copyPair(RegZ, RegY);
}

/// It goes to \p Words, if that is given, once whole words are left of a length
/// that suits the word loop.
void QuotientRows::byBytes(std::optional<int> Words) {
  constexpr unsigned Copy = 24;
  setToLength(BytesLeft);
  A.clear(Carry);
  const int NextRow = A.here();
  const Index Done = symbols::round(0);
  Invariant Holds = QuotientRow{P, Done, 1, Carry}.start(0, symbols::length());
  Holds.Counters.push_back({BytesLeft, 2, symbols::length() - Done});
  A.invariant(std::move(Holds));
  if (Words) {
    const int Row = A.newLabel();
    A.clear(1);
    A.copyPair(Copy, Length);
    requireWordLoopRange(A, Copy, Row);
    A.op(Opcode::Mov, Copy, BytesLeft);
    A.imm(Opcode::Andi, Copy, WordBytes - 1);
    A.jump(Opcode::Breq, *Words);
    A.place(Row);
  }
  A.weighted(Words ? 0 : P.nominalLength(), [&] {
    byteRow();
    A.addToPair(BytesLeft, -1);
    A.jump(Opcode::Brne, NextRow);
  });
}

void QuotientRows::run() {
  A.heading("rows of the quotient");
  if (!Blocks || P.Length) {
    bool HasWords = Blocks && P.nominalLength() >= WordBytes;
    HasWords ? byWords() : byBytes(std::nullopt);
    return;
  }
  int Words = A.newLabel(), Done = A.newLabel();
  byBytes(Words);
  A.jump(Opcode::Rjmp, Done);
  A.place(Words);
  byWords();
  A.place(Done);
}

/// Grows or shrinks the stack by twice the length.
static void moveFrame(Assembler &A, const MontgomeryOp &P, bool Grow) {
  if (P.Length) {
    A.moveStack(int(*P.Length) * (Grow ? 2 : -2));
    return;
  }
  A.moveStack([&] {
    for (unsigned Twice = 0; Twice < 2; ++Twice)
      Grow ? A.subtractPair(RegZ, Length) : A.addPair(RegZ, Length);
  });
}

Kernel karat::montgomeryLoop(const MontgomeryOp &P, const KernelRef &Product,
                             BlockSource Blocks, unsigned Stride) {
  Assembler A(P.contract(),
              (Product ? Product->Algorithm + " and " : std::string()) +
                  "looped reduction");
  int Done = A.newLabel();
  if (!P.Length)
    skipIfEmpty(A, P.lengthArg(), Done);
  A.saving([&] {
    keepMontgomeryArguments(A, P);
    moveFrame(A, P, /*Grow=*/true);
    if (Product) {
      A.pointAtFrame(ProductOp::ResultArg, 0);
      if (!P.Length)
        A.copyPair(P.product().lengthArg(), Length);
      A.call(Product);
    } else {
      A.copyPair(RegX, ProductOp::FirstArg);
      A.pointAtFrame(RegZ, 0);
      for (int Half = 0; Half < (P.Length ? 1 : 2); ++Half) {
        const Index Done = Half * symbols::length();
        emitMemoryLoop(
            A, P.Length ? std::optional(2 * *P.Length) : std::nullopt, Stride,
            {Opcode::Nop, RegX, RegY, std::nullopt,
             passInvariant(
                 {{RegX, symbols::pointer(ProductOp::FirstArg) + Done},
                  {RegZ, symbols::frame() + Done}},
                 /*Sign=*/0, Done)});
      }
    }
    A.landmark({Mark::NextStage});
    A.pointAtFrame(RegZ, 0);
    A.copyPair(RegX, KeptModulus);
    QuotientRows(A, P, Blocks).run();
    A.clear(1);
    A.copyPair(RegX, RegZ);
    subtractModulus(A, P, QuotientRows::Carry, Stride);
    moveFrame(A, P, /*Grow=*/false);
  });
  A.place(Done);
  A.op(Opcode::Ret);
  return A.finish();
}

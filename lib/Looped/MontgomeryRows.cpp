// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Montgomery reduction as a loop of rows, for any length.

#include "Looped/MontgomeryParts.h"

using namespace karat;
using namespace llvm;

constexpr unsigned Length = LoopLength;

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
                 {Lazy ? Opcode::Sbc : Opcode::Adc, Source, RegY, Mask});
}

void karat::subtractModulus(Assembler &A, const MontgomeryOp &P, unsigned Top,
                            unsigned Stride) {
  bool Lazy = P.What == Reduction::Kind::Lazy;
  A.heading("final subtraction");
  if (Lazy) {
    A.op(Opcode::Sec);
  } else {
    A.copyPair(RegY, KeptModulus);
    A.copyPair(RegZ, KeptResult);
    A.op(Opcode::Clc);
    emitMemoryLoop(A, P.Length, Stride, {Opcode::Sbc, RegX});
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
/// modulus, and the first may start in zeros that are pushed below the number.
class QuotientRows {
public:
  QuotientRows(Assembler &A, const MontgomeryOp &P, BlockSource Blocks)
      : A(A), P(P), Blocks(Blocks) {}
  void run();
  static constexpr unsigned Carry = 23;

private:
  void byWords();
  void byBytes();
  void byteRow();
  void setToLength(unsigned Pair);
  NamedNumber name(unsigned Reg, unsigned Count) {
    return A.name(Binding::Kind::Registers, Reg, 0, Count);
  }
  void addTop(unsigned Top, unsigned Count, unsigned Mask);

  Assembler &A;
  const MontgomeryOp &P;
  BlockSource Blocks;
  static constexpr unsigned Q = 12, Low = 16;
};

} // namespace

void QuotientRows::addTop(unsigned Top, unsigned Count, unsigned Mask) {
  A.op(Opcode::Lsr, Mask);
  for (unsigned I = 0; I < Count; ++I) {
    A.transfer(Opcode::Ld, 0, 1, RegZ, I);
    A.op(Opcode::Adc, 0, Top + I);
    A.transfer(Opcode::St, 0, 1, RegZ, I);
  }
  A.op(Opcode::Sbc, Mask, Mask);
}

void QuotientRows::byWords() {
  constexpr unsigned Window = Low + WordBytes, Mask = 5, Rows = 10, Words = 11,
                     ZeroReg = 24, Left = 25;
  constexpr RegMask Scratch = regMask(2, 3) | regMask(RegY, 2);
  unsigned N = P.nominalLength(), Count = N / WordBytes;
  // One odd byte takes less time as a row of its own.
  bool OddByte = N % WordBytes == 1;
  unsigned Padding = OddByte ? 0 : P.Length ? -N % WordBytes : WordBytes - 1;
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
    A.op(Opcode::Mov, Left, Length);
    A.op(Opcode::Neg, Left);
    A.imm(Opcode::Andi, Left, WordBytes - 1);
    A.op(Opcode::Sub, RegZ, Left);
    A.op(Opcode::Sbc, RegZ + 1, ZeroReg);
    for (unsigned Halving = 0; Halving < 2; ++Halving) {
      A.op(Opcode::Lsr, Length + 1);
      A.op(Opcode::Ror, Length);
    }
    A.op(Opcode::Mov, Words, Rows);
    A.op(Opcode::Cpse, Left, ZeroReg);
    A.op(Opcode::Inc, Rows);
  }
  OddByte ? A.op(Opcode::Mov, Mask, Carry) : A.clear(Mask);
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
    A.transfer(Opcode::Ld, Low, WordBytes, RegZ);
    NamedNumber Before = name(Low, WordBytes);
    emitBlock(A, Blocks, inRegisters(Q, WordBytes),
              {{LowWord, inRegisters(KeptInverse, WordBytes)}},
              Scratch | regMask(Window, WordBytes), ZeroReg);
    emitBlock(A, Blocks, Both, {addend(LowWord), Product}, Scratch, ZeroReg);
    A.hint(Cancellation{name(Low, WordBytes), Before, name(Q, WordBytes)});
    A.addToPair(RegZ, WordBytes);
    if (P.Length) {
      A.overBytes(Count - 1, 1, Left, [&](unsigned) { Step(WordBytes); });
      A.overBytes(N % WordBytes, 1, Left, Step);
    } else {
      A.op(Opcode::Mov, Left, Words);
      A.op(Opcode::Dec, Left);
      A.countDown(Left, Count - 1, [&] { Step(WordBytes); });
      int Whole = A.newLabel();
      A.pop({RegY, RegY + 1});
      A.push({RegY, RegY + 1});
      A.op(Opcode::Mov, Left, RegY);
      A.imm(Opcode::Andi, Left, WordBytes - 1);
      A.jump(Opcode::Breq, Whole);
      A.countDown(Left, 0, [&] { Step(1); });
      A.place(Whole);
    }
    addTop(Window, WordBytes, Mask);
    if (!P.Length) {
      A.subtractPair(RegX, RegY);
      A.subtractPair(RegZ, RegY);
    }
    A.addToPair(RegX, -int(P.Length.value_or(0)));
    A.addToPair(RegZ, int(WordBytes) - int(P.Length.value_or(0)));
  });
  A.op(Opcode::Mov, Carry, Mask);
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
  MultiplyAdd();
  A.hint(Cancellation{name(Byte, 1), Before, name(Multiplier, 1)});
  setToLength(Left);
  A.jump(Opcode::Rjmp, Test);
  A.weighted(P.nominalLength(), [&] {
    int Again = A.here();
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

void QuotientRows::byBytes() {
  constexpr unsigned Rows = 20;
  setToLength(Rows);
  A.clear(Carry);
  A.weighted(P.nominalLength(), [&] {
    int NextRow = A.here();
    byteRow();
    A.addToPair(Rows, -1);
    A.jump(Opcode::Brne, NextRow);
  });
}

void QuotientRows::run() {
  A.heading("rows of the quotient");
  if (!Blocks || P.Length) {
    bool HasWords = Blocks && P.nominalLength() >= WordBytes;
    HasWords ? byWords() : byBytes();
    return;
  }
  constexpr unsigned Copy = 24;
  int Bytes = A.newLabel(), Done = A.newLabel();
  A.copyPair(Copy, Length);
  requireWordLoopRange(A, Copy, Bytes);
  byWords();
  A.jump(Opcode::Rjmp, Done);
  A.place(Bytes);
  A.weighted(0, [&] { byBytes(); });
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
      for (unsigned Half = 0; Half < (P.Length ? 1 : 2); ++Half)
        copyBytes(A, P.Length ? std::optional(2 * *P.Length) : std::nullopt,
                  Stride);
    }
    A.pointAtFrame(RegZ, 0);
    A.copyPair(RegX, KeptModulus);
    QuotientRows(A, P, Blocks).run();
    A.clear(1);
    A.op(Opcode::Neg, QuotientRows::Carry);
    A.copyPair(RegX, RegZ);
    subtractModulus(A, P, QuotientRows::Carry, Stride);
    moveFrame(A, P, /*Grow=*/false);
  });
  A.place(Done);
  A.op(Opcode::Ret);
  return A.finish();
}

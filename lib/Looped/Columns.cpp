// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Looped product scanning, by words or by bytes. For each column X walks up A
// while Y walks down B, and the products pile up in an accumulator. Its low
// word is then stored, and the rest moved down. Columns grow longer until Y
// starts at the top of B, then shorter as X starts further up A.
//
// A square by words takes only the pairs below the diagonal, so its columns
// change their length every second time.

#include "Looped/Blocks.h"
#include "Looped/ProductInvariants.h"

using namespace karat;
using namespace llvm;

namespace {

class ColumnLoops {
public:
  ColumnLoops(Assembler &A, const ProductOp &P, unsigned Width,
              BlockSource Blocks);
  void run();

private:
  /// In words, for a run-time length: where in A a column starts and ends.
  std::pair<Index, Index> columnRange() const;
  Invariant invariantAt(const Index &Walked) const;
  Invariant columnInvariant() const;
  Invariant stepInvariant() const;

  void raiseLimit();
  void start();
  void multiplyAdd();
  void column();
  void lengthen();

  Assembler &A;
  const ProductOp &P;
  const unsigned Width, M;
  BlockSource Blocks;
  /// Only the pairs below the diagonal are taken.
  const bool Triangle;
  /// A column can be longer than 256 bytes.
  const bool Long;

  /// Span is the bytes that a column walks, and Limit where X stops. Rising
  /// counts the columns that are still to start higher in B.
  static constexpr unsigned Span = 24, Limit = 22, Rising = 16, Held = 12;
  unsigned Total, TotalBytes, ZeroReg, RisingBytes;
  /// Short columns of words have registers for this, as Limit is one byte.
  std::optional<CatchingSum> Catching;
};

} // namespace

ColumnLoops::ColumnLoops(Assembler &A, const ProductOp &P, unsigned Width,
                         BlockSource Blocks)
    : A(A), P(P), Width(Width), M(P.nominalLength() / Width), Blocks(Blocks),
      Triangle(P.isSquare() && Width > 1), Long(!P.Length || *P.Length > 256),
      Total(Width > 1 ? 2 : 18),
      TotalBytes(2 * Width + 1 + (Width == 1 && Long)),
      ZeroReg(Width == 1 && Long ? 15 : Total + TotalBytes),
      RisingBytes(1 + (Width == 1 && Long)) {
  if (Width > 1 && !Long)
    Catching = {Total, Held, 18, {17, Limit + 1}, ZeroReg};
}

std::pair<Index, Index> ColumnLoops::columnRange() const {
  Index Round = symbols::round(0), Words = WordSpan(P, int(Width)).Words;
  Index First =
      P.isLowHalf() ? 0 : (Round + Triangle + 1 - Words).atLeastZero();
  return {First, Triangle ? Round / 2 + 1 : Round + 1 - First};
}

/// What both loops have in common, \p Walked words into a column.
Invariant ColumnLoops::invariantAt(const Index &Walked) const {
  const WordSpan Whole(P, int(Width));
  Index Column = symbols::round(0) + Triangle,
        Next = columnRange().first + Walked;
  // The result of a triangle is doubled in the end.
  int Times = Triangle ? 2 : 1;
  Invariant Holds{
      0,
      0,
      {{RegX, 2, Whole.First + Width * Next},
       {RegY, 2, Whole.Second + Width * (Column + 1 - Next)}},
      {carryIn(Total, TotalBytes, Whole.Skipped + Width * Column, Times)}};
  if (Triangle)
    Holds.Counters.push_back({Invariant::TFlag, 1, symbols::round(0)});
  Region Pairs = Triangle ? Whole.belowDiagonal() : Whole.all();
  Index Weight = Whole.wordOfI() + Whole.wordOfJ();
  Holds.Done = {
      {{Whole.start(Width * Column), Times}},
      {{Pairs & below(Weight, Column), Times},
       {Pairs & sameValue(Weight, Column) & below(Whole.wordOfI(), Next),
        Times}}};
  return Holds;
}

Invariant ColumnLoops::columnInvariant() const {
  const WordSpan Whole(P, int(Width));
  Index Round = symbols::round(0), Column = Round + Triangle;
  auto [First, End] = columnRange();
  Invariant Holds = invariantAt(0);
  Holds.Rounds =
      P.isLowHalf() ? Whole.Words : 2 * Whole.Words - 1 - 2 * Triangle;
  Holds.Counters.append(
      {{RegZ, 2, Whole.Result + Width * Column},
       {Span, 2, Width * (End - First)},
       {Limit, 2, Whole.First + Width * End},
       {Rising, RisingBytes, Whole.Words - 1 - Column + First},
       {Total + TotalBytes - Width, Width, 0}});
  return Holds;
}

Invariant ColumnLoops::stepInvariant() const {
  auto [First, End] = columnRange();
  Invariant Holds = invariantAt(symbols::round(1));
  Holds.Depth = 1;
  Holds.Rounds = End - First;
  Holds.Carries.front().Accumulates = true;
  return Holds;
}

void ColumnLoops::raiseLimit() {
  if (Long)
    A.addToPair(Limit, int(Width));
  else
    A.imm(Opcode::Subi, Limit, -int(Width) & 0xff);
}

void ColumnLoops::start() {
  A.copyPair(RegZ, ProductOp::ResultArg);
  A.copyPair(RegX, ProductOp::FirstArg);
  A.pointAt(RegY, P.secondArg(), int(Triangle ? 2 * Width : Width));
  raiseLimit();
  A.setPair(Span, Width);
  if (Width > 1)
    countWords(A, P, Rising);
  else if (!P.Length)
    A.copyPair(Rising, P.lengthArg());
  else if (Long)
    A.setPair(Rising, M);
  else
    A.imm(Opcode::Ldi, Rising, int(M % 256));
  if (Triangle)
    pushSquareArguments(A, Rising);
  A.imm(Opcode::Subi, Rising, 1 + Triangle);
  if (RisingBytes > 1)
    A.imm(Opcode::Sbci, Rising + 1, 0);
  A.clear(Total, TotalBytes);
  A.clear(ZeroReg);
  if (Catching)
    Catching->clearCatchers(A);
  if (Triangle) {
    A.transfer(Opcode::StInc, Total, Width, RegZ);
    A.op(Opcode::Clt);
  }
}

void ColumnLoops::multiplyAdd() {
  if (Width > 1) {
    A.transfer(Opcode::LdDec, Held, Width, RegY);
    if (Catching) {
      Catching->multiplyAdd(A);
      return;
    }
    Operand Accumulator = inRegisters(Total, TotalBytes);
    emitBlock(A, Blocks, Accumulator,
              {addend(Accumulator), {wordAt(RegX), inRegisters(Held, Width)}},
              regMask(Held, Width) | regMask(17, 5), ZeroReg);
    return;
  }
  A.op(Opcode::LdInc, 0, RegX);
  A.op(Opcode::LdDec, 1, RegY);
  A.op(Opcode::Mul, 0, 1);
  for (unsigned I = 0; I < TotalBytes; ++I)
    A.op(I ? Opcode::Adc : Opcode::Add, Total + I, I < 2 ? I : ZeroReg);
}

void ColumnLoops::column() {
  double Pairs = Triangle        ? M * (M - 1) / 2.0
                 : P.isLowHalf() ? M * (M + 1) / 2.0
                                 : double(M) * M;
  A.weighted(Pairs / (P.isLowHalf() ? M : 2 * M - 1 - 2 * Triangle), [&] {
    int Again = A.here();
    A.invariant(stepInvariant());
    multiplyAdd();
    A.op(Opcode::Cpse, RegX, Limit);
    A.jump(Opcode::Rjmp, Again);
    if (Long)
      A.weighted(0, [&] {
        A.op(Opcode::Cp, RegX, Limit);
        A.op(Opcode::Cpc, RegX + 1, Limit + 1);
        A.jump(Opcode::Brne, Again);
      });
  });
  A.transfer(Opcode::StInc, Total, Width, RegZ);
  if (Catching)
    Catching->settle(A);
  unsigned Kept = TotalBytes - Width;
  if (Width > 1) {
    // The top byte and the zero register make a pair.
    for (unsigned I = 0; I < Kept; I += 2)
      A.copyPair(Total + I, Total + Width + I);
    A.clear(Total + TotalBytes - 1);
    A.copyPair(Total + Kept + 1, Total + TotalBytes - 1);
  } else {
    for (unsigned I = 0; I < Kept; ++I)
      A.op(Opcode::Mov, Total + I, Total + I + 1);
    A.clear(Total + Kept);
  }
  A.subtractPair(RegX, Span);
  A.addPair(RegY, Span);
}

void ColumnLoops::lengthen() {
  A.addToPair(Span, int(Width));
  raiseLimit();
}

void ColumnLoops::run() {
  start();
  A.heading("columns");
  int Next = A.here(), Falling = A.newLabel();
  A.invariant(columnInvariant());
  A.weighted(P.isLowHalf() ? M : 2 * M - 1 - 2 * Triangle, [&] {
    column();
    if (Triangle) {
      int Done = A.newLabel(), Even = A.newLabel();
      A.jump(Opcode::Brts, Even);
      A.op(Opcode::Set);
      A.jump(Opcode::Rjmp, Done);
      A.place(Even);
      A.op(Opcode::Clt);
      A.weighted(0.5, [&] { lengthen(); });
      A.place(Done);
    }
    A.imm(Opcode::Subi, Rising, 1);
    if (RisingBytes > 1)
      A.imm(Opcode::Sbci, Rising + 1, 0);
    A.jump(Opcode::Brcs, Falling);
  });
  A.weighted(M, [&] {
    if (!Triangle)
      lengthen();
    A.addToPair(RegY, int(Width));
    A.jump(Opcode::Rjmp, Next);
  });
  A.place(Falling);
  if (P.isLowHalf())
    return;
  A.weighted(M, [&] {
    A.clear(Rising, RisingBytes);
    A.addToPair(RegX, int(Width));
    A.addToPair(Span, -int(Width));
    A.jump(Opcode::Brne, Next);
  });
  A.transfer(Opcode::StInc, Total, Triangle ? 2 * Width : Width, RegZ);
  if (Triangle)
    emitDiagonal(A, P, Blocks);
}

void karat::emitColumns(Assembler &A, const ProductOp &P, BlockSource Blocks) {
  ColumnLoops(A, P, WordBytes, Blocks).run();
}

Kernel karat::byteLoop(const ProductOp &P) {
  Assembler A(P.contract(), "byte loop");
  int Done = A.newLabel();
  if (!P.Length)
    skipIfEmpty(A, P.lengthArg(), Done);
  A.saving([&] { ColumnLoops(A, P, 1, nullptr).run(); });
  A.place(Done);
  A.op(Opcode::Ret);
  return A.finish();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Looped operand scanning. A strip holds two words of B in registers and walks
// through A a word at a time:
//
//     (window, result word) = A word * B words + window + result word
//
// That cannot overflow, and each byte product takes fewer loads than a column's
// does. For a square, a strip is the words of A with all those above them.
//
// A constant length need not be whole words. The lowest bytes of B then make a
// narrow strip, and what is left of A after its words is walked by bytes.

#include "Looped/Blocks.h"
#include "Looped/ProductInvariants.h"

using namespace karat;
using namespace llvm;

constexpr unsigned StripBytes = 2 * WordBytes;
constexpr unsigned Held = 2, Low = 10, Window = Low + WordBytes;
constexpr unsigned ZeroReg = 22, Words = 23, Strips = 24, Temporary = 25;
constexpr RegMask BlockScratch = regMask(24, 2) | regMask(RegY, 2);

namespace {

/// Where a walk through A begins, in a kernel for a run-time length.
struct WalkStart {
  /// Offsets in A and in B, and the words to walk.
  Index OfA, OfB, Words;
  Progress Done;
};

class RowLoops {
public:
  RowLoops(Assembler &A, const ProductOp &P, BlockSource Blocks)
      : A(A), P(P), Blocks(Blocks), N(P.nominalLength()), M(N / WordBytes),
        Rest(N % WordBytes), Span(P, WordBytes) {}

  void product();
  void square();

private:
  Invariant walkInvariant(unsigned Width, bool OntoResult,
                          const WalkStart &From) const;
  WalkStart stripStart() const;
  Invariant stripInvariant() const;
  Invariant squareInvariant() const;
  WalkStart squareWalkStart() const;

  void walk(unsigned Width, bool OntoResult, double Rounds,
            const WalkStart &From);
  void walkBytes(unsigned Width, bool OntoResult, unsigned Bytes);
  void narrowStrip(unsigned Width, unsigned Source, unsigned Bytes);
  void rewind(int ResultAdvance);
  void clearResult(unsigned BytesPerWord);
  void firstStrip();
  void strip(double Rounds);
  /// Whether every strip walks the same, known number of words.
  bool isRegular() const {
    return P.Length && P.What == ProductOp::Kind::Product;
  }

  Assembler &A;
  const ProductOp &P;
  BlockSource Blocks;
  /// The length, its whole words, and the bytes that they leave.
  const unsigned N, M, Rest;
  const WordSpan Span;
};

} // namespace

Invariant RowLoops::walkInvariant(unsigned Width, bool OntoResult,
                                  const WalkStart &From) const {
  Index Walked = WordBytes * symbols::round(1),
        Offset = From.OfA + From.OfB + Walked;
  // A square's result is doubled in the end.
  int Times = P.isSquare() ? 2 : 1;
  Invariant Holds{1,
                  From.Words,
                  {{Words, 1, From.Words - symbols::round(1)},
                   {RegX, 2, Span.First + From.OfA + Walked},
                   {RegZ, 2, Span.Result - Span.Skipped + Offset}},
                  {carryIn(Window, Width, Offset, Times)},
                  From.Done};
  if (!OntoResult)
    Holds.Done.Written.push_back({Span.start(Walked)});
  Holds.Done.Products.push_back({within(symbols::i(), From.OfA, Walked) &
                                     within(symbols::j(), From.OfB, Width),
                                 Times});
  return Holds;
}

WalkStart RowLoops::stripStart() const {
  Index Behind = Span.Words % 2 + 2 * symbols::round(0),
        OfB = Span.Skipped + WordBytes * Behind;
  return {0,
          OfB,
          P.isLowHalf() ? Span.Words - Behind : Span.Words,
          {{{Span.start(WordBytes * (Span.Words + Behind))}},
           {{Span.all() & below(symbols::j(), OfB)}}}};
}

Invariant RowLoops::stripInvariant() const {
  WalkStart Walk = stripStart();
  Index Behind = Walk.OfB - Span.Skipped;
  return {0,
          Span.Words / 2,
          {{Strips, 1, Span.Words / 2 - symbols::round(0)},
           {Words, 1, Walk.Words},
           {RegX, 2, Span.First},
           {RegY, 2, Span.Second + Behind},
           {RegZ, 2, Span.Result + Behind}},
          {},
          Walk.Done};
}

Invariant RowLoops::squareInvariant() const {
  Index Behind = 2 * symbols::round(0), Bytes = WordBytes * Span.Words,
        Reached = Bytes + WordBytes * Behind;
  return {0,
          Span.Words / 2,
          {{Words, 1, Span.Words - 2 - Behind},
           {RegX, 2, Span.First + WordBytes * Behind},
           {RegZ, 2, Span.Result + WordBytes * (2 * Behind + 1)}},
          {},
          {{{Span.start(Reached), 2},
            {within(symbols::i(), Reached, 2 * Bytes - Reached),
             Progress::Cleared}},
           {{Span.belowDiagonal() & below(Span.wordOfI(), Behind), 2}}}};
}

/// The two words of the strip have been multiplied by each other.
WalkStart RowLoops::squareWalkStart() const {
  Index Behind = 2 * symbols::round(0);
  Progress Done = squareInvariant().Done;
  Done.Products.push_back({sameValue(Span.wordOfI(), Behind) &
                               sameValue(Span.wordOfJ(), Behind + 1),
                           2});
  return {WordBytes * (Behind + 2), WordBytes * Behind, Span.Words - 2 - Behind,
          Done};
}

/// The inner loop, for \p Width bytes of B. It counts Words down to zero.
void RowLoops::walk(unsigned Width, bool OntoResult, double Rounds,
                    const WalkStart &From) {
  SmallVector<Term, 3> Terms{addend(inRegisters(Window, Width)),
                             {wordAt(RegX), inRegisters(Held, Width)}};
  if (OntoResult)
    Terms.push_back(addend(wordAt(RegZ)));
  unsigned Unused = StripBytes - Width;
  A.countDown(Words, Rounds, [&] {
    A.invariant(walkInvariant(Width, OntoResult, From));
    emitBlock(A, Blocks, inRegisters(Low, WordBytes + Width), Terms,
              BlockScratch | regMask(Held + Width, Unused) |
                  regMask(Window + Width, Unused),
              ZeroReg);
    A.transfer(Opcode::StInc, Low, WordBytes, RegZ);
  });
}

/// The same for \p Bytes single bytes of A.
void RowLoops::walkBytes(unsigned Width, bool OntoResult, unsigned Bytes) {
  SmallVector<Term, 3> Terms{addend(inRegisters(Window, Width)),
                             {byteAt(RegX), inRegisters(Held, Width)}};
  if (OntoResult)
    Terms.push_back(addend(byteAt(RegZ)));
  A.overBytes(Bytes, 1, Words, [&](unsigned) {
    emitBlock(A, Blocks, inRegisters(Window - 1, 1 + Width), Terms,
              regMask(Low, WordBytes - 1) | regMask(Temporary), ZeroReg);
    A.op(Opcode::StInc, Window - 1, RegZ);
  });
}

/// Starts the result with \p Width bytes from \p Source times \p Bytes of A.
/// X ends where it began its walk, and Z is \p Width further.
void RowLoops::narrowStrip(unsigned Width, unsigned Source, unsigned Bytes) {
  A.heading("the lowest bytes");
  A.transfer(Opcode::LdInc, Held, Width, Source);
  A.clear(Window, Width);
  walkBytes(Width, /*OntoResult=*/false, Bytes);
  if (!P.isLowHalf())
    A.transfer(Opcode::St, Window, Width, RegZ);
  if (Width == N)
    return;
  A.addToPair(RegX, -int(Bytes));
  A.addToPair(RegZ, int(Width) - int(Bytes));
  A.imm(Opcode::Ldi, Words, int(P.isLowHalf() ? M / 2 * 2 : M));
}

/// Takes both pointers back to where a walk began, and the result's on a bit.
void RowLoops::rewind(int ResultAdvance) {
  if (isRegular()) {
    A.addToPair(RegX, -int(N));
    A.addToPair(RegZ, ResultAdvance - int(N));
    A.imm(Opcode::Ldi, Words, int(M));
    return;
  }
  A.imm(Opcode::Ldi, Temporary, WordBytes);
  A.op(Opcode::Mul, Words, Temporary);
  A.subtractPair(RegX, 0);
  A.subtractPair(RegZ, 0);
  A.addToPair(RegZ, ResultAdvance);
}

void RowLoops::clearResult(unsigned BytesPerWord) {
  A.copyPair(Low, RegZ);
  A.op(Opcode::Mov, Temporary, Words);
  Index K = symbols::round(0);
  A.countDown(Temporary, M, [&] {
    A.invariant({0,
                 Span.Words,
                 {{Temporary, 1, Span.Words - K},
                  {RegZ, 2, Span.Result + BytesPerWord * K}},
                 {},
                 {{{Span.start(BytesPerWord * K), Progress::Cleared}}, {}}});
    for (unsigned I = 0; I < BytesPerWord; ++I)
      A.op(Opcode::StInc, ZeroReg, RegZ);
  });
  A.copyPair(RegZ, Low);
}

/// An odd word of B goes first, and needs nothing of the result.
void RowLoops::firstStrip() {
  A.heading("the odd word of b");
  A.transfer(Opcode::LdInc, Held, WordBytes, RegY);
  A.clear(Window, WordBytes);
  A.push({RegY, RegY + 1, Words, Strips});
  walk(WordBytes, /*OntoResult=*/false, M, {0, Span.Skipped, Span.Words, {}});
  A.pop({RegY, RegY + 1, Words, Strips});
  if (!P.isLowHalf())
    A.transfer(Opcode::St, Window, WordBytes, RegZ);
  rewind(WordBytes);
  if (P.isLowHalf())
    A.op(Opcode::Dec, Words);
}

void RowLoops::strip(double Rounds) {
  A.transfer(Opcode::LdInc, Held, StripBytes, RegY);
  A.clear(Window, StripBytes);
  A.push({RegY, RegY + 1, Strips});
  if (!isRegular())
    A.push({Words});
  walk(StripBytes, /*OntoResult=*/true, Rounds, stripStart());
  if (isRegular())
    walkBytes(StripBytes, /*OntoResult=*/true, Rest);
  else
    A.pop({Words});
  A.pop({RegY, RegY + 1, Strips});
  if (!P.isLowHalf())
    A.transfer(Opcode::St, Window, StripBytes, RegZ);
  rewind(StripBytes);
  if (P.isLowHalf())
    A.imm(Opcode::Subi, Words, 2);
}

void RowLoops::product() {
  A.copyPair(RegZ, ProductOp::ResultArg);
  A.copyPair(RegX, ProductOp::FirstArg);
  A.copyPair(RegY, P.secondArg());
  A.clear(ZeroReg);
  if (N < StripBytes) {
    narrowStrip(N, RegY, N);
    return;
  }
  if (!Rest)
    countWords(A, P, Words);
  if (Rest) {
    narrowStrip(N % StripBytes, RegY, N);
    A.imm(Opcode::Ldi, Strips, int(M / 2));
  } else if (P.Length) {
    A.imm(Opcode::Ldi, Strips, int(M / 2));
    M % 2 ? firstStrip() : clearResult(WordBytes);
  } else {
    int Odd = A.newLabel(), Ready = A.newLabel();
    A.op(Opcode::Mov, Strips, Words);
    A.op(Opcode::Lsr, Strips);
    A.jump(Opcode::Brcs, Odd);
    clearResult(WordBytes);
    A.jump(Opcode::Rjmp, Ready);
    A.place(Odd);
    A.weighted(0, [&] { firstStrip(); });
    A.place(Ready);
  }
  A.heading("two words of b at a time");
  unsigned Count = M / 2;
  A.countDown(Strips, Count, [&] {
    A.invariant(stripInvariant());
    strip(P.isLowHalf() ? Count + 1 : M);
  });
}

void RowLoops::square() {
  A.copyPair(RegZ, ProductOp::ResultArg);
  A.copyPair(RegX, ProductOp::FirstArg);
  A.clear(ZeroReg);
  countWords(A, P, Words);
  pushSquareArguments(A, Words);
  for (unsigned I = 0; I < Rest; ++I)
    A.op(Opcode::StInc, ZeroReg, RegZ);
  // With an odd word, no strip reaches the top word of the result.
  if (Rest)
    narrowStrip(Rest, RegX, N - Rest);
  else
    clearResult(P.Length ? WordBytes : 2 * WordBytes);
  A.addToPair(RegZ, WordBytes);
  A.imm(Opcode::Subi, Words, 2);

  A.heading("two words times each other, and times those above");
  unsigned Count = M / 2;
  A.weighted(Count, [&] {
    int Again = A.here(), Walked = A.newLabel();
    A.invariant(squareInvariant());
    A.transfer(Opcode::LdInc, Held, StripBytes, RegX);
    emitBlock(A, Blocks, inRegisters(Low, 2 * WordBytes),
              {addend(wordAt(RegZ)),
               {inRegisters(Held, WordBytes),
                inRegisters(Held + WordBytes, WordBytes)}},
              BlockScratch | regMask(Window + WordBytes, WordBytes), ZeroReg);
    A.transfer(Opcode::StInc, Low, WordBytes, RegZ);
    A.clear(Window + WordBytes, WordBytes);
    A.push({Words});
    A.op(Opcode::And, Words, Words);
    A.jump(Opcode::Breq, Walked);
    walk(StripBytes, /*OntoResult=*/true, M - Count - 1, squareWalkStart());
    A.place(Walked);
    A.pop({Words});
    A.transfer(Opcode::St, Window, StripBytes, RegZ);
    rewind(StripBytes + WordBytes);
    A.imm(Opcode::Subi, Words, 2);
    A.jump(Opcode::Brcc, Again);
  });
  for (unsigned I = 0; M % 2 && I < WordBytes; ++I)
    A.op(Opcode::StInc, ZeroReg, RegZ);
  emitDiagonal(A, P, Blocks);
}

void karat::emitRows(Assembler &A, const ProductOp &P, BlockSource Blocks) {
  RowLoops Loops(A, P, Blocks);
  P.isSquare() && P.nominalLength() >= StripBytes ? Loops.square()
                                                  : Loops.product();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lengths that are not whole words. The bytes that an inner kernel leaves over
// are multiplied in by rows, each one byte times a whole operand.
//
// A product grows at the top: two rows, in one pass, turn that of j bytes into
// that of j + 1.
// A low half grows at the bottom, by one row for each low byte of B.

#include "Looped/Blocks.h"
#include "Looped/ProductInvariants.h"

using namespace karat;
using namespace llvm;

/// These outlive the inner kernel. Done is the length that it has dealt with.
constexpr unsigned Length = 8, Second = 10, First = 12, Result = 14, Done = 16;
/// The registers of a row. Each carry lies just above the byte that came with
/// it.
constexpr unsigned OfA = 18, OfB = 19, Byte = 20, Carry = 21, ZeroReg = 22,
                   SecondCarry = 23, Count = 24;

static void pointPast(Assembler &A, unsigned Pair, unsigned Base,
                      unsigned Offset) {
  A.copyPair(Pair, Base);
  A.addPair(Pair, Offset);
}

/// Adds two bytes to the product in \p Pair, which cannot overflow.
static void addBytes(Assembler &A, unsigned Pair, unsigned X, unsigned Y) {
  for (unsigned Addend : {X, Y}) {
    A.op(Opcode::Add, Pair, Addend);
    A.op(Opcode::Adc, Pair + 1, ZeroReg);
  }
}

/// Adds the next byte at \p Pointer times \p Multiplier to two bytes, in r1:r0.
static void multiplyAdd(Assembler &A, unsigned Pointer, unsigned Multiplier,
                        unsigned X, unsigned Y) {
  A.op(Opcode::LdInc, 0, Pointer);
  A.op(Opcode::Mul, 0, Multiplier);
  addBytes(A, 0, X, Y);
}

/// The value of Done when a round of growth begins, and the byte of its row.
static Index grown() { return symbols::round(0); }
static Index byteOfRow() { return symbols::round(1); }

/// What holds before any byte is added to the result.
static Invariant growthInvariant(const ProductOp &P) {
  Index N = symbols::length();
  Invariant Holds{0, N, {{Done, 2, grown()}}};
  Holds.StartsAt = Done;
  if (P.isLowHalf())
    Holds.Done = {{{atMost(N - grown(), symbols::i())}},
                  {{atMost(N - grown(), symbols::j())}}};
  else
    Holds.WholeProductOf = grown();
  return Holds;
}

static Invariant rowInvariant(const ProductOp &P) {
  const WordSpan Whole(P, 1);
  Index I = symbols::i(), J = symbols::j(), K = byteOfRow(), Old = grown();
  Index Bytes = Old + P.isLowHalf(),
        Start = P.isLowHalf() ? symbols::length() - Bytes : Old;
  Invariant Holds{1,
                  Bytes,
                  {{Count, 2, Bytes - 1 - K},
                   {RegX, 2, Whole.First + K},
                   {RegZ, 2, Whole.Result + Start + K}},
                  {carryIn(Carry, 1, Start + K)}};
  Plateau Row{below(I, K) & sameValue(J, Start)};
  if (P.isLowHalf()) {
    Holds.Done = {{{atMost(Start, I)}}, {{below(Start, J)}, Row}};
    return Holds;
  }
  if (!P.isSquare())
    Holds.Counters.push_back({RegY, 2, Whole.Second + K});
  Holds.Carries.push_back(carryIn(SecondCarry, 1, Start + K));
  Holds.Done = {{{below(I, 2 * Old)}},
                {{below(I, Old) & below(J, Old)},
                 Row,
                 {sameValue(I, Old) & below(J, K)}}};
  return Holds;
}

/// Replaces Done bytes at Z. \p Step turns each Byte into r0.
static void emitRow(Assembler &A, const ProductOp &P,
                    function_ref<void()> Step) {
  int Test = A.newLabel();
  A.copyPair(Count, Done);
  A.clear(Carry);
  A.jump(Opcode::Rjmp, Test);
  int Again = A.here();
  A.invariant(rowInvariant(P));
  // Counting one byte at a time is a cycle faster than sbiw.
  auto RepeatUnlessBorrow = [&](unsigned Counter) {
    A.imm(Opcode::Subi, Counter, 1);
    A.jump(Opcode::Brcc, Again);
  };
  A.weighted(P.nominalLength(), [&] {
    A.op(Opcode::Ld, Byte, RegZ);
    Step();
    A.op(Opcode::StInc, 0, RegZ);
    A.place(Test);
    RepeatUnlessBorrow(Count);
  });
  if (P.Length.value_or(256) >= 256)
    RepeatUnlessBorrow(Count + 1);
}

static void growProduct(Assembler &A, const ProductOp &P) {
  for (auto [Into, Source] : {std::pair(OfA, First), std::pair(OfB, Second)}) {
    pointPast(A, RegZ, Source, Done);
    A.op(Opcode::Ld, Into, RegZ);
  }
  A.copyPair(RegX, First);
  if (!P.isSquare())
    A.copyPair(RegY, Second);
  pointPast(A, RegZ, Result, Done);
  A.clear(SecondCarry);
  emitRow(A, P, [&] {
    if (P.isSquare()) {
      // One product serves both rows.
      A.op(Opcode::LdInc, 0, RegX);
      A.op(Opcode::Mul, 0, OfA);
      A.op(Opcode::Add, Byte, Carry);
      A.op(Opcode::Mov, Carry, 1);
      A.op(Opcode::Adc, Carry, ZeroReg);
      A.op(Opcode::Add, Byte, 0);
      A.op(Opcode::Adc, Carry, ZeroReg);
      addBytes(A, 0, Byte, SecondCarry);
    } else {
      multiplyAdd(A, RegX, OfB, Byte, Carry);
      A.copyPair(Byte, 0);
      multiplyAdd(A, RegY, OfA, Byte, SecondCarry);
    }
    A.op(Opcode::Mov, SecondCarry, 1);
  });
  A.op(Opcode::Mul, OfA, OfB);
  addBytes(A, 0, Carry, SecondCarry);
  A.transfer(Opcode::St, 0, 2, RegZ);
  A.addToPair(Done, 1);
}

static void growLowHalf(Assembler &A, const ProductOp &P) {
  constexpr unsigned Skipped = Count;
  A.addToPair(Done, 1);
  A.copyPair(Skipped, Length);
  A.subtractPair(Skipped, Done);
  pointPast(A, RegZ, Second, Skipped);
  A.op(Opcode::Ld, OfB, RegZ);
  A.copyPair(RegX, First);
  pointPast(A, RegZ, Result, Skipped);
  A.op(Opcode::St, ZeroReg, RegZ);
  emitRow(A, P, [&] {
    multiplyAdd(A, RegX, OfB, Byte, Carry);
    A.op(Opcode::Mov, Carry, 1);
  });
}

/// \p RunInner sets Done, and unless that is zero does that many bytes. It is
/// given what moves the arguments there.
static void emitGrowth(Assembler &A, const ProductOp &P, unsigned Extra,
                       function_ref<void(function_ref<void()>)> RunInner) {
  A.saving([&] {
    A.copyPair(Result, ProductOp::ResultArg);
    A.copyPair(First, ProductOp::FirstArg);
    A.copyPair(Second, P.secondArg());
    if (P.Length)
      A.setPair(P.lengthArg(), *P.Length);
    A.copyPair(Length, P.lengthArg());
    RunInner([&] {
      if (!P.isLowHalf())
        return;
      A.subtractPair(P.lengthArg(), Done);
      A.addPair(ProductOp::ResultArg, P.lengthArg());
      A.addPair(P.secondArg(), P.lengthArg());
    });
    A.heading("the remaining bytes");
    A.clear(ZeroReg);
    int Test = A.newLabel();
    A.jump(Opcode::Rjmp, Test);
    A.weighted(Extra, [&] {
      int Again = A.here();
      A.invariant(growthInvariant(P));
      P.isLowHalf() ? growLowHalf(A, P) : growProduct(A, P);
      A.place(Test);
      A.op(Opcode::Cp, Done, Length);
      A.op(Opcode::Cpc, Done + 1, Length + 1);
      A.jump(Opcode::Brne, Again);
    });
  });
  A.op(Opcode::Ret);
}

Kernel karat::extendByRows(const ProductOp &P, const KernelRef &Inner) {
  unsigned InnerLength = lengthOf(*Inner);
  Assembler A(P.contract(), Inner->Algorithm + " and rows");
  emitGrowth(A, P, P.nominalLength() - InnerLength,
             [&](function_ref<void()> MoveArguments) {
               A.setPair(Done, InnerLength);
               MoveArguments();
               A.call(Inner);
             });
  return A.finish();
}

void karat::requireWordLoopRange(Assembler &A, unsigned N, int Otherwise) {
  A.imm(Opcode::Cpi, N + 1, (MaxWordLoopBytes + WordBytes) >> 8);
  A.jump(Opcode::Brcc, Otherwise);
  A.imm(Opcode::Cpi, N, MinWordLoopBytes);
  A.op(Opcode::Cpc, N + 1, 1);
  A.jump(Opcode::Brcs, Otherwise);
}

bool karat::suitsWordLoop(const ProductOp &P, WordLoop Style) {
  unsigned N = P.nominalLength();
  return Style == WordLoop::Rows ||
         (N >= MinWordLoopBytes && N % WordBytes == 0);
}

Kernel karat::wordLoop(const ProductOp &P, WordLoop Style, BlockSource Blocks) {
  Assembler A(P.contract(), Style == WordLoop::Rows ? "looped operand scanning"
                            : P.isSquare() ? "separated block scanning"
                                           : "reverse product scanning");
  if (!P.Length) {
    int Words = A.newLabel(), Uneven = A.newLabel();
    requireWordLoopRange(A, P.lengthArg(), Uneven);
    A.op(Opcode::Mov, RegZ, P.lengthArg());
    A.imm(Opcode::Andi, RegZ, WordBytes - 1);
    A.jump(Opcode::Brne, Uneven);
    A.jump(Opcode::Rjmp, Words);
    A.place(Uneven);
    A.weighted(0, [&] {
      emitGrowth(A, P, 0, [&](function_ref<void()> MoveArguments) {
        int Skip = A.newLabel();
        A.clear(Done, 2);
        requireWordLoopRange(A, P.lengthArg(), Skip);
        A.copyPair(Done, P.lengthArg());
        A.imm(Opcode::Andi, Done, 256 - WordBytes);
        MoveArguments();
        A.copyPair(P.lengthArg(), Done);
        A.jump(Opcode::CallLabel, Words);
        A.place(Skip);
      });
    });
    A.heading("whole words");
    A.place(Words);
  }
  A.saving([&] {
    Style == WordLoop::Rows ? emitRows(A, P, Blocks)
                            : emitColumns(A, P, Blocks);
  });
  A.op(Opcode::Ret);
  return A.finish();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Looped/MontgomerySteps.h"
#include "Looped/MontgomeryParts.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

static WordSteps::Word inFrame(int Offset) {
  return {WordSteps::Place::Frame, Offset};
}

WordSteps::WordSteps(Assembler &A, const MontgomeryOp &P, BlockSource Blocks)
    : A(A), P(P), S(int(divideCeil(P.nominalLength(), WordBytes))),
      Blocks(Blocks), Padding(-P.nominalLength() % WordBytes) {}

/// It destroys Z, and the Other pair. Z may only be aimed last.
void WordSteps::aim(ArrayRef<Aim> Aims) {
  if (any_of(Aims, [](const Aim &Each) { return Each.At.At.Slope; })) {
    A.imm(Opcode::Ldi, Other, WordBytes);
    A.op(Opcode::Mul, Outer, Other);
  }
  A.readStackPointer(RegZ);
  for (auto [Pair, W] : Aims) {
    int Size = W.In == Place::Records ? RecordBytes
               : W.In == Place::Frame ? 1
                                      : WordBytes;
    int Offset = Size * W.At.Base;
    if (W.In <= Place::M) {
      unsigned Into = Pair == RegZ ? Other : Pair;
      A.transfer(Opcode::Ld, Into, 2, RegZ, 1 + 2 * unsigned(W.In));
      A.copyPair(Pair, Into);
    } else {
      A.copyPair(Pair, RegZ);
      Offset += 1 + (W.In == Place::T         ? AtSum
                     : W.In == Place::Records ? int(AtRecords)
                                              : 0);
    }
    for (int Rest = W.At.Slope ? Size : 0; Rest > 0; Rest -= WordBytes)
      W.At.Slope > 0 ? A.addPair(Pair, 0) : A.subtractPair(Pair, 0);
    A.addToPair(Pair, Offset);
  }
}

/// Copies the operand at \p Source to \p Offset in the frame, and pads it.
void WordSteps::padded(Place Which, unsigned Source, unsigned Offset,
                       unsigned Stride) {
  A.copyPair(RegX, Source);
  A.pointAtFrame(RegZ, Offset);
  A.copyPair(Source, RegZ);
  storeZeros(A, Which == Place::A ? Padding : 0);
  copyBytes(A, P.Length, Stride);
  storeZeros(A, Which == Place::A ? 0 : Padding);
}

void WordSteps::enter(const KernelRef &Product, unsigned Stride, bool WideCarry,
                      bool Diagonal) {
  constexpr unsigned First = 12, Second = 14;
  bool IsNumber = P.Of == MontgomeryOp::Input::Number,
       Multiplies = !IsNumber && !Product;
  unsigned Whole = S * WordBytes, AtCopies = AtSum + 2 * Whole;
  AtRecords = AtCopies + (!Padding ? 0 : Multiplies ? 3 * Whole : Whole);
  FrameBytes = AtRecords + (Diagonal ? S * RecordBytes : 0);
  CarriedBytes = WideCarry ? WordBytes + 1 : 1;

  keepMontgomeryArguments(A, P);
  A.moveStack(int(FrameBytes));
  if (Product) {
    A.pointAtFrame(ProductOp::ResultArg, AtSum + Padding);
    A.call(Product);
  } else if (IsNumber) {
    A.copyPair(RegX, ProductOp::FirstArg);
    A.pointAtFrame(RegZ, AtSum + Padding);
    copyBytes(A, 2 * P.nominalLength(), Stride);
  } else {
    A.copyPair(First, ProductOp::FirstArg);
    A.copyPair(Second, P.product().secondArg());
  }
  if (Padding)
    padded(Place::M, KeptModulus, AtCopies, Stride);
  if (Padding && Multiplies) {
    padded(Place::A, First, AtCopies + Whole, Stride);
    padded(Place::B, Second, AtCopies + 2 * Whole, Stride);
  } else if (Padding) {
    for (unsigned Offset : {unsigned{AtSum}, AtCopies - Padding}) {
      A.pointAtFrame(RegZ, Offset);
      storeZeros(A, Padding);
    }
  }
  A.pointAtFrame(RegZ, 0);
  if (Multiplies)
    A.transfer(Opcode::St, First, 4, RegZ);
  A.transfer(Opcode::St, KeptModulus, 2, RegZ, 2 * unsigned(Place::M));
  A.transfer(Opcode::St, KeptResult, 2, RegZ, AtResult);
  A.transfer(Opcode::St, KeptInverse, WordBytes, RegZ, AtInverse);
  for (unsigned Byte = 0; Byte < CarriedBytes; ++Byte)
    A.transfer(Opcode::St, 1, 1, RegZ, AtCarried + Byte);
  A.clear(ZeroReg);
  Catching.clearCatchers(A);
}

void WordSteps::leave(unsigned Stride) {
  constexpr unsigned Above = 23;
  emitRoutines();
  A.pointAtFrame(RegZ, 0);
  if (Padding) {
    A.pointAt(RegX, RegZ, AtSum + 2 * S * int(WordBytes) - int(Padding));
    A.op(Opcode::Ld, Above, RegX);
  } else {
    A.op(Opcode::Mov, Above, Total);
  }
  A.transfer(Opcode::Ld, KeptModulus, 2, RegZ, 2 * unsigned(Place::M));
  A.transfer(Opcode::Ld, KeptResult, 2, RegZ, AtResult);
  A.pointAt(RegX, RegZ, AtSum + S * int(WordBytes));
  A.clear(1);
  subtractModulus(A, P, Above, Stride);
  A.moveStack(-int(FrameBytes));
}

void WordSteps::forWords(int First, int End, function_ref<void()> Body) {
  MeanIndex = (First + End - 1) / 2.0;
  Rounds = End - First;
  A.imm(Opcode::Ldi, Outer, First);
  A.weighted(Rounds, [&] {
    int Again = A.here();
    Body();
    A.op(Opcode::Inc, Outer);
    A.imm(Opcode::Cpi, Outer, End);
    A.jump(Opcode::Brne, Again);
  });
  Rounds = 1;
}

void WordSteps::clearTotal() { A.clear(Total, TotalBytes); }

void WordSteps::clearLowHalf() {
  A.pointAtFrame(RegZ, AtSum);
  A.clear(1);
  storeZeros(A, S * WordBytes);
}

void WordSteps::addFrom(unsigned Pointer, unsigned Bytes) {
  for (unsigned Byte = 0; Byte < TotalBytes; ++Byte) {
    if (Byte < Bytes)
      A.op(Opcode::LdInc, 0, Pointer);
    A.op(Byte ? Opcode::Adc : Opcode::Add, Total + Byte,
         Byte < Bytes ? 0 : ZeroReg);
  }
}

void WordSteps::add(Word W) {
  aim({{RegZ, W}});
  addFrom(RegZ, WordBytes);
}

void WordSteps::store(Word W) {
  aim({{RegZ, W}});
  A.transfer(Opcode::St, Total, WordBytes, RegZ);
}

void WordSteps::shift() {
  // The top byte and the zero register make a pair.
  for (unsigned Byte = 0; Byte + WordBytes < TotalBytes; Byte += 2)
    A.copyPair(Total + Byte, Window + Byte);
  A.clear(Top);
  A.copyPair(Top - 2, Top);
}

/// The Held word becomes the next of Q. X is at the inverse.
NamedNumber WordSteps::findQuotient() {
  emitBlock(A, Blocks, inRegisters(Held, WordBytes),
            {{wordAt(RegX), inRegisters(Total, WordBytes)}}, Scratch, ZeroReg);
  return A.name(Binding::Kind::Registers, Held, 0, WordBytes);
}

NamedNumber WordSteps::nameLowWord() {
  return A.name(Binding::Kind::Registers, Total, 0, WordBytes);
}

void WordSteps::cancel(Word W) {
  NamedNumber Before = nameLowWord();
  aim({{RegX, inFrame(AtInverse)}, {RegY, {Place::M, 1}}, {RegZ, W}});
  NamedNumber Q = findQuotient();
  A.transfer(Opcode::St, Held, WordBytes, RegZ);
  A.copyPair(RegX, RegZ);
  call(Column, 1);
  A.hint(Cancellation{nameLowWord(), Before, Q});
}

/// Runs \p Share of \p Count rounds of \p R, which may be none.
void WordSteps::call(Routine &R, Index Count, double Share) {
  if (!R.Label)
    R.Label = A.newLabel();
  A.imm(Opcode::Ldi, Left, Count.Base & 0xff);
  if (Count.Slope)
    A.op(Count.Slope > 0 ? Opcode::Add : Opcode::Sub, Left, Outer);
  if (Share < 1)
    A.op(Opcode::Lsr, Left);
  A.jump(Opcode::CallLabel, *R.Label);
  R.Calls += Rounds;
  R.Rounds += Rounds * Share * (Count.Slope * MeanIndex + Count.Base);
}

void WordSteps::column(Word Up, Word Down, Index Count) {
  aim({{RegX, Up}, {RegY, {Down.In, Down.At + 1}}});
  call(Column, Count);
}

void WordSteps::twoColumns(Index Up, Index Down, Index Count) {
  aim({{RegX, {Place::A, Up}},
       {RegY, {Place::B, Down + 1}},
       {Spare, {Place::T, Up}},
       {RegZ, {Place::M, Down + 1}}});
  call(TwoColumns, Count);
}

void WordSteps::hold(Word W) {
  aim({{RegX, W}});
  A.transfer(Opcode::LdInc, Held, WordBytes, RegX);
}

/// The total becomes the Window.
void WordSteps::takeWindow() {
  A.copyPair(Total, Window);
  A.copyPair(Total + 2, Window + 2);
  A.clear(Window, TotalBytes - WordBytes);
}

void WordSteps::row(Word Factor, Word Onto, Index Count) {
  aim({{RegX, Factor}, {RegZ, Onto}});
  A.clear(Window, WordBytes);
  call(Row, Count);
  takeWindow();
}

void WordSteps::cancellingRow(Word Onto) {
  aim({{RegX, inFrame(AtInverse)}, {RegY, {Place::M, 0}}, {RegZ, Onto}});
  A.transfer(Opcode::Ld, Total, WordBytes, RegZ);
  NamedNumber Before = nameLowWord(), Q = findQuotient();
  A.copyPair(RegX, RegY);
  A.clear(Window, WordBytes);
  call(Row, 1);
  A.hint(Cancellation{nameLowWord(), Before, Q});
  call(Row, S - 1);
  takeWindow();
}

void WordSteps::twoRows(Word Factor, Word Onto) {
  cancel(inFrame(AtWork + WordBytes));
  shift();
  hold(Factor);
  A.transfer(Opcode::St, Held, WordBytes, RegZ, 1 + AtWork);
  aim({{RegY, {Place::A, 1}}, {Spare, Onto}, {RegZ, {Place::M, 1}}});
  A.imm(Opcode::Ldi, Left, S - 1);
  A.countDown(Left, S - 1, [&] {
    A.pointAtFrame(RegX, AtWork);
    for (unsigned Pointer : {RegY, RegZ}) {
      A.transfer(Opcode::LdInc, Held, WordBytes, Pointer);
      multiplyAdd(/*Catches=*/true);
    }
    Catching.settle(A);
    A.copyPair(RegX, Spare);
    addFrom(RegX, WordBytes);
    A.copyPair(RegX, Spare);
    A.transfer(Opcode::StInc, Total, WordBytes, RegX);
    A.copyPair(Spare, RegX);
    shift();
  });
}

void WordSteps::addCarried() {
  A.pointAtFrame(RegZ, AtCarried);
  addFrom(RegZ, CarriedBytes);
}

void WordSteps::keepCarried() {
  A.readStackPointer(RegZ);
  A.transfer(Opcode::St, Total, CarriedBytes, RegZ, 1 + AtCarried);
}

void WordSteps::closeRow(Word W) {
  store(W);
  shift();
  keepCarried();
}

/// Adds the word at X times the Held one, which is lost.
void WordSteps::multiplyAdd(bool Catches) {
  if (Catches) {
    Catching.multiplyAdd(A);
    return;
  }
  Operand Sum = inRegisters(Total, TotalBytes);
  emitBlock(A, Blocks, Sum,
            {addend(Sum), {wordAt(RegX), inRegisters(Held, WordBytes)}},
            regMask(Held, WordBytes) | Scratch, ZeroReg);
}

void WordSteps::emitRoutine(Routine &R, bool Catches,
                            function_ref<void()> Round) {
  if (!R.Label)
    return;
  int Again = 0;
  A.weighted(R.Rounds, [&] {
    Again = A.here();
    Round();
    A.op(Opcode::Dec, Left);
  });
  A.place(*R.Label);
  A.weighted(R.Rounds + R.Calls, [&] { A.op(Opcode::Cpse, Left, ZeroReg); });
  A.weighted(R.Rounds, [&] { A.jump(Opcode::Rjmp, Again); });
  A.weighted(R.Calls, [&] {
    if (Catches)
      Catching.settle(A);
    A.op(Opcode::Ret);
  });
}

void WordSteps::emitRoutines() {
  int Past = A.newLabel();
  A.jump(Opcode::Rjmp, Past);
  A.heading("the inner loops");
  bool Catches = unsigned(S) <= CatchingSum::MaxSteps;
  emitRoutine(Column, Catches, [&] {
    A.transfer(Opcode::LdDec, Held, WordBytes, RegY);
    multiplyAdd(Catches);
  });
  Catches = unsigned(2 * S) <= CatchingSum::MaxSteps;
  emitRoutine(TwoColumns, Catches, [&] {
    for (unsigned Pointer : {RegY, RegZ}) {
      A.transfer(Opcode::LdDec, Held, WordBytes, Pointer);
      multiplyAdd(Catches);
      A.copyPair(0, RegX);
      A.copyPair(RegX, Spare);
      A.copyPair(Spare, 0);
    }
  });
  emitRoutine(Row, /*Catches=*/false, [&] {
    emitBlock(A, Blocks, inRegisters(Total, 2 * WordBytes),
              {addend(inRegisters(Window, WordBytes)),
               {wordAt(RegX), inRegisters(Held, WordBytes)},
               addend(wordAt(RegZ))},
              Scratch | regMask(Spare, 2), ZeroReg);
    A.transfer(Opcode::StInc, Total, WordBytes, RegZ);
  });
  emitRoutine(Differences, /*Catches=*/false, [&] { differenceRound(); });
  A.place(Past);
}

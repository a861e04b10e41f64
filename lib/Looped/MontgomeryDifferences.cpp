// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The steps of the arbitrary-degree reduction. Sums with negative terms count
// their carries and their borrows apart, so that no byte wraps around.

#include "Looped/MontgomerySteps.h"

using namespace karat;
using namespace llvm;

void WordSteps::clearRunningSum() {
  A.clear(Borrows);
  A.pointAtFrame(RegZ, AtWork);
  for (unsigned Byte = 0; Byte < TotalBytes + 1; ++Byte)
    A.op(Opcode::StInc, ZeroReg, RegZ);
}

/// Works the product at X into the running sum, and what is left of the carry
/// into its byte \p Count.
void WordSteps::updateRunningSum(Opcode First, Opcode Next, unsigned Count) {
  A.pointAtFrame(RegZ, AtWork);
  for (unsigned Byte = 0; Byte < 2 * WordBytes; ++Byte) {
    A.transfer(Opcode::Ld, 0, 1, RegZ, Byte);
    A.op(Opcode::LdInc, 1, RegX);
    A.op(Byte ? Next : First, 0, 1);
    A.transfer(Opcode::St, 0, 1, RegZ, Byte);
  }
  A.transfer(Opcode::Ld, 0, 1, RegZ, Count);
  A.op(Opcode::Adc, 0, ZeroReg);
  A.transfer(Opcode::St, 0, 1, RegZ, Count);
}

void WordSteps::enterDiagonal() {
  aim({{RegX, {Place::T, I}},
       {RegY, {Place::M, I}},
       {RegZ, {Place::Records, I}}});
  for (unsigned Pointer : {RegX, RegY}) {
    A.transfer(Opcode::LdInc, Other, WordBytes, Pointer);
    A.transfer(Opcode::StInc, Other, WordBytes, RegZ);
  }
  A.addToPair(RegX, -int(WordBytes));
  // The total's upper bytes wait on the stack.
  A.push({Window, Window + 1, Window + 2, Window + 3});
  emitBlock(A, Blocks, inRegisters(Total, 2 * WordBytes),
            {{wordAt(RegX), inRegisters(Other, WordBytes)}},
            Scratch | regMask(Held, WordBytes), ZeroReg);
  A.transfer(Opcode::St, Total, 2 * WordBytes, RegZ);
  A.pop({Window, Window + 1, Window + 2, Window + 3});
  A.copyPair(RegX, RegZ);
  updateRunningSum(Opcode::Add, Opcode::Adc, TotalBytes - 1);
}

void WordSteps::leaveDiagonal() {
  aim({{RegX, {Place::Records, I}}});
  A.addToPair(RegX, 2 * WordBytes);
  updateRunningSum(Opcode::Sub, Opcode::Sbc, TotalBytes);
}

void WordSteps::differences(Index Low, Index High) {
  A.pointAtFrame(RegZ, AtWork);
  addFrom(RegZ, TotalBytes);
  A.op(Opcode::Ld, 0, RegZ);
  A.op(Opcode::Add, Borrows, 0);
  aim({{RegY, {Place::Records, Low}}, {RegZ, {Place::Records, High}}});
  call(Differences, {High.Slope - Low.Slope, High.Base - Low.Base + 1}, 0.5);
}

/// With x = 256^4 and the borrows s and t, the product of the differences is
/// (d - s x)(e - t x) = d e - x (s e + t d) + s t x^2.
void WordSteps::differenceRound() {
  constexpr unsigned D = Held, E = Other, MaskD = RegX, MaskE = RegX + 1;
  auto Subtract = [&](unsigned Into, unsigned Mask, unsigned From, unsigned By,
                      unsigned Offset) {
    A.transfer(Opcode::Ld, Into, WordBytes, From, Offset);
    for (unsigned Byte = 0; Byte < WordBytes; ++Byte) {
      A.transfer(Opcode::Ld, 0, 1, By, Offset + Byte);
      A.op(Byte ? Opcode::Sbc : Opcode::Sub, Into + Byte, 0);
    }
    A.op(Opcode::Sbc, Mask, Mask);
  };
  Subtract(D, MaskD, RegZ, RegY, 0);
  Subtract(E, MaskE, RegY, RegZ, WordBytes);
  for (auto [Value, Mask] : {std::pair(E, MaskD), std::pair(D, MaskE)}) {
    for (unsigned Byte = 0; Byte < WordBytes; ++Byte) {
      A.op(Opcode::Mov, 0, Value + Byte);
      A.op(Opcode::And, 0, Mask);
      A.op(Byte ? Opcode::Sbc : Opcode::Sub, Window + Byte, 0);
    }
    A.op(Opcode::Adc, Borrows, ZeroReg);
  }
  A.op(Opcode::And, MaskD, MaskE);
  A.op(Opcode::Lsr, MaskD);
  A.op(Opcode::Adc, Top, ZeroReg);
  Operand Sum = inRegisters(Total, TotalBytes);
  emitBlock(
      A, Blocks, Sum,
      {addend(Sum), {inRegisters(D, WordBytes), inRegisters(E, WordBytes)}},
      Scratch | regMask(D, WordBytes) | regMask(RegX, 2), ZeroReg);
  A.addToPair(RegY, RecordBytes);
  A.addToPair(RegZ, -RecordBytes);
}

void WordSteps::shiftSigned() {
  shift();
  for (unsigned Byte = 0; Byte < WordBytes; ++Byte)
    A.op(Byte ? Opcode::Sbc : Opcode::Sub, Window + Byte,
         Byte ? ZeroReg : Borrows);
  A.clear(Borrows);
  A.op(Opcode::Adc, Borrows, Borrows);
}

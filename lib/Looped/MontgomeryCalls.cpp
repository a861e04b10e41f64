// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Montgomery kernels that leave the multiplying to others.

#include "Looped/MontgomeryParts.h"

using namespace karat;
using namespace llvm;

constexpr unsigned CallStride = 8;
constexpr RegMask ResultRegs = regMask(KeptResult, 2),
                  ModulusRegs = regMask(KeptModulus, 2),
                  AllKept = ResultRegs | ModulusRegs | regMask(KeptInverse, 4);

/// Passes the modulus and its inverse to a kernel that takes a number.
static void passModulus(Assembler &A, const MontgomeryOp &P) {
  MontgomeryOp Callee = P.reduction();
  if (P.Modulus)
    return;
  A.copyPair(Callee.modulusArg(), KeptModulus);
  A.copyPair(Callee.inverseArg(), KeptInverse);
  A.copyPair(Callee.inverseArg() + 2, KeptInverse + 2);
}

Kernel karat::productThenReduction(const MontgomeryOp &P,
                                   const KernelRef &Product,
                                   const KernelRef &Reduce) {
  int Frame = 2 * int(P.nominalLength());
  return makeFunction(P.contract(),
                      Product->Algorithm + " and " + Reduce->Algorithm,
                      [&](Assembler &A) {
                        keepMontgomeryArguments(A, P);
                        A.moveStack(Frame);
                        A.pointAtFrame(ProductOp::ResultArg, 0);
                        A.call(Product, P.Modulus ? ResultRegs : AllKept);
                        A.copyPair(ProductOp::ResultArg, KeptResult);
                        A.pointAtFrame(ProductOp::FirstArg, 0);
                        passModulus(A, P);
                        A.call(Reduce);
                        A.moveStack(-Frame);
                      });
}

/// The frame has the quotient's result, then any padded copy of M, and then T
/// unless the caller's will do. Padding T from below, and M from above, puts as
/// many zeros below Q and leaves U as it is.
Kernel karat::montgomeryOverCalls(const MontgomeryOp &P,
                                  const KernelRef &Product,
                                  const KernelRef &Quotient) {
  constexpr unsigned Carry = 10, Borrow = 11, Number = 12, Top = 23;
  unsigned N = P.nominalLength(), Whole = lengthOf(*Quotient),
           Padding = Whole - N, AtNumber = (Padding ? 3 : 2) * Whole;
  int Frame = int(AtNumber + (Product ? Padding + 2 * N : Padding ? Whole : 0));
  bool Lazy = P.What == Reduction::Kind::Lazy;
  std::string Name = (Product ? Product->Algorithm + " and " : std::string()) +
                     "reduction over calls";
  return makeFunction(P.contract(), Name, [&](Assembler &A) {
    keepMontgomeryArguments(A, P);
    A.moveStack(Frame);
    if (Product)
      A.pointAtFrame(ProductOp::ResultArg, AtNumber + Padding);
    A.copyPair(Number, Product ? ProductOp::ResultArg : ProductOp::FirstArg);
    if (Product)
      A.call(Product, AllKept | regMask(Number, 2));
    if (Padding) {
      A.heading("padding");
      A.pointAtFrame(RegZ, 2 * Whole);
      A.copyPair(RegX, KeptModulus);
      copyBytes(A, N, CallStride);
      storeZeros(A, 2 * Padding);
      if (!Product) {
        A.copyPair(RegX, Number);
        copyBytes(A, N, CallStride);
      }
    }
    passModulus(A, P);
    A.pointAtFrame(ProductOp::ResultArg, 0);
    if (Padding) {
      A.pointAt(ProductOp::FirstArg, ProductOp::ResultArg, int(AtNumber));
      A.pointAt(P.reduction().modulusArg(), ProductOp::ResultArg,
                int(2 * Whole));
    } else {
      A.copyPair(ProductOp::FirstArg, Number);
    }
    A.call(Quotient, ResultRegs | ModulusRegs | regMask(Number, 2));

    A.heading("the upper half, and the final subtraction");
    A.pointAt(RegX, Number, int(N));
    A.pointAtFrame(RegZ, Whole);
    if (Lazy) {
      A.op(Opcode::Clc);
      emitMemoryLoop(A, N, CallStride, {Opcode::Adc, RegZ, RegX});
      A.imm(Opcode::Ldi, Top, -1 & 0xff);
      A.op(Opcode::Adc, Top, 1);
    } else {
      A.copyPair(RegY, KeptModulus);
      A.clear(Carry, 2);
      emitTwoChainLoop(A, N, {Opcode::Adc, Carry}, {Opcode::Sbc, Borrow});
      A.op(Opcode::Mov, Top, Borrow);
      A.op(Opcode::Sub, Top, Carry);
    }
    // With padding, U has a byte of its own up here, though it is zero.
    if (Padding) {
      A.op(Opcode::Ld, 0, RegZ);
      A.op(Opcode::Add, Top, 0);
    }
    A.pointAtFrame(RegX, Whole);
    correctByModulus(A, P, Top, RegX, CallStride, A.nameFrame(Padding, N));
    A.moveStack(-Frame);
  });
}

/// With x = 256^k: t0 + Q0 M0 = x H0, and S = t1 + H0 + Q0 M1 is what is left.
/// Then S0 + Q1 M0 = x H1, and the upper half is S1 + H1 + Q1 M1. It fits, so
/// the last carry is dropped.
Kernel karat::quotientOverCalls(const MontgomeryOp &P,
                                const KernelRef &Quotient,
                                const KernelRef &Product) {
  constexpr unsigned Number = 12, FirstCarry = 10, SecondCarry = 11;
  constexpr RegMask Carries = regMask(FirstCarry, 2);
  int K = int(P.nominalLength() / 2);
  return makeFunction(P.contract(), "quotient over calls", [&](Assembler &A) {
    auto AddBoth = [&] {
      emitTwoChainLoop(A, K, {Opcode::Adc, FirstCarry},
                       {Opcode::Adc, SecondCarry});
    };
    // The second product takes the place of S0, and leaves S1 above it.
    auto Multiply = [&](int Half) {
      A.pointAtFrame(ProductOp::ResultArg, Half ? 0 : K);
      A.pointAt(ProductOp::FirstArg, KeptResult, Half * K);
      A.pointAt(P.product().secondArg(), KeptModulus, K);
      A.call(Product,
             Half ? ResultRegs | Carries : AllKept | regMask(Number, 2));
    };
    keepMontgomeryArguments(A, P);
    A.copyPair(Number, ProductOp::FirstArg);
    A.heading("low half of the quotient");
    A.call(Quotient, AllKept | regMask(Number, 2));
    A.moveStack(3 * K);
    Multiply(0);
    A.pointAt(RegX, Number, K);
    A.pointAt(RegY, KeptResult, K);
    A.pointAtFrame(RegZ, K);
    A.clear(FirstCarry, 2);
    AddBoth();

    A.heading("high half of the quotient");
    A.pointAt(ProductOp::ResultArg, KeptResult, K);
    A.pointAtFrame(ProductOp::FirstArg, K);
    passModulus(A, P);
    A.call(Quotient, ResultRegs | ModulusRegs | Carries);
    Multiply(1);
    A.pointAtFrame(RegX, 0);
    A.pointAt(RegY, RegX, 2 * K);
    A.pointAt(RegZ, KeptResult, 2 * K);
    AddBoth();
    A.op(Opcode::Neg, FirstCarry);
    A.op(Opcode::Lsr, SecondCarry);
    emitMemoryLoop(A, K, CallStride, {Opcode::Adc, RegX, FirstCarry});
    A.moveStack(-3 * K);
  });
}

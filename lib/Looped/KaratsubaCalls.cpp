// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Kernels that leave the multiplying to others, and loop over memory between
// the calls. For Karatsuba, with x = 256^k and the three products
// L = Alo Blo, H = Ahi Bhi and M = |Alo - Ahi| |Bhi - Blo|,
//
//     A B = L0 + x (L0 + S +- M0) + x^2 (S + H1 +- M1) + x^3 H1,  S = L1 + H0.
//
// M comes before L, as its operands can lie where L will be.
//
// The high halves may be shorter than k. They are then copied to the frame with
// zeros below them, so that H ends with the result and starts with zeros that
// can be overwritten.

#include "Looped/Blocks.h"
#include "Looped/MemoryLoops.h"
#include "Support/Tuning.h"
#include "Unrolled/Difference.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

/// The arguments, kept across calls.
constexpr unsigned Result = 16, First = 14, Second = 12;
constexpr unsigned Byte = 0, ZeroReg = 1;

static RegMask argumentsOf(const ProductOp &P) {
  return regMask(Result, 2) | regMask(First, 2) |
         (P.isSquare() ? 0 : regMask(Second, 2));
}

static void keepArguments(Assembler &A, const ProductOp &P) {
  A.copyPair(Result, ProductOp::ResultArg);
  A.copyPair(First, ProductOp::FirstArg);
  if (!P.isSquare())
    A.copyPair(Second, P.secondArg());
}

namespace {

class CallingKaratsuba {
public:
  CallingKaratsuba(Assembler &A, const ProductOp &P, const KernelRef &Half,
                   unsigned Stride)
      : A(A), P(P), Half(Half), K(int(lengthOf(*Half))),
        Padding(2 * K - int(P.nominalLength())), Stride(Stride) {}
  void run();

private:
  /// Whether the differences and ripples are short enough to need no loops.
  bool isStraight() const {
    return Stride >= 8 && K <= int(tuning::MaxUnrolledBytes);
  }
  SmallVector<unsigned> waitingRegisters(unsigned Mask) const;
  void difference(bool OfB, unsigned Mask);
  void product(int Offset);
  void paddedProduct();
  void chain(Opcode Op, unsigned Carry, unsigned Into, unsigned Count,
             function_ref<unsigned(unsigned)> Next);
  void middleBlock(unsigned Count, bool WithTop);
  void ripple(unsigned Bytes);
  void combine();
  RegMask sign() const { return P.isSquare() ? 0 : regMask(Sign); }

  Assembler &A;
  const ProductOp &P;
  const KernelRef &Half;
  const int K, Padding;
  const unsigned Stride;

  static constexpr unsigned Sign = 11;
  /// Once the calls are over: the five chains' carries, as masks.
  static constexpr unsigned CarryS = 10, CarryL = 12, CarryM0 = 13, CarryH = 14,
                            CarryM1 = 15, Counter = 16;
  /// A ripple's first byte, and all the others.
  static constexpr unsigned Amount = 18, Extension = 19;
};

} // namespace

/// Where flash is no object, the top bytes of a difference wait in these for
/// its sign, which comes in \p Mask.
SmallVector<unsigned> CallingKaratsuba::waitingRegisters(unsigned Mask) const {
  RegMask Free = regMask(2, 9) | regMask(18) | regMask(20, 6);
  Free |= isStraight() ? regMask(19) : 0;
  Free |= P.isSquare() ? regMask(Second, 2) : 0;
  SmallVector<unsigned> Regs;
  for (unsigned Reg = 0; Stride >= 8 && Reg < NumRegs; ++Reg)
    if ((Free & regMask(Reg)) && Reg != Mask && int(Regs.size()) < K)
      Regs.push_back(Reg);
  return Regs;
}

/// Puts an absolute difference of halves into the result's first or second
/// quarter.
void CallingKaratsuba::difference(bool OfB, unsigned Mask) {
  constexpr unsigned Rounds = 19;
  unsigned Source = OfB ? Second : First,
           Argument = OfB ? P.secondArg() : ProductOp::FirstArg;
  int Minuend = OfB ? K : 0, Subtrahend = K - Minuend, Place = OfB ? K : 0;
  auto Name = [&](unsigned Pointer, int Offset) {
    bool IsShort = Pointer == Argument && Offset;
    return A.name(Binding::Kind::Memory, Pointer, Offset,
                  K - (IsShort ? Padding : 0));
  };
  A.heading(Twine("difference of the halves of ") + (OfB ? "b" : "a"));
  A.pointAt(RegX, Source, Minuend);
  A.pointAt(RegY, Source, Subtrahend);
  A.pointAt(RegZ, Result, Place);
  SmallVector<unsigned> Held = waitingRegisters(Mask);
  unsigned Stored = K - Held.size();
  unsigned Long = isStraight() ? K : Stride < 8 ? Stride : 10;
  unsigned Common = K - Padding;
  auto Subtract = [&](unsigned Into, bool Padded) {
    unsigned Other = Into == Byte ? 18 : Byte;
    if (Padded && OfB)
      A.op(Opcode::Mov, Into, ZeroReg);
    else
      A.op(Opcode::LdInc, Into, RegX);
    if (!Padded || OfB)
      A.op(Opcode::LdInc, Other, RegY);
    A.op(Opcode::Sbc, Into, Padded && !OfB ? ZeroReg : Other);
  };
  auto Negate = [&](unsigned Reg) {
    A.op(Opcode::Eor, Reg, Mask);
    A.op(Opcode::Sbc, Reg, Mask);
    A.op(Opcode::StInc, Reg, RegZ);
  };
  A.op(Opcode::Clc);
  for (bool Padded : {false, true})
    A.overBytes(
        Padded ? Stored - std::min(Stored, Common) : std::min(Stored, Common),
        Padded && !isStraight() ? 1 : Long, Rounds, [&](unsigned Count) {
          while (Count--) {
            Subtract(Byte, Padded);
            A.op(Opcode::StInc, Byte, RegZ);
          }
        });
  for (auto [I, Reg] : enumerate(Held))
    Subtract(Reg, Stored + I >= Common);
  A.op(Opcode::Sbc, Mask, Mask);
  NamedNumber X = Name(Argument, Minuend), Y = Name(Argument, Subtrahend);
  NamedNumber Raw =
      A.name(Binding::Kind::Memory, ProductOp::ResultArg, Place, Stored);
  for (unsigned Reg : Held)
    Raw.append(A.name(Binding::Kind::Registers, Reg, 0, 1));
  ByteName Borrow = A.name(Binding::Kind::Registers, Mask, 0, 1).front();
  A.pointAt(RegZ, Result, Place);
  A.op(Opcode::Clc);
  A.overBytes(Stored, Long, Rounds, [&](unsigned Count) {
    while (Count--) {
      A.op(Opcode::Ld, Byte, RegZ);
      Negate(Byte);
    }
  });
  for_each(Held, Negate);
  A.hint(absoluteClaim(Name(ProductOp::ResultArg, Place), X, Y, Raw, Borrow));
}

void CallingKaratsuba::product(int Offset) {
  A.heading(Offset ? "high product" : "low product");
  A.pointAt(ProductOp::ResultArg, Result, 2 * Offset);
  A.pointAt(ProductOp::FirstArg, First, Offset);
  if (!P.isSquare())
    A.pointAt(P.secondArg(), Second, Offset);
  A.call(Half, Offset ? argumentsOf(P) : regMask(Result, 2) | sign());
}

void CallingKaratsuba::paddedProduct() {
  A.heading("high product");
  A.pointAtFrame(RegZ, 0);
  for (unsigned Source : {First, Second}) {
    if (Source == Second && P.isSquare())
      break;
    A.copyPair(Source == First ? ProductOp::FirstArg : P.secondArg(), RegZ);
    storeZeros(A, Padding);
    A.pointAt(RegX, Source, K);
    copyBytes(A, K - Padding, Stride);
  }
  A.pointAt(ProductOp::ResultArg, Result, 2 * (K - Padding));
  A.call(Half, argumentsOf(P));
}

/// One block's part of a chain. \p Next gives the register with each operand.
void CallingKaratsuba::chain(Opcode Op, unsigned Carry, unsigned Into,
                             unsigned Count,
                             function_ref<unsigned(unsigned)> Next) {
  A.op(Opcode::Lsr, Carry);
  for (unsigned I = 0; I < Count; ++I)
    A.op(Op, Into + I, Next(I));
  A.op(Opcode::Sbc, Carry, Carry);
}

/// Z is at L0, Y at H0 and X at M0; each ends up \p Count further. Without
/// \p WithTop, H1 is over.
void CallingKaratsuba::middleBlock(unsigned Count, bool WithTop) {
  const unsigned Low = 18, High = Stride <= 4 ? 22 : 2;
  // Y and Z reach the next quarter by a displacement, or else go there.
  int Away = K + Count > MaxDisplacement + 1 ? K : 0;
  auto At = [&](unsigned Pointer, int Displacement) {
    return [=](unsigned I) {
      A.transfer(Opcode::Ld, Byte, 1, Pointer, Displacement + I);
      return Byte;
    };
  };
  auto Middle = [&](unsigned) {
    A.op(Opcode::LdInc, Byte, RegX);
    if (!P.isSquare())
      A.op(Opcode::Eor, Byte, Sign);
    return Byte;
  };
  Opcode WithMiddle = P.isSquare() ? Opcode::Sbc : Opcode::Adc;
  A.transfer(Opcode::LdInc, Low, Count, RegZ);
  A.addToPair(RegZ, Away ? K - int(Count) : 0);
  unsigned ToL1 = Away ? 0 : K - Count;
  A.transfer(Opcode::Ld, High, Count, RegZ, ToL1);
  chain(Opcode::Adc, CarryS, High, Count, At(RegY, 0));
  chain(Opcode::Adc, CarryL, Low, Count, [&](unsigned I) { return High + I; });
  chain(WithMiddle, CarryM0, Low, Count, Middle);
  A.transfer(Opcode::St, Low, Count, RegZ, ToL1);
  A.addToPair(RegZ, Away ? int(Count) - K : 0);
  if (WithTop) {
    A.addToPair(RegY, Away);
    chain(Opcode::Adc, CarryH, High, Count, At(RegY, K - Away));
    A.addToPair(RegY, -Away);
  } else {
    chain(Opcode::Adc, CarryH, High, Count, [](unsigned) { return ZeroReg; });
  }
  A.addToPair(RegX, K - int(Count));
  chain(WithMiddle, CarryM1, High, Count, Middle);
  A.addToPair(RegX, -K);
  A.transfer(Opcode::StInc, High, Count, RegY);
}

/// Adds the small signed Amount to the \p Bytes at Z, and leaves there what it
/// carries out.
void CallingKaratsuba::ripple(unsigned Bytes) {
  A.op(Opcode::Mov, Extension, Amount);
  A.op(Opcode::Add, Extension, Extension);
  A.op(Opcode::Sbc, Extension, Extension);
  A.op(Opcode::Clc);
  A.overBytes(Bytes,
              isStraight() ? K
              : Stride < 8 ? Stride
                           : 16,
              Counter, [&](unsigned Count) {
                for (unsigned I = 0; I < Count; ++I) {
                  A.op(Opcode::Ld, Byte, RegZ);
                  A.op(Opcode::Adc, Byte, I ? Extension : Amount);
                  A.op(Opcode::StInc, Byte, RegZ);
                }
                A.op(Opcode::Mov, Amount, Extension);
              });
  A.op(Opcode::Adc, Amount, ZeroReg);
}

void CallingKaratsuba::combine() {
  A.heading("sum of the three products");
  A.pointAtFrame(RegX, 0);
  A.pointAt(RegY, Result, 2 * K);
  A.copyPair(RegZ, Result);
  A.clear(CarryS);
  A.clear(CarryL, 4);
  // -M is (M xor 255) + 1.
  if (!P.isSquare())
    A.op(Opcode::Mov, CarryM0, Sign);
  A.overBytes(K - 2 * Padding, Stride, Counter,
              [&](unsigned Count) { middleBlock(Count, /*WithTop=*/true); });
  A.overBytes(2 * Padding, Stride < 8 ? 1 : 2, Counter,
              [&](unsigned Count) { middleBlock(Count, /*WithTop=*/false); });

  A.heading("carries");
  A.addToPair(RegZ, K);
  Opcode CountMiddle = P.isSquare() ? Opcode::Add : Opcode::Sub;
  A.clear(Amount);
  for (auto [Carry, MiddleCarry] :
       {std::pair(CarryL, CarryM0), std::pair(CarryH, CarryM1)}) {
    A.op(Opcode::Sub, Amount, CarryS);
    A.op(Opcode::Sub, Amount, Carry);
    A.op(CountMiddle, Amount, MiddleCarry);
    if (Carry == CarryH && !P.isSquare())
      A.op(Opcode::Add, Amount, Sign);
    ripple(Carry == CarryH ? K - 2 * Padding : K);
  }
}

void CallingKaratsuba::run() {
  keepArguments(A, P);
  A.moveStack(2 * K);
  Padding ? paddedProduct() : product(K);
  difference(false, Sign);
  if (!P.isSquare()) {
    difference(true, CarryS);
    A.op(Opcode::Eor, Sign, CarryS);
    A.pointAt(P.secondArg(), Result, K);
  }
  A.heading("middle product");
  A.pointAtFrame(ProductOp::ResultArg, 0);
  A.copyPair(ProductOp::FirstArg, Result);
  A.call(Half, argumentsOf(P) | sign());
  product(0);
  combine();
  A.moveStack(-2 * K);
}

Kernel karat::makeFunction(const Contract &Spec, std::string Algorithm,
                           function_ref<void(Assembler &)> Body) {
  Assembler A(Spec, std::move(Algorithm));
  A.saving([&] { Body(A); });
  A.op(Opcode::Ret);
  return A.finish();
}

Kernel karat::karatsubaOverCalls(const ProductOp &P, const KernelRef &Half,
                                 unsigned Stride) {
  return makeFunction(
      P.contract(), "Karatsuba over calls of " + Half->Algorithm,
      [&](Assembler &A) { CallingKaratsuba(A, P, Half, Stride).run(); });
}

Kernel karat::lowHalfOverCalls(const ProductOp &P, const KernelRef &Product,
                               const KernelRef &LowHalf, unsigned Stride) {
  int K = int(lengthOf(*Product)), Rest = int(lengthOf(*LowHalf));
  return makeFunction(
      P.contract(), "halving over calls of " + Product->Algorithm,
      [&](Assembler &A) {
        keepArguments(A, P);
        // A product that is longer than the result goes by way
        // of the frame.
        int Frame = Rest < K ? 2 * K : K;
        if (Rest == K)
          A.call(Product, argumentsOf(P));
        A.moveStack(Frame);
        if (Rest < K) {
          A.pointAtFrame(ProductOp::ResultArg, 0);
          A.call(Product, argumentsOf(P));
          A.pointAtFrame(RegX, 0);
          A.copyPair(RegZ, Result);
          copyBytes(A, K + Rest, Stride);
        }
        for (int Offset : {0, K}) {
          A.heading("low half of a cross product");
          A.pointAtFrame(ProductOp::ResultArg, 0);
          A.pointAt(ProductOp::FirstArg, First, Offset);
          A.pointAt(P.secondArg(), Second, K - Offset);
          A.call(LowHalf, Offset ? regMask(Result, 2) : argumentsOf(P));
          A.pointAtFrame(RegX, 0);
          A.pointAt(RegZ, Result, K);
          A.op(Opcode::Clc);
          emitMemoryLoop(A, Rest, Stride, {Opcode::Adc, RegZ, RegX});
        }
        A.moveStack(-Frame);
      });
}

Kernel karat::withConstantLength(const ProductOp &P,
                                 const KernelRef &AnyLength) {
  Kernel K =
      makeFunction(P.contract(), AnyLength->Algorithm, [&](Assembler &A) {
        A.setPair(P.lengthArg(), P.nominalLength());
        A.call(AnyLength);
      });
  // The callee's estimate is for its nominal length.
  double Ratio =
      double(P.nominalLength()) / P.withLength(std::nullopt).nominalLength();
  K.Price.Cycles = 200 + uint64_t(double(K.Price.Cycles) * Ratio * Ratio);
  return K;
}

Kernel karat::allowingOverlap(const KernelRef &Inner, unsigned Stride) {
  Contract Spec = Inner->Spec;
  Spec.MayOverlap = true;
  int Bytes = int(Spec.Result.bytes());
  return makeFunction(Spec, Inner->Algorithm, [&](Assembler &A) {
    A.copyPair(Result, ProductOp::ResultArg);
    A.moveStack(Bytes);
    A.pointAtFrame(ProductOp::ResultArg, 0);
    A.call(Inner);
    A.heading("copy to the result");
    A.pointAtFrame(RegX, 0);
    A.copyPair(RegZ, Result);
    copyBytes(A, Bytes, Stride);
    A.moveStack(-Bytes);
  });
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With the hidden bit set, a mantissa m of 24 bits and an exponent field e
// stand for m * 2^(e - 150). The product of two mantissas has 47 or 48 bits.
// With 47, the result's exponent field is X = ea + eb - 127, and with 48 it is
// one more. Its top three bytes become the result's mantissa, and those below
// decide the rounding.
//
// Each routine first tests for exponents with which nothing can overflow or
// underflow, so that its common path has no other case to handle.

#include "Routines/FloatMultiply.h"
#include "Looped/Assembler.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;

/// The lowest registers of the arguments. A becomes the result.
constexpr unsigned A = 22, B = 18;
/// The byte of a float that has the hidden bit, and the one above it.
constexpr unsigned Top = 2, Exponent = 3;
constexpr unsigned Temporary = 26, ZeroReg = 1;
constexpr int Bias = 127, MaxExponent = 254, HiddenBit = 0x80;
constexpr unsigned FractionBits = 23;
/// The exponent fields of ordinary operands. Any two give an X of 1 to 253.
constexpr int FirstOrdinary = 64, LastOrdinary = 190;

namespace {

/// The steps that the routines share. The sign waits in the T flag.
class FloatAssembler : public Assembler {
public:
  FloatAssembler(const Contract &Mantissas, std::string Algorithm)
      : Assembler(Mantissas, std::move(Algorithm)),
        Lowest(Mantissas.Result.Reg) {}

  void rarely(function_ref<void()> Body) { weighted(0, Body); }
  /// Replaces \p Reg, the highest byte of \p Float, by its exponent field less
  /// \p First.
  void extractExponent(unsigned Reg, unsigned Float, int First);
  /// Goes to \p Otherwise unless that field is from \p First to \p Last.
  void requireExponent(unsigned Reg, int First, int Last, int Otherwise);
  void inlineKernel(const Kernel &K);
  void shiftProductLeft();
  /// Gives the exponent's lowest bit the place of the hidden bit.
  void pack();
  /// A carry out of the mantissa raises the exponent, to infinity if need be.
  void roundToEven();
  /// For operands that are known to give an exponent field of 1 to 254, which
  /// A has for the case of 48 bits.
  void multiplyAndRound(const Kernel &Mantissas);

protected:
  /// The product starts here, and ends in the three low bytes of A.
  const unsigned Lowest;
};

/// Writes the routine for two variables.
class GeneralAssembler : FloatAssembler {
public:
  explicit GeneralAssembler(const Kernel &Mantissas)
      : FloatAssembler(Mantissas.Spec, "float product"), Mantissas(Mantissas) {}
  Kernel run();

private:
  void orderByMagnitude();
  void settleZerosAndInfinities();
  void addExponents();
  void denormalize();

  const Kernel &Mantissas;
  const int Infinity = newLabel(), Zero = newLabel(), Multiply = newLabel(),
            Round = newLabel();
};

} // namespace

void FloatAssembler::extractExponent(unsigned Reg, unsigned Float, int First) {
  op(Opcode::Add, Reg, Reg);
  imm(Opcode::Cpi, Float + Top, HiddenBit); // Borrows if the field is even.
  imm(Opcode::Sbci, Reg, First - 1);
}

void FloatAssembler::requireExponent(unsigned Reg, int First, int Last,
                                     int Otherwise) {
  extractExponent(Reg, A, First);
  imm(Opcode::Cpi, Reg, Last - First + 1);
  jump(Opcode::Brcc, Otherwise);
}

void FloatAssembler::inlineKernel(const Kernel &K) {
  heading("The product of the mantissas, proved: " + K.Spec.str());
  emit(ArrayRef(K.Code).drop_back());
}

void FloatAssembler::shiftProductLeft() {
  // Of the bytes further down, it only matters whether they are zero.
  for (unsigned Reg = A - 1; Reg <= A + Top; ++Reg)
    op(Reg < A ? Opcode::Add : Opcode::Adc, Reg, Reg);
}

void FloatAssembler::pack() {
  op(Opcode::Add, A + Top, A + Top);
  op(Opcode::Lsr, A + Exponent);
  op(Opcode::Ror, A + Top);
}

void FloatAssembler::roundToEven() {
  // An odd mantissa makes a tie look like more than a half.
  imm(Opcode::Sbrc, A, 0);
  imm(Opcode::Ori, Lowest, 1);
  // Subtracting just over a half borrows unless the result is to be rounded up.
  for (unsigned Reg = Lowest; Reg < A; ++Reg)
    imm(Reg == Lowest ? Opcode::Subi : Opcode::Sbci, Reg,
        (Reg == Lowest) + (Reg == A - 1 ? 0x80 : 0));
  for (unsigned Reg = A; Reg <= A + Exponent; ++Reg)
    imm(Opcode::Sbci, Reg, 0xff);
}

void FloatAssembler::multiplyAndRound(const Kernel &Mantissas) {
  int Normal = newLabel();
  imm(Opcode::Ori, A + Top, HiddenBit);
  inlineKernel(Mantissas);
  heading("Normalize and round");
  imm(Opcode::Cpi, A + Top, HiddenBit);
  jump(Opcode::Brcc, Normal);
  shiftProductLeft();
  op(Opcode::Dec, A + Exponent);
  place(Normal);
  pack();
  roundToEven();
}

/// Then only A can be the NaN, and only B the subnormal, that matters.
void GeneralAssembler::orderByMagnitude() {
  int Ordered = newLabel();
  for (unsigned Byte = 0; Byte <= Exponent; ++Byte)
    op(Byte ? Opcode::Cpc : Opcode::Cp, A + Byte, B + Byte);
  jump(Opcode::Brcc, Ordered);
  for (unsigned Byte : {0, 2}) {
    copyPair(Temporary, A + Byte);
    copyPair(A + Byte, B + Byte);
    copyPair(B + Byte, Temporary);
  }
  place(Ordered);
}

/// Goes on only if both operands are finite, and B is not zero.
void GeneralAssembler::settleZerosAndInfinities() {
  int NotZero = newLabel(), Finite = newLabel(), NaN = newLabel(),
      Huge = newLabel(), Return = newLabel();
  op(Opcode::And, B + Exponent, B + Exponent);
  jump(Opcode::Brne, NotZero);
  // A subnormal has no hidden bit, and the scale of the exponent field 1.
  op(Opcode::Inc, B + Exponent);
  imm(Opcode::Subi, B + Top, HiddenBit);
  op(Opcode::Cpc, B + 1, ZeroReg);
  op(Opcode::Cpc, B, ZeroReg);
  jump(Opcode::Brne, NotZero);
  op(Opcode::Inc, A + Exponent);
  jump(Opcode::Breq, NaN);
  place(Zero);
  clear(A + Top, 2);
  jump(Opcode::Rjmp, Return);

  place(NotZero);
  imm(Opcode::Cpi, A + Exponent, MaxExponent + 1);
  jump(Opcode::Brne, Finite);
  imm(Opcode::Cpi, A + Top, HiddenBit);
  op(Opcode::Cpc, A + 1, ZeroReg);
  op(Opcode::Cpc, A, ZeroReg);
  jump(Opcode::Brne, NaN);
  place(Infinity);
  imm(Opcode::Ldi, A + Top, 0x80);
  jump(Opcode::Rjmp, Huge);
  place(NaN);
  imm(Opcode::Ldi, A + Top, 0xc0);
  place(Huge);
  imm(Opcode::Ldi, A + Exponent, 0x7f);
  place(Return);
  clear(A, 2);
  imm(Opcode::Bld, A + Exponent, 7);
  op(Opcode::Ret);
  place(Finite);
}

/// Goes to Multiply with X, from 1 to 254. If X is lower, it passes 0 instead,
/// and pushes the distance by which the product is to be shifted right.
void GeneralAssembler::addExponents() {
  constexpr int MaxDistance = FractionBits + 1;
  constexpr unsigned X = A + Exponent;
  int Small = newLabel(), Unbias = newLabel(), Tiny = newLabel();
  op(Opcode::Add, X, B + Exponent);
  jump(Opcode::Brcc, Small);
  imm(Opcode::Cpi, X, MaxExponent + 1 + Bias - 256);
  jump(Opcode::Brcc, Infinity);
  jump(Opcode::Rjmp, Unbias);
  place(Small);
  imm(Opcode::Cpi, X, Bias);
  jump(Opcode::Brcs, Tiny);
  place(Unbias);
  imm(Opcode::Subi, X, Bias);

  // A subnormal B is normalized for as long as X lasts.
  int Subnormal = newLabel(), Again = here();
  jump(Opcode::Breq, Subnormal);
  imm(Opcode::Sbrc, B + Top, 7);
  jump(Opcode::Rjmp, Multiply);
  for (unsigned Byte = 0; Byte <= Top; ++Byte)
    op(Byte ? Opcode::Adc : Opcode::Add, B + Byte, B + Byte);
  op(Opcode::Dec, X);
  jump(Opcode::Rjmp, Again);

  place(Tiny);
  imm(Opcode::Subi, X, Bias);
  op(Opcode::Neg, X);
  imm(Opcode::Cpi, X, MaxDistance + 1);
  jump(Opcode::Brcc, Zero);
  place(Subnormal);
  op(Opcode::Push, X);
  clear(X);
  jump(Opcode::Rjmp, Multiply);
}

/// Leaves a subnormal, or with the hidden bit the smallest exponent, packed.
void GeneralAssembler::denormalize() {
  op(Opcode::Pop, Temporary);
  int Again = here();
  imm(Opcode::Subi, Temporary, 1);
  jump(Opcode::Brcs, Round);
  for (unsigned Reg = A + Top; Reg >= A - 1; --Reg)
    op(Reg == A + Top ? Opcode::Lsr : Opcode::Ror, Reg);
  jump(Opcode::Brcc, Again);
  imm(Opcode::Ori, Lowest, 1);
  jump(Opcode::Rjmp, Again);
}

Kernel GeneralAssembler::run() {
  int Unusual = newLabel(), Ordinary = newLabel(), Long = newLabel(),
      Normal = newLabel(), Subnormal = newLabel();
  op(Opcode::Mov, 0, A + Exponent);
  op(Opcode::Eor, 0, B + Exponent);
  imm(Opcode::Bst, 0, 7);
  for (unsigned Float : {A, B}) {
    extractExponent(Float + Exponent, Float, FirstOrdinary);
    imm(Opcode::Ori, Float + Top, HiddenBit);
  }
  imm(Opcode::Cpi, A + Exponent, LastOrdinary - FirstOrdinary + 1);
  jump(Opcode::Brcc, Unusual);
  imm(Opcode::Cpi, B + Exponent, LastOrdinary - FirstOrdinary + 1);
  weighted(2, [&] { jump(Opcode::Brcs, Ordinary); });

  heading("Operands that are zero, very small, very large or not finite");
  rarely([&] {
    place(Unusual);
    for (unsigned Float : {A, B})
      imm(Opcode::Subi, Float + Exponent, -FirstOrdinary);
    orderByMagnitude();
    settleZerosAndInfinities();
    addExponents();
  });

  place(Ordinary);
  static_assert(2 * FirstOrdinary - 1 == Bias, "the carry completes X");
  op(Opcode::Adc, A + Exponent, B + Exponent);
  place(Multiply);
  inlineKernel(Mantissas);
  heading("Normalize and round");
  op(Opcode::And, A + Exponent, A + Exponent);
  jump(Opcode::Breq, Subnormal);
  imm(Opcode::Sbrc, A + Top, 7);
  jump(Opcode::Rjmp, Long);
  shiftProductLeft();
  place(Normal);
  pack();
  place(Round);
  roundToEven();
  imm(Opcode::Bld, A + Exponent, 7);
  op(Opcode::Ret);

  rarely([&] {
    heading("A product of 48 bits");
    place(Long);
    op(Opcode::Inc, A + Exponent);
    imm(Opcode::Cpi, A + Exponent, MaxExponent + 1);
    jump(Opcode::Brne, Normal);
    jump(Opcode::Rjmp, Infinity);
    heading("A result that may be subnormal");
    place(Subnormal);
    denormalize();
  });
  return finish();
}

/// The contract for the mantissa of A times \p Factor.
static Contract mantissaProduct(const Operand &Factor, const Core &Target) {
  Contract Spec;
  Spec.Terms.push_back({Operand::registers(A, 24), Factor});
  Spec.Result = Operand::registers(A - Factor.bytes(), 24 + 8 * Factor.bytes());
  Spec.Scratch = CallClobbered & ~regMask(A + Exponent);
  Spec.Target = Target;
  return Spec;
}

/// A kernel that can stand in the middle of a routine.
static Expected<Kernel> inlinable(const Contract &Spec, KernelSource Source) {
  Expected<Kernel> K = Source(Spec);
  if (K)
    if (Error E = requirePlainCode(*K))
      return E;
  return K;
}

static FloatRoutine routineOf(Kernel Body, std::optional<Kernel> Mantissas) {
  return {std::make_shared<const Kernel>(std::move(Body)),
          std::move(Mantissas)};
}

Expected<FloatRoutine> karat::floatProduct(const Core &Target,
                                           KernelSource Source) {
  Expected<Kernel> Mantissas =
      inlinable(mantissaProduct(Operand::registers(B, 24), Target), Source);
  if (!Mantissas)
    return Mantissas.takeError();
  return routineOf(GeneralAssembler(*Mantissas).run(), *Mantissas);
}

Expected<FloatRoutine> karat::floatSquare(const FloatRoutine &General,
                                          KernelSource Source) {
  Expected<Kernel> Mantissas = inlinable(
      mantissaProduct(Operand::registers(A, 24), General.Body->Spec.Target),
      Source);
  if (!Mantissas)
    return Mantissas.takeError();
  FloatAssembler Asm(Mantissas->Spec, "float square");
  int Unusual = Asm.newLabel();
  Asm.requireExponent(A + Exponent, FirstOrdinary, LastOrdinary, Unusual);
  Asm.op(Opcode::Inc, A + Exponent);
  Asm.op(Opcode::Add, A + Exponent, A + Exponent);
  Asm.multiplyAndRound(*Mantissas);
  Asm.op(Opcode::Ret);
  Asm.rarely([&] {
    Asm.place(Unusual);
    Asm.imm(Opcode::Subi, A + Exponent, -FirstOrdinary);
    Asm.op(Opcode::Lsr, A + Exponent);
    Asm.copyPair(B, A);
    Asm.copyPair(B + 2, A + 2);
    Asm.call(General.Body);
    Asm.op(Opcode::Ret);
  });
  return routineOf(Asm.finish(), *Mantissas);
}

static void multiplyGenerally(Assembler &Asm, uint32_t Constant,
                              const FloatRoutine &General) {
  Asm.setPair(B, Constant & 0xffff);
  Asm.setPair(B + 2, Constant >> 16);
  Asm.call(General.Body);
  Asm.op(Opcode::Ret);
}

static int exponentOf(uint32_t Float) {
  return int(Float >> FractionBits & 0xff);
}

/// A power of two is added to the sign and the exponent.
static FloatRoutine floatScaled(uint32_t Constant,
                                const FloatRoutine &General) {
  const int Power = exponentOf(Constant) - Bias;
  FloatAssembler Asm(General.Body->Spec, "float times a power of two");
  int Unusual = Asm.newLabel();
  Asm.op(Opcode::Mov, Temporary, A + Exponent);
  Asm.requireExponent(Temporary, 1 - std::min(Power, 0),
                      MaxExponent - std::max(Power, 0), Unusual);
  Asm.addToPair(A + Top, int(Constant >> 16) - (Bias << 7));
  Asm.op(Opcode::Ret);
  Asm.rarely([&] {
    Asm.place(Unusual);
    multiplyGenerally(Asm, Constant, General);
  });
  return routineOf(Asm.finish(), std::nullopt);
}

Expected<FloatRoutine> karat::floatMultiple(uint32_t Constant,
                                            const FloatRoutine &General,
                                            KernelSource Source) {
  constexpr uint32_t Sign = 1U << 31, Hidden = 1U << FractionBits;
  const int Power = exponentOf(Constant) - Bias;
  assert(Power > -Bias && Power <= Bias && "not a normal number");
  uint32_t Mantissa = Constant % Hidden + Hidden;
  if (Mantissa == Hidden)
    return floatScaled(Constant, General);
  Mantissa >>= countr_zero(Mantissa) / 8 * 8;
  Expected<Kernel> Mantissas =
      inlinable(mantissaProduct(Operand::constant(APInt(24, Mantissa)),
                                General.Body->Spec.Target),
                Source);
  if (!Mantissas)
    return Mantissas.takeError();

  FloatAssembler Asm(Mantissas->Spec, "float times a constant");
  const int First = 1 - std::min(Power, 0), Unusual = Asm.newLabel();
  if (Constant & Sign)
    Asm.imm(Opcode::Subi, A + Exponent, 0x80);
  Asm.imm(Opcode::Bst, A + Exponent, 7);
  Asm.requireExponent(A + Exponent, First, MaxExponent - std::max(Power + 1, 0),
                      Unusual);
  Asm.imm(Opcode::Subi, A + Exponent, -(First + Power + 1) & 0xff);
  Asm.multiplyAndRound(*Mantissas);
  Asm.imm(Opcode::Bld, A + Exponent, 7);
  Asm.op(Opcode::Ret);
  Asm.rarely([&] {
    Asm.place(Unusual);
    Asm.imm(Opcode::Subi, A + Exponent, -First);
    Asm.op(Opcode::Lsr, A + Exponent);
    Asm.imm(Opcode::Bld, A + Exponent, 7);
    multiplyGenerally(Asm, Constant & ~Sign, General);
  });
  return routineOf(Asm.finish(), *Mantissas);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/ScalarOptions.h"
#include "AVR/CallingConv.h"
#include "CodeGen/Quirks.h"
#include "Lower/Values.h"

#include "llvm/IR/PatternMatch.h"

using namespace karat;
using namespace llvm;

namespace {

/// One way to cut a formula into kernels.
struct Style {
  enum Feature : uint8_t {
    /// Kernels contain their constants, instead of being passed them.
    Constants = 1,
    /// Kernels do the shift, know squares, and have no byte more than they
    /// need.
    Tailored = 2,
    /// Kernels add to the running sum.
    Fused = 4,
    /// Factors are read from a table in the frame.
    Table = 8,
    /// Factors have their common width, or that of the sum, and not their own.
    CommonWidth = 16,
    FullWidth = 32,
  };
  unsigned Features;

  bool has(Feature F) const { return Features & F; }
  bool keepsWidths() const { return !(Features & (CommonWidth | FullWidth)); }
};

constexpr Style Styles[] = {
    {Style::Constants | Style::Tailored | Style::Fused},
    {Style::Tailored | Style::Fused},
    {Style::Constants | Style::Fused},
    {Style::Fused},
    {Style::Fused | Style::CommonWidth},
    {Style::Constants},
    {Style::CommonWidth},
    {Style::FullWidth},
    {Style::Table | Style::Constants | Style::Tailored | Style::Fused},
    {Style::Table | Style::Fused},
    {Style::Table | Style::Fused | Style::CommonWidth}};

/// Gives each operand in registers the next place among the arguments.
struct Layout : ArgumentRegisters {
  using ArgumentRegisters::ArgumentRegisters;

  Operand place(Operand O, unsigned Reserve = 0) {
    if (O.Where == Operand::Kind::Registers)
      O.Reg = take(std::max(Reserve, O.bytes()));
    return O;
  }
};

class OptionBuilder {
public:
  OptionBuilder(const Formula &F, const Style &How, Crowding Crowd);
  ScalarOption build();

private:
  Operand operandFor(const IRNumber &N) const;
  KernelStep stepFor(Product P, bool First, bool Last);
  void place(KernelStep &S) const;

  const Formula &F;
  const Style &How;
  const Crowding Crowd;
  /// The sum is below r16, which leaves r16 to r23 for `mulsu` or loaded bytes.
  bool LowSum = false;
  /// The type that holds every factor.
  Operand Common;
  ScalarOption R;
};

} // namespace

/// More would leave the caller no register for anything else.
constexpr unsigned MaxOperandBytes = 20;

/// The registers that two factors take.
static unsigned factorBytes(const Operand &A, const Operand &B) {
  auto Pairs = [](const Operand &O) {
    return O.Where == Operand::Kind::Registers ? alignTo(O.bytes(), 2) : 0;
  };
  return Pairs(A) + Pairs(B);
}

static unsigned shiftInstructions(unsigned Shift, unsigned Bytes) {
  return Shift ? Bytes / 2 + 2 * std::min(Shift % 8, 9 - Shift % 8) * Bytes : 0;
}

/// The spilled bytes that one instruction each can still reach.
constexpr unsigned NearBytes = 44;

/// The instructions that bring \p Bytes bytes of factors into registers.
static unsigned reloadInstructions(unsigned Bytes, Crowding Crowd) {
  // Factors beyond the registers that a call destroys push other values out.
  constexpr unsigned FreeBytes = 12;
  const unsigned Moves = Bytes + 3 * (Bytes - std::min(Bytes, FreeBytes));
  if (!Bytes || Crowd.Bytes <= NearBytes)
    return Moves;
  return Moves + (Crowd.Slides
                      ? 1
                      : 3 * Bytes * (Crowd.Bytes - NearBytes) / Crowd.Bytes);
}

/// The instructions that extend the sign of \p N to \p Bytes bytes.
static unsigned extensionInstructions(const IRNumber &N, unsigned Bytes) {
  return N.Signed && Bytes > N.bytes() ? 2 + Bytes - N.bytes() : 0;
}

OptionBuilder::OptionBuilder(const Formula &F, const Style &How, Crowding Crowd)
    : F(F), How(How), Crowd(Crowd) {
  R.SumBytes = bytesFor(F.Shift + F.ResultBits);
  if (!How.has(Style::Tailored))
    R.SumBytes = PowerOf2Ceil(R.SumBytes);
  bool Signed = any_of(
      F.Products, [](const Product &P) { return P.A.Signed || P.B->Signed; });
  unsigned Bits = 8;
  for (const Product &P : F.Products)
    for (const IRNumber &N : {P.A, *P.B})
      Bits = std::max(Bits, N.Bits + (Signed && !N.Signed));
  Common = Operand::registers(0, PowerOf2Ceil(Bits), Signed);
  LowSum =
      R.SumBytes > 2 && (How.has(Style::Table) ||
                         (Signed && F.Products.size() > 1 && R.SumBytes > 4 &&
                          Bits <= 32 && How.has(Style::Fused)));
}

Operand OptionBuilder::operandFor(const IRNumber &N) const {
  if (N.constant() && How.has(Style::Constants))
    return constantOperand(N);
  Operand O = How.keepsWidths() ? Operand::registers(0, 8 * N.bytes(), N.Signed)
                                : Common;
  // A top byte that is only a carry needs no multiplication.
  if (How.keepsWidths() && !N.Signed && N.Bits % 8 == 1 &&
      O.Bits <= F.Shift + F.Bits)
    O.Bits = N.Bits;
  if (!How.has(Style::Tailored) &&
      (How.has(Style::FullWidth) || O.bytes() >= R.SumBytes))
    return Operand::registers(0, 8 * R.SumBytes);
  return O;
}

/// Where a 32-bit rotation hands its result to a product by a constant that is
/// no part of a sum. Both have their other side in r22 to r25, so a rotation by
/// about half the width leaves one pair where it is.
constexpr uint8_t HandOverReg = 20;

static bool isHandedOver(const Value *V) {
  using namespace PatternMatch;
  if (!V->getType()->isIntegerTy(32) || !V->hasOneUse() ||
      !match(V, m_FShl(m_Value(), m_Value(), m_ConstantInt())))
    return false;
  // When size matters, the product shares a kernel that expects r18.
  const auto *Next = cast<Instruction>(V->user_back());
  return match(Next, m_Mul(m_Value(), m_ConstantInt())) &&
         !Next->getFunction()->hasOptSize() &&
         !(Next->hasOneUse() &&
           is_contained({Instruction::Add, Instruction::Sub},
                        cast<Instruction>(Next->user_back())->getOpcode()));
}

void OptionBuilder::place(KernelStep &S) const {
  Contract &C = S.Spec;
  Term &T = C.Terms[S.Accumulates];
  bool Square = How.has(Style::Tailored) && S.What.A.sameAs(*S.What.B);
  unsigned ResultRegs = PowerOf2Ceil(std::max(2U, C.Result.bytes()));
  S.Floats = R.SumBytes <= 2;
  // Floating registers are among r16 to r23, which every instruction can use.
  unsigned End = S.Floats ? 24 : LowSum ? 16 : ArgumentsEnd;
  Layout Free(End);
  C.Result.Reg = End - ResultRegs;
  if (S.Accumulates) {
    Operand &Sum = C.Terms[0].A;
    Sum = Free.place(Sum,
                     std::max<unsigned>(ResultRegs, PowerOf2Ceil(Sum.bytes())));
  } else if (F.Rotates) {
    // From where products leave their result, to where they take their factor.
    C.Result.Reg = isHandedOver(F.Root) ? HandOverReg : 18;
  } else if (S.Floats ||
             (ResultRegs <= 4 && T.B->Where == Operand::Kind::Constant)) {
    // There is room to build the result in place, beside the factors.
    Free.place(C.Result, ResultRegs);
    if (ResultRegs == 4 && T.A.bytes() == 4 && isHandedOver(S.What.A.V))
      Free = Layout(HandOverReg + 4);
  }
  if (LowSum) {
    Free = Layout(factorBytes(T.A, *T.B) > 8 ? 26 : 24);
    C.Scratch |= UpperRegs & ~regMask(RegY, 2);
  }
  if (S.Floats)
    C.Scratch =
        regMask(0) | regMask(16, 2) | (S.Accumulates ? C.Terms[0].A.regs() : 0);

  if (S.usesTable()) {
    T.B->Reg = RegZ;
    T.A.Reg = Square ? RegZ : RegX;
  } else {
    T.A = Free.place(T.A);
    T.B = Square ? T.A : Free.place(*T.B);
  }
}

KernelStep OptionBuilder::stepFor(Product P, bool First, bool Last) {
  Operand A = operandFor(P.A), B = operandFor(*P.B);
  // The optimizer commutes factors at will; one order shares more kernels.
  if (B.Where != Operand::Kind::Constant &&
      std::pair(B.Bits, B.Signed) > std::pair(A.Bits, A.Signed)) {
    std::swap(A, B);
    std::swap(P.A, *P.B);
  }
  if (How.has(Style::Table) && LowSum && !P.A.constant() && !P.B->constant()) {
    constexpr unsigned PointerInstructions = 5;
    A.Where = B.Where = Operand::Kind::Memory;
    R.Glue += PointerInstructions;
  }
  unsigned FactorBytes = factorBytes(A, B);
  R.Glue += reloadInstructions(FactorBytes, Crowd) +
            extensionInstructions(P.A, A.bytes()) +
            extensionInstructions(*P.B, B.bytes());

  // A general chain starts from zero, to need one kernel instead of two.
  bool HasSum = !First || !R.Addends.empty() ||
                (!How.has(Style::Tailored) && How.has(Style::Fused) && !Last);
  KernelStep S;
  S.What = P;
  S.Accumulates = HasSum && How.has(Style::Fused) &&
                  (LowSum ? FactorBytes <= 10
                          : R.SumBytes + FactorBytes <= MaxOperandBytes);
  Contract &C = S.Spec;
  C.Result = Operand::registers(0, 8 * R.SumBytes);
  if (S.Accumulates) {
    Operand Sum = C.Result;
    if (How.has(Style::Tailored) && First && R.Addends.size() == 1 &&
        !R.Addends[0].Negative && R.Addends[0].A.bytes() < R.SumBytes)
      Sum = Operand::registers(0, 8 * R.Addends[0].A.bytes(),
                               R.Addends[0].A.Signed);
    C.Terms.push_back({Sum, std::nullopt});
    R.Glue += First ? Sum.bytes() : 0;
  }
  bool InKernel = S.Accumulates || (!HasSum && How.has(Style::Tailored));
  C.Terms.push_back({A, B, P.Negative && InKernel});
  if (!InKernel && (HasSum || P.Negative))
    R.Glue += 3 * R.SumBytes;
  if (Last && InKernel && How.has(Style::Tailored)) {
    C.Shift = std::exchange(R.Shift, 0);
    C.Result.Bits = 8 * bytesFor(F.ResultBits);
    R.Whole |= !HasSum;
  }
  place(S);
  return S;
}

ScalarOption OptionBuilder::build() {
  R.Shift = F.Shift;
  R.Whole = F.Shift == 0;
  bool OwnConstant = How.has(Style::Constants) && How.has(Style::Tailored) &&
                     F.Products.size() == 1 && F.Addends.size() == 1 &&
                     F.Addends[0].A.constant();
  if (!OwnConstant)
    R.Addends = F.Addends;
  if (R.Addends.size() > 1)
    R.Glue += 2 * R.SumBytes * (R.Addends.size() - 1);

  for (const Product &P : F.Products)
    R.Steps.push_back(
        stepFor(P, &P == F.Products.begin(), &P == &F.Products.back()));
  if (OwnConstant)
    R.Steps[0].Spec.Terms.push_back(
        {constantOperand(F.Addends[0].A), std::nullopt, F.Addends[0].Negative});
  R.Glue += shiftInstructions(R.Shift, bytesFor(F.ResultBits));
  return std::move(R);
}

SmallVector<ScalarOption, 0> karat::scalarOptions(const Formula &F,
                                                  Crowding Crowd) {
  constexpr unsigned MaxSumBytes = 8;
  SmallVector<ScalarOption, 0> Options;
  for (const Style &How : Styles) {
    // Only a tailored kernel keeps the bytes that are shifted out to itself.
    bool Long = bytesFor(F.Shift + F.ResultBits) > MaxSumBytes;
    if (Long && !(How.has(Style::Tailored) &&
                  (How.has(Style::Constants) || F.Addends.empty())))
      continue;
    if (!How.keepsWidths() && !canExtendSigns(*F.Root->getFunction()))
      continue;
    if (How.has(Style::Table) && (Crowd.Bytes <= NearBytes || Long))
      continue;
    Options.push_back(OptionBuilder(F, How, Crowd).build());
    Options.back().Style = &How - Styles;
    if (F.Rotates)
      break;
  }
  return Options;
}

unsigned karat::stockGlue(const Formula &F, Crowding Crowd) {
  unsigned Bytes =
      PowerOf2Ceil(bytesFor(F.Root->getType()->getIntegerBitWidth()));
  unsigned Additions = F.Products.size() + F.Addends.size() - 1;
  unsigned Extensions = 0;
  for (const Product &P : F.Products)
    Extensions +=
        extensionInstructions(P.A, Bytes) + extensionInstructions(*P.B, Bytes);
  return reloadInstructions(2 * Bytes, Crowd) * F.Products.size() + Extensions +
         3 * Bytes * Additions +
         shiftInstructions(F.Shift, bytesFor(F.ResultBits));
}

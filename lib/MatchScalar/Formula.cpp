// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchScalar/Formula.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace karat;
using namespace llvm;

const APInt *IRNumber::constant() const {
  const auto *C = dyn_cast<ConstantInt>(V);
  return C ? &C->getValue() : nullptr;
}

/// The operand of \p V that has the same low \p Bits bits, if there is one.
static Value *sameLowBits(Value *V, unsigned Bits) {
  if (isa<ZExtInst, SExtInst, TruncInst>(V)) {
    Value *From = cast<CastInst>(V)->getOperand(0);
    bool Keeps = From->getType()->getIntegerBitWidth() >= Bits &&
                 V->getType()->getIntegerBitWidth() >= Bits;
    return Keeps ? From : nullptr;
  }
  auto *And = dyn_cast<BinaryOperator>(V);
  if (!And || And->getOpcode() != Instruction::And)
    return nullptr;
  auto *Mask = dyn_cast<ConstantInt>(And->getOperand(1));
  return Mask && Mask->getValue().countr_one() >= Bits ? And->getOperand(0)
                                                       : nullptr;
}

Value *IRNumber::source(unsigned Bytes) const {
  Value *Source = V;
  while (Value *Next = sameLowBits(Source, 8 * Bytes))
    Source = Next;
  return Source;
}

bool IRNumber::sameAs(const IRNumber &Other) const {
  return Bits == Other.Bits && Signed == Other.Signed &&
         source() == Other.source();
}

bool Formula::isScalar() const {
  // The reciprocal of a 64-bit divisor can be a little longer than that.
  constexpr unsigned MaxBits = 64, MaxConstantBits = 80;
  auto Small = [](const IRNumber &N) {
    return N.Bits <= (N.constant() ? MaxConstantBits : MaxBits);
  };
  auto AllSmall = [&](const Product &P) {
    return Small(P.A) && (!P.B || Small(*P.B));
  };
  // Several terms need an accumulator that holds the bits shifted out, too.
  bool Accumulates = Products.size() > 1 ||
                     any_of(Addends, [](auto &P) { return !P.A.constant(); });
  return ResultBits + (Accumulates ? Shift : 0) <= MaxBits &&
         all_of(Products, AllSmall) && all_of(Addends, AllSmall);
}

static std::string describe(const IRNumber &N) {
  if (const APInt *C = N.constant())
    return "0x" + toString(*C, 16, false, false, /*UpperCase=*/false);
  return (N.Signed ? "s" : "u") + utostr(N.Bits);
}

std::string Formula::str() const {
  std::string Text = (MayBeNegative ? "s" : "u") + utostr(ResultBits) + " =";
  for (const Product &P : concat<const Product>(Products, Addends)) {
    Text += P.Negative ? " - " : &P == Products.begin() ? " " : " + ";
    Text += describe(P.A);
    if (P.B)
      Text += P.A.sameAs(*P.B) ? "^2" : " * " + describe(*P.B);
  }
  return Shift ? Text + " >> " + utostr(Shift) : Text;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel/Contract.h"
#include "AVR/CallingConv.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

Contract Contract::product(unsigned ResultBytes, unsigned ABytes,
                           unsigned BBytes) {
  Contract C;
  C.Result = Operand::memory(pointerArgument(0), 8 * ResultBytes);
  C.Terms.push_back({Operand::memory(pointerArgument(1), 8 * ABytes),
                     Operand::memory(pointerArgument(2), 8 * BBytes)});
  return C;
}

Contract Contract::square(unsigned ResultBytes, unsigned ABytes) {
  Contract C = product(ResultBytes, ABytes, ABytes);
  C.Terms[0].B = C.Terms[0].A;
  return C;
}

SmallVector<Operand, 2> Contract::outputs() const {
  if (auto Second =
          std::visit([&](auto &Kind) { return Kind.output(*this); }, Meaning))
    return {Result, *Second};
  return {Result};
}

SmallVector<const Operand *> Contract::inputs() const {
  SmallVector<const Operand *> All;
  for (const Term &T : Terms)
    All.append({&T.A, T.B ? &*T.B : nullptr});
  std::visit([&](auto &Kind) { All.append(Kind.inputs()); }, Meaning);
  erase_if(All, [](const Operand *O) {
    return !O || O->Where == Operand::Kind::Constant;
  });
  return All;
}

bool Contract::hasReversed() const {
  return Result.ReversedLimb ||
         any_of(inputs(), [](const Operand *O) { return O->ReversedLimb; });
}

Contract Contract::atLength(unsigned N) const {
  Contract C = *this;
  SmallVector<const Operand *> All = C.inputs();
  All.push_back(&C.Result);
  for (const Operand *Each : All)
    if (auto &O = const_cast<Operand &>(*Each); std::exchange(O.Scaled, false))
      O.Bits *= N;
  C.LengthReg.reset();
  return C;
}

bool Contract::statesSameAs(const Contract &Other) const {
  auto Fields = [](const Contract &C) {
    return std::tie(C.Result, C.Terms, C.Shift, C.Meaning, C.MayOverlap,
                    C.InPlace, C.Scratch, C.LengthReg, C.BlockZero);
  };
  return Fields(*this) == Fields(Other);
}

Error Contract::requirePlainMemory(StringRef Feature) const {
  if (Result.Where == Operand::Kind::Memory && !Shift && !MayOverlap)
    return Error::success();
  return createStringError(
      Feature + " needs a result in memory, with no shift and no overlap");
}

Error Contract::validate() const {
  constexpr unsigned MaxTerms = 64, MaxResultBits = 2 * MaxOperandBits + 64;
  if (Terms.empty() || Terms.size() > MaxTerms)
    return createStringError("a contract has 1 to %u terms", MaxTerms);
  bool HasLength = LengthReg.has_value();
  for (const Term &T : Terms)
    for (const Operand *O : {&T.A, T.B ? &*T.B : &T.A})
      if (Error E =
              O->validate(T.B ? MaxOperandBits : MaxResultBits, HasLength))
        return E;
  RegMask Pointers = 0, Data = 0;
  for (const Operand *O : inputs()) {
    if (Error E = O->validate(MaxResultBits, HasLength))
      return E;
    (O->Where == Operand::Kind::Memory ? Pointers : Data) |= O->regs();
  }
  if (Error E = Result.validate(MaxResultBits, HasLength))
    return E;
  if (Result.Where == Operand::Kind::Constant || Result.Signed ||
      Result.Bits % 8 != 0)
    return createStringError(
        "the result is unsigned whole bytes, in memory or registers");
  if (Result.Where == Operand::Kind::Memory)
    Pointers |= Result.regs();
  if (Error E =
          std::visit([&](auto &Kind) { return Kind.validate(*this); }, Meaning))
    return E;
  if (Pointers & Data)
    return createStringError("a register is both a pointer and an operand");
  if (LengthReg) {
    Operand Length = Operand::memory(*LengthReg, 16);
    if (errorToBool(Length.validate(16, /*HasLength=*/false)) ||
        (Length.regs() & (Pointers | Data)))
      return createStringError("the length needs a register pair of its own");
  }
  if (BlockZero &&
      (*BlockZero >= NumRegs || Result.Where != Operand::Kind::Registers ||
       (~Scratch & regMask(0, 2)) || (Scratch & Pointers) ||
       (regMask(*BlockZero) & (Scratch | Pointers | Data | Result.regs()))))
    return createStringError("a block has its result in registers, r0 and r1 "
                             "as scratch, and its zero and pointers to itself");
  if (Shift > MaxResultBits)
    return createStringError("a shift of %u bits is too large", Shift);
  if (hasReversed() && (!as<Truncated>() || MayOverlap || InPlace ||
                        BlockZero || any_of(inputs(), [&](const Operand *O) {
                          return O->Where == Operand::Kind::Memory &&
                                 Result.Where == O->Where &&
                                 O->Reg == Result.Reg;
                        })))
    return createStringError("big-endian operands are for plain sums of "
                             "products whose result lies apart");
  if (!InPlace)
    return Error::success();
  if (Result.Offset ||
      any_of(inputs(), [](const Operand *O) { return O->Offset; }))
    return createStringError("'in place' is for operands with no offset");
  if (Result.Where != Operand::Kind::Memory || MayOverlap)
    return createStringError(
        "'in place' needs a result in memory, with no overlap");
  return Error::success();
}

APInt Contract::evaluate(OperandValues Read) const {
  return std::visit([&](auto &Kind) { return Kind.evaluate(*this, Read); },
                    Meaning);
}

APInt Contract::canonical(const APInt &Outputs) const {
  return std::visit([&](auto &Kind) { return Kind.canonical(Outputs); },
                    Meaning);
}

APInt Contract::sum(unsigned Width, OperandValues Read) const {
  auto ValueOf = [&](const Operand &O) {
    APInt V = O.Where == Operand::Kind::Constant ? O.Value
                                                 : Read(O).zextOrTrunc(O.Bits);
    return O.Signed ? V.sextOrTrunc(Width) : V.zextOrTrunc(Width);
  };
  APInt Total(Width, 0);
  for (const Term &T : Terms) {
    APInt V = T.B ? ValueOf(T.A) * ValueOf(*T.B) : ValueOf(T.A);
    Total += T.Negative ? -V : V;
  }
  return Total;
}

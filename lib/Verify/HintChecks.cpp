// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Hints only choose which statements to try. A name may stand for any node at
// all, since a claim is proved about the nodes and not about the names.

#include "Verify/Executor.h"

using namespace karat;
using namespace llvm;

// These keep a damaged hint from taking all memory.
constexpr unsigned MaxHintBytes = 4096, MaxFactors = 8;

static Content contentFor(const Binding &B, unsigned Byte, State &S) {
  if (B.Where == Binding::Kind::Registers)
    return B.Reg + Byte < NumRegs ? S.Regs[B.Reg + Byte] : Content();
  std::optional<Address> Base = B.Where == Binding::Kind::Stack
                                    ? Address{Address::Stack, 0}
                                    : S.Mem.entryPointer(B.Reg);
  Content *Place = Base && isInt<16>(B.Offset)
                       ? S.Mem.find(*Base + B.Offset + static_cast<int>(Byte))
                       : nullptr;
  return Place ? *Place : Content();
}

static Expected<std::vector<NodeId>> lookUp(const NamedNumber &Number,
                                            const State &S) {
  if (Number.size() > MaxHintBytes)
    return createStringError("a hint's number is too long");
  std::vector<NodeId> Result;
  for (ByteName Name : Number) {
    Content Value = Name ? S.Names.lookup(Name) : Content::data(0);
    if (Value.What != Content::Kind::Data)
      return createStringError("a hint uses the name %u, which holds no data",
                               Name);
    Result.push_back(Value.Id);
  }
  return Result;
}

Expected<Polynomial> Executor::valueOf(const Sum &Form, const State &S,
                                       bool SpellsOut) {
  Polynomial Total;
  for (const Summand &Part : Form) {
    if (Part.Shift > MaxHintBytes || Part.Factors.size() > MaxFactors)
      return createStringError("a hint's term is too large");
    Polynomial Product =
        Dyadic(Part.Coefficient).scaled(static_cast<int>(8 * Part.Shift));
    // A quotient has a long history, which a whole factor would let in.
    bool InBytes =
        SpellsOut ||
        (Spec.as<Reduction>() &&
         count_if(Part.Factors, [](const Factor &F) { return !F.TopBit; }) > 1);
    if (SpellsOut && Part.Factors.size() > 1)
      return createStringError("a hint about a residue must be linear");
    for (const Factor &F : Part.Factors) {
      std::vector<NodeId> Number;
      if (Error E = lookUp(F.Bytes, S).moveInto(Number))
        return E;
      if (F.TopBit && !Number.empty())
        Number = {Nodes.bit(Number.back(), 7)};
      Product =
          Product * (InBytes ? Known.spelledOut(Number) : Known.value(Number));
    }
    Total += Product;
  }
  return Total;
}

Error Executor::checkClaim(const Claim &C, const State &S) {
  std::vector<Polynomial> Forms;
  for (const Sum &Form : C.Forms)
    if (Error E = valueOf(Form, S, /*SpellsOut=*/false)
                      .moveInto(Forms.emplace_back()))
      return E;
  Expected<std::vector<NodeId>> Number = lookUp(C.Bytes, S);
  return Number ? Known.proveClaim(*Number, Forms) : Number.takeError();
}

Error Executor::checkResidueHint(const Hint &H, const State &S) {
  if (!Residues || OpenBranches)
    return createStringError(
        "the hint belongs on the one path of a modular operation");
  std::vector<NodeId> Number;
  Polynomial Form;
  if (const auto *C = std::get_if<Congruence>(&H.What)) {
    std::optional<Polynomial> Rest;
    if (Error E = valueOf(C->Quotient, S, /*SpellsOut=*/true).moveInto(Form))
      return E;
    if (C->Rest)
      if (Error E = valueOf(*C->Rest, S, /*SpellsOut=*/true).moveInto(Rest))
        return E;
    return Residues->subtract(Form, Rest);
  }
  if (const auto *Guess = std::get_if<Estimate>(&H.What)) {
    if (Error E = lookUp(Guess->Bytes, S).moveInto(Number))
      return E;
    if (Error E = valueOf(Guess->Form, S, /*SpellsOut=*/true).moveInto(Form))
      return E;
    return Residues->estimate(Number, Guess->Point, Form);
  }
  if (Error E =
          lookUp(std::get<Subtraction>(H.What).Difference, S).moveInto(Number))
    return E;
  return Residues->correct(Number);
}

Error Executor::checkReductionHint(const Hint &H, State &S) {
  if (!Reducing || OpenBranches)
    return createStringError("the hint belongs on the one path of a reduction");
  std::vector<NodeId> First, Second, Quotient;
  if (const auto *Z = std::get_if<Cancellation>(&H.What)) {
    for (auto [Names, Into] :
         {std::pair(&Z->Low, &First), std::pair(&Z->Before, &Second),
          std::pair(&Z->Quotient, &Quotient)})
      if (Error E = lookUp(*Names, S).moveInto(*Into))
        return E;
    return Reducing->cancel(First, Second, Quotient);
  }
  const auto &D = std::get<Subtraction>(H.What);
  for (auto [Names, Into] :
       {std::pair(&D.Difference, &Second), std::pair(&D.Quotient, &Quotient)})
    if (Error E = lookUp(*Names, S).moveInto(*Into))
      return E;
  std::optional<Address> At = D.Pointer && D.Pointer + 1U < NumRegs
                                  ? S.pointer(D.Pointer)
                                  : std::nullopt;
  for (unsigned Byte = 0; At && Byte < modulusBytes(Spec); ++Byte)
    if (const Content *Place = S.Mem.find(*At + static_cast<int>(Byte)))
      First.push_back(Place->byte(Nodes));
  append_range(First, Second);
  return Reducing->compare(First, Quotient);
}

Error Executor::applyHints(State &S) {
  for (const Hint *H : HintsAt[Current]) {
    if (const auto *B = std::get_if<Binding>(&H->What)) {
      for (unsigned Byte = 0; Byte < std::min(B->Count, MaxHintBytes); ++Byte)
        S.Names[uint64_t{B->First} + Byte] = contentFor(*B, Byte, S);
    } else if (const auto *C = std::get_if<Claim>(&H->What)) {
      if (Error E = checkClaim(*C, S))
        return E;
    } else if (const auto *R = std::get_if<Remainder>(&H->What)) {
      std::vector<NodeId> Number;
      if (Error E = lookUp(R->Bytes, S).moveInto(Number))
        return E;
      if (!Spec.as<ShortRow>())
        S.Remainder.clear();
      transform(Number, std::back_inserter(S.Remainder), Content::data);
    } else if (std::holds_alternative<Congruence>(H->What) ||
               std::holds_alternative<Estimate>(H->What) ||
               (Residues && std::holds_alternative<Subtraction>(H->What))) {
      if (Error E = checkResidueHint(*H, S))
        return E;
    } else if (Error E = checkReductionHint(*H, S)) {
      return E;
    }
  }
  return Error::success();
}

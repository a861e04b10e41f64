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

Error Executor::checkClaim(const Claim &C, const State &S) {
  std::vector<Polynomial> Forms;
  std::vector<NodeId> Number;
  for (const Sum &Form : C.Forms) {
    Polynomial &Total = Forms.emplace_back();
    for (const Summand &Part : Form) {
      if (Part.Shift > MaxHintBytes || Part.Factors.size() > MaxFactors)
        return createStringError("a hint's term is too large");
      Polynomial Product =
          Dyadic(Part.Coefficient).scaled(static_cast<int>(8 * Part.Shift));
      // A quotient has a long history, which a whole factor would let in.
      bool InBytes =
          Spec.as<Reduction>() &&
          count_if(Part.Factors, [](const Factor &F) { return !F.TopBit; }) > 1;
      for (const Factor &F : Part.Factors) {
        if (Error E = lookUp(F.Bytes, S).moveInto(Number))
          return E;
        if (F.TopBit && !Number.empty())
          Number = {Nodes.bit(Number.back(), 7)};
        Product = Product *
                  (InBytes ? Known.spelledOut(Number) : Known.value(Number));
      }
      Total += Product;
    }
  }
  if (Error E = lookUp(C.Bytes, S).moveInto(Number))
    return E;
  return Known.proveClaim(Number, Forms);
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
      S.Remainder.clear();
      transform(Number, std::back_inserter(S.Remainder), Content::data);
    } else if (Error E = checkReductionHint(*H, S)) {
      return E;
    }
  }
  return Error::success();
}

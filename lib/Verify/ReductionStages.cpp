// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/ReductionStages.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

/// Objects that no register points to on entry have odd numbers.
constexpr uint8_t Frame = symbols::FrameObject, UpperHalf = 3, Quotient = 5;

static Operand object(uint8_t Number, unsigned Lengths = 1) {
  Operand O = Operand::memory(Number, 8 * Lengths);
  O.Scaled = true;
  return O;
}

Error ReductionStages::admit(const Contract &Spec) {
  const Reduction &Goal = *Spec.as<Reduction>();
  const Term &T = Spec.Terms.front();
  auto IsPlain = [](const Operand &O, unsigned Lengths) {
    return O == object(O.Reg, Lengths);
  };
  if (Goal.What != Reduction::Kind::Quotient && Goal.Inverse &&
      Spec.Terms.size() == 1 && !T.Negative && IsPlain(Spec.Result, 1) &&
      IsPlain(Goal.Modulus, 1) && IsPlain(T.A, T.B ? 1 : 2) &&
      (!T.B || IsPlain(*T.B, 1)))
    return Error::success();
  return createStringError("induction knows only whole Montgomery reductions "
                           "of plain numbers, by a modulus in memory");
}

std::shared_ptr<Books> ReductionStages::open(const Contract &Spec, Facts &Known,
                                             Circuit &Nodes) {
  Contract Fill;
  Fill.Result = object(Frame, 2);
  Fill.Terms = Spec.Terms;
  auto First = std::make_shared<Books>(std::move(Fill), Known, Nodes);
  First->addRegisters(*Spec.as<Reduction>()->Inverse);
  return First;
}

Expected<std::shared_ptr<Books>>
ReductionStages::next(const Contract &Spec, const Books &Old, NodeId Carry) {
  const Reduction &Goal = *Spec.as<Reduction>();
  const bool IsLazy = Goal.What == Reduction::Kind::Lazy;
  if (Now == Stage::Correct)
    return createStringError("the reduction has no further stage");
  if (Now == Stage::Rows)
    Top = Carry;
  Now = Now == Stage::Fill              ? Stage::Rows
        : Now == Stage::Rows && !IsLazy ? Stage::Subtract
                                        : Stage::Correct;

  // No other stage reads a factor after the result is written, so those may
  // overlap.
  const Operand Bit = Operand::registers(0, 1);
  Contract Own;
  Own.Result = Now == Stage::Rows ? object(Frame, 2) : Spec.Result;
  if (Now == Stage::Rows)
    Own.Terms = {{object(Quotient), Goal.Modulus}};
  else if (Now == Stage::Subtract)
    Own.Terms = {{object(UpperHalf), std::nullopt},
                 {Goal.Modulus, std::nullopt, /*Negative=*/true}};
  else
    Own.Terms = {{IsLazy ? object(UpperHalf) : Spec.Result, std::nullopt},
                 {Goal.Modulus, Bit, /*Negative=*/IsLazy}};
  if (Now != Stage::Correct)
    Own.Meaning = WithCarry{{}, Bit, /*Borrows=*/Now == Stage::Subtract};

  auto New = std::make_shared<Books>(std::move(Own), Old.Known, Old.Nodes);
  New->RegisterInputs = Old.RegisterInputs;
  New->Reduces = Now == Stage::Rows;
  if (Now == Stage::Correct)
    New->RegisterInputs[Bit.Reg] =
        IsLazy ? Top : Old.Nodes.select(Top, 0, Carry);
  for (Books::Object &Each : New->Objects)
    if (Each.Number == UpperHalf)
      Each.Start = symbols::pointer(Frame) + symbols::length();
  erase_if(New->Objects,
           [](const Books::Object &Each) { return Each.Number == Quotient; });
  return New;
}

Error ReductionStages::noteQuotient(const Contract &Spec,
                                    MutableArrayRef<NodeId> Digits,
                                    const Index &Offset, Ledger &Step,
                                    IndexFacts &Known) {
  Books &All = Step.books();
  Operand Inverse = *Spec.as<Reduction>()->Inverse;
  const auto Size = int64_t(Digits.size());
  if (Now != Stage::Rows || Digits.empty() || Size > Inverse.bytes() ||
      !Known.imply(within(Offset, 0, symbols::length() - Size + 1)))
    return createStringError("a quotient is out of place");
  NewQuotient Made{Offset, std::vector<NodeId>(Size), {}};
  for (auto [Byte, Id] : enumerate(Made.Before))
    if (Error E =
            Step.load({Frame, Offset + int64_t(Byte)}, Known).moveInto(Id))
      return E;
  Inverse.Bits = 8 * Size;
  if (Error E = All.Known.proveCongruent(All.Known.spelledOut(Digits) -
                                             All.Known.spelledOut(Made.Before) *
                                                 All.valueOf(Inverse),
                                         int(Inverse.Bits), "a quotient"))
    return E;
  for (NodeId &Id : Digits)
    Made.Digits.push_back(Id = All.Nodes.atom(Node::Kind::Input));
  Pending = std::move(Made);
  return Error::success();
}

/// Low is Before (1 + Inverse M), which the contract makes zero. A byte is
/// cancelled only once, so Q has one byte at each offset.
Error ReductionStages::cancel(Bytes Low, Ledger &Step, IndexFacts &Known) {
  if (!Pending || Pending->Digits.size() != Low.size())
    return createStringError("a cancellation has no quotient");
  const NewQuotient Q = *std::exchange(Pending, std::nullopt);
  Books &All = Step.books();
  std::vector<NodeId> Modulus(Low.size());
  for (auto [Byte, Id] : enumerate(Modulus)) {
    const Index Offset = Q.Offset + int64_t(Byte);
    if (Error E =
            Step.load({All.Product->B->Reg, int64_t(Byte)}, Known).moveInto(Id))
      return E;
    if (Error E = Step.cancel({Frame, Offset}, Low[Byte], Known))
      return E;
    All.Sources.emplace(Q.Digits[Byte], Place{Quotient, Offset});
  }
  return All.Known.proveCongruent(
      All.Known.spelledOut(Low) - All.Known.spelledOut(Q.Before) -
          All.Known.spelledOut(Q.Digits) * All.Known.spelledOut(Modulus),
      8 * int(Low.size()), "a cancellation");
}

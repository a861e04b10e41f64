// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The places in a proof by induction at which the balance changes other than by
// a store: landmarks, and the call that a reduction starts with.

#include "Verify/Executor.h"
#include "Verify/InductionPaths.h"

#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace karat::induction;
using namespace llvm;

/// The first stage of a reduction may leave its work to \p Callee.
Error Induction::callProduct(const Kernel &Callee, Path &P) {
  const Books &Fill = P.Step.books();
  const Contract &Sub = Callee.Spec;
  if (Error E = checkConvention(K.Spec, Sub, P.S))
    return E;
  if (!P.Frame.isOpen() || P.Stages.stage() != ReductionStages::Stage::Fill ||
      !Fill.Product || !Sub.LengthReg || Sub.as<Reduction>())
    return createStringError("induction knows only the call of the product "
                             "that a reduction starts with");
  Expected<Proof> Proved = proveForAllLengths(Callee);
  if (!Proved)
    return Proved.takeError();
  auto Passes = [&](unsigned Reg, const Index &Value) {
    const std::optional<Index> Held = Control.pairAt(P.S, Reg);
    return Held && ((*Held - Value).reduced(1 << 16) == 0 ||
                    P.Known.imply(sameValue(*Held, Value)));
  };
  const Term &Own = Sub.Terms.front();
  if (Sub.Result.bytes() != 2 || !Passes(Sub.Result.Reg, symbols::frame()) ||
      !Passes(Own.A.Reg, symbols::pointer(Fill.Product->A.Reg)) ||
      !Passes(Own.B->Reg, symbols::pointer(Fill.Product->B->Reg)) ||
      !Passes(*Sub.LengthReg, symbols::length()))
    return createStringError("the callee does not multiply the factors into "
                             "the frame");
  for (auto [Reg, Value] : enumerate(P.S.Regs))
    if (Proved->Clobbers & regMask(Reg))
      Value = Content();
  P.S.Status = Flags();
  Found.Price.Stack = std::max<unsigned>(
      Found.Price.Stack, Proved->Price.Stack - P.S.Mem.stackPointer().Offset +
                             K.Spec.Target.returnAddressBytes());
  P.Step = P.Step.from(Fill.finished(symbols::length()));
  return Error::success();
}

Error Induction::passLandmark(const Landmark &Here, Path &P) {
  using Kind = Landmark::Kind;
  if (Here.Reg + Here.Bytes > NumRegs + 1 ||
      !(Here.What == Kind::Remainder ? Here.Bytes == 1
        : Here.What == Kind::Difference
            ? Here.Bytes == 1 && K.Spec.as<Comparison>()
            : K.Spec.as<Reduction>() != nullptr))
    return createStringError("the landmark is not for this kind of kernel");
  std::vector<NodeId> Number;
  for (unsigned Reg : seq(Here.Reg, Here.Reg + Here.Bytes))
    Number.push_back(Reg < NumRegs ? P.S.Regs[Reg].byte(Nodes)
                                   : P.S.Status.C.bit(Nodes));
  if (Here.What == Kind::Remainder) {
    P.Remainder = Number[0];
    return Error::success();
  }
  if (Here.What == Kind::Difference)
    return P.Step.store(
        {P.Step.books().Spec.Result.Reg, evaluate(Here.Offset, P.Rounds)},
        Number[0], P.Known);
  if (Here.What == Kind::Cancellation)
    return P.Stages.cancel(Number, P.Step, P.Known);
  if (Here.What == Kind::Quotient) {
    if (Error E = P.Stages.noteQuotient(
            K.Spec, Number, evaluate(Here.Offset, P.Rounds), P.Step, P.Known))
      return E;
    for (auto [Byte, Id] : enumerate(Number))
      placeOf(Here.Reg + Byte, P.S) = Content::data(Id);
    return Error::success();
  }

  const Books &Old = P.Step.books();
  const auto *Leaves = Old.Spec.as<WithCarry>();
  if (Number.size() != size_t{Leaves != nullptr} ||
      (Leaves && Nodes[Number[0]].Max > 1))
    return createStringError("a stage does not leave its carry as a bit");
  Balance End = Old.finished(symbols::length());
  if (Leaves)
    End.Carries.push_back({Old.resultBytes(), Nodes.value(Number[0]) *
                                                  (Leaves->Borrows ? -1 : 1)});
  if (Error E = P.Step.settle(End, Old.resultBytes() + Here.Bytes, P.Known)
                    .takeError())
    return E;
  const NodeId Carry = Nodes.atom(Node::Kind::Input, 1);
  if (Leaves)
    placeOf(Here.Reg, P.S) = Content::data(Carry);
  Expected<std::shared_ptr<Books>> New = P.Stages.next(K.Spec, Old, Carry);
  if (!New)
    return New.takeError();
  P.Step = Ledger(*New, (*New)->opening());
  P.Stages.endStep();
  return Error::success();
}

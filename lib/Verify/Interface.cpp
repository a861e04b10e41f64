// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a contract gives a kernel on entry and demands on return, and the same
// seen from the other side when the kernel calls another.

#include "Verify/Executor.h"

using namespace karat;
using namespace llvm;

static bool inMemory(const Operand &O) {
  return O.Where == Operand::Kind::Memory;
}

static uint8_t byteMax(const Operand &O, unsigned Byte) {
  return maxUIntN(std::min(8U, O.Bits - 8 * Byte));
}

static bool keepsZeroRegister(const Contract &Spec) {
  return !(Spec.Scratch & regMask(1));
}

/// A byte of one of the kernel's own operands, or of its result.
static Content &placeOf(const Operand &O, unsigned Byte, State &S) {
  if (std::optional<Address> Base =
          inMemory(O) ? S.Mem.entryPointer(O.Reg) : std::nullopt)
    return *S.Mem.find(*Base + static_cast<int>(O.Offset + O.position(Byte)));
  return S.Regs[O.Reg + Byte];
}

static std::vector<NodeId> bytesOf(const Operand &O, State &S, Circuit &Nodes) {
  std::vector<NodeId> Number(O.bytes());
  for (unsigned Byte = 0; Byte != O.bytes(); ++Byte)
    Number[Byte] = placeOf(O, Byte, S).byte(Nodes);
  return Number;
}

State Executor::enter() {
  State S(Spec);
  // An index is made of its bits, so that what is derived from it has a table.
  if (const auto *Entry = Spec.as<TableEntry>()) {
    NodeId Position = 0;
    for (unsigned Bit = 0; Bit != Entry->Position.Bits; ++Bit)
      Position = Nodes.withBit(Position, Bit, Nodes.atom(Node::Kind::Input, 1));
    S.Regs[Entry->Position.Reg] = Content::data(Position);
  }
  for (const Operand *O : Spec.inputs())
    for (unsigned Byte = 0; Byte != O->bytes(); ++Byte) {
      Content &Place = placeOf(*O, Byte, S);
      if (Place.What == Content::Kind::Unknown)
        Place = Content::data(Nodes.atom(Node::Kind::Input, byteMax(*O, Byte)));
      Nodes.limit(Place.Id, byteMax(*O, Byte));
    }
  for (const Operand *O : Spec.inputs())
    Inputs.Entries.emplace_back(*O, bytesOf(*O, S, Nodes));
  Goal = Known.sumOfTerms(Spec, Inputs);
  if (Spec.as<Reduction>())
    Reducing.emplace(Spec, Goal, Inputs, Nodes, Known);
  if (Spec.as<Residue>())
    Residues.emplace(Spec, Goal, Nodes, Known);

  for (uint8_t Reg = 0; Reg != NumRegs; Reg += 2)
    if (std::optional<Address> Base = S.Mem.entryPointer(Reg))
      S.setPointer(Reg, *Base);
  if (std::optional<uint8_t> Reg = K.Spec.LengthReg) {
    S.Regs[*Reg] = Content::data(Length % 256);
    S.Regs[*Reg + 1] = Content::data(Length / 256);
  }
  if (keepsZeroRegister(Spec))
    S.Regs[1] = Content::data(0);
  for (auto [Reg, Value] : enumerate(S.Regs))
    if (Value.What == Content::Kind::Unknown)
      Value = {Content::Kind::Entry, 0, 0, static_cast<uint32_t>(Reg)};
  EntryRegs = S.Regs;
  return S;
}

Evidence Executor::evidence(const Contract &For, Facts::OperandReader Input,
                            bool OnEveryPath) {
  return {For,
          Input,
          Nodes,
          Known,
          Reducing && OnEveryPath ? &*Reducing : nullptr,
          Residues && OnEveryPath ? &*Residues : nullptr};
}

Expected<RegMask> Executor::checkReturn(State &S) {
  if (S.Status.InterruptsOff)
    return createStringError("returns with interrupts off");
  RegMask ResultRegs = 0;
  for (const Operand &O : Spec.outputs())
    ResultRegs |= inMemory(O) ? 0 : O.regs();
  Expected<RegMask> Clobbers =
      S.clobbersSince(EntryRegs, Spec.Scratch, ResultRegs);
  if (!Clobbers)
    return Clobbers;

  for (unsigned Byte = 0; Byte != Spec.Result.bytes(); ++Byte)
    if (placeOf(Spec.Result, Byte, S).What != Content::Kind::Data)
      return createStringError("byte %u of the result is not computed", Byte);
  std::vector<NodeId> Below;
  if (Spec.Shift || Spec.as<ShortRow>())
    for (Content Value : S.Remainder)
      Below.push_back(Value.byte(Nodes));
  std::vector<NodeId> Outputs;
  for (const Operand &O : Spec.outputs())
    append_range(Outputs, bytesOf(O, S, Nodes));
  Evidence Given = evidence(Spec, Inputs, /*OnEveryPath=*/true);
  if (Error E = std::visit(
          [&](auto &Kind) {
            return proveResult(Kind, Given, {Goal, Outputs, Below});
          },
          Spec.Meaning))
    return E;
  return Clobbers;
}

/// The first byte of a callee's memory operand.
static Expected<Address> argumentAddress(const Operand &O, const State &S) {
  if (std::optional<Address> Pointer = S.pointer(O.Reg))
    return *Pointer + static_cast<int>(O.Offset);
  return createStringError("the callee needs a known address in r%u", O.Reg);
}

static Expected<std::vector<NodeId>> readArgument(const Operand &O, State &S,
                                                  Circuit &Nodes) {
  Address At{};
  if (inMemory(O))
    if (Error E = argumentAddress(O, S).moveInto(At))
      return E;
  std::vector<NodeId> Number;
  for (unsigned Byte = 0; Byte != O.bytes(); ++Byte) {
    Content Value;
    if (!inMemory(O))
      Value = S.Regs[O.Reg + Byte];
    else if (Error E = S.Mem.load(At + static_cast<int>(Byte)).moveInto(Value))
      return E;
    Number.push_back(Value.byte(Nodes));
    if (Nodes[Number.back()].Max > byteMax(O, Byte))
      return createStringError("an argument may exceed the callee's %u bits",
                               O.Bits);
  }
  return Number;
}

/// Refuses an overlap between \p Output and an input that \p Callee does not
/// allow.
static Error checkApart(const Contract &Caller, const Contract &Callee,
                        const Operand &Output, Address To, const State &S) {
  for (const Operand *O : Callee.inputs()) {
    const auto *R = Callee.as<Reduction>();
    bool IsModulus = R && O == &R->Modulus;
    if (!inMemory(*O) || O->Reg == Output.Reg ||
        (Callee.MayOverlap && !IsModulus))
      continue;
    Address From{};
    if (Error E = argumentAddress(*O, S).moveInto(From))
      return E;
    // Objects that a caller has in place are apart, or else start together.
    bool Alias = S.Mem.mayAlias(To.Base, From.Base);
    bool Meet = (Alias || To.Base == From.Base) &&
                To.Offset < From.Offset + static_cast<int>(O->bytes()) &&
                From.Offset < To.Offset + static_cast<int>(Output.bytes());
    if ((Alias && Caller.MayOverlap) ||
        (Meet && !(Callee.InPlace && To.Offset == From.Offset)))
      return createStringError("the callee's result may overlap its operand");
  }
  return Error::success();
}

Error karat::checkConvention(const Contract &Caller, const Contract &Callee,
                             const State &S) {
  if (Caller.Target.Family != Callee.Target.Family ||
      Caller.Target.LongPC != Callee.Target.LongPC ||
      Caller.Target.HasCall < Callee.Target.HasCall)
    return createStringError("the callee is for another core");
  if (Caller.Time == Timing::BranchFree && Callee.Time != Timing::BranchFree)
    return createStringError("the callee is not branch-free");
  if (Callee.hasReversed())
    return createStringError("a callee cannot have big-endian operands");
  if (keepsZeroRegister(Callee) && !S.Regs[1].isSame(Content::data(0)))
    return createStringError("the callee needs r1 to be zero");
  if (S.Status.InterruptsOff)
    return createStringError("calls with interrupts off");
  return Error::success();
}

Error Executor::call(const Kernel &Callee, State &S) {
  if (Error E = checkConvention(Spec, Callee.Spec, S))
    return E;
  if (Error E = Callee.Spec.validate())
    return E;
  unsigned N = 0;
  if (std::optional<uint8_t> Reg = Callee.Spec.LengthReg) {
    if (!S.Regs[*Reg].isConcrete() || !S.Regs[*Reg + 1].isConcrete())
      return createStringError("the callee's length is not a constant");
    N = S.Regs[*Reg].Id + 256 * S.Regs[*Reg + 1].Id;
  }
  Expected<Proof> Proved = ProveCallee(Callee, N);
  if (!Proved)
    return Proved.takeError();
  Contract Sub = Callee.Spec.atLength(N);

  OperandBytes Arguments;
  for (const Operand *O : Sub.inputs())
    if (Error E = readArgument(*O, S, Nodes)
                      .moveInto(Arguments.Entries.emplace_back(*O, 0).second))
      return E;
  SmallVector<std::pair<Operand, Address>, 2> Outputs;
  for (const Operand &O : Sub.outputs()) {
    Address &To = Outputs.emplace_back(O, Address{}).second;
    if (!inMemory(O))
      continue;
    if (Error E = argumentAddress(O, S).moveInto(To))
      return E;
    if (Error E = checkApart(Spec, Sub, O, To, S))
      return E;
  }
  Evidence Given = evidence(Sub, Arguments, !OpenBranches);
  Expected<std::vector<NodeId>> Result = std::visit(
      [&](auto &Kind) { return assumeResult(Kind, Given); }, Sub.Meaning);
  if (!Result)
    return Result.takeError();

  for (unsigned Reg = 0; Reg != NumRegs; ++Reg)
    if (Proved->Clobbers & regMask(Reg))
      S.Regs[Reg] = Content();
  S.Status = Flags();
  Bytes Left = *Result;
  for (const auto &[O, To] : Outputs)
    for (unsigned Byte = 0; Byte != O.bytes(); ++Byte) {
      Content Value = Content::data(Left.consume_front());
      if (!inMemory(O))
        S.Regs[O.Reg + Byte] = Value;
      else if (Error E = S.Mem.store(To + static_cast<int>(Byte), Value))
        return E;
    }
  assert(Left.empty() && "the rule made too many bytes");
  S.Cycles += Proved->Price.Cycles;
  noteStack(S, Spec.Target.returnAddressBytes() + Proved->Price.Stack);
  return Error::success();
}

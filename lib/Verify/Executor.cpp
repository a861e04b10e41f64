// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/Executor.h"

#include "Verify/Alu.h"

using namespace karat;
using namespace llvm;

/// The longest that a kernel may keep interrupts waiting, in cycles.
constexpr unsigned MaxInterruptDelay = 8;

Executor::Executor(const Kernel &K, unsigned Length,
                   std::vector<unsigned> Targets, CalleeProver ProveCallee,
                   bool GuessSigns)
    : K(K), Spec(K.Spec.atLength(Length)), Length(Length),
      Targets(std::move(Targets)), ProveCallee(ProveCallee),
      HintsAt(K.Code.size()), Nodes(GuessSigns) {
  for (const Hint &H : K.Hints)
    if (H.Position < HintsAt.size())
      HintsAt[H.Position].push_back(&H);

  // Several times what the slowest sensible loop needs.
  uint64_t Work = Spec.Result.bytes();
  for (const Term &T : Spec.Terms)
    Work += uint64_t{T.A.bytes() + 8} * (T.B ? T.B->bytes() + 8 : 8);
  Work += uint64_t{modulusBytes(Spec)} * modulusBytes(Spec);
  MaxSteps = std::min<uint64_t>(64 * Work, 1U << 26) + 8 * K.Code.size();
}

Expected<Proof> Executor::run() {
  State S = enter();
  while (!S.Returned)
    if (Error E = step(S))
      return E;
  Expected<RegMask> Clobbers = checkReturn(S);
  if (!Clobbers)
    return Clobbers.takeError();
  return Proof{{S.Cycles, 0, DeepestStack}, *Clobbers};
}

void Executor::noteStack(const State &S, unsigned Extra) {
  DeepestStack = std::max(DeepestStack, Extra - S.Mem.stackPointer().Offset);
}

Error Executor::step(State &S) {
  if (S.Next >= K.Code.size())
    return createStringError("control runs past the last instruction");
  Current = S.Next++;
  Nodes.setOrigin(Current);
  if (++Steps > MaxSteps || Nodes.size() > 4 * MaxSteps)
    return createStringError("the kernel does not return in time");
  if (Error E = applyHints(S))
    return E;

  const Instr &I = K.Code[Current];
  if (S.HalfOfStackPointer && I.Op != Opcode::Out && I.Op != Opcode::Label)
    return createStringError("only half of the stack pointer has been written");
  unsigned Time = cycles(I, Spec.Target);
  S.Cycles += Time;
  // An interrupt is taken only after the instruction that follows the one that
  // enables it, so that one must leave it enabled.
  bool MayDisable =
      I.Op == Opcode::Cli || (I.Op == Opcode::Out && I.Imm == PortSREG);
  bool Waiting =
      S.Status.InterruptsOff || (S.CyclesWithoutInterrupts && MayDisable);
  S.CyclesWithoutInterrupts = Waiting ? S.CyclesWithoutInterrupts + Time : 0;
  if (S.CyclesWithoutInterrupts >= MaxInterruptDelay)
    return createStringError("interrupts stay off for more than %u cycles",
                             MaxInterruptDelay);
  if (executeAlu(I, S, Nodes))
    return Error::success();
  if (Error E = execute(I, S))
    return E;
  noteStack(S);
  return Error::success();
}

Error Executor::execute(const Instr &I, State &S) {
  switch (I.Op) {
  case Opcode::Ld:
  case Opcode::LdInc:
  case Opcode::LdDec:
  case Opcode::St:
  case Opcode::StInc:
  case Opcode::StDec:
    return accessMemory(I, S);
  case Opcode::Push:
    return S.Mem.push(S.Regs[I.Rd]);
  case Opcode::Pop:
    return S.Mem.pop().moveInto(S.Regs[I.Rd]);
  case Opcode::In:
    return readPort(I, S);
  case Opcode::Out:
    return writePort(I, S);
  case Opcode::Cli:
    S.Status.InterruptsOff = true;
    return Error::success();
  case Opcode::Rjmp:
    S.Next = Targets[Current];
    return Error::success();
  case Opcode::Breq:
  case Opcode::Brne:
  case Opcode::Brcs:
  case Opcode::Brcc:
  case Opcode::Brts:
  case Opcode::Brtc:
  case Opcode::Sbrc:
  case Opcode::Sbrs:
  case Opcode::Cpse:
    return branch(I, S);
  case Opcode::CallLabel:
    return S.callLabel(Targets[Current], Spec.Target.returnAddressBytes());
  case Opcode::Rcall:
  case Opcode::Call:
    return call(*K.Callees[I.Imm], S);
  case Opcode::Ret:
    return S.returnFromCall(Spec.Target.returnAddressBytes());
  default:
    return createStringError("the instruction is not modelled");
  }
}

Error Executor::accessMemory(const Instr &I, State &S) {
  std::optional<Address> Pointer = S.pointer(I.Rr);
  if (!Pointer)
    return createStringError("the address is not a fixed distance from an "
                             "operand, the result or the stack pointer");
  Address At = *Pointer + I.Imm;
  if (I.Op == Opcode::LdDec || I.Op == Opcode::StDec)
    S.setPointer(I.Rr, At = At + -1);
  if (I.Op == Opcode::LdInc || I.Op == Opcode::StInc)
    S.setPointer(I.Rr, At + 1);
  if (operandForm(I.Op) == OperandForm::Store)
    return S.Mem.store(At, S.Regs[I.Rd]);
  return S.Mem.load(At).moveInto(S.Regs[I.Rd]);
}

Error Executor::readPort(const Instr &I, State &S) {
  Content &Rd = S.Regs[I.Rd];
  switch (I.Imm) {
  case PortSPL:
    Rd = Content::low(S.Mem.stackPointer());
    return Error::success();
  case PortSPH:
    Rd = Content::high(S.Mem.stackPointer());
    return Error::success();
  case PortSREG:
    Rd = {Content::Kind::Status, 0, 0,
          static_cast<uint32_t>(SavedStatus.size())};
    SavedStatus.push_back(S.Status);
    return Error::success();
  default:
    return createStringError("reads a port other than SPL, SPH and SREG");
  }
}

// No interrupt may come between the two halves of the stack pointer. A classic
// core runs one more instruction after SREG enables interrupts; the others hold
// interrupts off by themselves from a write to SPL until the next `out`.
Error Executor::writePort(const Instr &I, State &S) {
  Content Value = S.Regs[I.Rd];
  bool Classic = Spec.Target.Family == CoreFamily::Classic;
  auto Torn = [] {
    return createStringError(
        "an interrupt could find half of the stack pointer written");
  };
  if (I.Imm == PortSREG) {
    if (Value.What != Content::Kind::Status)
      return createStringError("SREG may only be restored from a copy");
    if (S.HalfOfStackPointer && !(Classic && S.Status.InterruptsOff))
      return Torn();
    S.Status = SavedStatus[Value.Id];
    return Error::success();
  }
  if (I.Imm != PortSPL && I.Imm != PortSPH)
    return createStringError("writes a port other than SPL, SPH and SREG");
  if (!S.HalfOfStackPointer) {
    if (Classic ? !S.Status.InterruptsOff : I.Imm != PortSPL)
      return Torn();
    S.HalfOfStackPointer = {I.Imm, Value};
    return Error::success();
  }
  auto [FirstPort, First] = *S.HalfOfStackPointer;
  S.HalfOfStackPointer.reset();
  if (FirstPort == I.Imm)
    return Torn();
  std::optional<Address> To = I.Imm == PortSPL ? Content::address(Value, First)
                                               : Content::address(First, Value);
  if (!To)
    return createStringError("the new stack pointer is not a known address");
  return S.Mem.setStackPointer(*To);
}

Error Executor::branch(const Instr &I, State &S) {
  unsigned Branch = Current, Target = Targets[Branch];
  auto Take = [&](State &Path) {
    bool IsSkip = operandForm(I.Op) != OperandForm::Label;
    unsigned Extra = IsSkip ? sizeInBytes(K.Code[Target - 1]) / 2 : 1;
    Path.Cycles += Extra;
    Path.CyclesWithoutInterrupts += Path.Status.InterruptsOff ? Extra : 0;
    Path.Next = Target;
  };
  NodeId Condition = takenCondition(I, S, Nodes);
  if (isConstant(Condition)) {
    if (Condition)
      Take(S);
    return Error::success();
  }
  if (Spec.Time == Timing::BranchFree)
    return createStringError("the branch depends on an operand or an address, "
                             "but the kernel must be branch-free");
  constexpr unsigned MaxOpenBranches = 8;
  if (++OpenBranches > MaxOpenBranches)
    return createStringError("the arms of the branch do not join");

  // Advance whichever path is behind until the two meet.
  State Taken = S;
  Take(Taken);
  auto Progress = [](const State &Path) {
    return std::tuple(Path.Returned, -int64_t{Path.CallDepth}, Path.Next);
  };
  while (Progress(Taken) != Progress(S) && !(Taken.Returned && S.Returned))
    if (Error E = step(Progress(Taken) < Progress(S) ? Taken : S))
      return E;
  --OpenBranches;
  Current = Branch;
  Nodes.setOrigin(Branch);
  return join(Condition, Taken, S);
}

Error Executor::join(NodeId Condition, State &Taken, State &S) {
  if (Taken.Cycles != S.Cycles)
    return createStringError("the arms of the branch differ by " +
                             Twine(AbsoluteDifference(Taken.Cycles, S.Cycles)) +
                             " cycles");
  if (Taken.Mem.stackPointer().Offset != S.Mem.stackPointer().Offset ||
      Taken.HalfOfStackPointer || S.HalfOfStackPointer ||
      Taken.Status.InterruptsOff || S.Status.InterruptsOff)
    return createStringError("the arms of the branch must join with the same "
                             "stack, and with interrupts restored");

  auto Select = [&](Content IfNot, Content IfTaken) {
    if (IfNot.isSame(IfTaken))
      return IfNot;
    if (IfNot.What != Content::Kind::Data || IfTaken.What != IfNot.What)
      return Content();
    return Content::data(Nodes.select(Condition, IfTaken.Id, IfNot.Id));
  };
  for (auto [Mine, Theirs] : zip_equal(S.Regs, Taken.Regs))
    Mine = Select(Mine, Theirs);
  for (Content Flags::*Flag : {&Flags::C, &Flags::Z, &Flags::T})
    S.Status.*Flag = Select(S.Status.*Flag, Taken.Status.*Flag);
  S.Mem.merge(Taken.Mem, Select);
  for (const auto &[Name, Theirs] : Taken.Names)
    if (auto [It, IsNew] = S.Names.try_emplace(Name, Theirs); !IsNew)
      It->second = Select(It->second, Theirs);
  for (auto [Mine, Theirs] : zip(S.Remainder, Taken.Remainder))
    Mine = Select(Mine, Theirs);
  return Error::success();
}

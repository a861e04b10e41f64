// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/Induction.h"

#include "Verify/Alu.h"
#include "Verify/InductionPaths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace karat::induction;
using namespace llvm;

Index induction::evaluate(const Index &E, const RoundValues &Rounds,
                          unsigned Offsets) {
  return E.substitute([&](unsigned Symbol) -> Index {
    if (Symbol <= symbols::Length + Offsets || symbols::isPointer(Symbol))
      return Index::symbol(Symbol);
    auto It = Rounds.find(Symbol - symbols::Rounds);
    return It == Rounds.end() ? 0 : It->second;
  });
}

static StepFunction evaluateEdges(StepFunction F, const RoundValues &Rounds,
                                  unsigned Offsets) {
  for (Plateau &Each : F)
    for (Index &Edge : Each.Where.NotNegative)
      Edge = evaluate(Edge, Rounds, Offsets);
  return F;
}

Content &induction::placeOf(unsigned Reg, State &S) {
  return Reg == Invariant::CarryFlag ? S.Status.C
         : Reg == Invariant::TFlag   ? S.Status.T
                                     : S.Regs[Reg];
}

/// Gives \p Visit each register that \p Holds has a counter in, and its value.
static void forEachCounter(const Invariant &Holds, const RoundValues &Rounds,
                           function_ref<void(unsigned, const Index &)> Visit) {
  for (const Invariant::Counter &Each : Holds.Counters) {
    Index Value = evaluate(Each.Value, Rounds);
    for (unsigned Reg = Each.Reg; Reg != Each.Reg + Each.Bytes; ++Reg) {
      Visit(Reg, Value % (Reg < NumRegs ? 256 : 2));
      Value = Value / 256;
    }
  }
}

static const Invariant::Carry *accumulatorOf(const Invariant &Holds) {
  bool Found = Holds.Carries.size() == 1 && Holds.Carries.front().Accumulates;
  return Found ? &Holds.Carries.front() : nullptr;
}

Balance Induction::balanceOf(const Invariant &Holds, const RoundValues &Rounds,
                             Path &P) {
  State &S = P.S;
  if (Holds.WholeProductOf)
    return P.Step.books().finished(evaluate(*Holds.WholeProductOf, Rounds));
  Balance B{{evaluateEdges(Holds.Done.Written, Rounds, 1),
             evaluateEdges(Holds.Done.Products, Rounds, 2)},
            {}};
  for (const Invariant::Carry &Each : Holds.Carries) {
    std::vector<NodeId> Number;
    for (unsigned Reg : Each.Regs)
      Number.push_back(Reg < NumRegs ? S.Regs[Reg].byte(Nodes)
                                     : placeOf(Reg, S).bit(Nodes));
    B.Carries.push_back({evaluate(Each.Offset, Rounds),
                         Arithmetic.spelledOut(Number) * Each.Factor});
  }
  return B;
}

/// Returns what Ledger::settle() does.
Expected<Dyadic> Induction::checkInvariant(const Loop &L, const Index &Round,
                                           Path &P, bool Exactly) {
  if (!P.Known.imply(within(Round, 0, L.Limit)))
    return createStringError("the loop may run more rounds than it states");
  RoundValues Rounds = L.Outer;
  Rounds[L.Holds.Depth] = Round;
  std::optional<unsigned> Wrong;
  forEachCounter(L.Holds, Rounds, [&](unsigned Reg, const Index &Value) {
    std::optional<Index> Held = Control.valueOf(placeOf(Reg, P.S));
    if (!Held || !P.Known.imply(sameValue(*Held, Value)))
      Wrong = Reg;
  });
  if (Wrong)
    return createStringError("r%u is not what the loop's invariant states",
                             *Wrong);
  for (const Invariant::Carry &Each : L.Holds.Carries)
    for (unsigned Reg : Each.Regs)
      if (Reg < NumRegs && Nodes[P.S.Regs[Reg].byte(Nodes)].Max > Each.Max)
        return createStringError("r%u may be more than its invariant states",
                                 Reg);

  // A whole product fits its bytes, so a congruence modulo those shows it.
  const Contract &Spec = P.Step.books().Spec;
  Index Length = symbols::length();
  if (L.Holds.WholeProductOf) {
    Length = evaluate(*L.Holds.WholeProductOf, Rounds);
    if (Spec.Result.bytes() != 2 || K.Spec.as<Reduction>() ||
        !P.Known.imply(within(Length, 0, symbols::length() + 1)))
      return createStringError("the result has no room for the whole product");
  }
  const auto *Returned = Spec.as<WithCarry>();
  Index Modulus = Spec.Result.bytes() * Length +
                  (Returned ? Returned->High.bytes() : Spec.Shift != 0);
  return P.Step.settle(balanceOf(L.Holds, Rounds, P),
                       Exactly ? std::nullopt : std::optional(Modulus),
                       P.Known);
}

void Induction::assumeInvariant(const Loop &L, Path &P) {
  P.S = L.Fixed;
  P.Known.assume(within(L.Round, 0, L.Limit));
  P.Rounds[L.Holds.Depth] = L.Round;
  for (const Invariant::Carry &Each : L.Holds.Carries)
    for (unsigned Reg : Each.Regs) {
      // See repeatLoop() for the top byte of an accumulator.
      bool HasRoom = &Each == accumulatorOf(L.Holds) && Reg == Each.Regs.back();
      placeOf(Reg, P.S) = Content::data(Nodes.atom(
          Node::Kind::Input,
          Reg < NumRegs ? std::min<int>(Each.Max, UINT8_MAX - HasRoom) : 1));
    }
  forEachCounter(L.Holds, P.Rounds, [&](unsigned Reg, const Index &Value) {
    placeOf(Reg, P.S) = Control.make(Value);
  });
  P.Step = P.Step.from(balanceOf(L.Holds, P.Rounds, P));
  P.Stages.endStep();
}

/// A guess, since each round is checked to leave the other registers alone.
RegMask Induction::writtenInLoop() const {
  RegMask Written = 0, SoFar = 0;
  for (unsigned At = Current; At != K.Code.size(); ++At) {
    const Instr &I = K.Code[At];
    SoFar |= writtenRegs(I);
    if (operandForm(I.Op) == OperandForm::Label && Targets[At] == Current)
      Written = SoFar;
  }
  return Written;
}

/// The least value of an accumulator whose top byte is full.
static Dyadic fullValue(const Invariant::Carry &Total) {
  return Dyadic(UINT8_MAX).scaled(8 * int(Total.Regs.size() - 1));
}

Error Induction::enterLoop(const Invariant &Holds, Path &P) {
  Loop L{Holds,
         Index::symbol(NextSymbol++),
         evaluate(Holds.Rounds, P.Rounds),
         P.Rounds,
         P.S,
         P.Frame,
         P.Stages.stage(),
         0};
  std::optional<Index> First =
      Holds.StartsAt ? Control.pairAt(P.S, *Holds.StartsAt) : Index(0);
  if (!First)
    return createStringError("the loop's first round is not known");
  if (Error E = checkInvariant(L, *First, P, /*Exactly=*/false).takeError())
    return E;
  if (const Invariant::Carry *Total = accumulatorOf(Holds)) {
    for (unsigned Reg : reverse(Total->Regs))
      L.FirstTotal =
          L.FirstTotal.scaled(8) + Nodes[placeOf(Reg, P.S).byte(Nodes)].Max;
    if (!(L.FirstTotal < fullValue(*Total)))
      return createStringError("the accumulator may be full from the start");
  }

  RegMask Written = writtenInLoop();
  for (const Invariant::Carry &Each : Holds.Carries)
    for (unsigned Reg : Each.Regs)
      Written |= Reg < NumRegs ? regMask(Reg) : 0;
  for (auto [Reg, Value] : enumerate(L.Fixed.Regs))
    if (Written & regMask(Reg))
      Value = Content();
  L.Fixed.Status = Flags();
  assumeInvariant(L, P);
  P.Loops.push_back(std::make_shared<const Loop>(std::move(L)));
  return Error::success();
}

static bool keeps(State Fixed, State &S) {
  auto Keeps = [](Content Old, Content New) {
    return Old.What == Content::Kind::Unknown || Old.isSame(New);
  };
  Address Top = Fixed.Mem.stackPointer();
  if (Top.Offset != S.Mem.stackPointer().Offset)
    return false;
  for (Address At = Top + 1; At.Offset <= 0; At = At + 1)
    if (!Keeps(*Fixed.Mem.find(At), *S.Mem.find(At)))
      return false;
  return std::equal(Fixed.Regs.begin(), Fixed.Regs.end(), S.Regs.begin(),
                    Keeps);
}

Error Induction::repeatLoop(const Loop &L, Path &P) {
  if (!keeps(L.Fixed, P.S) || !(L.Frame == P.Frame) ||
      L.Stage != P.Stages.stage())
    return createStringError("a round of the loop changes the stack, or a "
                             "register that its invariant leaves out");
  const Invariant::Carry *Total = accumulatorOf(L.Holds);
  Expected<Dyadic> Growth = checkInvariant(L, L.Round + 1, P, Total != nullptr);
  if (!Growth || !Total)
    return Growth.takeError();

  // If a round only adds products to the accumulator, then few enough rounds
  // cannot fill its top byte.
  auto IsOwnRound = [&](unsigned Symbol) {
    return Symbol == symbols::Rounds + L.Holds.Depth;
  };
  int64_t Room = *partition_point(seq<int64_t>(1, 1 << 17), [&](int64_t N) {
    return L.FirstTotal * Total->Factor + *Growth * N <
           fullValue(*Total) * Total->Factor;
  });
  if (P.Loops.back().get() != &L || P.Step.hasStores() || Total->Factor < 1 ||
      L.Holds.WholeProductOf || K.Spec.as<ShortRow>() ||
      Total->Offset.mentions(IsOwnRound) ||
      !P.Known.imply(atMost(L.Limit, Room)))
    return createStringError("the accumulator may overflow");
  return Error::success();
}

Path Induction::enter() {
  const Contract &Spec = K.Spec;
  const auto All =
      Spec.as<Reduction>()
          ? ReductionStages::open(Spec, Arithmetic, Nodes)
          : std::make_shared<Books>(Books::asSum(Spec), Arithmetic, Nodes);
  Path P{State(Spec.atLength(0)), {}, Ledger(All, All->opening()), {}, {}};
  P.Known.assume(within(All->resultBytes(), 0, 1 << 16));
  for (auto [Reg, Value] : enumerate(P.S.Regs))
    Value = {Content::Kind::Entry, 0, 0, static_cast<uint32_t>(Reg)};
  for (auto [Reg, Id] : All->RegisterInputs)
    P.S.Regs[Reg] = Content::data(Id);
  for (uint8_t Reg = 0; Reg != NumRegs; Reg += 2)
    if (P.S.Mem.entryPointer(Reg))
      Control.setPair(P.S, Reg, symbols::pointer(Reg));
  if (std::optional<uint8_t> Reg = Spec.LengthReg) {
    P.S.Regs[*Reg] = Control.make(symbols::length() % 256);
    P.S.Regs[*Reg + 1] = Control.make(symbols::length() / 256);
  }
  if (!(Spec.Scratch & regMask(1)))
    P.S.Regs[1] = Content::data(0);
  EntryRegs = P.S.Regs;
  return P;
}

Error Induction::checkReturn(Path &P) {
  if (K.Spec.as<Reduction>() &&
      P.Stages.stage() != ReductionStages::Stage::Correct &&
      !P.Known.imply(sameValue(symbols::length(), 0)))
    return createStringError("returns before the last stage of the reduction");
  const Books &All = P.Step.books();
  Balance End = All.finished(symbols::length());
  Index Modulus = All.resultBytes();
  RegMask ResultRegs = 0;
  if (K.Spec.Shift) {
    if (Nodes[P.Remainder].Max >> K.Spec.Shift)
      return createStringError("the remainder may reach into the result");
    End.Carries.push_back({0, Nodes.value(P.Remainder)});
    Modulus = Modulus + 1;
  }
  if (const Operand High = All.Spec.outputs().back();
      High.Where == Operand::Kind::Registers) {
    const auto *Returned = All.Spec.as<WithCarry>();
    std::vector<NodeId> Number(High.bytes());
    for (auto [Byte, Id] : enumerate(Number))
      Id = P.S.Regs[High.Reg + Byte].byte(Nodes);
    End.Carries.push_back(
        {Modulus, Arithmetic.spelledOut(Number) *
                      (Returned && Returned->Borrows ? -1 : 1)});
    Modulus = Modulus + High.bytes();
    ResultRegs = High.regs();
  }
  Expected<RegMask> Clobbers =
      P.S.clobbersSince(EntryRegs, K.Spec.Scratch, ResultRegs);
  if (!Clobbers)
    return Clobbers.takeError();
  Found.Clobbers |= *Clobbers;
  return P.Step.settle(End, Modulus, P.Known).takeError();
}

Error Induction::accessMemory(const Instr &I, Path &P) {
  std::optional<Index> Pointer = Control.pairAt(P.S, I.Rr);
  bool Down = I.Op == Opcode::LdDec || I.Op == Opcode::StDec,
       Up = I.Op == Opcode::LdInc || I.Op == Opcode::StInc;
  Index Address = (Pointer.value_or(0) + I.Imm - Down).reduced(1 << 16);
  const std::optional<Place> At = P.Step.books().placeAt(Address);
  if (!At || (K.Spec.as<Reduction>() && !P.Frame.isOpen()))
    return createStringError(
        "the address is not a known distance from an operand or the result");
  if (Down || Up)
    Control.setPair(P.S, I.Rr, Address + Up);
  if (operandForm(I.Op) == OperandForm::Store)
    return P.Step.store(*At, P.S.Regs[I.Rd].byte(Nodes), P.Known);
  Expected<NodeId> Byte = P.Step.load(*At, P.Known);
  if (!Byte)
    return Byte.takeError();
  P.S.Regs[I.Rd] = Content::data(*Byte);
  return Error::success();
}

/// Leaves the ways that are possible to Waiting.
Error Induction::branch(const Instr &I, Path &P) {
  std::optional<Counts::Condition> Test = Control.conditionOf(I, P.S);
  if (!Test || Test->Tested.mentions(symbols::isPointer))
    return createStringError("the branch depends on an operand or an address");
  constexpr unsigned MaxBranches = 40;
  if (++P.Branches > MaxBranches)
    return createStringError("a loop has no invariant");
  Test->Tested = P.Known.simplified(Test->Tested);
  for (bool Zero : {false, true}) {
    Path Way = P;
    Way.Known.assume(Zero ? sameValue(Test->Tested, 0)
                          : below(0, Test->Tested));
    if (Zero == Test->TakenIfZero)
      Way.S.Next = Targets[Current];
    if (!Way.Known.areContradictory())
      Waiting.push_back(std::move(Way));
  }
  return Error::success();
}

Error Induction::execute(const Instr &I, Path &P) {
  State &S = P.S;
  if (K.Spec.as<Reduction>()) {
    Expected<bool> Done = P.Frame.execute(ArrayRef(K.Code).drop_front(Current),
                                          K.Spec.Target, S, Control);
    if (!Done || *Done)
      return Done.takeError();
  }
  if (Control.execute(I, S) || executeAlu(I, S, Nodes))
    return Error::success();
  if (operandForm(I.Op) == OperandForm::Load ||
      operandForm(I.Op) == OperandForm::Store)
    return accessMemory(I, P);
  switch (I.Op) {
  case Opcode::Push:
    return S.Mem.push(S.Regs[I.Rd]);
  case Opcode::Pop:
    return S.Mem.pop().moveInto(S.Regs[I.Rd]);
  case Opcode::Rjmp:
    S.Next = Targets[Current];
    return Error::success();
  case Opcode::CallLabel:
    return S.callLabel(Targets[Current], K.Spec.Target.returnAddressBytes());
  case Opcode::Rcall:
  case Opcode::Call:
    return callProduct(*K.Callees[I.Imm], P);
  case Opcode::Ret:
    return S.returnFromCall(K.Spec.Target.returnAddressBytes());
  default:
    return createStringError("induction does not model the instruction");
  }
}

/// Follows \p P until it branches, returns or comes round a loop.
Error Induction::follow(Path P) {
  constexpr unsigned MaxSteps = 50'000;
  while (!P.S.Returned) {
    if (P.S.Next >= K.Code.size())
      return createStringError("control runs past the last instruction");
    Current = P.S.Next++;
    Nodes.setOrigin(Current);
    if (++Steps > MaxSteps)
      return createStringError("a loop has no invariant");
    const Instr &I = K.Code[Current];
    if (Counts::isBranch(I))
      return branch(I, P);
    auto Holds = find_if(K.Invariants, [&](const auto &Each) {
      return I.Op == Opcode::Label && Each->Label == I.Imm;
    });
    if (Holds != K.Invariants.end() && (*Holds)->Marks) {
      if (Error E = passLandmark(*(*Holds)->Marks, P))
        return E;
    } else if (Holds != K.Invariants.end()) {
      for (const std::shared_ptr<const Loop> &Entered : P.Loops)
        if (&Entered->Holds == Holds->get())
          return repeatLoop(*Entered, P);
      if (Error E = enterLoop(**Holds, P))
        return E;
    }
    if (Error E = execute(I, P))
      return E;
    if (Error E = P.Frame.checkStack(P.S))
      return E;
    Found.Price.Stack =
        std::max<unsigned>(Found.Price.Stack, -P.S.Mem.stackPointer().Offset);
  }
  return checkReturn(P);
}

Expected<Proof> Induction::run() {
  Waiting.push_back(enter());
  while (!Waiting.empty()) {
    Path Next = std::move(Waiting.back());
    Waiting.pop_back();
    if (Error E = follow(std::move(Next)))
      return E;
  }
  return Found;
}

Expected<Proof> karat::proveByInduction(const Kernel &K,
                                        ArrayRef<unsigned> Targets,
                                        unsigned &Position) {
  if (Error E = K.Spec.as<Reduction>() ? ReductionStages::admit(K.Spec)
                                       : Books::admit(Books::asSum(K.Spec)))
    return E;
  return Induction(K, Targets, Position).run();
}

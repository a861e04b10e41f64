// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The spiller's pointers and spill slots.

#include "AVR/Sequences.h"
#include "RegAlloc/Spiller.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

int Spiller::regionAt(uint8_t Entry) {
  for (int I = 1, E = Regions.size(); I < E; ++I)
    if (Regions[I].Entry == Entry)
      return I;
  Region &New = Regions.emplace_back();
  New.Entry = Entry;
  New.Pinned = (R.Usable & regMask(Entry, 2)) != regMask(Entry, 2);
  New.Reg = Entry >= RegX && (R.InLoop || !New.Pinned) ? Entry : 0;
  bool Stays = New.Pinned || New.Reg;
  New.Low = newWeb({Entry, /*OnEntry=*/true, Stays});
  New.High = newWeb({uint8_t(Entry + 1), /*OnEntry=*/true, Stays});
  New.Needed.resize(Ops.size());
  Used += New.Pinned ? 0 : 2;
  return int(Regions.size()) - 1;
}

unsigned Spiller::nextNeed(int Index) const {
  const BitVector &Needed = Regions[Index].Needed;
  unsigned Next = Needed.find_first_in(Now, Needed.size());
  // A pointer that was saved in this object needs it too.
  for (int I = 1, E = Regions.size(); I < E; ++I) {
    const Region &Other = Regions[I];
    if (I != Index && !Other.inRegisters() &&
        (Other.SavedLow.Region == Index || Other.SavedHigh.Region == Index))
      Next = std::min(Next, nextNeed(I));
  }
  return Next;
}

/// Whether a displacement reaches the byte as things stand.
bool Spiller::reaches(int Index, int Offset) const {
  const Region &Object = Regions[Index];
  return Object.Reg > RegX && Offset >= Object.Current &&
         Offset <= Object.Current + MaxDisplacement;
}

/// The pointer register that is cheapest to take, in rough tenths of a cycle.
uint8_t Spiller::choosePointerRegister(int Index, int Offset) const {
  const Region &Object = Regions[Index];
  bool IsInput = Index != StackRegion && Index != ResultRegion;
  uint8_t Best = 0;
  int BestCost = INT_MAX;
  for (uint8_t Reg : {RegZ, RegY, RegX}) {
    const auto *Holder =
        find_if(Regions, [&](const Region &Other) { return Other.Reg == Reg; });
    if ((R.Usable & regMask(Reg, 2)) != regMask(Reg, 2) ||
        (Holder != Regions.end() && Holder->Locked))
      continue;
    int Cost = 0;
    if (Holder != Regions.end())
      if (unsigned Need = nextNeed(int(Holder - Regions.begin()));
          Need != Never)
        Cost += (Holder == Regions.begin() ? 20 : 50) +
                int(2000 / (Need - Now + 10));
    if (Reg == RegX) {
      int Start = Object.inRegisters() ? Object.Current : Object.SavedCurrent;
      constexpr int Leaning[] = {0, 0, -60, 60};
      Cost += !IsInput ? 150
                       : (Offset == Start ? -5 : 20) +
                             Leaning[policy().InputPointer];
    }
    if (Reg == RegZ && ResultRegion != NoRegion && Index != ResultRegion)
      Cost += 100;
    if (Cost < BestCost) {
      BestCost = Cost;
      Best = Reg;
    }
  }
  return Best;
}

void Spiller::evictPointer(int Index) {
  Region &Object = Regions[Index];
  if (Index != StackRegion && Index != ResultRegion &&
      nextNeed(Index) == Never) {
    // It is given up, so what was loaded through it has no home any more.
    for (ValueId V : Resident)
      if (Values[V].At.Region == Index)
        Values[V].At = Home();
    giveBack(Object.SavedLow);
    giveBack(Object.SavedHigh);
  } else if (Index != StackRegion && !Object.SavedLow) {
    Object.SavedHigh = stash(Object.High, Object.LastUse, Index);
    Object.SavedLow = stash(Object.Low, Object.LastUse, Index);
    Object.SavedCurrent = Object.Current;
  }
  Object.Low = Object.High = NoWeb;
  Object.Reg = 0;
  Used -= 2;
}

/// Clears a pointer register, parking its pointer if there is room to spare.
void Spiller::vacate(uint8_t Reg) {
  auto *Holder =
      find_if(Regions, [&](const Region &Other) { return Other.Reg == Reg; });
  if (Holder == Regions.end())
    return;
  int Index = int(Holder - Regions.begin());
  if (Index == StackRegion || Used + 2 > Capacity || nextNeed(Index) == Never) {
    evictPointer(Index);
    return;
  }
  WebId Low = newWeb(), High = newWeb();
  Out.Code.push_back(
      {Opcode::Movw, policy().Ties, Low, High, Holder->Low, Holder->High});
  Holder->Low = Low;
  Holder->High = High;
  Holder->Reg = 0;
}

/// Puts the pointer of a locked region into \p Reg.
void Spiller::activate(int Index, uint8_t Reg) {
  Region &Object = Regions[Index];
  vacate(Reg);
  makeRoom(2);
  Used += 2;
  WebId Low = newWeb({Reg, false, /*Stays=*/true}),
        High = newWeb({uint8_t(Reg + 1), false, /*Stays=*/true});
  Object.Reg = Reg;
  if (Index == StackRegion) {
    emit(Opcode::In, Low, NoWeb, PortSPL);
    emit(Opcode::In, High, NoWeb, PortSPH);
    Object.Current = -int(StackSlots.size());
  } else if (Object.inRegisters()) {
    Out.Code.push_back(
        {Opcode::Movw, policy().Ties, Low, High, Object.Low, Object.High});
    Used -= std::exchange(Object.Pinned, false) ? 0 : 2;
  } else {
    bool Popped = load(Low, Object.SavedLow, /*LastTime=*/false);
    if (Popped)
      Object.SavedLow = Home();
    if (load(High, Object.SavedHigh, Popped)) {
      Object.SavedHigh = Home();
      Popped = true;
    }
    if (Popped) {
      giveBack(Object.SavedLow);
      giveBack(Object.SavedHigh);
    }
    Object.Current = Object.SavedCurrent;
  }
  Object.Low = Low;
  Object.High = High;
}

void Spiller::movePointer(int Index, int To) {
  Region &Object = Regions[Index];
  WebId SavedCarry = NoWeb;
  if (Ops[Now].CarryLive) {
    SavedCarry = takeRegister();
    emit(Opcode::Sbc, SavedCarry, SavedCarry);
  }
  int Distance = To - std::exchange(Object.Current, To);
  if (std::abs(Distance) <= MaxDisplacement) {
    emit(Distance > 0 ? Opcode::Adiw : Opcode::Sbiw, Object.Low, NoWeb,
         std::abs(Distance))
        .D2 = Object.High;
  } else {
    emit(Opcode::Subi, Object.Low, NoWeb, -Distance & 0xff);
    emit(Opcode::Sbci, Object.High, NoWeb, -Distance >> 8 & 0xff);
  }
  if (SavedCarry != NoWeb) {
    emit(Opcode::Lsr, SavedCarry);
    --Used;
  }
}

/// Makes \p At reachable by one instruction.
void Spiller::pointAt(Home At) {
  Region &Object = Regions[At.Region];
  auto Ready = [&] {
    return reaches(At.Region, At.Offset) ||
           (Object.Reg == RegX &&
            (At.Offset == Object.Current || At.Offset + 1 == Object.Current));
  };
  if (Ready())
    return;
  bool WasLocked = std::exchange(Object.Locked, true);
  // Reading the stack pointer anew reaches what was pushed since.
  if (At.Region == StackRegion && Object.Reg && At.Offset < Object.Current)
    evictPointer(StackRegion);
  bool YIsIdle = (R.Usable & regMask(RegY)) && !R.InLoop &&
                 none_of(Regions, [&](const Region &Other) {
                   return Other.Reg == RegY &&
                          (Other.Locked ||
                           nextNeed(int(&Other - Regions.begin())) != Never);
                 });
  if (Object.Reg == RegX && YIsIdle && policy().InputPointer == 3) {
    activate(At.Region, RegY);
  } else if (!Object.Reg) {
    uint8_t Reg = choosePointerRegister(At.Region, At.Offset);
    Failed |= Reg == 0;
    if (Reg)
      activate(At.Region, Reg);
  }
  if (!Failed && !Ready()) {
    // Operands are mostly read upward, and old stack slots are rarely needed.
    int Slack = Object.Reg == RegX         ? 0
                : At.Region == StackRegion ? 48
                                           : std::min(32, At.Offset);
    movePointer(At.Region, At.Offset - Slack);
  }
  Object.Locked = WasLocked;
}

/// A plain load or store, which pointAt() has prepared.
void Spiller::access(Opcode Op, WebId Data, Home At) {
  Region &Object = Regions[At.Region];
  int Displacement = At.Offset - Object.Current;
  if (Object.Reg == RegX) {
    bool Up = std::exchange(Displacement, 0) == 0;
    Object.Current += Up ? 1 : -1;
    Op = Op == Opcode::Ld ? (Up ? Opcode::LdInc : Opcode::LdDec)
                          : (Up ? Opcode::StInc : Opcode::StDec);
  }
  emit(Op, Data, Object.Low, Displacement).S2 = Object.High;
}

/// Returns whether it popped the byte, which then has no home.
bool Spiller::load(WebId Into, Home At, bool LastTime) {
  if (Failed)
    return false;
  if (At.Region == StackRegion) {
    // Up to two dead slots on top are cheaper to pop than a pointer is to get.
    size_t Above = StackSlots.size() - 1 + At.Offset;
    bool Reached = reaches(StackRegion, At.Offset);
    if (Above <= (Reached ? 0U : 1U) && (LastTime || !Reached) &&
        (!Above || !StackSlots.back())) {
      for (size_t I = 0; I <= Above; ++I) {
        emit(Opcode::Pop, Into);
        StackSlots.pop_back();
      }
      return true;
    }
  }
  pointAt(At);
  if (!Failed)
    access(Opcode::Ld, Into, At);
  return false;
}

/// The free result byte that is written soonest after \p LastUse.
Spiller::Home Spiller::freeResultSlot(unsigned LastUse) const {
  Home Best;
  if (ResultRegion == NoRegion || Now < R.ScratchFrom ||
      Regions[ResultRegion].Reg <= RegX)
    return Best;
  unsigned BestTime = Never;
  for (unsigned I = 0; I < ResultSlots.size(); ++I)
    if (int Offset = int(R.Result.Offset + R.Result.position(I));
        !ResultSlots[I] && StoredAt[I] >= LastUse && StoredAt[I] < BestTime &&
        reaches(ResultRegion, Offset)) {
      BestTime = StoredAt[I];
      Best = {ResultRegion, Offset, true};
    }
  return Best;
}

Spiller::Home Spiller::freeStackSlot() const {
  if (Regions[StackRegion].Reg > RegX)
    for (int I = 0, E = StackSlots.size(); I < E; ++I)
      if (!StackSlots[I] && reaches(StackRegion, -I))
        return {StackRegion, -I, true};
  return Home();
}

/// Saves a byte without needing another register, anywhere but in \p Avoid.
Spiller::Home Spiller::stash(WebId Data, unsigned LastUse, int Avoid) {
  // A pointer that is still being loaded reaches nothing yet.
  auto Usable = [&](int Index) {
    return Index != NoRegion && Index != Avoid && Regions[Index].inRegisters();
  };
  Home At;
  unsigned First = policy().Stash;
  if (First == 2 && Usable(StackRegion))
    At = freeStackSlot();
  if (!At && First != 3 && Usable(ResultRegion))
    At = freeResultSlot(LastUse);
  if (!At && First == 1 && Usable(StackRegion))
    At = freeStackSlot();
  if (!At) {
    emit(Opcode::Push, Data);
    StackSlots.push_back(true);
    Out.Stack = std::max<unsigned>(Out.Stack, StackSlots.size());
    return {StackRegion, 1 - int(StackSlots.size()), true};
  }
  (At.Region == StackRegion
       ? StackSlots[-At.Offset]
       : ResultSlots[R.Result.position(At.Offset - R.Result.Offset)]) = true;
  access(Opcode::St, Data, At);
  return At;
}

void Spiller::giveBack(Home &At) {
  if (At.Slot)
    (At.Region == StackRegion
         ? StackSlots[-At.Offset]
         : ResultSlots[R.Result.position(At.Offset - R.Result.Offset)]) = false;
  At = Home();
}

void Spiller::storeResult(const ByteOp &Op) {
  Home Final{ResultRegion, int(R.Result.Offset + R.Result.position(Op.Imm))};
  ValueState &State = Values[Op.A];
  if (State.At.Region != Final.Region || State.At.Offset != Final.Offset) {
    WebId Data = use(Op.A);
    pointAt(Final);
    if (!Failed)
      access(Opcode::St, Data, Final);
  }
  giveBack(State.At);
  ResultSlots[Op.Imm] = true;
  if (P.Values[Op.A].Origin == ByteValue::Kind::Constant)
    return;
  State.At = Final;
  if (State.Web == NoWeb && Ops[Now].NextA != Never)
    Regions[ResultRegion].Needed.set(Ops[Now].NextA);
}

/// Grows an empty stack to \p Depth free slots, or drops all slots.
void Spiller::resizeStack(unsigned Depth) {
  if (StackSlots.size() == Depth)
    return;
  Region &Stack = Regions[StackRegion];
  if (Depth == 0 && StackSlots.size() <= (Stack.Reg ? 3U : 4U)) {
    WebId Junk = takeRegister();
    for (; !StackSlots.empty(); StackSlots.pop_back())
      emit(Opcode::Pop, Junk);
    return;
  }
  WebId Temporary = takeRegister();
  Stack.Locked = true;
  if (!Stack.Reg) {
    uint8_t Reg = choosePointerRegister(StackRegion, 0);
    Failed |= Reg == 0;
    if (Failed)
      return;
    activate(StackRegion, Reg);
  }
  // Making room may have pushed something, which stays above a new frame.
  Depth += Depth ? StackSlots.size() : 0;
  if (Stack.Current != -int(Depth))
    movePointer(StackRegion, -int(Depth));
  for (const Instr &I : setStackPointer(0, 2, R.Target))
    emit(I.Op,
         I.Op == Opcode::Cli ? NoWeb
         : I.Rd == 2         ? Temporary
         : I.Rd              ? Stack.High
                             : Stack.Low,
         NoWeb, I.Imm);
  --Used;
  Stack.Locked = false;
  StackSlots.resize(Depth);
  Out.Stack = std::max(Out.Stack, Depth);
}

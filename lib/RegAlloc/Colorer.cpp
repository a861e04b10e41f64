// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RegAlloc/Colorer.h"
#include "AVR/Sequences.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using namespace karat;
using namespace karat::coloring;
using namespace llvm;

Colorer::Colorer(const WebCode &W, const Resources &R)
    : W(W), R(R), Ahead(W.Webs.size()) {
  Heir.fill(NoWeb);
  survey();
  assignSlots();
}

void Colorer::assignSlots() {
  uint64_t Unused = maskTrailingOnes<uint64_t>(NumSlots);
  auto Take = [&](Outlook &Life) {
    Life.Slot = countr_zero(Unused);
    Unused &= Unused - 1;
  };
  for (Outlook &Life : Ahead)
    if (Life.First == AtEntry && Life.Last != AtEntry)
      Take(Life);
  for (int At = 0, End = W.Code.size(); At < End; ++At) {
    const WebInstr &I = W.Code[At];
    for (WebId Id : {I.D, I.D2})
      if (Id != NoWeb && Ahead[Id].First == At)
        Take(Ahead[Id]);
    for (WebId Id : {I.D, I.D2, I.S, I.S2})
      if (Id != NoWeb && Ahead[Id].Last == At)
        Unused |= uint64_t{1} << Ahead[Id].Slot;
  }
}

/// Whether the result of \p I may as well replace its second operand.
bool Colorer::commutes(const WebInstr &I) const {
  return I.Commutes && Ahead[I.S].Last == Now && !W.Webs[I.S].Stays &&
         W.Webs[I.S].Start > 1 && Ahead[I.D].Last > Now;
}

void Colorer::put(State &S, WebId Id, uint8_t Reg) const {
  S.Holder[Reg] = Id;
  S.Place[Ahead[Id].Slot] = Reg;
  S.Free &= ~regMask(Reg);
}

void Colorer::drop(State &S, uint8_t Reg) const {
  S.Holder[Reg] = NoWeb;
  S.Free |= regMask(Reg) & R.Usable;
}

State Colorer::entryState() const {
  State S;
  S.Holder.fill(NoWeb);
  S.Free = R.Usable;
  for (auto [Id, Each] : enumerate(W.Webs))
    if (Each.OnEntry && Ahead[Id].Last != AtEntry)
      put(S, Id, Each.Start);
  return S;
}

/// The source of a copy makes way for it if it is not needed again.
void Colorer::dropDyingSources(State &S, const WebInstr &I) const {
  for (WebId Id : {I.S, I.S2})
    if (Id != NoWeb && Ahead[Id].Last == Now)
      if (uint8_t Reg = regOf(S, Id); Reg != Nowhere)
        drop(S, Reg);
}

void Colorer::emit(State &S, Instr I, const ByteOp *From) {
  if (I.Op == Opcode::Mov || I.Op == Opcode::Movw ||
      (I.Op == Opcode::Eor && !From))
    S.Spent += MoveCost;
  if (RegMask First = R.Costly & ~S.Touched) {
    First &= writtenRegs(I);
    S.Touched |= First;
    S.Spent += 4 * MoveCost * popcount(First);
  }
  if (Code)
    Code->push_back({I, From});
}

void Colorer::relocate(State &S, uint8_t From, RegMask Among) {
  WebId Id = S.Holder[From];
  uint8_t To = bestSingle(S, Id, Among).Reg;
  emit(S, {Opcode::Mov, To, From});
  drop(S, From);
  put(S, Id, To);
}

/// Empties \p Regs, but for what \p I reads for the last time.
void Colorer::clear(State &S, RegMask Regs, const WebInstr &I) {
  RegMask Taken = 0;
  for (RegMask Left = Regs & ~S.Free; Left; Left &= Left - 1)
    if (WebId Id = S.Holder[countr_zero(Left)];
        Ahead[Id].Last > Now || operandForm(I.Op) == OperandForm::Load)
      Taken |= Left & -Left;
  RegMask Pairs = S.Free & ~Regs & ((S.Free & ~Regs) >> 1) & 0x55555555;
  if (popcount(Taken) == 2 && Pairs) {
    uint8_t From = countr_zero(Taken);
    WebId Low = S.Holder[From], High = S.Holder[From + 1];
    Option Best{INT_MAX, Nowhere, Nowhere};
    for (; Pairs; Pairs &= Pairs - 1) {
      uint8_t Reg = countr_zero(Pairs);
      Best = std::min(Best,
                      {fit(S, Low, Reg, false) + fit(S, High, Reg + 1, false),
                       Reg, Nowhere});
    }
    emit(S, {Opcode::Movw, Best.Reg, From});
    drop(S, From);
    drop(S, From + 1);
    put(S, Low, Best.Reg);
    put(S, High, Best.Reg + 1);
    return;
  }
  for (; Taken; Taken &= Taken - 1)
    relocate(S, countr_zero(Taken), ~Regs);
}

/// Gets \p Id into \p Class, or with NoWeb frees a register there.
void Colorer::enforceClass(State &S, WebId Id, RegMask Class,
                           const WebInstr &I) {
  if (Id != NoWeb && (Class & regMask(regOf(S, Id))))
    return;
  if (!(S.Free & Class)) {
    // Of those in the way, move the one that has least reason to be there.
    Option Best{INT_MAX, Nowhere, Nowhere};
    for (RegMask Left = Class & R.Usable; Left; Left &= Left - 1) {
      uint8_t Reg = countr_zero(Left);
      WebId Other = S.Holder[Reg];
      if (Other != I.S && Other != I.S2 && !W.Webs[Other].Stays)
        Best = std::min(Best, {(Ahead[Other].Class != ~0U) * 2 +
                                   (Ahead[Other].Target == Reg),
                               Reg, Nowhere});
    }
    relocate(S, Best.Reg, ~Class);
  }
  if (Id != NoWeb)
    relocate(S, regOf(S, Id), Class);
}

void Colorer::copy(State &S, const WebInstr &I, uint8_t From, uint8_t From2,
                   Option To) {
  bool Pair = I.Op == Opcode::Movw;
  if (!Pair || (From % 2 == 0 && From2 == From + 1 && To.Reg % 2 == 0 &&
                To.Reg2 == To.Reg + 1)) {
    if (To.Reg != From)
      emit(S, {I.Op, To.Reg, From});
  } else {
    for (const Instr &Move :
         parallelMove({{To.Reg, From}, {To.Reg2, From2}}, 0))
      emit(S, Move);
  }
  // Hints name the copy where it has arrived.
  if (Code && I.From)
    Code->push_back({{Opcode::Label, To.Reg, To.Reg2}, I.From});
}

void Colorer::apply(State &S, const WebInstr &I, Option Chosen) {
  if (commutes(I) && S.Holder[Chosen.Reg] == I.S) {
    uint8_t Other = regOf(S, I.D);
    drop(S, Other);
    drop(S, Chosen.Reg);
    put(S, I.S, Other);
    put(S, I.D, Chosen.Reg);
  }
  if (RegMask Class = operandClass(I.Op); Class != ~0U)
    for (WebId Id : {I.S, I.S2})
      enforceClass(S, Id, Class, I);
  if (I.Op == Opcode::Subi)
    enforceClass(S, I.D, UpperRegs, I);
  if (I.Op == Opcode::Ldi && !(UpperRegs & regMask(Chosen.Reg))) {
    enforceClass(S, NoWeb, UpperRegs, I);
    Chosen = bestSingle(S, I.D, UpperRegs);
  }
  if (isNew(I.D) && !chooses(I)) {
    Chosen = {0, W.Webs[I.D].Start, isNew(I.D2) ? W.Webs[I.D2].Start : Nowhere};
    clear(S, regMask(Chosen.Reg, isNew(I.D2) ? 2 : 1), I);
  }
  auto RegOf = [&](WebId Id) {
    return Id == NoWeb ? uint8_t{0} : regOf(S, Id);
  };
  uint8_t From = RegOf(I.S), From2 = RegOf(I.S2);
  if (isNew(I.D)) {
    if (I.S != I.D && (isCopy(I) || isNew(I.D2)))
      dropDyingSources(S, I);
    put(S, I.D, Chosen.Reg);
    if (isNew(I.D2))
      put(S, I.D2, Chosen.Reg2);
    if (I.S == I.D)
      From = Chosen.Reg;
  }
  if (isCopy(I))
    copy(S, I, From, From2, Chosen);
  else if (isNew(I.D2))
    emit(S, {I.Op, From, From2}, I.From);
  else if (Code || (R.Costly & ~S.Touched) || isNew(I.D))
    emit(S, {I.Op, RegOf(I.D), From, I.Imm}, I.From);
  for (WebId Id : {I.D, I.D2, I.S, I.S2})
    if (Id != NoWeb && Ahead[Id].Last == Now)
      if (uint8_t Reg = regOf(S, Id); Reg != Nowhere)
        drop(S, Reg);
}

void Colorer::finish(State &S) {
  SmallVector<std::pair<uint8_t, uint8_t>, 8> Moves;
  for (auto [Reg, Id] : W.Outputs)
    if (Id != NoWeb)
      Moves.emplace_back(Reg, regOf(S, Id));
  for (const Instr &Move :
       parallelMove(Moves, R.Usable & ~(R.Costly & ~S.Touched)))
    emit(S, Move);
}

std::vector<PlacedInstr> Colorer::run(unsigned Width) {
  std::vector<Option> Decisions;
  if (Width > 1) {
    resetClaims();
    Decisions = search(Width);
  }
  std::vector<PlacedInstr> Placed;
  Placed.reserve(W.Code.size() + W.Code.size() / 8);
  Code = &Placed;
  resetClaims();
  State S = entryState();
  for (Now = 0; Now < int(W.Code.size()); ++Now) {
    const WebInstr &I = W.Code[Now];
    noteClaims(I);
    Option Chosen{};
    if (chooses(I) && Width > 1) {
      Chosen = Decisions.back();
      Decisions.pop_back();
    } else if (chooses(I)) {
      Chosen = *options(S, I).begin();
    }
    apply(S, I, Chosen);
  }
  finish(S);
  return Placed;
}

std::vector<PlacedInstr> karat::color(const WebCode &W, const Resources &R,
                                      unsigned Width) {
  return Colorer(W, R).run(Width);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The colorer's choices: what each register would cost a web, and the beam.

#include "RegAlloc/Colorer.h"

#include "llvm/ADT/bit.h"

using namespace karat;
using namespace karat::coloring;
using namespace llvm;

void Colorer::survey() {
  auto PairUp = [&](WebId Low, WebId High) {
    if (Ahead[Low].Partner != NoWeb || Ahead[High].Partner != NoWeb ||
        Low == High)
      return;
    Ahead[Low].Partner = High;
    Ahead[High].Partner = Low;
    Ahead[High].Half = 1;
  };
  for (auto [Id, Each] : enumerate(W.Webs))
    if (Each.OnEntry)
      Ahead[Id].First = AtEntry;
  for (int At = 0, End = W.Code.size(); At < End; ++At) {
    const WebInstr &I = W.Code[At];
    for (WebId Id : {I.D, I.D2, I.S, I.S2}) {
      if (Id == NoWeb)
        continue;
      if (Ahead[Id].First == INT_MAX && W.Webs[Id].Start != Web::Anywhere)
        Claims[W.Webs[Id].Start].push_back(At);
      Ahead[Id].First = std::min(Ahead[Id].First, At);
      Ahead[Id].Last = At;
    }
    if (I.Op == Opcode::Movw)
      PairUp(I.S, I.S2);
    if (operandClass(I.Op) != ~0U)
      for (WebId Id : {I.S, I.S2})
        Ahead[Id].Class &= operandClass(I.Op);
    if (I.Op == Opcode::Subi)
      Ahead[I.D].Class &= UpperRegs;
  }
  for (auto [Index, Output] : enumerate(W.Outputs)) {
    auto [Reg, Id] = Output;
    if (Id == NoWeb)
      continue;
    Ahead[Id].Last = int(W.Code.size());
    Ahead[Id].Target = Reg;
    Heir[Reg] = Id;
    if (Reg % 2 && Index && W.Outputs[Index - 1].second != NoWeb)
      PairUp(W.Outputs[Index - 1].second, Id);
  }
}

/// The moves that \p Id will need for sure if it stays in \p Reg.
int Colorer::fear(WebId Id, uint8_t Reg) const {
  const Outlook &Life = Ahead[Id];
  int Cost = Life.Class & regMask(Reg) ? 0 : MoveCost;
  if (Life.Target != Nowhere && Life.Target != Reg)
    Cost += Life.Target % 2 == Reg % 2 ? MoveCost / 2 : MoveCost;
  else if (Life.Partner != NoWeb && Life.Half != Reg % 2)
    Cost += MoveCost / 2;
  return Cost + (NextClaim[Reg] < Life.Last ? MoveCost : 0);
}

/// Lower is better. \p Alone: the other half of the pair is not taken with it.
int Colorer::fit(const State &S, WebId Id, uint8_t Reg, bool Alone) const {
  const Outlook &Life = Ahead[Id];
  int Cost = fear(Id, Reg);
  // A register that is soon claimed is of least use to others.
  if (NextClaim[Reg] != INT_MAX)
    Cost -= NextClaim[Reg] - Life.Last < 30 ? 25 : 5;
  if (R.Costly & ~S.Touched & regMask(Reg))
    Cost += 60;
  if (WebId Other = Heir[Reg]; Other != NoWeb && Other != Id &&
                               Ahead[Other].First > Now &&
                               Ahead[Other].First < Life.Last)
    Cost += MoveCost / 2;
  if (!Alone)
    return Cost;

  WebId Neighbour = S.Holder[Reg ^ 1];
  if (Life.Partner != NoWeb && Neighbour != Life.Partner) {
    int Due = Ahead[Life.Partner].First;
    if (Due <= Now || (Neighbour != NoWeb && Ahead[Neighbour].Last > Due))
      Cost += MoveCost / 2;
  }
  // Pairs come free when their halves die together.
  if (Neighbour != NoWeb) {
    unsigned Apart = std::abs(Ahead[Neighbour].Last - Life.Last);
    Cost += 2 * bit_width(Apart) + (Ahead[Neighbour].Last < Life.Last ? 4 : 0);
  } else if (S.Free & regMask(Reg ^ 1)) {
    Cost += 24 + 3 * bit_width(unsigned(Life.Last - Now));
  }
  if (uint8_t Ties = W.Code[std::min<size_t>(Now, W.Code.size() - 1)].Ties)
    Cost += int(((Ties * 64U + Reg) * 0x9e3779b1U + Life.Last - Now) *
                    0x85ebca6bU >>
                28);
  return Cost;
}

Option Colorer::bestSingle(const State &S, WebId Id, RegMask Among) const {
  Option Best{INT_MAX, Nowhere, Nowhere};
  for (RegMask Left = S.Free & Among; Left; Left &= Left - 1) {
    uint8_t Reg = countr_zero(Left);
    Best = std::min(Best, {fit(S, Id, Reg, true), Reg, Nowhere});
  }
  return Best;
}

Shortlist Colorer::options(State S, const WebInstr &I) const {
  Shortlist Found;
  if (commutes(I)) {
    uint8_t Regs[] = {regOf(S, I.D), regOf(S, I.S)};
    for (uint8_t Reg : Regs)
      drop(S, Reg);
    for (uint8_t Reg : Regs)
      Found.offer({fit(S, I.D, Reg, true), Reg, Nowhere});
    return Found;
  }
  uint8_t From = Nowhere, From2 = Nowhere;
  if (isCopy(I)) {
    From = regOf(S, I.S);
    From2 = I.S2 == NoWeb ? Nowhere : regOf(S, I.S2);
    dropDyingSources(S, I);
  }
  auto MoveTo = [&](uint8_t Reg, uint8_t Source) {
    return isCopy(I) && Reg != Source ? MoveCost : 0;
  };
  if (I.Op == Opcode::Movw) {
    bool Aligned = From % 2 == 0 && From2 == From + 1;
    for (RegMask Left = S.Free & (S.Free >> 1) & 0x55555555; Left;
         Left &= Left - 1) {
      uint8_t Reg = countr_zero(Left), Reg2 = Reg + 1;
      int Moves =
          Aligned ? MoveTo(Reg, From) : MoveTo(Reg, From) + MoveTo(Reg2, From2);
      Found.offer({Moves + fit(S, I.D, Reg, false) + fit(S, I.D2, Reg2, false),
                   Reg, Reg2});
    }
  }
  // Where no upper register is free, apply() makes one.
  RegMask Among = I.Op == Opcode::Ldi && (S.Free & UpperRegs) ? UpperRegs : ~0U;
  Option Best{INT_MAX, Nowhere, Nowhere};
  for (RegMask Left = S.Free & Among; Left; Left &= Left - 1) {
    uint8_t Reg = countr_zero(Left);
    Option Single{MoveTo(Reg, From) + fit(S, I.D, Reg, true), Reg, Nowhere};
    Best = std::min(Best, Single);
    if (I.Op != Opcode::Movw)
      Found.offer(Single);
  }
  if (I.Op == Opcode::Movw) {
    put(S, I.D, Best.Reg);
    Option Second = bestSingle(S, I.D2, ~0U);
    Second.Fit += MoveTo(Second.Reg, From2);
    if (S.Free & regMask(From2))
      Second = std::min(Second, {fit(S, I.D2, From2, true), From2, Nowhere});
    Found.offer({Best.Fit + Second.Fit, Best.Reg, Second.Reg});
  }
  return Found;
}

/// The decisions of the cheapest assignment that the beam finds.
std::vector<Option> Colorer::search(unsigned Width) {
  std::vector<std::pair<Option, int>> Trails;
  std::vector<State> Beam{entryState()}, Next;
  std::vector<std::pair<int, unsigned>> Ranks;
  for (Now = 0; Now < int(W.Code.size()); ++Now) {
    const WebInstr &I = W.Code[Now];
    noteClaims(I);
    if (!chooses(I)) {
      for (State &S : Beam)
        apply(S, I, {});
      continue;
    }
    Next.clear();
    Ranks.clear();
    for (const State &S : Beam) {
      // Its successors differ from one another in a pair or two.
      size_t First = Next.size();
      std::array<int, NumRegs / 2> OfFirst;
      for (const Option &Each : options(S, I)) {
        State &New = Next.emplace_back(S);
        apply(New, I, Each);
        New.Trail = int(Trails.size());
        Trails.emplace_back(Each, S.Trail);
        const State &Model = Next[First];
        int Rank = New.Spent;
        for (uint8_t Reg = 0; Reg < NumRegs; Reg += 2) {
          if (&New == &Model)
            OfFirst[Reg / 2] = disorder(New, Reg);
          Rank += New.Holder[Reg] == Model.Holder[Reg] &&
                          New.Holder[Reg + 1] == Model.Holder[Reg + 1]
                      ? OfFirst[Reg / 2]
                      : disorder(New, Reg);
        }
        Ranks.emplace_back(Rank, Ranks.size());
      }
    }
    std::sort(Ranks.begin(), Ranks.end());
    Beam.clear();
    // Equal ranks mostly mean the same assignment up to a renaming.
    for (auto [Index, Rank] : enumerate(Ranks))
      if (Beam.size() < Width &&
          (Index == 0 || Rank.first != Ranks[Index - 1].first))
        Beam.push_back(Next[Rank.second]);
  }
  for (State &S : Beam)
    finish(S);
  std::vector<Option> Decisions;
  const State &Best = *min_element(
      Beam, [](const State &A, const State &B) { return A.Spent < B.Spent; });
  for (int At = Best.Trail; At >= 0; At = Trails[At].second)
    Decisions.push_back(Trails[At].first);
  return Decisions;
}

void Colorer::resetClaims() {
  for (unsigned Reg = 0; Reg < NumRegs; ++Reg)
    NextClaim[Reg] = Claims[Reg].empty() ? INT_MAX : Claims[Reg].front();
}

void Colorer::noteClaims(const WebInstr &I) {
  for (WebId Id : {I.D, I.D2})
    if (isNew(Id) && W.Webs[Id].Start != Web::Anywhere) {
      uint8_t Reg = W.Webs[Id].Start;
      auto Claim = upper_bound(Claims[Reg], Now);
      NextClaim[Reg] = Claim == Claims[Reg].end() ? INT_MAX : *Claim;
    }
}

/// A guess at the moves to come for the pair at \p Reg: those that are sure,
/// and those that it causes if it is badly matched.
int Colorer::disorder(const State &S, uint8_t Reg) const {
  WebId Low = S.Holder[Reg], High = S.Holder[Reg + 1];
  int Cost = (Low == NoWeb ? 0 : fear(Low, Reg)) +
             (High == NoWeb ? 0 : fear(High, Reg + 1));
  if (Reg == 0)
    return Cost;
  auto End = [&](WebId Id) { return Id == NoWeb ? Now : Ahead[Id].Last; };
  Cost += 6 * (bit_width(unsigned(std::max(End(Low), End(High)) - Now + 8)) -
               bit_width(unsigned(std::min(End(Low), End(High)) - Now + 8))) +
          bit_width(unsigned(std::abs(End(Low) - End(High))));
  // Halves that are to be moved together, and lie apart.
  for (auto [Id, Neighbour] : {std::pair(Low, High), std::pair(High, Low)})
    if (Id != NoWeb && Ahead[Id].Partner != NoWeb &&
        Ahead[Id].Partner != Neighbour &&
        Ahead[Ahead[Id].Partner].First <= Now &&
        Ahead[Ahead[Id].Partner].Last > Now)
      Cost += MoveCost / 4;
  return Cost;
}

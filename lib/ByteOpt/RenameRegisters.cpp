// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Improves on the compiler's allocation, a few webs at a time. It tries to give
// both sides of a copy one register, to bring a spill slot into a register, and
// to empty a register that needs saving. Webs that are in the way move to
// others. A change stays if it lowers the cost of all copies and saves.

#include "ByteOpt/Webs.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

namespace {

/// One copy, or two that may become a `movw`.
struct Group {
  SmallVector<WebCopy, 2> Copies;
  /// The price of a cycle here.
  int Frequency;
  int Cost = 0;
};

using Wish = std::pair<WebId, Place>;

class Renamer {
public:
  explicit Renamer(Routine &F);
  bool run();

private:
  Place home(WebId Id) const { return W[Id].Home; }
  int costOf(const Group &G) const;
  int costAt(WebId Id, Place Reg);
  RegMask freeFor(WebId Id);
  void move(WebId Id, Place To);
  void lift(WebId Id);
  bool assign(SmallVector<Wish, 4> Wishes, unsigned Depth);
  bool settle(WebId Id, RegMask Among = ~0U);
  bool attempt(function_ref<bool()> Change);
  void improve(const Group &G);
  void vacate(Place Reg);

  Routine &F;
  Webs Found;
  std::vector<Web> &W = Found.All;
  std::vector<Group> Groups;
  std::vector<SmallVector<unsigned, 2>> GroupsOf{W.size()};
  /// At each time, the registers in use and their webs.
  std::vector<RegMask> Busy = std::vector<RegMask>(Found.Duration);
  std::vector<std::vector<WebId>> Owners{NumRegs,
                                         std::vector<WebId>(Found.Duration)};
  std::array<unsigned, NumRegs> Writers{};
  /// The webs that this attempt has moved, with their homes before it.
  SmallVector<Wish, 16> Moved;
  /// The prices of a word of flash, and of a cycle outside all loops.
  const int WordPrice = F.ForSize ? 8 : 1, CyclePrice = F.ForSize ? 1 : 2;
  const int SavePrice = 2 * WordPrice + 4 * CyclePrice;
  /// Keeps the time linear in the size of the function.
  int64_t Budget = 20'000 + 150 * int64_t{Found.Duration};
  bool Changed = false;
};

} // namespace

Renamer::Renamer(Routine &F) : F(F), Found(F) {
  ControlFlow Flow(F);
  for (const WebCopy &Each : Found.Copies) {
    if (!Each.Twin)
      Groups.push_back(
          {{},
           CyclePrice << (F.ForSize ? 2 : 3) *
                             std::min(Flow.Depth[Each.Block], 3U)});
    Groups.back().Copies.push_back(Each);
    for (WebId Id : {Each.To, Each.From})
      GroupsOf[Id].push_back(Groups.size() - 1);
  }
  for (WebId Id = 0; Id != W.size(); ++Id)
    move(Id, std::exchange(W[Id].Home, Nowhere));
  for (Group &G : Groups)
    G.Cost = costOf(G);
}

int Renamer::costOf(const Group &G) const {
  int Words = 0, Cycles = 0;
  for (const WebCopy &Each : G.Copies) {
    Place To = home(Each.To), From = home(Each.From);
    if (To == From || To == Nowhere || From == Nowhere)
      continue;
    ++Words;
    Cycles += isSlot(To) || isSlot(From) ? 2 : 1;
  }
  const WebCopy &A = G.Copies.front(), &B = G.Copies.back();
  if (Words == 2 && Cycles == 2 && (home(A.To) ^ home(B.To)) == 1 &&
      (home(A.From) ^ home(B.From)) == 1 &&
      (home(A.To) ^ home(A.From)) % 2 == 0)
    Words = Cycles = 1;
  return Words * WordPrice + Cycles * G.Frequency;
}

/// What the copies of a web that has no home would cost with it in \p Reg.
int Renamer::costAt(WebId Id, Place Reg) {
  int Cost = W[Id].IsWritten && (F.Costly & only(Reg)) && !Writers[Reg]
                 ? SavePrice
                 : 0;
  W[Id].Home = Reg;
  for (unsigned Index : GroupsOf[Id])
    Cost += costOf(Groups[Index]);
  Budget -= GroupsOf[Id].size();
  W[Id].Home = Nowhere;
  return Cost;
}

RegMask Renamer::freeFor(WebId Id) {
  RegMask Taken = 0;
  for (auto [Begin, End] : W[Id].Spans) {
    for (unsigned Time = Begin; Time <= End; ++Time)
      Taken |= Busy[Time];
    Budget -= 1 + (End - Begin) / 8;
  }
  return W[Id].Allowed & ~Taken;
}

void Renamer::move(WebId Id, Place To) {
  Web &Each = W[Id];
  for (Place Reg : {Each.Home, To}) {
    if (Reg >= NumRegs)
      continue;
    bool Takes = Reg == To && Each.Home != To;
    Writers[Reg] += !Each.IsWritten ? 0 : Takes ? 1 : -1;
    for (auto [Begin, End] : Each.Spans) {
      for (RegMask &InUse : MutableArrayRef(Busy).slice(Begin, End + 1 - Begin))
        InUse ^= regMask(Reg);
      if (Takes)
        std::fill_n(&Owners[Reg][Begin], End + 1 - Begin, Id);
      Budget -= 1 + (End - Begin) / 4;
    }
  }
  Each.Home = To;
}

void Renamer::lift(WebId Id) {
  Moved.emplace_back(Id, home(Id));
  move(Id, Nowhere);
}

/// Gives a web that has no home, and its partner, the best free register.
bool Renamer::settle(WebId Id, RegMask Among) {
  WebId Partner = W[Id].Partner;
  RegMask Free = freeFor(Id) & Among;
  if (Partner != NoWeb) {
    RegMask Beside = freeFor(Partner);
    Free &= (Beside & 0x55555555) << 1 | (Beside & 0xaaaaaaaa) >> 1;
  }
  Place Before = find_if(Moved, [&](const Wish &Each) {
                   return Each.first == Id;
                 })->second;
  std::pair<int, Place> Best{INT_MAX, Nowhere};
  for (RegMask Left = Free; Left; Left &= Left - 1) {
    Place Reg = countr_zero(Left);
    // Among equals, one that leaves room for the other half of a pair.
    int Cost = 4 * (costAt(Id, Reg) +
                    (Partner == NoWeb ? 0 : costAt(Partner, Reg ^ 1))) +
               2 * ((Reg ^ Before) % 2) + !(Free & only(Reg ^ 1));
    Best = std::min(Best, {Cost, Reg});
  }
  if (!Free)
    return false;
  move(Id, Best.second);
  if (Partner != NoWeb)
    move(Partner, Best.second ^ 1);
  return true;
}

/// A web in the way takes a free register, or else the one that is given up for
/// its own, pushing on up to \p Depth others.
bool Renamer::assign(SmallVector<Wish, 4> Wishes, unsigned Depth) {
  for (size_t I = 0, Given = Wishes.size(); I != Given; ++I)
    if (WebId Partner = W[Wishes[I].first].Partner;
        Partner != NoWeb &&
        !is_contained(Wishes, Wish(Partner, Wishes[I].second ^ 1)))
      Wishes.emplace_back(Partner, Wishes[I].second ^ 1);
  auto IsBound = [&](WebId Id) {
    return is_contained(make_first_range(Moved), Id) ||
           is_contained(make_first_range(Wishes), Id);
  };
  SmallVector<Place, 4> Left;
  for (auto [Id, Reg] : Wishes) {
    if (home(Id) != Reg && !(W[Id].Allowed & only(Reg)))
      return false;
    if (count(make_first_range(Wishes), Id) > 1)
      return false;
    Left.push_back(home(Id));
  }
  for (auto [Id, Reg] : Wishes)
    if (home(Id) != Reg && home(Id) != Nowhere)
      lift(Id);

  constexpr size_t MaxMoved = 24;
  SmallVector<Wish, 8> Displaced;
  for (auto [Wanted, GivenUp] : zip_equal(Wishes, Left)) {
    auto [Id, Reg] = Wanted;
    if (home(Id) == Reg)
      continue;
    for (auto [Begin, End] : W[Id].Spans)
      for (unsigned Time = Begin; Time <= End; ++Time) {
        if (!(Busy[Time] & only(Reg)))
          continue;
        WebId Other = Owners[Reg][Time], Partner = W[Other].Partner;
        if (!W[Other].Allowed || IsBound(Other) || Moved.size() > MaxMoved ||
            (Partner != NoWeb && (!W[Partner].Allowed || IsBound(Partner))))
          return false;
        lift(Other);
        if (Partner != NoWeb)
          lift(Partner);
        Displaced.emplace_back(Other, GivenUp);
      }
    move(Id, Reg);
  }
  return all_of(Displaced, [&](Wish Each) {
    return settle(Each.first) ||
           (Depth && Each.second < NumRegs && assign({Each}, Depth - 1));
  });
}

bool Renamer::attempt(function_ref<bool()> Change) {
  auto SaveCost = [&] {
    int Cost = 0;
    for (RegMask Left = F.Costly; Left; Left &= Left - 1)
      Cost += Writers[countr_zero(Left)] ? SavePrice : 0;
    return Cost;
  };
  Moved.clear();
  int Gain = SaveCost();
  if (Budget > 0 && Change()) {
    SmallVector<unsigned, 32> Affected;
    for (auto [Id, Before] : Moved)
      append_range(Affected, GroupsOf[Id]);
    sort(Affected);
    Affected.erase(unique(Affected), Affected.end());
    Gain -= SaveCost();
    for (unsigned Index : Affected)
      Gain += Groups[Index].Cost - costOf(Groups[Index]);
    if (Gain > 0) {
      for (unsigned Index : Affected)
        Groups[Index].Cost = costOf(Groups[Index]);
      return Changed = true;
    }
  }
  for (auto [Id, Before] : Moved)
    move(Id, Nowhere);
  for (auto [Id, Before] : Moved)
    move(Id, Before);
  return false;
}

void Renamer::improve(const Group &G) {
  auto Try = [&](const SmallVector<Wish, 4> &Wishes) {
    return G.Cost &&
           all_of(Wishes, [](Wish Each) { return Each.second < NumRegs; }) &&
           attempt([&] { return assign(Wishes, /*Depth=*/1); });
  };
  const WebCopy &A = G.Copies.front(), &B = G.Copies.back();
  if (&A != &B) {
    Try({{A.To, home(A.From)}, {B.To, home(B.From)}});
    Try({{A.From, home(A.To)}, {B.From, home(B.To)}});
  }
  for (const WebCopy &Each : G.Copies)
    if (home(Each.To) != home(Each.From))
      Try({{Each.To, home(Each.From)}}) || Try({{Each.From, home(Each.To)}});

  // Both sides to a third register, or a slot to any.
  attempt([&] {
    SmallVector<WebId, 4> Ids;
    for (const WebCopy &Each : G.Copies)
      for (WebId Id : {Each.To, Each.From})
        if (WebId Partner = W[Id].Partner;
            !is_contained(Ids, Id) && W[Id].Allowed &&
            (Partner == NoWeb || W[Partner].Allowed)) {
          Ids.push_back(Id);
          if (Partner != NoWeb)
            Ids.push_back(Partner);
        }
    if (!G.Cost || Ids.empty())
      return false;
    for (WebId Id : Ids)
      lift(Id);
    auto Common = [&](const WebCopy &Each) {
      auto Room = [&](WebId Id) {
        return home(Id) == Nowhere ? freeFor(Id) : ~0U;
      };
      RegMask Both = Room(Each.To) & Room(Each.From);
      return Both ? Both : ~0U;
    };
    RegMask Among[] = {Common(A), Common(B)};
    return all_of(Ids, [&](WebId Id) {
      return home(Id) != Nowhere ||
             settle(Id, Among[Id != A.To && Id != A.From]);
    });
  });
  if (&A == &B)
    return;
  // The halves side by side, for a `movw`.
  for (auto [X, Y] : {std::pair(A.To, B.To), std::pair(A.From, B.From)})
    if ((home(X) ^ home(Y)) != 1)
      Try({{Y, home(X) ^ 1}}) || Try({{X, home(Y) ^ 1}});
}

/// Tries to make \p Reg, alone or with its neighbour, need no saving.
void Renamer::vacate(Place Reg) {
  for (RegMask Regs : {regMask(Reg & ~1, 2), regMask(Reg)})
    if (Writers[Reg])
      attempt([&] {
        for (WebId Id = 0; Id != W.size(); ++Id)
          if (Regs & only(home(Id))) {
            WebId Partner = W[Id].Partner;
            if (!W[Id].IsWritten && !W[Id].Allowed)
              continue;
            if (!W[Id].Allowed || (Partner != NoWeb && !W[Partner].Allowed))
              return false;
            lift(Id);
            if (Partner != NoWeb)
              lift(Partner);
          }
        Budget -= W.size() / 4;
        return all_of(Moved, [&](Wish Each) {
          return home(Each.first) != Nowhere || settle(Each.first, ~Regs);
        });
      });
}

bool Renamer::run() {
  std::vector<const Group *> Order;
  for (const Group &G : Groups)
    Order.push_back(&G);
  sort(Order, [](const Group *A, const Group *B) {
    return std::pair(B->Frequency, A) < std::pair(A->Frequency, B);
  });
  for (const Group *G : Order)
    improve(*G);
  for (RegMask Left = F.Costly; Left; Left &= Left - 1)
    vacate(countr_zero(Left));
  Found.rewrite();
  return Changed;
}

bool bytes::renameRegisters(Routine &F) { return Renamer(F).run(); }

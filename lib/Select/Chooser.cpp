// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Select/Chooser.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace karat;
using namespace llvm;

namespace {

class LocalSearch {
public:
  LocalSearch(ArrayRef<Choices> Groups, ArrayRef<uint64_t> Prices,
              unsigned Style)
      : Groups(Groups), Prices(Prices), Users(Prices.size()),
        Picks(Groups.size()) {
    for (auto [Group, Options] : enumerate(Groups)) {
      for (auto [Index, Option] : enumerate(Options))
        if (Option.Style <= Style)
          Picks[Group] = Index;
      take(Options[Picks[Group]]);
    }
    while (improve()) {
    }
  }

  uint64_t total() const { return Total; }
  const std::vector<unsigned> &picks() const { return Picks; }

private:
  void take(const Choice &C) {
    Total += C.Price;
    for (unsigned Routine : C.Routines)
      Total += Users[Routine]++ == 0 ? Prices[Routine] : 0;
  }

  void drop(const Choice &C) {
    Total -= C.Price;
    for (unsigned Routine : C.Routines)
      Total -= --Users[Routine] == 0 ? Prices[Routine] : 0;
  }

  void pick(size_t Group, unsigned Index) {
    drop(Groups[Group][Picks[Group]]);
    Picks[Group] = Index;
    take(Groups[Group][Index]);
  }

  bool improve() {
    uint64_t Start = Total;
    for (size_t Group = 0; Group < Groups.size(); ++Group)
      for (unsigned Index = 0; Index < Groups[Group].size(); ++Index) {
        uint64_t Before = Total;
        unsigned Previous = Picks[Group];
        pick(Group, Index);
        if (Total >= Before)
          pick(Group, Previous);
      }
    return Total < Start;
  }

  ArrayRef<Choices> Groups;
  ArrayRef<uint64_t> Prices;
  std::vector<unsigned> Users, Picks;
  uint64_t Total = 0;
};

} // namespace

std::vector<unsigned> karat::choose(ArrayRef<Choices> Sites,
                                    ArrayRef<uint64_t> RoutinePrices) {
  // Sites with the same needs move together: none could free a routine alone.
  std::map<std::vector<SmallVector<unsigned, 2>>, unsigned> GroupWithNeeds;
  std::vector<Choices> Groups;
  std::vector<unsigned> GroupOf;
  unsigned LastStyle = 0;
  for (const Choices &Site : Sites) {
    assert(!Site.empty() && "a site with nothing to choose");
    std::vector<SmallVector<unsigned, 2>> Needs;
    for (const Choice &Option : Site) {
      Needs.push_back(Option.Routines);
      LastStyle = std::max(LastStyle, Option.Style);
    }
    auto [Entry, IsNew] = GroupWithNeeds.emplace(Needs, Groups.size());
    GroupOf.push_back(Entry->second);
    if (IsNew)
      Groups.push_back(Site);
    else
      for (auto [Sum, Option] : zip_equal(Groups[Entry->second], Site))
        Sum.Price += Option.Price;
  }

  LocalSearch Best(Groups, RoutinePrices, 0);
  for (unsigned Style = 1; Style <= LastStyle; ++Style)
    if (LocalSearch Next(Groups, RoutinePrices, Style);
        Next.total() < Best.total())
      Best = std::move(Next);
  for (unsigned &Entry : GroupOf)
    Entry = Best.picks()[Entry];
  return GroupOf;
}

static uint64_t bytesOf(ArrayRef<Choices> Sites, ArrayRef<unsigned> Picks,
                        ArrayRef<unsigned> RoutineBytes) {
  std::vector<unsigned> Unpaid = RoutineBytes;
  uint64_t Bytes = 0;
  for (auto [Site, Pick] : zip_equal(Sites, Picks)) {
    Bytes += Site[Pick].Bytes;
    for (unsigned Routine : Site[Pick].Routines)
      Bytes += std::exchange(Unpaid[Routine], 0);
  }
  return Bytes;
}

std::vector<unsigned> karat::chooseWithin(ArrayRef<Choices> Sites,
                                          ArrayRef<uint64_t> RoutinePrices,
                                          ArrayRef<unsigned> RoutineBytes,
                                          unsigned Budget) {
  constexpr uint64_t MaxSurcharge = uint64_t{1} << 32;
  for (uint64_t Surcharge = 0; Surcharge < MaxSurcharge;
       Surcharge += Surcharge / 2 + 8) {
    std::vector<Choices> Dearer = Sites;
    std::vector<uint64_t> Prices = RoutinePrices;
    for (Choices &Site : Dearer)
      for (Choice &Option : Site)
        Option.Price += Surcharge * Option.Bytes;
    for (auto [Price, Bytes] : zip_equal(Prices, RoutineBytes))
      Price += Surcharge * Bytes;
    std::vector<unsigned> Picks = choose(Dearer, Prices);
    if (bytesOf(Sites, Picks, RoutineBytes) <= Budget)
      return Picks;
  }
  std::vector<unsigned> Picks;
  for (const Choices &Site : Sites)
    Picks.push_back(find_if(Site,
                            [&](const Choice &Option) {
                              return bytesOf(Choices{Option}, 0U,
                                             RoutineBytes) == 0;
                            }) -
                    Site.begin());
  return Picks;
}

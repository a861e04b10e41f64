// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Catalog/Catalog.h"
#include "Catalog/PlanText.h"
#include "Support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

/// Plans.catalog, which the build turns into an array.
static const char BuiltInText[] = {
#include "Plans.inc"
};

std::string karat::frontKey(const Contract &Spec) {
  return Spec.str() + "\n" + targetText(Spec);
}

Expected<Catalog> Catalog::load(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path, "a catalog");
  if (!Text)
    return Text.takeError();
  return parse(*Text, Path);
}

const Catalog &Catalog::builtIn() {
  static const Catalog Plans = cantFail(
      parse(StringRef(BuiltInText, sizeof BuiltInText), "built-in catalog"));
  return Plans;
}

static auto tieBreak(const CatalogEntry &E) {
  std::string Text;
  raw_string_ostream OS(Text);
  printPlan(OS, E.Root);
  return std::tuple(E.Price.Stack, E.Seed, E.Iterations, E.FlashPrice, Text);
}

bool Catalog::add(CatalogEntry New) {
  std::string Key = frontKey(New.Spec);
  auto Rival = [&](const CatalogEntry &E) {
    return E.Spec.Result == New.Spec.Result && frontKey(E.Spec) == Key;
  };
  // Ties are broken so that merging gives one result in any order.
  auto Beats = [](const CatalogEntry &A, const CatalogEntry &B) {
    if (A.Price.Cycles != B.Price.Cycles || A.Price.Bytes != B.Price.Bytes)
      return A.Price.Cycles <= B.Price.Cycles && A.Price.Bytes <= B.Price.Bytes;
    return tieBreak(A) <= tieBreak(B);
  };
  if (any_of(Entries,
             [&](const CatalogEntry &E) { return Rival(E) && Beats(E, New); }))
    return false;
  erase_if(Entries,
           [&](const CatalogEntry &E) { return Rival(E) && Beats(New, E); });
  auto Before = [&](const CatalogEntry &E) {
    if (E.Spec.Result.Bits != New.Spec.Result.Bits)
      return E.Spec.Result.Bits < New.Spec.Result.Bits;
    return std::pair(frontKey(E.Spec), E.Price.Cycles) <
           std::pair(Key, New.Price.Cycles);
  };
  auto Place = partition_point(Entries, Before);
  Entries.insert(Place, std::move(New));
  return true;
}

std::vector<const CatalogEntry *> Catalog::find(const Contract &Spec) const {

  std::vector<const CatalogEntry *> Found;
  for (const CatalogEntry &E : Entries)
    if ((E.Spec.Time == Timing::BranchFree || Spec.Time == Timing::Balanced) &&
        E.Spec.statesSameAs(Spec))
      Found.push_back(&E);
  sort(Found, [](const CatalogEntry *A, const CatalogEntry *B) {
    return std::tie(A->Price.Cycles, A) < std::tie(B->Price.Cycles, B);
  });
  return Found;
}

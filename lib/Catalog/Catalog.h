// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Plans that a search has found, and their file format (docs/search.md).

#ifndef KARAT_CATALOG_CATALOG_H
#define KARAT_CATALOG_CATALOG_H

#include "Kernel/Kernel.h"
#include "Unrolled/Plan.h"

namespace karat {

constexpr unsigned CatalogVersion = 1;

struct CatalogEntry {
  /// With the timing rule and the core that it was searched for.
  Contract Spec;
  Cost Price;
  /// The run that found it.
  uint64_t Seed = 0, Iterations = 0;
  unsigned FlashPrice = 1;
  Plan Root;
};

/// For each contract, the plans that no other beats in both cycles and flash.
class Catalog {
public:
  /// Errors start with "Name:line: ".
  static llvm::Expected<Catalog> parse(llvm::StringRef Text,
                                       llvm::StringRef Name);
  static llvm::Expected<Catalog> load(llvm::StringRef Path);
  static const Catalog &builtIn();

  /// The text depends on the entries alone, not on the order they came in.
  std::string str() const;

  /// Keeps \p New if it is on the front, and drops what it beats.
  bool add(CatalogEntry New);
  llvm::ArrayRef<CatalogEntry> entries() const { return Entries; }
  /// The entries whose plans serve \p Spec, on any core; the fastest first.
  std::vector<const CatalogEntry *> find(const Contract &Spec) const;

private:
  std::vector<CatalogEntry> Entries;
};

/// What tells the fronts of a catalog apart.
std::string frontKey(const Contract &Spec);

} // namespace karat

#endif // KARAT_CATALOG_CATALOG_H

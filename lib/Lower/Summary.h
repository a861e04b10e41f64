// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What -karat-summary prints: the rewrites of a file, function by function.

#ifndef KARAT_LOWER_SUMMARY_H
#define KARAT_LOWER_SUMMARY_H

#include "Kernel/Kernel.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace karat {

class Summary {
public:
  /// A site of \p Function now runs \p Kernels, or \p Copies of them.
  void rewritten(llvm::StringRef Function,
                 llvm::ArrayRef<const Kernel *> Kernels, bool Copies);
  void leftAlone(llvm::StringRef Function, llvm::StringRef What);

  /// Prints nothing if there was no site.
  void print(llvm::raw_ostream &OS, llvm::StringRef Title) const;

private:
  struct Tally {
    unsigned Sites = 0, Copies = 0, CopiedBytes = 0;
    /// The bytes of each kernel that is called, by its description.
    llvm::StringMap<unsigned> Called;
    /// How often each kind of operation was left alone.
    std::map<std::string, unsigned> Left;

    std::vector<std::string> row(std::string Name) const;
  };

  llvm::MapVector<std::string, Tally, llvm::StringMap<unsigned>> Functions;
  Tally Total;
};

} // namespace karat

#endif

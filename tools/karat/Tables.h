// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Regenerating the manual's tables, for `karat tables` and for its older
// spelling, `karat bench` without a program.

#ifndef KARAT_KARAT_TABLES_H
#define KARAT_KARAT_TABLES_H

#include "Command.h"

namespace karat {

class TableOptions {
public:
  TableOptions(Command &Owner, llvm::cl::OptionHidden Visibility);

  /// Measures and prints the \p Chosen tables, or else all, and updates the
  /// pages that show them. Returns the exit status.
  llvm::Expected<int> regenerate(llvm::ArrayRef<std::string> Chosen) const;

private:
  llvm::cl::opt<std::string> Docs;
  llvm::cl::opt<bool> PrintOnly;
};

} // namespace karat

#endif // KARAT_KARAT_TABLES_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A table for a terminal.

#ifndef KARAT_SUPPORT_TEXTTABLE_H
#define KARAT_SUPPORT_TEXTTABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace karat {

using TextRow = std::vector<std::string>;

/// Aligns all cells to the right, except the last of each row. That one is for
/// a name, which may be long.
void printColumns(llvm::raw_ostream &OS, llvm::ArrayRef<TextRow> Rows);

/// With commas between thousands.
std::string grouped(uint64_t Number);

} // namespace karat

#endif

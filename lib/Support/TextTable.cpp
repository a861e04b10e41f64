// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Support/TextTable.h"

#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

void karat::printColumns(raw_ostream &OS, ArrayRef<TextRow> Rows) {
  SmallVector<size_t> Widths(Rows.front().size() - 1);
  for (const TextRow &Row : Rows)
    for (auto [Width, Cell] : zip_first(Widths, Row))
      Width = std::max(Width, Cell.size());
  for (const TextRow &Row : Rows) {
    for (auto [Width, Cell] : zip_first(Widths, Row))
      OS.indent(Width - Cell.size()) << Cell << "  ";
    OS << Row.back() << '\n';
  }
}

std::string karat::grouped(uint64_t Number) { return formatv("{0:N}", Number); }

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Lower/Summary.h"
#include "Support/Names.h"
#include "Support/TextTable.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdio>

using namespace karat;
using namespace llvm;

void Summary::rewritten(StringRef Function, ArrayRef<const Kernel *> Kernels,
                        bool Copies) {
  for (Tally *T : {&Functions[Function.str()], &Total}) {
    ++T->Sites;
    for (const Kernel *K : Kernels) {
      if (Copies) {
        ++T->Copies;
        T->CopiedBytes += K->Price.Bytes;
      } else {
        T->Called[K->Spec.str() + K->Algorithm] = K->Price.Bytes;
      }
    }
  }
}

void Summary::leftAlone(StringRef Function, StringRef What) {
  ++Functions[Function.str()].Left[What.str()];
  ++Total.Left[""];
}

TextRow Summary::Tally::row(std::string Name) const {
  unsigned Bytes = CopiedBytes, Count = 0;
  for (const auto &Each : Called)
    Bytes += Each.second;
  SmallVector<StringRef> Kinds;
  for (const auto &[What, Times] : Left) {
    Count += Times;
    if (!What.empty())
      Kinds.push_back(What);
  }
  if (!Kinds.empty())
    Name += " (left: " + join(Kinds, ", ") + ")";
  return {grouped(Sites), grouped(Copies + Called.size()), grouped(Bytes),
          grouped(Count), std::move(Name)};
}

void Summary::print(raw_ostream &OS, StringRef Title) const {
  if (Functions.empty())
    return;
  std::vector<TextRow> Rows{{"Sites", "Kernels", "Flash", "Left", "Function"}};
  for (const auto &[Name, T] : Functions)
    Rows.push_back(T.row(readableName(Name)));
  Rows.push_back(Total.row("(all, with shared kernels counted once)"));
  // One write, so that the tables of a parallel build do not mix.
  std::string Text = ("karat: summary of " + Title + "\n").str();
  raw_string_ostream Table(Text);
  printColumns(Table, Rows);
  // The linker prints the remarks, partly through a buffer.
  std::fflush(stdout);
  OS << Text;
}

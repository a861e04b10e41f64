// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The lives of the values in registers and spill slots; private to this
// library.

#ifndef KARAT_BYTEOPT_WEBS_H
#define KARAT_BYTEOPT_WEBS_H

#include "ByteOpt/Dataflow.h"

namespace karat::bytes {

using WebId = uint32_t;
constexpr WebId NoWeb = ~0U;

/// All the writes and reads of one place that reach each other. They can move
/// to another place only together.
struct Web {
  Place Home;
  /// The registers that it may move to; none if it must stay.
  RegMask Allowed;
  bool IsWritten = false;
  /// The other half, if some instruction needs it in a pair.
  WebId Partner = NoWeb;
  /// When it is alive. Instruction n reads at 2n, and writes at 2n + 1.
  llvm::SmallVector<std::pair<unsigned, unsigned>, 1> Spans{};
};

struct WebCopy {
  WebId To, From;
  unsigned Block;
  /// It follows the previous copy, and the two may become one `movw`.
  bool Twin;
};

struct Webs {
  explicit Webs(Routine &F);

  /// Gives each operand the Home that its web has now.
  void rewrite() const {
    for (auto [Operand, Id] : Operands)
      *Operand = All[Id].Home;
  }

  std::vector<Web> All;
  std::vector<WebCopy> Copies;
  std::vector<std::pair<Place *, WebId>> Operands;
  unsigned Duration = 0;
};

} // namespace karat::bytes

#endif // KARAT_BYTEOPT_WEBS_H

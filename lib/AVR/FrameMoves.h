// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `ldd` and `std` reach a window of 64 bytes above Y. This plans where Y moves,
// so that each access of a block lies in the window.

#ifndef KARAT_AVR_FRAMEMOVES_H
#define KARAT_AVR_FRAMEMOVES_H

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace karat {

/// The distances of Y from the bottom of the frame that suit an instruction.
struct Window {
  int Low = 0, High = 0;

  Window operator&(const Window &Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
  bool empty() const { return Low > High; }
};

struct FrameDemand {
  /// Set if the instruction depends on Y.
  std::optional<Window> Needs;
  /// What it takes to move Y just before it.
  unsigned MoveCycles = 0;
};

struct FrameMove {
  size_t Before;
  Window To;
};

/// The cheapest moves that serve \p Block, in order. Y starts at the bottom.
std::vector<FrameMove> planFrameMoves(llvm::ArrayRef<FrameDemand> Block);

} // namespace karat

#endif // KARAT_AVR_FRAMEMOVES_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Branches on data that make no difference: those that skip the work for a limb
// or a carry of zero, and those whose outcome is certain. Each is proved on a
// copy of the last few words.

#ifndef KARAT_WORDPROOF_CONDITIONS_H
#define KARAT_WORDPROOF_CONDITIONS_H

#include "WordProof/WordGraph.h"

#include "llvm/ADT/ArrayRef.h"

namespace karat::limbs {

/// The word to take if a bit is set, and the one if it is clear.
using Choice = std::array<WordId, 2>;

/// A condition that tells whether some bits of a word are all zero.
struct ZeroTest {
  WordId Of;
  llvm::APInt Mask;
  /// The index into a choice for when they are.
  unsigned IfZero;

  /// Where the word for other values is right for zero too, makes it both
  /// choices. Words from \p First on are looked into.
  void dropShortcuts(const WordGraph &G, WordId First,
                     llvm::MutableArrayRef<Choice> Choices,
                     int64_t &Budget) const;
};

std::optional<ZeroTest> asZeroTest(const WordGraph &G, WordId Bit);

/// \p Bit, or the constant that it always is.
WordId simplifyCondition(WordGraph &G, WordId Bit, int64_t &Budget);

} // namespace karat::limbs

#endif // KARAT_WORDPROOF_CONDITIONS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Carries that are spelled with logic, as the comparisons that the prover
// understands.

#ifndef KARAT_WORDPROOF_CARRYLOGIC_H
#define KARAT_WORDPROOF_CARRYLOGIC_H

#include "WordProof/WordGraph.h"

namespace karat::limbs {

/// \p X and \p Y, which are single bits. Knows that a carry goes on through a
/// limb of all ones: `and %carry, (icmp eq %x, -1)` is the carry out of `%x +
/// %carry`.
WordId conjoin(WordGraph &G, WordId X, WordId Y);

/// A selection. Knows `&&`, `||` and an increment under two conditions.
WordId choose(WordGraph &G, WordId Bit, WordId IfSet, WordId IfClear);

/// The highest bit of \p W, if it is the carry of a sum or the borrow of a
/// difference, as in `x & y | (x | y) & ~(x + y)`. Otherwise NoWord.
WordId carryInTopBit(WordGraph &G, WordId W);

} // namespace karat::limbs

#endif // KARAT_WORDPROOF_CARRYLOGIC_H

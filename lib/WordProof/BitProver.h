// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides whether words are equal for all inputs, by binary decision diagrams.
// Those stay small for sums, comparisons and shifts, however they are spelt,
// and not for products.

#ifndef KARAT_WORDPROOF_BITPROVER_H
#define KARAT_WORDPROOF_BITPROVER_H

#include "WordProof/WordGraph.h"

#include "llvm/ADT/ArrayRef.h"

namespace karat::limbs {

using Equation = std::pair<WordId, WordId>;

/// Inputs should be added bit to bit, from their lowest. False also means that
/// it took too long.
bool proveByBits(const WordGraph &Graph, llvm::ArrayRef<Equation> Equations);

} // namespace karat::limbs

#endif // KARAT_WORDPROOF_BITPROVER_H

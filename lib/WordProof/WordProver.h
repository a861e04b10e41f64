// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves that words of a graph are bytes of a product, for all inputs.

#ifndef KARAT_WORDPROOF_WORDPROVER_H
#define KARAT_WORDPROOF_WORDPROVER_H

#include "WordProof/WordGraph.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace karat::limbs {

/// A number made of slices of inputs, lowest first.
using Limbs = llvm::SmallVector<Slice, 4>;

/// The claim that a word is bytes [Position, Position + Bytes) of a number.
struct Window {
  WordId Is = NoWord;
  unsigned Position = 0, Bytes = 0;
  /// The word has no bytes above these. Any that it has are zero.
  bool Whole = true;
};

/// Proves that \p Windows, which are sorted by position and leave no gap, are
/// windows of A * B + the sum of \p Addends. Takes the terms that it handles
/// from \p Budget, and fails if that runs out.
llvm::Error proveWindows(const WordGraph &Graph, const Limbs &A, const Limbs &B,
                         llvm::ArrayRef<Limbs> Addends,
                         llvm::ArrayRef<Window> Windows, int64_t &Budget);

} // namespace karat::limbs

#endif // KARAT_WORDPROOF_WORDPROVER_H

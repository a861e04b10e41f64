// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves that words of a graph are bits of a polynomial in some numbers, for
// all inputs.

#ifndef KARAT_WORDPROOF_WORDPROVER_H
#define KARAT_WORDPROOF_WORDPROVER_H

#include "Algebra/Polynomial.h"
#include "WordProof/WordGraph.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace karat::limbs {

class Quotients;

/// A number made of slices, lowest first. The words that they are cut from
/// count as inputs: nothing is assumed about them.
using Limbs = llvm::SmallVector<Slice, 4>;

/// The claim that a word is the bits of a number from Low up to end(). Any
/// further bits of the word are zero.
struct Window {
  WordId Is = NoWord;
  unsigned Low = 0, Bits = 0;

  unsigned end() const { return Low + Bits; }
};

/// Proves that \p Windows, which are sorted by position and leave no gap, are
/// windows of what \p Formula makes of \p Numbers. Takes the terms that it
/// handles from \p Budget, and fails if that runs out.
llvm::Error proveWindows(
    const WordGraph &Graph, llvm::ArrayRef<Limbs> Numbers,
    llvm::function_ref<Polynomial(llvm::ArrayRef<Polynomial>, Quotients &)>
        Formula,
    llvm::ArrayRef<Window> Windows, int64_t &Budget);

} // namespace karat::limbs

#endif // KARAT_WORDPROOF_WORDPROVER_H

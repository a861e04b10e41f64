// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Symbolic bytes. Equal terms are equal values, and a term has a number of its
// own, so comparing two is comparing their numbers.
//
// There is almost no algebra here. A term that depends on one unknown byte is
// kept as its table of 256 values, which decides every identity among those.

#ifndef KARAT_BYTECHECK_TERMS_H
#define KARAT_BYTECHECK_TERMS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <vector>

namespace karat::bytes {

/// Those below 256 are the constants.
using Term = uint32_t;

class Terms {
public:
  enum Kind : uint8_t {
    // Functions of up to three terms, the third being a single bit.
    Sum,
    SumCarry,
    SumSign,
    BitAnd,
    BitOr,
    BitXor,
    ProductLow,
    ProductHigh,
    SignedHigh,
    Difference,
    Borrow,
    DifferenceSign,
    MixedHigh,
    RotateRight,
    SwapNibbles,
    Bit,
    WithBit,
    IsZero,
    // Values about which nothing is known but what they are made of.
    Unknown,
    Result,
    Loaded,
    Pair,
    Symbol,
    Frame,
    // Normal forms: table A at the term B, and A + B for a carry B.
    Tabulated,
    Displaced,
  };
  struct Node {
    Kind What;
    /// It is the same wherever and whenever the function computes it.
    bool Fixed;
    Term A, B, C;
  };

  Term apply(Kind Function, Term A, Term B = 0, Term C = 0);
  Term make(Kind What, Term A, Term B = 0, Term C = 0);
  const Node &operator[](Term T) const { return Nodes[T]; }
  /// The value of a Tabulated or Displaced term if its unknowns are zero.
  uint8_t atZero(Term T) const;

private:
  /// The one unknown that \p T is a table of, or \p T itself.
  Term baseOf(Term T) const {
    return Nodes[T].What == Tabulated ? Nodes[T].B : T;
  }
  Term tabulate(Kind Function, Term Base, const Term (&Arguments)[3]);

  using Key = std::pair<uint64_t, uint64_t>;
  static Key keyOf(Kind What, uint64_t A, uint64_t B, uint64_t C) {
    return {A << 32 | B, C << 8 | What};
  }
  std::vector<Node> Nodes{256, Node{Symbol, true, 0, 0, 0}};
  llvm::DenseMap<Key, Term> Known;
  /// Tables are numbered from 256, after the constant ones; 256 is the
  /// identity.
  std::vector<llvm::StringRef> Tables;
  llvm::StringMap<uint32_t> TableNumbers;
  llvm::DenseMap<Key, uint32_t> Composed;
};

} // namespace karat::bytes

#endif // KARAT_BYTECHECK_TERMS_H

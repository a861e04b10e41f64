// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Integer expressions for lengths, counters and addresses: sums of multiples of
// symbols, of rounded quotients and of maxima. They are kept in a normal form,
// so that adding two addresses byte by byte gives the bytes of their sum.

#ifndef KARAT_ALGEBRA_INDEX_H
#define KARAT_ALGEBRA_INDEX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <memory>
#include <optional>

namespace karat {

class Index {
public:
  struct Atom;
  struct Multiple {
    std::shared_ptr<const Atom> Of;
    int64_t Factor;
  };

  Index(int64_t Constant = 0) : Constant(Constant) {}
  static Index symbol(unsigned Number);

  friend Index operator+(const Index &A, const Index &B);
  friend Index operator*(int64_t Factor, Index A);
  friend Index operator-(const Index &A, const Index &B) { return A + -1 * B; }
  /// These round down, and take a positive divisor.
  Index operator/(int64_t Divisor) const;
  Index operator%(int64_t Divisor) const {
    return *this - Divisor * (*this / Divisor);
  }
  /// The greater of this and zero.
  Index atLeastZero() const;
  /// A congruent expression whose factors are as near to zero as can be.
  Index reduced(int64_t Modulus) const;

  /// This with each symbol replaced by its \p Value.
  Index substitute(llvm::function_ref<Index(unsigned)> Value) const;
  bool mentions(llvm::function_ref<bool(unsigned)> Symbol) const;

  llvm::ArrayRef<Multiple> multiples() const { return Multiples; }
  int64_t constantPart() const { return Constant; }
  std::optional<int64_t> asConstant() const {
    return Multiples.empty() ? std::optional(Constant) : std::nullopt;
  }

  /// Orders expressions by their form, not by their value.
  friend int compareForms(const Index &A, const Index &B);
  bool operator==(const Index &Other) const {
    return compareForms(*this, Other) == 0;
  }
  struct FormOrder {
    bool operator()(const Index &A, const Index &B) const {
      return compareForms(A, B) < 0;
    }
  };

private:
  explicit Index(Atom Only);

  /// In order of their atoms, and with no factor of zero.
  llvm::SmallVector<Multiple, 2> Multiples;
  int64_t Constant = 0;
};

struct Index::Atom {
  enum class Kind : uint8_t {
    Symbol,      ///< The symbol with this Number.
    Quotient,    ///< The Argument divided by Number, rounded down.
    AtLeastZero, ///< The greater of the Argument and zero.
  };
  Kind What;
  int64_t Number;
  Index Argument;
};

int compareForms(const Index::Atom &A, const Index::Atom &B);

/// A set of integer points: those at which no expression is negative.
struct Region {
  llvm::SmallVector<Index, 4> NotNegative;

  friend Region operator&(Region A, const Region &B) {
    A.NotNegative.append(B.NotNegative);
    return A;
  }
};

inline Region atMost(const Index &A, const Index &B) { return {{B - A}}; }
inline Region below(const Index &A, const Index &B) { return {{B - A - 1}}; }
inline Region sameValue(const Index &A, const Index &B) {
  return {{B - A, A - B}};
}
/// \p X is one of the \p Count values from \p First.
inline Region within(const Index &X, const Index &First, const Index &Count) {
  return atMost(First, X) & below(X, First + Count);
}

/// A function that is Height on a region, and zero elsewhere.
struct Plateau {
  Region Where;
  int Height = 1;
};

/// A sum of those.
using StepFunction = llvm::SmallVector<Plateau, 2>;

} // namespace karat

#endif // KARAT_ALGEBRA_INDEX_H

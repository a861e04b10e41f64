// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Algebra/Index.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace karat;
using namespace llvm;

using Kind = Index::Atom::Kind;

template <class T> static int order(const T &A, const T &B) {
  return (B < A) - (A < B);
}

/// The number congruent to \p Value that is nearest to zero.
static int64_t nearestResidue(int64_t Value, int64_t Modulus) {
  int64_t Rest = mod(Value, Modulus);
  return 2 * Rest > Modulus ? Rest - Modulus : Rest;
}

int karat::compareForms(const Index::Atom &A, const Index::Atom &B) {
  if (&A == &B)
    return 0;
  int Order = order(std::pair(A.What, A.Number), std::pair(B.What, B.Number));
  return Order ? Order : compareForms(A.Argument, B.Argument);
}

namespace karat {

int compareForms(const Index &A, const Index &B) {
  for (auto [X, Y] : zip(A.Multiples, B.Multiples)) {
    if (int Order = order(X.Factor, Y.Factor))
      return Order;
    if (int Order = compareForms(*X.Of, *Y.Of))
      return Order;
  }
  return order(std::pair(A.Multiples.size(), A.Constant),
               std::pair(B.Multiples.size(), B.Constant));
}

Index operator+(const Index &A, const Index &B) {
  Index Sum(A.Constant + B.Constant);
  ArrayRef<Index::Multiple> X = A.Multiples, Y = B.Multiples;
  while (!X.empty() && !Y.empty()) {
    int Order = compareForms(*X.front().Of, *Y.front().Of);
    Index::Multiple Next = Order <= 0 ? X.consume_front() : Y.consume_front();
    if (Order == 0)
      Next.Factor += Y.consume_front().Factor;
    if (Next.Factor)
      Sum.Multiples.push_back(std::move(Next));
  }
  append_range(Sum.Multiples, X.empty() ? Y : X);
  return Sum;
}

Index operator*(int64_t Factor, Index A) {
  if (Factor == 0)
    return 0;
  for (Index::Multiple &M : A.Multiples)
    M.Factor *= Factor;
  A.Constant *= Factor;
  return A;
}

} // namespace karat

Index::Index(Atom Only)
    : Multiples{{std::make_shared<const Atom>(std::move(Only)), 1}} {}

Index Index::symbol(unsigned Number) {
  return Index(Atom{Kind::Symbol, Number, 0});
}

Index Index::operator/(int64_t Divisor) const {
  assert(Divisor > 0 && "the divisor must be positive");
  // Multiples of the divisor pass through, and a common factor cancels.
  Index Whole(divideFloorSigned(Constant, Divisor)),
      Rest(mod(Constant, Divisor));
  int64_t Common = Divisor;
  for (const Multiple &M : Multiples) {
    int64_t Residue = nearestResidue(M.Factor, Divisor);
    if (Residue != M.Factor)
      Whole.Multiples.push_back({M.Of, (M.Factor - Residue) / Divisor});
    if (Residue)
      Rest.Multiples.push_back({M.Of, Residue});
    Common = std::gcd(Common, Residue);
  }
  if (Rest.Multiples.empty())
    return Whole;
  for (Multiple &M : Rest.Multiples)
    M.Factor /= Common;
  Rest.Constant /= Common;
  Divisor /= Common;

  // (x / a + y) / b is (x + a y) / (a b).
  if (Rest.Multiples.size() == 1) {
    const Multiple &Only = Rest.Multiples.front();
    if (const Atom &Inner = *Only.Of;
        Inner.What == Kind::Quotient && Only.Factor == 1)
      return Whole + (Inner.Argument + Inner.Number * Rest.Constant) /
                         (Inner.Number * Divisor);
  }
  return Whole + Index(Atom{Kind::Quotient, Divisor, std::move(Rest)});
}

Index Index::atLeastZero() const {
  if (Multiples.empty())
    return std::max<int64_t>(Constant, 0);
  return Index(Atom{Kind::AtLeastZero, 0, *this});
}

Index Index::reduced(int64_t Modulus) const {
  Index Result(nearestResidue(Constant, Modulus));
  for (const Multiple &M : Multiples)
    if (int64_t Residue = nearestResidue(M.Factor, Modulus))
      Result.Multiples.push_back({M.Of, Residue});
  return Result;
}

Index Index::substitute(function_ref<Index(unsigned)> Value) const {
  Index Result(Constant);
  for (const auto &[Of, Factor] : Multiples) {
    Index Argument = Of->Argument.substitute(Value);
    Result = Result + Factor * (Of->What == Kind::Symbol ? Value(Of->Number)
                                : Of->What == Kind::Quotient
                                    ? Argument / Of->Number
                                    : Argument.atLeastZero());
  }
  return Result;
}

bool Index::mentions(function_ref<bool(unsigned)> Symbol) const {
  return any_of(Multiples, [&](const Multiple &M) {
    return M.Of->What == Kind::Symbol ? Symbol(M.Of->Number)
                                      : M.Of->Argument.mentions(Symbol);
  });
}

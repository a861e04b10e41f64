// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the strategies share: the job that each is given, and the recursion
// that hands a part of it to a child of the plan.

#ifndef KARAT_UNROLLED_STRATEGY_H
#define KARAT_UNROLLED_STRATEGY_H

#include "Unrolled/ColumnSum.h"
#include "Unrolled/Plan.h"

namespace karat {

/// Takes the parts of a product modulo M by Karatsuba, where x^2 is congruent
/// to a short number. Folding them before they are combined saves a row of
/// sums, and no double-length product is ever stored.
class Wrapping {
public:
  virtual ~Wrapping() = default;
  /// The product has the part (1 + x) \p Both.
  virtual void addOuter(NumberRef Both) = 0;
  /// What to add to the middle product, which is to be subtracted where the
  /// mask \p Sign is 255.
  virtual Number middleAddend(ValueId Sign) = 0;
  /// The product has the part x \p Middle, with that addend and sign.
  virtual void addMiddle(NumberRef Middle, ValueId Sign) = 0;
};

/// A * B + Addend modulo 256^N.
struct Job {
  Number A, B;
  ColumnSum Addend;
  unsigned N = 0;
  /// The top byte has a sign. Only leaves take this.
  bool SignedA = false, SignedB = false;
  /// It is Addend - A * B instead, for an addend with one unknown byte in each
  /// column. Only leaves take this.
  bool Subtracts = false;
  /// Set by multiply(): the value is below 256^N, so nothing is cut off.
  bool Exact = false;
  /// A strategy may hand its parts to this, and then return no bytes.
  Wrapping *Wrapped = nullptr;

  unsigned longer() const { return std::max(A.size(), B.size()); }
  bool needsLeaf() const { return SignedA || SignedB || Subtracts; }
  bool isSquare() const { return A == B && !needsLeaf(); }
  Shape shape() const {
    return {unsigned(A.size()), unsigned(B.size()), N, Addend.width(),
            isSquare()};
  }
};

struct Context {
  Builder &B;
  const Planner &Defaults;
  Tricks Allowed;
  Timing Time = Timing::BranchFree;
  /// An enclosing node keeps its sign in the T flag.
  bool TFlagTaken = false;
  /// The way down from the root, for headings.
  std::string Path;
};

/// Does \p J as \p Node says, first planning Node if it is open or unfit.
Number multiply(Context &C, Plan &Node, Job J, llvm::StringRef Role);

/// Limb \p Index of \p X, whose limbs have \p Size bytes.
inline Number limb(NumberRef X, unsigned Index, unsigned Size) {
  return Number(X.drop_front(std::min<size_t>(X.size(), size_t{Index} * Size))
                    .take_front(Size));
}

/// The allocator's settings under \p Node.
Policy inherit(Policy Outer, const Plan &Node);

/// A row of Forms.def.
struct Strategy {
  /// For every form but Leaf, the job is unsigned and Node.Split is not 0.
  bool (*Fits)(const Builder &B, const Plan &Node, const Job &J);
  Number (*Multiply)(Context &C, Plan &Node, Job &J);
  bool Wraps;
  llvm::StringLiteral Heading, KernelName;
};

/// \p Node must be one of a product.
const Strategy &strategyOf(const Plan &Node);

#define KARAT_FORM(Name, Text, Fits, Multiply, ...)                            \
  bool Fits(const Builder &B, const Plan &Node, const Job &J);                 \
  Number Multiply(Context &C, Plan &Node, Job &J);
#include "Unrolled/Forms.def"

/// \p J by the byte products in \p Order, which must list each of them once.
Number runLeaf(Builder &B, const Job &J, llvm::ArrayRef<Step> Order,
               bool InAddressOrder = true);

/// Regular orders for \p S: rows in groups of three, and columns.
std::vector<LeafOrder> regularLeafOrders(const Shape &S);

/// \p Order with steps dropped and appended until it lists the products of \p
/// S.
LeafOrder fitLeafOrder(llvm::ArrayRef<Step> Order, const Shape &S);

} // namespace karat

#endif // KARAT_UNROLLED_STRATEGY_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The choices that turn a contract into code. No choice can make a kernel
// wrong: what does not fit the operands at hand is planned anew.

#ifndef KARAT_UNROLLED_PLAN_H
#define KARAT_UNROLLED_PLAN_H

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

namespace karat {

enum class Form : uint8_t {
  Unplanned,
  Sum, ///< The root: one child for each product of the contract.
#define KARAT_FORM(Name, ...) Name,
#include "Unrolled/Forms.def"
};

/// Sets of forms.
enum FormSet : uint32_t {
  OnSum = 1U << unsigned(Form::Sum),
#define KARAT_FORM(Name, ...) On##Name = 1U << unsigned(Form::Name),
#include "Unrolled/Forms.def"
  OnKaratsuba = OnAbsolute | OnMasked,
  OnAll = ~(1U << unsigned(Form::Unplanned)),
  OnProducts = OnAll & ~OnSum,
  OnComposite = OnProducts & ~OnLeaf,
};

enum class Knob : uint8_t {
#define KARAT_KNOB(Name, Text, Values, Forms) Name,
#include "Unrolled/Knobs.def"
};

struct KnobInfo {
  Knob Id;
  llvm::StringLiteral Name;
  uint8_t Values;
  FormSet Forms;
};

constexpr KnobInfo AllKnobs[] = {
#define KARAT_KNOB(Name, Text, Values, Forms) {Knob::Name, Text, Values, Forms},
#include "Unrolled/Knobs.def"
};

/// One byte product of a leaf, A[I] * B[J], and how it joins the sum.
struct Step {
  enum Flag : uint8_t {
    /// Moves the product to a register pair, for a later chain to add.
    Park = 1,
    /// Starts the chain at waiting bytes in the columns below.
    Reach = 2,
    /// Ends a chain of waiting bytes in the product before adding it.
    Through = 4,
    /// Carries on through waiting bytes where the chain could end.
    Merge = 8,
    /// Adds the low or the high byte to the newer byte of its column.
    NewerLow = 16,
    NewerHigh = 32,
    /// Afterwards adds up the lowest waiting bytes.
    Flush = 64,
  };
  static constexpr unsigned NumFlags = 7;

  uint8_t I = 0, J = 0, Flags = 0;

  bool operator==(const Step &O) const {
    return I == O.I && J == O.J && Flags == O.Flags;
  }
};

using LeafOrder = std::vector<Step>;

/// What a node is asked for, in bytes.
struct Shape {
  unsigned A = 0, B = 0;
  /// The result; below A + B it is a truncated product.
  unsigned N = 0;
  /// The columns that hold an addend.
  unsigned Addend = 0;
  bool Square = false;

  unsigned longer() const { return std::max(A, B); }
  unsigned shorter() const { return std::min(A, B); }
  auto key() const { return std::tie(A, B, N, Addend, Square); }
  bool operator==(const Shape &O) const { return key() == O.key(); }
};

struct Plan {
  Form Kind = Form::Unplanned;
  /// The bytes of the low part, or of each limb.
  unsigned Split = 0;
  std::array<uint8_t, std::size(AllKnobs)> Knobs{};
  LeafOrder Steps;
  std::vector<Plan> Children;
  /// What expansion last asked of it.
  Shape Met;

  uint8_t &operator[](Knob K) { return Knobs[unsigned(K)]; }
  uint8_t operator[](Knob K) const { return Knobs[unsigned(K)]; }
  bool is(FormSet Forms) const { return Forms >> unsigned(Kind) & 1U; }

  /// Calls \p Visit on this node, then on those below it.
  template <typename Fn> void forEach(Fn &&Visit) {
    Visit(*this);
    for (Plan &Child : Children)
      Child.forEach(Visit);
  }
};

/// The longest operand of a leaf.
constexpr unsigned MaxLeafBytes = 64;
/// The most limbs of an operand.
constexpr unsigned MaxLimbs = 16;

/// Fills the gaps of a plan while it is expanded.
class Planner {
public:
  virtual ~Planner() = default;
  /// A node for \p S; its children and steps may be left open.
  virtual Plan plan(const Shape &S) const = 0;
  /// Orders worth trying for a leaf of shape \p S.
  virtual std::vector<LeafOrder> leafOrders(const Shape &S) const = 0;
};

/// Techniques that can be switched off, to measure what each is worth.
struct Tricks {
  bool TFlag = true;
  bool MergedCarries = true;
  bool RefinedSum = true;
  bool BorrowMasks = true;
};

} // namespace karat

#endif // KARAT_UNROLLED_PLAN_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A sum of numbers times constants. It is added up a few columns at a time, so
// that each byte of the total is finished while it is in a register.

#ifndef KARAT_UNROLLED_COMBINATION_H
#define KARAT_UNROLLED_COMBINATION_H

#include "Unrolled/Strategy.h"

namespace karat {

/// Gives the products of one expansion the next children of the plan's root.
class PartPlans {
public:
  PartPlans(Context &C, Plan &Root) : C(C), Root(Root) {}
  ~PartPlans() { Root.Children.resize(Next); }
  PartPlans(const PartPlans &) = delete;
  PartPlans &operator=(const PartPlans &) = delete;

  /// Products that \p J asks for meanwhile take the children after its own.
  Number multiply(Job J, llvm::StringRef Role);
  Builder &builder() const { return C.B; }
  /// The columns that a Combination adds up at a time.
  unsigned blockSize(bool WithProducts) const;

private:
  Context &C;
  Plan &Root;
  size_t Next = 0;
};

class Combination {
public:
  explicit Combination(PartPlans &Plans) : Plans(&Plans) {}

  /// Adds \p X at \p Column, with each byte xor \p Flip if there is one.
  void add(NumberRef X, unsigned Column = 0, ValueId Flip = NoValue);
  void subtract(NumberRef X, unsigned Column = 0);
  void addConstant(const llvm::APInt &Value);
  /// Adds \p X times \p Factor. Bytes of 0, 1, 2 and 255 in the factor need no
  /// multiplication, and only those of 255 lead to a subtraction.
  void addMultiple(NumberRef X, const llvm::APInt &Factor);

  /// Removes the bytes whose multiples reach \p Column, or with a large factor
  /// come within a byte of it, and returns them. The columns stay the same.
  Combination takeFrom(unsigned Column);
  unsigned lowestColumn() const;
  /// Moves it down, by at most lowestColumn().
  void dropColumns(unsigned Count);

  /// The sum modulo 256^Width.
  Number sum(unsigned Width);
  /// The whole sum, which must not be negative.
  Number sum();
  /// Its value for a hint. Flipped bytes have names only after sum().
  Sum describe() const;

private:
  struct Part {
    Number Bytes;
    unsigned Column;
    /// The digits of a constant that multiplies it; none for 1.
    llvm::SmallVector<uint8_t, 4> Factor = {};
    bool Negative = false;
    ValueId Flip = NoValue;
  };
  void addBlock(Part &P, unsigned Begin, unsigned End, ColumnSum &Waiting,
                unsigned Width);

  PartPlans *Plans;
  std::vector<Part> Parts;
};

/// Appends \p Factor * 256^Column * \p X to \p Form, or with \p Negative its
/// negative.
void appendMultiple(Sum &Form, const Builder &B, NumberRef X,
                    const llvm::APInt &Factor, unsigned Column = 0,
                    bool Negative = false);

} // namespace karat

#endif

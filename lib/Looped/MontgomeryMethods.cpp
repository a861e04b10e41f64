// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The classic Montgomery methods as loops over words. Each is an order of the
// same few steps, which are in MontgomerySteps.h: rows, columns, and finding a
// word of the quotient. With s words, i counts an outer loop and j an inner
// one.

#include "Looped/MontgomerySteps.h"

using namespace karat;
using namespace llvm;
using Order = MontgomeryOrder;
using Place = WordSteps::Place;

namespace {

class Orders : WordSteps {
public:
  using WordSteps::WordSteps;
  void run(Order How, const KernelRef &Product, unsigned Stride);

private:
  void productColumns();
  void reductionColumns();
  void integratedColumns();
  void productRow(Index Count);
  void quotientRow();
  void separatedRows(bool Multiplies);
  void coarseRows();
  void hybridRows();
  void fineRows();
  void differenceColumns();

  /// Runs \p Low for the first s columns. Then it runs \p High for the others,
  /// which start at word i of one factor, and stores them.
  void columns(function_ref<void()> Low, function_ref<void()> High);
  /// The upper word that column i of those, or row i, finishes.
  Word upperOfColumn() const { return {Place::T, {1, S - 1}}; }
  Word upperOfRow() const { return {Place::T, {1, S}}; }
};

} // namespace

void Orders::columns(function_ref<void()> Low, function_ref<void()> High) {
  clearTotal();
  forWords(0, S, [&] {
    Low();
    shift();
  });
  forWords(1, S + 1, [&] {
    High();
    store(upperOfColumn());
    shift();
  });
}

void Orders::productColumns() {
  A.heading("columns of the product");
  columns(
      [&] {
        column({Place::A, 0}, {Place::B, I}, I + 1);
        store({Place::T, I});
      },
      [&] { column({Place::A, I}, {Place::B, S - 1}, -I + S); });
}

/// Each word of Q takes the place of the word of T that it cancels.
void Orders::reductionColumns() {
  A.heading("columns of the reduction");
  columns(
      [&] {
        column({Place::T, 0}, {Place::M, I}, I);
        add({Place::T, I});
        cancel({Place::T, I});
      },
      [&] {
        column({Place::T, I}, {Place::M, S - 1}, -I + S);
        add(upperOfColumn());
      });
}

void Orders::integratedColumns() {
  A.heading("columns of the product and the reduction");
  columns(
      [&] {
        twoColumns(0, I, I);
        column({Place::A, I}, {Place::B, 0}, 1);
        cancel({Place::T, I});
      },
      [&] { twoColumns(I, S - 1, -I + S); });
}

void Orders::productRow(Index Count) {
  hold({Place::B, I});
  row({Place::A, 0}, {Place::T, I}, Count);
}

/// Leaves what it carries out in the total.
void Orders::quotientRow() {
  cancellingRow({Place::T, I});
  addCarried();
}

void Orders::separatedRows(bool Multiplies) {
  if (Multiplies) {
    A.heading("rows of the product");
    clearLowHalf();
    forWords(0, S, [&] {
      productRow(S);
      store(upperOfRow());
    });
  }
  A.heading("rows of the reduction");
  forWords(0, S, [&] {
    quotientRow();
    add(upperOfRow());
    closeRow(upperOfRow());
  });
}

void Orders::coarseRows() {
  A.heading("a row of the product, and a row of the reduction");
  clearLowHalf();
  forWords(0, S, [&] {
    productRow(S);
    store(upperOfRow());
    quotientRow();
    add(upperOfRow());
    closeRow(upperOfRow());
  });
}

void Orders::hybridRows() {
  A.heading("rows of the product's low half");
  clearLowHalf();
  forWords(0, S, [&] {
    productRow(-I + S);
    addCarried();
    keepCarried();
  });
  A.heading("a row of the reduction, and a column of the product");
  forWords(0, S, [&] {
    quotientRow();
    column({Place::A, I + 1}, {Place::B, S - 1}, -I + (S - 1));
    closeRow(upperOfRow());
  });
}

void Orders::fineRows() {
  A.heading("rows of the product and the reduction together");
  clearLowHalf();
  forWords(0, S, [&] {
    clearTotal();
    column({Place::A, 0}, {Place::B, I}, 1);
    add({Place::T, I});
    twoRows({Place::B, I}, {Place::T, I + 1});
    addCarried();
    closeRow(upperOfRow());
  });
}

/// Scott's arbitrary-degree reduction. For j > k > 0 one product stands for
/// two, with the products on the diagonal in a running sum:
///
///     Qj Mk + Qk Mj = Qj Mj + Qk Mk + (Qj - Qk)(Mk - Mj).
void Orders::differenceColumns() {
  A.heading("columns of the reduction, by differences");
  clearTotal();
  clearRunningSum();
  add({Place::T, 0});
  cancel({Place::T, 0});
  shift();
  forWords(1, S, [&] {
    column({Place::T, 0}, {Place::M, I}, 1);
    differences(1, I + -1);
    add({Place::T, I});
    cancel({Place::T, I});
    enterDiagonal();
    shiftSigned();
  });
  forWords(1, S, [&] {
    differences(I, S - 1);
    add(upperOfColumn());
    store(upperOfColumn());
    shiftSigned();
    leaveDiagonal();
  });
  add({Place::T, 2 * S - 1});
  store({Place::T, 2 * S - 1});
  shiftSigned();
}

void Orders::run(Order How, const KernelRef &Product, unsigned Stride) {
  bool Multiplies = !Product && P.Of != MontgomeryOp::Input::Number;
  bool ByColumns = How == Order::Fips || How == Order::Sps || How == Order::Adk;
  enter(Product, Stride,
        /*WideCarry=*/Multiplies && How == Order::Cihs,
        /*Diagonal=*/How == Order::Adk);
  // What a product leaves in the total is zero, but that takes longer to prove
  // than to add.
  bool Separate = Multiplies && (How == Order::Sps || How == Order::Adk);
  if (Separate) {
    productColumns();
    keepCarried();
  }
  if (How == Order::Adk)
    differenceColumns();
  else if (Multiplies && How == Order::Fips)
    integratedColumns();
  else if (ByColumns)
    reductionColumns();
  else if (!Multiplies || How == Order::Sos)
    separatedRows(Multiplies);
  else if (How == Order::Cios)
    coarseRows();
  else if (How == Order::Cihs)
    hybridRows();
  else
    fineRows();
  if (Separate)
    addCarried();
  leave(Stride);
}

bool karat::suitsOrder(const MontgomeryOp &P, Order How) {
  // Beyond this, a column of differences has too many carries for a byte.
  constexpr unsigned MaxDifferenceBytes = 384;
  unsigned N = P.Length.value_or(0);
  return !P.Modulus && P.What != Reduction::Kind::Quotient && N > WordBytes &&
         (How != Order::Adk || N <= MaxDifferenceBytes);
}

Kernel karat::montgomeryInOrder(const MontgomeryOp &P, Order How,
                                const KernelRef &Product, BlockSource Blocks,
                                unsigned Stride) {
  return makeFunction(
      P.contract(),
      (Product ? Product->Algorithm + " and " : std::string()) + "looped " +
          nameOf(How).str(),
      [&](Assembler &A) { Orders(A, P, Blocks).run(How, Product, Stride); });
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Subtractive, refined Karatsuba. With x = 256^k, L = Alo Blo, H = Ahi Bhi,
// D = Alo - Ahi and E = Bhi - Blo,
//
//     A B = (1 + x)(L + x H) + x D E.
//
// H is accumulated onto L's upper half, which gives T = L + x H at once. The
// forms differ in how they deal with the signs of D and E. Chains that end in
// the top column drop their carries; the claim says why that loses nothing.

#include "Unrolled/Difference.h"
#include "Unrolled/RowAdder.h"
#include "Unrolled/Strategy.h"

using namespace karat;
using namespace llvm;
using RowKind = SignedRow::Kind;

namespace {

class Karatsuba {
public:
  Karatsuba(Context &C, Plan &Node, Job &J)
      : C(C), B(C.B), Node(Node), J(J), K(Node.Split), Square(J.isSquare()),
        Masked(Node.is(OnMasked) && !Square && C.Allowed.BorrowMasks),
        Alike(!Masked && !Square && Node[Knob::Alike]), Total(J.Addend),
        Adder(B, Total, J.N, C.Allowed.MergedCarries ? 3 * K : J.N,
              Square || (Masked && !Node[Knob::CorrectFirst]),
              Node[Knob::Block]) {}

  Number run();

private:
  Number low(NumberRef X) const { return Number(X.take_front(K)); }
  Number high(NumberRef X) const {
    return Number(X.drop_front(std::min<size_t>(K, X.size())));
  }

  Difference difference(NumberRef X, bool HighFirst, bool LoadHalf);
  void differences(unsigned Remaining, unsigned MiddleAt);
  void mergeSigns();
  void absoluteMiddle(NumberRef Addend = {});
  void maskedMiddle();
  Number lowProduct();
  Number highProduct(const Number &L);
  Number addLowProduct();
  void addHighProduct(const Number &L);
  SmallVector<SignedRow, 2> corrections();
  Number combine();
  void wrap(Wrapping &Into);

  Context &C;
  Builder &B;
  Plan &Node;
  Job &J;
  const unsigned K;
  const bool Square, Masked;
  /// E is Blo - Bhi, so that D E has to be subtracted.
  const bool Alike;
  ColumnSum Total;
  RowAdder Adder;

  Difference D, E;
  /// |D E|, and the mask of its sign unless that is in the T flag.
  Number Middle;
  ValueId Sign = NoValue;
};

} // namespace

Difference Karatsuba::difference(NumberRef X, bool HighFirst, bool LoadHalf) {
  Number First = low(X), Second = high(X);
  if (LoadHalf)
    B.touch(First);
  if (HighFirst)
    std::swap(First, Second);
  return subtractNumbers(B, First, Second, !Masked);
}

/// Takes the differences that are due with \p Remaining outer products to go.
void Karatsuba::differences(unsigned Remaining, unsigned MiddleAt) {
  bool Flip = Node[Knob::Flip];
  for (bool OfB : {bool(Node[Knob::BFirst]), !Node[Knob::BFirst]}) {
    if ((OfB && Square) ||
        std::max<unsigned>(Node[OfB ? Knob::EarlyB : Knob::EarlyA], MiddleAt) !=
            Remaining)
      continue;
    B.heading(C.Path + ": difference of the halves of " + (OfB ? "b" : "a"));
    (OfB ? E : D) = difference(OfB ? J.B : J.A, (OfB && !Alike) != Flip,
                               Node[Knob::LoadHalf] >> OfB & 1);
    if (!Masked && D.Mask != NoValue && E.Mask != NoValue)
      mergeSigns();
  }
}

/// One mask, or the T flag, takes the place of the two borrows.
void Karatsuba::mergeSigns() {
  Sign = B.apply(Opcode::Eor, D.Mask, E.Mask);
  if (Node[Knob::SignInT] && C.Allowed.TFlag && !C.TFlagTaken) {
    B.storeT(std::exchange(Sign, NoValue));
    C.TFlagTaken = true;
  }
}

void Karatsuba::absoluteMiddle(NumberRef Addend) {
  if (Square)
    E = D;
  Job Product{D.Bytes, E.Bytes, {}, J.N - K};
  Product.Addend.add(0, Addend);
  Middle = multiply(C, Node.Children[2], Product, "middle");
}

/// With borrows s and t, D E = d e - x (s e + t d) + x^2 s t. This is the part
/// after d e.
SmallVector<SignedRow, 2> Karatsuba::corrections() {
  if (3 * K < J.N) {
    ValueId Both = B.apply(Opcode::And, D.Mask, E.Mask);
    if (C.Allowed.MergedCarries)
      Adder.addAtTop(Both);
    else
      Total.add(3 * K, B.apply(Opcode::Neg, Both));
  }
  return {{RowKind::SubtractIf, 2 * K, E.Bytes, D.Mask},
          {RowKind::SubtractIf, 2 * K, D.Bytes, E.Mask}};
}

void Karatsuba::maskedMiddle() {
  ColumnSum Onto = Total.take(K, K + K * Node[Knob::Onto]);
  // Carries that were counted so far can catch those of the product too.
  if (Node[Knob::Onto] == 2 && Total.at(3 * K).size() > 1 &&
      B.max(Total[3 * K].back()) < 8)
    Onto[2 * K].push_back(Total[3 * K].pop_back_val());
  Total.add(K, multiply(C, Node.Children[2], {D.Bytes, E.Bytes, Onto, J.N - K},
                        "middle"));
}

Number Karatsuba::lowProduct() {
  return multiply(C, Node.Children[0], {low(J.A), low(J.B), {}, J.N}, "low");
}

/// H, with the upper half of \p L if the sum is refined.
Number Karatsuba::highProduct(const Number &L) {
  Job High{high(J.A), high(J.B), {}, J.N - K};
  if (C.Allowed.RefinedSum)
    High.Addend.add(0, high(L));
  return multiply(C, Node.Children[1], High, "high");
}

/// Adds (1 + x) times the part of L that H does not take along.
Number Karatsuba::addLowProduct() {
  Number L = lowProduct();
  for (unsigned Offset : {0U, K})
    Total.add(Offset, C.Allowed.RefinedSum ? low(L) : L);
  if (Node[Knob::AddendFirst])
    Adder.compress({});
  return L;
}

/// Adds (1 + x) x (H + the upper half of L).
void Karatsuba::addHighProduct(const Number &L) {
  Number H = highProduct(L);
  Total.add(K, H);
  Total.add(2 * K, H);
  Total = Total.take(0, J.N);
}

Number Karatsuba::combine() {
  B.heading(C.Path + ": sum of the three products");
  if (Masked)
    return Adder.finish(Node[Knob::CorrectFirst] ? SmallVector<SignedRow, 2>()
                                                 : corrections());
  if (Square)
    return Adder.finish({{RowKind::Subtract, K, Middle}});
  bool InT = Sign == NoValue;
  if (InT)
    C.TFlagTaken = false;
  if (Node[Knob::Branch] && C.Time == Timing::Balanced)
    return Adder.finish(
        {{Alike ? RowKind::BranchUnless : RowKind::BranchIf, K, Middle, Sign}});
  if (InT) {
    ValueId Bit = B.apply(Opcode::Bld, Zero);
    Sign = Alike ? B.decrement(Bit) : B.apply(Opcode::Neg, Bit);
  } else if (Alike) {
    Sign = B.apply(Opcode::Com, Sign);
  }
  // The bit's turning into a mask leaves the sign in the carry, where it lasts
  // if that row comes first.
  return Adder.finish(
      {{RowKind::NegateIf, K, Middle, Sign, InT && !Node[Knob::Block]}});
}

void Karatsuba::wrap(Wrapping &Into) {
  // The sign is needed as a mask.
  Node[Knob::SignInT] = 0;
  unsigned MiddleAt = Node[Knob::EarlyMiddle];
  auto Before = [&](unsigned Remaining) {
    differences(Remaining, MiddleAt);
    if (MiddleAt != Remaining)
      return;
    Sign = Square ? B.constant(255) : Alike ? B.apply(Opcode::Com, Sign) : Sign;
    absoluteMiddle(Into.middleAddend(Sign));
  };
  Before(2);
  Number L = lowProduct(), Both = low(L);
  Before(1);
  Both.resize(K, Zero);
  Both.append(highProduct(L));
  Into.addOuter(Both);
  Before(0);
  Into.addMiddle(Middle, Sign);
}

Number Karatsuba::run() {

  Node.Children.resize(3);
  if (J.Wrapped && Node.is(OnAbsolute) && !Node[Knob::SumFirst] &&
      C.Allowed.RefinedSum && J.longer() == 2 * K) {
    wrap(*J.Wrapped);
    J.Exact = false;
    return {};
  }
  unsigned MiddleAt = Masked ? 0 : Node[Knob::EarlyMiddle];
  auto Before = [&](unsigned Remaining) {
    differences(Remaining, MiddleAt);
    if (MiddleAt == Remaining && !Masked)
      absoluteMiddle();
  };
  Before(2);
  Number L = addLowProduct();
  Before(1);
  addHighProduct(L);

  bool CorrectFirst = Masked && Node[Knob::CorrectFirst];
  if (CorrectFirst)
    Before(0);
  if (CorrectFirst || Node[Knob::SumFirst]) {
    B.heading(C.Path + ": sum of the low and high products");
    Adder.compress(CorrectFirst ? corrections() : SmallVector<SignedRow, 2>());
  }
  if (!CorrectFirst)
    Before(0);
  if (Masked)
    maskedMiddle();

  return combine();
}

bool karat::fitsKaratsuba(const Builder &B, const Plan &Node, const Job &J) {
  return 2 * Node.Split >= J.longer() && fitsAdk(B, Node, J);
}

Number karat::multiplyKaratsuba(Context &C, Plan &Node, Job &J) {
  return Karatsuba(C, Node, J).run();
}

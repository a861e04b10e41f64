// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The form of the modulus M chooses the method. With R = 256^n:
//
// - If R mod M is short, as for 2^k - c, what lies above R is folded down by
//   that factor. The top bytes are folded first, so that one pass is enough.
// - Otherwise Barrett's method estimates the quotient by a product with 1 / M.
//   For a sparse prime both of its products are only sums of shifted words.
//
// Where that leaves a number from -M to M, adding M under its sign ends it.

#include "Unrolled/ExpandResidue.h"
#include "Unrolled/Combination.h"
#include "Unrolled/Difference.h"
#include "Unrolled/RowAdder.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

namespace {

/// 2^Bits = Quotient * M + Rest.
struct Wrap {
  Wrap(unsigned Bits, const APInt &M) {
    APInt::udivrem(APInt::getOneBitSet(Bits + 8, Bits), M.zextOrTrunc(Bits + 8),
                   Quotient, Rest);
  }
  unsigned restBytes() const { return divideCeil(Rest.getActiveBits(), 8); }

  APInt Quotient, Rest;
};

} // namespace

/// Whether two folds by \p W leave the top of \p N bytes alone, and only add.
static bool isShort(const Wrap &W, unsigned N) {
  for (unsigned I = 0; I < W.restBytes(); ++I)
    if (W.Rest.extractBitsAsZExtValue(8, 8 * I) == 255)
      return false;
  return 2 * W.restBytes() + 5 <= N;
}

/// Whether a fold can leave the top bit of \p N bytes free for its carries.
static bool hasSpareBit(const APInt &M, unsigned N) {
  Wrap Whole(8 * N, M);
  return Whole.Quotient.ugt(1) && isShort(Whole, N) &&
         isShort(Wrap(8 * N - 1, M), N);
}

static bool folds(const APInt &M, unsigned N) {
  Wrap Whole(8 * N, M);
  return Whole.Quotient.isOne() ? isShort(Whole, N) : hasSpareBit(M, N);
}

namespace {

class ResidueMaker final : public Wrapping {
public:
  ResidueMaker(Context &C, const Contract &Spec, const Residue &Goal,
               Plan &Root)
      : B(C.B), Spec(Spec), Goal(Goal), M(Goal.Modulus.Value),
        N(Spec.Result.bytes()), Spare(hasSpareBit(M, N)), Whole(8 * N, M),
        Half(8 * N - 1, M), Plans(C, Root), Total(Plans) {}

  Number run();

private:
  void addOuter(NumberRef Both) override;
  Number middleAddend(ValueId Sign) override;
  void addMiddle(NumberRef Middle, ValueId Sign) override;

  Number named(Number X);
  void noteMultiple(NumberRef X, const APInt &Factor, unsigned Column = 0,
                    bool Negative = false) {
    appendMultiple(Quotient, B, X, Factor, Column, Negative);
  }
  void noteTotal();
  ValueId splitTopBit(ValueId Byte, Number &Above);
  void fold();
  Number sumOfFold();
  Number barrett(const Number &X);
  Number correct(Number Signed, unsigned Size);
  Number ofLongNumber();
  Number ofTwoNumbers();
  Number lazyDifference(const Number &X, const Number &Y);

  Builder &B;
  const Contract &Spec;
  const Residue &Goal;
  const APInt &M;
  const unsigned N;
  const bool Spare;
  /// For R and R / 2.
  const Wrap Whole, Half;
  PartPlans Plans;
  /// The contract's sum, less Quotient times M.
  Combination Total;
  Sum Quotient;
};

} // namespace

/// \p X with copies of its constants, as a hint cannot name those.
Number ResidueMaker::named(Number X) {
  for (ValueId &V : X)
    if (V != Zero && B.isConstant(V))
      V = B.move(V);
  return X;
}

/// Tells the prover what Total is, once it is added up.
void ResidueMaker::noteTotal() {
  if (B.annotates())
    B.hint(Congruence{Quotient, Total.describe()});
  Quotient.clear();
}

/// (1 + x) T, with the part of T above x^2 = R folded before it is doubled.
void ResidueMaker::addOuter(NumberRef Both) {
  unsigned K = N / 2;
  B.heading("fold of the high product");
  Combination Low(Plans);
  NumberRef Above = Both.drop_front(std::min<size_t>(N, Both.size()));
  Low.add(Both.take_front(K));
  Low.addMultiple(Above, Whole.Rest);
  Number Folded = Low.sum();
  for (unsigned Column : {0U, K}) {
    Total.add(Folded, Column);
    Total.add(Both.take_front(N).drop_front(K), Column + K);
    noteMultiple(Above, Whole.Quotient, Column);
  }
}

/// With c = R mod M, the complement of P + c - 1 is congruent to -P.
Number ResidueMaker::middleAddend(ValueId Sign) {
  Number Addend = B.operand(Operand::constant(Whole.Rest - 1));
  for (ValueId &V : Addend)
    if (V != Zero && !B.isConstant(Sign))
      V = B.apply(Opcode::And, V, Sign);
  return Addend;
}

void ResidueMaker::addMiddle(NumberRef Middle, ValueId Sign) {
  Number Padded(Middle);
  Padded.resize(N, Zero);
  Total.add(Padded, N / 2, Sign);
  size_t First = Quotient.size();
  noteMultiple(B.constant(1), Whole.Quotient, N / 2, /*Negative=*/true);
  if (!B.isConstant(Sign))
    for (Summand &S : drop_begin(Quotient, First))
      S.Factors.push_back({{Sign}, /*TopBit=*/true});
}

/// Shifts the top bit of \p Byte into \p Above, and returns the other seven.
ValueId ResidueMaker::splitTopBit(ValueId Byte, Number &Above) {
  Above.insert(Above.begin(), Byte);
  Above = doubled(B, Above, Above.size() + 1);
  Above.erase(Above.begin());
  ValueId Rest = B.apply(Opcode::And, Byte, B.constant(127));
  B.setMax(Rest, 127);
  return Rest;
}

/// Brings Total below 1.5 R, or with a spare bit below R.
void ResidueMaker::fold() {
  B.heading("fold");
  Combination Upper = Total.takeFrom(N);
  Upper.dropColumns(N);
  Number Above = Upper.sum();
  Total.addMultiple(Above, Whole.Rest);
  noteMultiple(Above, Whole.Quotient);

  Combination Top = Total.takeFrom(N - 1);
  unsigned Lowest = std::min(N - 1, Top.lowestColumn());
  Top.dropColumns(Lowest);
  Number Bytes = Top.sum();
  Bytes.resize(std::max<size_t>(Bytes.size(), N - Lowest), Zero);
  Above.assign(Bytes.begin() + N - Lowest, Bytes.end());
  Bytes.resize(N - Lowest);
  if (Spare)
    Bytes.back() = splitTopBit(Bytes.back(), Above);
  const Wrap &By = Spare ? Half : Whole;
  Total.add(Bytes, Lowest);
  Total.addMultiple(Above, By.Rest);
  noteMultiple(Above, By.Quotient);
}

/// The result, once Total is folded.
Number ResidueMaker::sumOfFold() {
  bool BelowTwiceM = Whole.Quotient.ule(2);
  if (Spare && (Goal.Lazy || !BelowTwiceM)) {
    Number X = Total.sum(N);
    noteTotal();
    return Goal.Lazy ? X : barrett(X);
  }
  Total.addConstant(-M.zext(8 * N + 8));
  Number Signed = Total.sum(N + 1);
  // That constant is 256 R - M.
  if (B.annotates()) {
    Sum Rest = Total.describe();
    Rest.push_back({-1, N + 1, {}});
    Quotient.push_back({1, 0, {}});
    B.hint(Congruence{Quotient, Rest});
  }
  return correct(Signed, N);
}

/// The quotient is rounded to the nearest, from an estimate that leaves out the
/// byte products below its fraction. Those come to less than a half.
Number ResidueMaker::barrett(const Number &X) {
  Total = Combination(Plans);
  Total.add(X);
  noteTotal();

  B.heading("estimate of the quotient");
  constexpr unsigned MaxFraction = 3;
  const unsigned Point = X.size() + MaxFraction + 1;
  APInt Inverse = Wrap(8 * Point, M).Quotient;
  uint64_t Digits = 2;
  for (unsigned I = 0; I < Point; ++I) {
    unsigned Digit = Inverse.extractBitsAsZExtValue(8, 8 * I);
    Digits += Digit == 255 ? 1 : Digit + (Digit != 0);
  }
  unsigned Fraction = divideCeil(bit_width(2 * Digits), 8);
  Combination All(Plans);
  All.addMultiple(X, Inverse);
  Combination Kept = All.takeFrom(Point - Fraction);
  Kept.add(B.constant(128), Point - 1);
  unsigned Lowest = Kept.lowestColumn();
  Kept.dropColumns(Lowest);
  Number Scaled = named(Kept.sum());
  Scaled.resize(std::max<size_t>(Scaled.size(), Point - Lowest), Zero);
  if (B.annotates())
    B.hint(Estimate{asNames(Scaled), Point - Lowest, Kept.describe()});

  B.heading("quotient times modulus");
  Total.addMultiple(NumberRef(Scaled).drop_front(Point - Lowest),
                    -M.zext(8 * N + 8));
  return correct(Total.sum(N + 1), N);
}

/// The lowest \p Size bytes of \p Signed, plus the top multiple of M if it is
/// negative.
Number ResidueMaker::correct(Number Signed, unsigned Size) {
  B.heading("final correction");
  Signed = named(Signed);
  if (B.annotates())
    B.hint(Subtraction{asNames(Signed), 0, {}});
  ValueId Mask = B.signMask(Signed.back());
  Number Step = B.operand(Operand::constant(Goal.topMultiple(Spec)));
  Step.resize(Size, Zero);
  Signed.resize(Size);
  for (auto [I, V, Digit] : enumerate(Signed, Step))
    V = B.add(V,
              Digit == Zero         ? Zero
              : B.max(Digit) == 255 ? Mask
                                    : B.apply(Opcode::And, Digit, Mask),
              I > 0);
  return Signed;
}

Number ResidueMaker::ofLongNumber() {
  const Term &Given = Spec.Terms.front();
  Number X = B.operand(Given.A);
  if (Given.B) {
    Job Product{X, B.operand(*Given.B), {}, 2 * N};
    if (folds(M, N) && !Whole.Rest.isZero())
      Product.Wrapped = this;
    X = Plans.multiply(std::move(Product), "product");
  }
  if (!folds(M, N))
    return barrett(X);
  Total.add(X);
  fold();
  return sumOfFold();
}

/// The mirror image of a fold: the complement of X - Y is that of X, plus Y.
Number ResidueMaker::lazyDifference(const Number &X, const Number &Y) {
  ValueId Top = B.add(B.apply(Opcode::Com, X.back()), Y.back(), false);
  Number Above{B.carryByte()};
  ValueId Seven = splitTopBit(Top, Above);
  Combination Owed(Plans);
  Owed.addMultiple(Above, Half.Rest);
  noteMultiple(Above, Half.Quotient, 0, /*Negative=*/true);
  Number Small = Owed.sum();

  Total.add(NumberRef(X).drop_back());
  Total.subtract(Small);
  Total.subtract(NumberRef(Y).drop_back());
  Combination Described = Total;
  Total.add(Seven, N - 1, /*Flip=*/B.constant(255));
  Number Result = Total.sum(N);
  if (B.annotates()) {
    // Bounds are upper ones, so the top byte is given by its complement.
    Sum Rest = Described.describe();
    Rest.push_back({255, N - 1, {}});
    appendMultiple(Rest, B, Seven, APInt(1, 1), N - 1, /*Negative=*/true);
    B.hint(Congruence{Quotient, Rest});
  }
  return Result;
}

Number ResidueMaker::ofTwoNumbers() {
  Number X = B.operand(Spec.Terms[0].A), Y = B.operand(Spec.Terms[1].A);
  bool Subtracts = Spec.Terms[1].Negative;
  if (Goal.Lazy && Spare && Subtracts)
    return lazyDifference(X, Y);
  Total.add(X);
  Subtracts ? Total.subtract(Y) : Total.add(Y);
  if (Goal.Lazy && Spare) {
    fold();
    return sumOfFold();
  }
  // Any bytes may be two steps out of range, and reduced numbers only one.
  unsigned Steps = 1 + Goal.Lazy;
  if (!Subtracts) {
    APInt Taken = Goal.topMultiple(Spec) * Steps;
    Total.addConstant(-Taken);
    noteMultiple(B.constant(1), Taken.udiv(M.zext(8 * N + 8)));
    if (B.annotates())
      B.hint(Congruence{Quotient, std::nullopt});
  }
  Number Signed = Total.sum(N + 1);
  return correct(Goal.Lazy ? correct(Signed, N + 1) : Signed, N);
}

Number ResidueMaker::run() {
  return Spec.Terms.size() == 2 ? ofTwoNumbers() : ofLongNumber();
}

Number karat::reduceToResidue(Context &C, const Contract &Spec,
                              const Residue &Goal, Plan &Root) {
  return ResidueMaker(C, Spec, Goal, Root).run();
}

std::string karat::describeResidue(const Contract &Spec) {
  if (Spec.Terms.size() == 2)
    return "modular sum";
  return folds(Spec.as<Residue>()->Modulus.Value, Spec.Result.bytes())
             ? "fold"
             : "Barrett reduction";
}

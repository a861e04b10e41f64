// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All methods are orders of two steps on one heap: adding a product, and
// cancelling the lowest bytes by a piece of the quotient Q. Each piece is the
// bytes to cancel times -1/M, and adding its product with M makes them zero.

#include "Unrolled/ExpandMontgomery.h"
#include "Unrolled/Difference.h"
#include "Unrolled/RowAdder.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;
using Order = MontgomeryOrder;

/// A word, and a sum of products of words.
constexpr unsigned WordSize = 4, SumSize = 2 * WordSize + 1;
/// Up to this much of Q stays in registers, and columns beat halving.
constexpr unsigned MaxColumnBytes = 18;

std::vector<int> karat::signedDigits(const APInt &Modulus, unsigned From) {
  std::vector<int> Digits(divideCeil(Modulus.getBitWidth(), 8) + 1);
  APInt Whole = Modulus.zext(8 * Digits.size());
  int Carry = 0;
  for (auto [I, Digit] : enumerate(Digits)) {
    Digit = int(Whole.extractBitsAsZExtValue(8, 8 * I)) + Carry;
    bool RunFollows = I + 1 < Digits.size() &&
                      Whole.extractBitsAsZExtValue(8, 8 * I + 8) == 255;
    Carry = Digit == 256 ||
            (I >= From && Digit > 128 && (RunFollows || Digit == 255));
    Digit -= 256 * Carry;
  }
  return Digits;
}

namespace {

class Reducer {
public:
  Reducer(Context &C, const Contract &Spec, const Reduction &Goal, Plan &Root);
  Number run();

private:
  Number product(Job J, StringRef Role);
  void addProduct(NumberRef X, NumberRef Y, unsigned Offset, unsigned Reach,
                  StringRef Role);
  Number settle(unsigned Offset, unsigned Size);
  Number cancel(unsigned Size, NumberRef Factor, NumberRef LowModulus);
  void cancelWord(unsigned Size) {
    cancel(Size, Inverse, NumberRef(M).take_front(Size));
  }

  void byColumns(unsigned Size);
  void byHalves(unsigned Size);
  void byWords(Order How, NumberRef X, NumberRef Y);
  Number combine(NumberRef Bytes, const SignedRow &Row);
  void claimProducts(NumberRef Bytes, unsigned Low, unsigned High,
                     function_ref<unsigned(unsigned)> Partner);
  Number crossProducts(unsigned Low, unsigned High, Number Diagonal);
  void byDifferences();
  void byDigits();
  void addMultiples(NumberRef Q, ArrayRef<int> Digits, unsigned From);
  Number subtractModulus(Number U);

  Context &C;
  Builder &B;
  const Term &Given;
  const Reduction &Goal;
  Plan &Root;
  /// The bytes of the modulus, and of the sum.
  const unsigned N, Width;
  Number M, Inverse, Quotient;
  ColumnSum Total;
  size_t NextChild = 0;
};

} // namespace

static NumberRef word(NumberRef X, unsigned Index) {
  return X.drop_front(size_t{Index} * WordSize).take_front(WordSize);
}

Reducer::Reducer(Context &C, const Contract &Spec, const Reduction &Goal,
                 Plan &Root)
    : C(C), B(C.B), Given(Spec.Terms.front()), Goal(Goal), Root(Root),
      N(modulusBytes(Spec)),
      Width(2 * N + (Goal.What != Reduction::Kind::Quotient)),
      M(B.operand(Goal.Modulus)) {
  M.resize(N, Zero);
  Inverse = B.operand(Goal.Inverse ? *Goal.Inverse
                                   : Operand::constant(negatedInverse(
                                         Goal.Modulus.Value, 8 * WordSize)));
}

Number Reducer::product(Job J, StringRef Role) {
  if (NextChild == Root.Children.size())
    Root.Children.emplace_back();
  return multiply(C, Root.Children[NextChild++], std::move(J), Role);
}

/// Adds X Y at \p Offset, onto the \p Reach columns from there.
void Reducer::addProduct(NumberRef X, NumberRef Y, unsigned Offset,
                         unsigned Reach, StringRef Role) {
  Total.add(Offset,
            product({Number(X), Number(Y), Total.take(Offset, Offset + Reach),
                     Width - Offset},
                    Role));
}

/// Adds up \p Size columns and takes them out; their carry stays.
Number Reducer::settle(unsigned Offset, unsigned Size) {
  ColumnSum Part = Total.take(Offset, Offset + Size);
  Number Bytes = sumRows(B, Part, Size + 1);
  Bytes.resize(Size + 1, Zero);
  Total.add(Offset + Size, Bytes.pop_back_val());
  return Bytes;
}

/// Finds the next \p Size bytes of Q, and adds their product with \p
/// LowModulus.
Number Reducer::cancel(unsigned Size, NumberRef Factor, NumberRef LowModulus) {
  unsigned Offset = Quotient.size();
  Number Before = settle(Offset, Size), Low(Size, Zero);
  Number Q = Before;
  // Where M ends in -1, Q is the bytes themselves and nothing is left of them.
  if (!Factor.empty()) {
    Q = product({Before, Number(Factor), {}, Size}, "quotient");
    Q.resize(Size, Zero);
    Total.add(Offset, Before);
    addProduct(Q, LowModulus, Offset, Size, "cancelling");
    Low = settle(Offset, Size);
  }
  append_range(Quotient, Q);
  if (B.annotates())
    B.hint(Cancellation{asNames(Low),
                        Goal.Inverse ? asNames(Before) : NamedNumber(),
                        asNames(Q)});
  return Q;
}

namespace {

/// The three bytes that product scanning adds a column in.
class Accumulator {
public:
  explicit Accumulator(Builder &B) : B(B) {}

  ValueId low() const { return Bytes[0]; }
  void add(ValueId Byte) { add({Byte, Zero}, B.max(Byte)); }
  void addProduct(ValueId X, ValueId Y) {
    add(B.multiply(Opcode::Mul, X, Y), B.max(X) * B.max(Y));
  }
  /// Takes out the low byte.
  ValueId shift() {
    ValueId Low = low();
    Bytes = {Bytes[1], Bytes[2], Zero};
    Max >>= 8;
    return Low;
  }

private:
  void add(std::pair<ValueId, ValueId> Pair, unsigned PairMax) {
    auto [Low, High] = Pair;
    if (std::exchange(Max, Max + PairMax) == 0) {
      Bytes[0] = Low;
      return;
    }
    Bytes[0] = B.add(Bytes[0], Low, false);
    if (Max > UINT8_MAX)
      Bytes[1] = B.add(Bytes[1], High, true);
    if (Max > UINT16_MAX)
      Bytes[2] = B.add(Bytes[2], Zero, true);
  }

  Builder &B;
  std::array<ValueId, 3> Bytes{Zero, Zero, Zero};
  unsigned Max = 0;
};

} // namespace

/// Cancels \p Size more bytes with as many of M, by product scanning. A byte of
/// Q then takes one multiplication to find, where a word takes ten.
void Reducer::byColumns(unsigned Size) {
  unsigned Offset = Quotient.size();
  Number Before = settle(Offset, Size), Q;
  B.heading("quotient: " + Twine(Size) + " bytes, by columns");
  Accumulator Sum(B);
  for (unsigned Column = 0; Column < 2 * Size; ++Column) {
    if (Column < Size)
      Sum.add(Before[Column]);
    for (auto [I, Byte] : enumerate(Q))
      if (Column - I < Size)
        Sum.addProduct(Byte, M[Column - I]);
    if (Column >= Size) {
      Total.add(Offset + Column, Sum.shift());
      continue;
    }
    ValueId Start = Sum.low();
    Q.push_back(B.move(B.multiply(Opcode::Mul, Start, Inverse[0]).first));
    Sum.addProduct(Q.back(), M[0]);
    ValueId Low = Sum.shift();
    if (B.annotates())
      B.hint(Cancellation{asNames(Low), asNames(Start), asNames(Q.back())});
  }
  append_range(Quotient, Q);
}

/// The same by halves, whose products with the rest of M can be Karatsuba.
void Reducer::byHalves(unsigned Size) {
  if (Size <= MaxColumnBytes) {
    byColumns(Size);
    return;
  }
  unsigned First = divideCeil(Size, 2);
  for (unsigned Part : {First, Size - First}) {
    unsigned Offset = Quotient.size();
    byHalves(Part);
    addProduct(NumberRef(Quotient).drop_front(Offset),
               NumberRef(M).slice(Part, Size - Part), Offset + Part,
               std::max(Part, Size - Part), "quotient times modulus");
  }
}

/// The six classic methods. Without \p X, the sum is in the heap already.
void Reducer::byWords(Order How, NumberRef X, NumberRef Y) {
  unsigned Words = divideCeil(N, WordSize);
  // Word I of Y or Q times word J of X or M. For Q, J = 0 finds the word too.
  auto Rank = [&](unsigned OfQ, unsigned I,
                  unsigned J) -> std::array<unsigned, 4> {
    unsigned Column = I + J, Finds = OfQ && J == 0;
    switch (How) {
    case Order::Fips:
      return {Column, Finds, I, OfQ};
    case Order::Sps:
      return {OfQ, Column, Finds, I};
    case Order::Cios:
      return {I, OfQ, J, 0};
    case Order::Sos:
      return {OfQ, I, J, 0};
    case Order::Fios:
      return {I, J, OfQ, 0};
    default:
      // The low triangle by rows; then after each row of Q M, a high column.
      if (OfQ)
        return {1 + I, 0, J, 0};
      return {Column < Words ? 0 : 1 + Column - Words, 1, I, J};
    }
  };
  std::vector<std::tuple<std::array<unsigned, 4>, unsigned, unsigned, unsigned>>
      Steps;
  for (unsigned OfQ = X.empty(); OfQ < 2; ++OfQ)
    for (unsigned I = 0; I < Words; ++I)
      for (unsigned J = 0; J < Words; ++J)
        Steps.emplace_back(Rank(OfQ, I, J), OfQ, I, J);
  sort(Steps);
  for (auto [Key, OfQ, I, J] : Steps) {
    bool InColumn = How == Order::Fips || How == Order::Sps ||
                    (How == Order::Cihs && !OfQ && I + J >= Words);
    if (OfQ && J == 0)
      cancelWord(word(M, I).size());
    if (OfQ && J == 0 && word(M, I).size() < word(M, 0).size())
      addProduct(word(Quotient, I), word(M, 0).drop_front(word(M, I).size()), N,
                 WordSize, "word");
    else if (!OfQ || J > 0)
      addProduct(word(OfQ ? Quotient : Y, I), word(OfQ ? M : X, J),
                 (I + J) * WordSize, InColumn ? SumSize : WordSize, "word");
  }
}

/// The sum of Qi Mj for all i and j from \p Low to \p High with i + j = Low +
/// High, given that of Qi Mi. For i > j one product stands for two:
///
///     Qi Mj + Qj Mi = Qi Mi + Qj Mj + (Qi - Qj)(Mj - Mi).
Number Reducer::crossProducts(unsigned Low, unsigned High, Number Diagonal) {
  if (Low >= High)
    return Diagonal;
  for (unsigned I = High, J = Low; I > J; --I, ++J) {
    Difference D =
        subtractNumbers(B, Number(word(Quotient, I)), Number(word(Quotient, J)),
                        /*Absolute=*/true);
    Difference E = subtractNumbers(B, Number(word(M, J)), Number(word(M, I)),
                                   /*Absolute=*/true);
    ValueId Sign = B.apply(Opcode::Eor, D.Mask, E.Mask);
    Number Middle =
        product({D.Bytes, E.Bytes, {}, 2 * WordSize}, "differences");
    Diagonal = combine(Diagonal, {SignedRow::Kind::NegateIf, 0, Middle, Sign});
  }
  claimProducts(Diagonal, Low, High,
                [&](unsigned I) { return Low + High - I; });
  return Diagonal;
}

Number Reducer::combine(NumberRef Bytes, const SignedRow &Row) {
  ColumnSum Both;
  Both.add(0, Bytes);
  return sumRows(B, Both, SumSize, Row);
}

/// Tells the prover that \p Bytes is the sum of Qi times word \p Partner of M,
/// for i from \p Low to \p High.
void Reducer::claimProducts(NumberRef Bytes, unsigned Low, unsigned High,
                            function_ref<unsigned(unsigned)> Partner) {
  B.setMax(Bytes.back(), High - Low);
  if (!B.annotates())
    return;
  Sum Form;
  for (unsigned I = Low; I <= High; ++I)
    Form.push_back(
        {1, 0, {{asNames(word(Quotient, I))}, {asNames(word(M, Partner(I)))}}});
  B.hint(Claim{asNames(Bytes), {Form}});
}

/// Scott's reduction: columns of Q M by differences, with a running sum of the
/// products on the diagonal. The first words of Q and M take no part in those,
/// nor do short last ones.
void Reducer::byDifferences() {
  unsigned Words = divideCeil(N, WordSize);
  unsigned Whole = std::max(N / WordSize, 1U);
  std::vector<Number> Diagonal(Whole);
  Number Running;
  for (unsigned Column = 0; Column + 1 < 2 * Words; ++Column) {
    unsigned Offset = Column * WordSize;
    unsigned Low = Column < Whole ? 1 : Column + 1 - Whole;
    unsigned High = std::max(Column, Low) - Low;
    if (Low == High) {
      Running = Diagonal[Low];
    } else if (Low > High) {
      Running.clear();
    } else if (Column > Whole) {
      Running =
          combine(Running, {SignedRow::Kind::Subtract, 0, Diagonal[Low - 1]});
      claimProducts(Running, Low, High, [](unsigned I) { return I; });
    } else {
      ColumnSum Both;
      Both.add(0, Running);
      Both.add(0, Diagonal[High]);
      Running = sumRows(B, Both, SumSize);
    }
    Total.add(Offset, crossProducts(Low, High, Running));
    if (Whole < Words && Column > Whole) {
      unsigned J = Column - Whole;
      addProduct(word(Quotient, Whole), word(M, J), Offset, SumSize, "word");
      if (J < Whole)
        addProduct(word(Quotient, J), word(M, Whole), Offset, SumSize, "word");
    }
    if (Column >= Words) {
      Total.add(Offset, settle(Offset, 2 * WordSize));
      continue;
    }
    if (Column > 0)
      addProduct(word(Quotient, 0), word(M, Column), Offset, SumSize, "word");
    unsigned Size = word(M, Column).size();
    cancelWord(Size);
    if (Size < word(M, 0).size())
      addProduct(word(Quotient, Column), word(M, 0).drop_front(Size), N,
                 WordSize, "word");
    if (Column > 0 && Column < Whole)
      Diagonal[Column] = product({Number(word(Quotient, Column)),
                                  Number(word(M, Column)),
                                  {},
                                  2 * WordSize},
                                 "diagonal");
  }
}

/// Adds the newest piece of the quotient times the digits from \p From on. For
/// a negative digit it takes the complement, which byDigits() makes up for.
void Reducer::addMultiples(NumberRef Q, ArrayRef<int> Digits, unsigned From) {
  unsigned Offset = Quotient.size() - Q.size();
  Number Complement;
  for (unsigned Begin = From, End = 0; Begin < Digits.size(); Begin = End) {
    int First = Digits[Begin];
    Number Run;
    for (End = Begin; End < Digits.size() && Digits[End] * First > 0; ++End)
      Run.push_back(B.constant(std::abs(Digits[End])));
    End += Run.empty();
    if (First < 0 && Complement.empty())
      for (ValueId V : Q)
        Complement.push_back(B.apply(Opcode::Com, V));
    NumberRef Factor = First < 0 ? Complement : Q;
    if (Run.size() == 1 && std::abs(First) == 1)
      Total.add(Offset + Begin, Factor);
    else if (!Run.empty())
      addProduct(Factor, Run, Offset + Begin, std::max(Q.size(), Run.size()),
                 "quotient times modulus");
  }
}

/// For a constant M, in which runs of 0 and 255 need no multiplication.
void Reducer::byDigits() {
  constexpr unsigned Sizes[] = {4, 1, 2, 3}, MaxFreeSize = 12;
  unsigned Ones = Goal.Modulus.Value.countr_one() / 8;
  bool Free = Ones >= Sizes[Root[Knob::Piece]];
  unsigned Size = Free ? std::min(Ones, MaxFreeSize) : Sizes[Root[Knob::Piece]];
  std::vector<int> Digits = signedDigits(Goal.Modulus.Value, Free ? 0 : Size);
  Digits.resize(std::max<size_t>(Digits.size(), Size));
  // -Q is its complement, plus 1, less 256^n.
  APInt Excess(8 * Width, 0);
  for (auto [I, Digit] : enumerate(Digits))
    if (Digit < 0 && I > 0)
      Excess += APInt(8 * Width, -Digit) << 8 * I;
  Total.add(0, B.operand(Operand::constant(Excess)));
  while (Quotient.size() < N) {
    unsigned Piece = std::min<unsigned>(Size, N - Quotient.size());
    Number Q = Free ? cancel(Piece, {}, {})
                    : cancel(Piece, NumberRef(Inverse).take_front(Piece),
                             NumberRef(M).take_front(Size));
    addMultiples(Q, Digits, Size);
  }
  // It counts modulo the sum's width, and the true sum fits.
  ColumnSum Upper = Total.take(N, Width);
  Total.add(N, sumRows(B, Upper, N + 1,
                       {{SignedRow::Kind::Subtract, 0,
                         B.operand(Operand::constant(Excess))}}));
}

/// Takes M off the n + 1 bytes of \p U where that is due, by a mask.
Number Reducer::subtractModulus(Number U) {
  B.heading("final subtraction");
  bool Lazy = Goal.What == Reduction::Kind::Lazy;
  if (Lazy)
    U.back() = B.subtract(U.back(), B.constant(1), false);
  for (unsigned I = 0; !Lazy && I <= N; ++I)
    U[I] = B.subtract(U[I], I < N ? M[I] : Zero, I > 0);
  if (B.annotates())
    B.hint(Subtraction{asNames(U), 0, {}});
  ValueId Borrow = B.signMask(U.back());
  ValueId Mask = Lazy ? B.apply(Opcode::Com, Borrow) : Borrow;
  U.pop_back();
  for (auto [I, V] : enumerate(U)) {
    ValueId Masked = M[I] == Zero ? Zero
                     : M[I] == B.constant(255)
                         ? Mask
                         : B.apply(Opcode::And, M[I], Mask);
    V = Lazy ? B.subtract(V, Masked, I > 0) : B.add(V, Masked, I > 0);
  }
  return U;
}

Number Reducer::run() {
  auto How = Goal.Inverse ? Order(Root[Knob::Order]) : Order::Halves;
  Number X = B.operand(Given.A), Y = Given.B ? B.operand(*Given.B) : Number();
  if (Y.empty() || How == Order::Halves || How == Order::Adk)
    Total.add(0, Y.empty() ? std::exchange(X, {})
                           : product({std::exchange(X, {}), Y, {}, 2 * N},
                                     "product"));
  if (!Goal.Inverse)
    byDigits();
  else if (How == Order::Halves)
    byHalves(N);
  else if (How == Order::Adk)
    byDifferences();
  else
    byWords(How, X, Y);
  Root.Children.resize(NextChild);

  ColumnSum Upper = Total.take(N, Width);
  Number U = sumRows(B, Upper, Width - N);
  U.resize(Width - N, Zero);
  if (Goal.What != Reduction::Kind::Quotient)
    return subtractModulus(U);
  append_range(Quotient, U);
  return Quotient;
}

Number karat::reduceMontgomery(Context &C, const Contract &Spec,
                               const Reduction &Goal, Plan &Root) {
  return Reducer(C, Spec, Goal, Root).run();
}

StringRef karat::nameOf(Order How) {
  constexpr const char *Names[] = {
      "reduction by halves",       "FIPS", "SPS", "CIOS", "SOS", "CIHS", "FIOS",
      "arbitrary-degree reduction"};
  return Names[size_t(How)];
}

std::string karat::describeReduction(const Contract &Spec, const Plan &Root) {
  return Spec.as<Reduction>()->Inverse ? nameOf(Order(Root[Knob::Order])).str()
                                       : "reduction by a constant";
}

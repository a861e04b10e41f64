// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordProof/WordForms.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Op = Word::Op;

Form WordForms::input(WordId W) {
  std::set<unsigned> &Ends = Cuts[W];
  Ends.insert(Graph.bits(W));
  Form Value(0);
  unsigned Low = 0;
  for (unsigned End : Ends) {
    if (End > Low)
      Value = add(Value, anything(End - Low), Dyadic::powerOfTwo(Low));
    Low = End;
  }
  Value.Bounds.Max = Limits.lookup_or(W, Value.Bounds.Max);
  return Value;
}

const Form &WordForms::exact(WordId W) {
  if (Exact[W])
    return Exact[W];
  return Exact[W] = modulo(Congruent[W], Graph.bits(W));
}

Form WordForms::exactSigned(WordId W) {
  Dyadic Half = Dyadic::powerOfTwo(Graph.bits(W) - 1);
  return add(modulo(add(Congruent[W], Half), Graph.bits(W)), -Half);
}

/// 1 if \p X is less than \p Y, otherwise 0.
Form WordForms::less(WordId X, const Form &Y, WordId YWord) {
  constexpr unsigned Depth = 3;
  Form Difference = add(exact(X), Y, -1);
  int Bits = magnitude(Difference.Bounds);
  SmallVector<WordId, 2> Parts;
  if (Form Addend = scatteredAddend(X, YWord, Parts))
    noteFits(Addend.poly(), Graph.bits(X));
  noteAddends(X, Bits, Depth);
  noteAddends(YWord, Bits, Depth);
  return add(Form(0), shiftRight(Difference, Bits), -1);
}

Form WordForms::bitwise(const Word &N) {
  const APInt *Mask = Graph.constantOf(N.B);
  unsigned Low = 0, Length = 0;
  if (N.What == Op::And && Mask && Mask->isShiftedMask(Low, Length))
    return add(Form(0), field(Congruent[N.A], Low, Length),
               Dyadic::powerOfTwo(Low));
  if (N.What == Op::Xor && Mask && Mask->isAllOnes())
    return add(unsignedRange(N.bits()).Max, Congruent[N.A], -1);
  if (N.What == Op::And)
    return anything(N.bits());

  // With no bit in common, `or` and `xor` add.
  Form X = exact(N.A), Y = exact(N.B), Sum = add(X, Y);
  auto IsAbove = [](const Form &Upper, const Form &Lower) {
    int Bits = magnitude(Lower.Bounds);
    return all_of(Upper.poly(), [&](const PolyTerm &T) {
      return T.Coefficient.isMultipleOfPowerOfTwo(Bits);
    });
  };
  if (IsAbove(X, Y) || IsAbove(Y, X) ||
      (tighten(Sum, {N.A, N.B}) && Sum.Bounds.fitsUnsigned(1)))
    return Sum;
  return anything(N.bits());
}

/// By how much the two choices differ, modulo their size, if by a constant.
std::optional<Dyadic> WordForms::stepOf(const Word &Select) {
  Dyadic Step;
  for (const PolyTerm &T :
       sum(Congruent[Select.B].poly(), Congruent[Select.C].poly(), -1)) {
    if (T.Vars.empty())
      Step = T.Coefficient;
    else if (!T.Coefficient.isMultipleOfPowerOfTwo(Select.bits()))
      return std::nullopt;
  }
  return Step;
}

Form WordForms::select(const Word &N) {
  std::optional<Dyadic> Step = stepOf(N);
  if (!Step)
    return anything(N.bits());
  Form Result = add(Congruent[N.C], exact(N.A), *Step);
  if (areEqual(sum(Congruent[N.C].poly(), *Step), Congruent[N.B].poly()))
    Result.Bounds = Congruent[N.B].Bounds.unite(Congruent[N.C].Bounds);
  return Result;
}

Form WordForms::formOf(WordId W) {
  const Word &N = Graph[W];
  switch (N.What) {
  case Op::Constant:
    return Dyadic::fromUnsigned(N.Values[0]);
  case Op::Input:
    return input(W);
  case Op::Add:
    return add(Congruent[N.A], Congruent[N.B]);
  case Op::Sub:
    return add(Congruent[N.A], Congruent[N.B], -1);
  case Op::Mul:
    return multiply(Congruent[N.A], Congruent[N.B], N.bits());
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return bitwise(N);
  case Op::Shl:
    return add(Form(0), Congruent[N.A], Dyadic::powerOfTwo(Graph.shiftOf(N)));
  case Op::LShr:
    return shiftRight(exact(N.A), Graph.shiftOf(N));
  case Op::AShr:
    return shiftRight(exactSigned(N.A), Graph.shiftOf(N));
  case Op::ZExt:
    return exact(N.A);
  case Op::SExt:
    return exactSigned(N.A);
  case Op::Trunc:
    return Congruent[N.A];
  case Op::Less:
    return less(N.A, exact(N.B), N.B);
  case Op::Equal: {
    const APInt *Value = Graph.constantOf(N.B);
    if (Value && Value->isZero())
      return less(N.A, Form(1), NoWord);
    if (Value && Value->isAllOnes())
      return add(Form(1), less(N.A, exact(N.B), NoWord), -1);
    return anything(1);
  }
  case Op::Select:
    return select(N);
  }
  llvm_unreachable("an unknown operation");
}

/// Whether \p N is a sum that seems to just overflow a limb, which may be
/// narrower than the word.
static bool mayHoldCarries(const Word &N, const Range &Bounds) {
  constexpr int FewCarries = 4;
  if (N.What != Op::Add && N.What != Op::Select)
    return false;
  for (unsigned Bits = N.bits(); Bits >= 8; Bits /= 2) {
    Dyadic Excess = Bounds.Max - unsignedRange(Bits).Max;
    if (Excess.isPositive())
      return Excess < FewCarries;
  }
  return false;
}

bool WordForms::evaluate(ArrayRef<WordId> Roots, ArrayRef<Slice> Named,
                         int64_t Budget) {
  // 0 marks a word that is not needed.
  constexpr WordId Forever = NoWord, Linger = 128;
  std::vector<WordId> LastUse(Graph.size());
  auto Cut = [&](const Slice &S) {
    Cuts[S.Of].insert({S.Low, S.Low + S.Bits, S.Low + S.Bits + S.IsSigned});
  };
  for (WordId Root : Roots)
    LastUse[Root] = Forever;
  for (const Slice &S : Named) {
    LastUse[S.Of] = Forever;
    Cut(S);
  }
  for (WordId W = Graph.size(); W-- > 0;) {
    if (!LastUse[W] || (Graph[W].IsStep && Cuts.contains(W)))
      continue;
    if (std::optional<Slice> S = Graph.sliceOf(W))
      Cut(*S);
    for (WordId Operand : Graph[W].operands())
      if (Operand != NoWord)
        LastUse[Operand] = std::max(LastUse[Operand], W);
  }

  for (WordId W = 0; W < Graph.size(); ++W) {
    if (LastUse[W]) {
      Form &Value = Congruent[W] = Cuts.contains(W) ? input(W) : formOf(W);
      if (mayHoldCarries(Graph[W], Value.Bounds))
        tighten(Value, W);
    }
    if (int64_t(work()) > Budget)
      return false;
    if (W > Linger)
      for (WordId Old : Graph[W - Linger].operands())
        if (Old != NoWord && LastUse[Old] == W - Linger)
          Congruent[Old] = Exact[Old] = Form();
  }
  return true;
}

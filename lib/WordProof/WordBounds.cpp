// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The bounds that adding ranges does not give: that a sum of carries still fits
// its limb, and that a comparison tells the carry of a sum.

#include "WordProof/WordForms.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Op = Word::Op;

/// Adds to \p Others what \p Sum adds to \p Term, in whatever order.
static bool findAddends(const WordGraph &Graph, WordId Sum, WordId Term,
                        SmallVectorImpl<WordId> &Others, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 2;
  if (Sum == Term)
    return true;
  const Word &N = Graph[Sum];
  if (N.What != Op::Add || Depth == MaxDepth)
    return false;
  for (auto [Inner, Other] : {std::pair(N.A, N.B), std::pair(N.B, N.A)})
    if (findAddends(Graph, Inner, Term, Others, Depth + 1)) {
      Others.push_back(Other);
      return true;
    }
  return false;
}

/// The optimizer turns (x + y) + z < z into (x + z) + y < z, and then no word
/// is x + y. If that sum is known to fit, returns it, with x and y.
Form WordForms::scatteredAddend(WordId Sum, WordId Term,
                                SmallVectorImpl<WordId> &Parts) {
  if (!findAddends(Graph, Sum, Term, Parts) || Parts.size() != 2 ||
      !Congruent[Parts[0]] || !Congruent[Parts[1]])
    return {};
  Form Addend = add(exact(Parts[0]), exact(Parts[1]));
  return Addend.Bounds.fitsUnsigned(Graph.bits(Sum)) ? Addend : Form();
}

/// Adds \p Weight times \p W to \p Sum, with each carry written as what went
/// into its adder less what stayed there. Only a guess: tighten checks it.
bool WordForms::expand(WordId W, const Dyadic &Weight, Combination &Sum,
                       unsigned Depth) {
  constexpr unsigned MaxDepth = 8, MaxParts = 24;
  const Word &N = Graph[W];
  if (!Congruent[W] || Sum.size() > MaxParts)
    return false;
  auto Available = [&](WordId X) { return bool(Exact[X]); };
  auto Remainder = [&](const Form &X, const Form &Quotient, int Bits,
                       const Dyadic &Share) {
    Form Rest = add(X, Quotient, -Dyadic::powerOfTwo(Bits));
    Rest.Bounds = unsignedRange(Bits);
    Sum.emplace_back(-Share, std::move(Rest));
  };
  if (Depth < MaxDepth) {
    if (N.What == Op::Add)
      return expand(N.A, Weight, Sum, Depth + 1) &&
             expand(N.B, Weight, Sum, Depth + 1);
    if (N.What == Op::Trunc || N.What == Op::ZExt)
      if (Congruent[N.A].Terms == Congruent[W].Terms)
        return expand(N.A, Weight, Sum, Depth + 1);
    if (N.What == Op::Select && Congruent[N.B] && Congruent[N.C])
      if (std::optional<Dyadic> Step = stepOf(N))
        return expand(N.C, Weight, Sum, Depth + 1) &&
               expand(N.A, Weight * *Step, Sum, Depth + 1);
    if (N.What == Op::LShr && Available(N.A)) {
      int Bits = Graph.shiftOf(N);
      Sum.emplace_back(Weight.scaled(-Bits), Exact[N.A]);
      Remainder(Exact[N.A], Congruent[W], Bits, Weight.scaled(-Bits));
      return true;
    }
    if (N.What == Op::Less && Available(N.A) && Available(N.B)) {
      Form Difference = add(Exact[N.A], Exact[N.B], -1);
      int Bits = magnitude(Difference.Bounds);
      Dyadic Share = -Weight.scaled(-Bits);
      Sum.emplace_back(Share, Exact[N.A]);
      Sum.emplace_back(-Share, Exact[N.B]);
      if (SmallVector<WordId, 2> Parts; scatteredAddend(N.A, N.B, Parts))
        return all_of(Parts, [&](WordId Part) {
          if (Graph[Part].What == Op::LShr)
            return expand(Part, -Share, Sum, Depth + 1);
          int Up = Graph[Part].What == Op::Shl ? Graph.shiftOf(Graph[Part]) : 0;
          Sum.emplace_back(-Share.scaled(Up), shiftRight(exact(Part), Up));
          return true;
        });
      Remainder(Difference, add(Form(0), Congruent[W], -1), Bits, Share);
      // The remainder is the other addend, whose bounds may be better.
      for (WordId Addend : Graph[N.A].operands())
        if (Addend != NoWord && Available(Addend))
          Sum.emplace_back(0, Exact[Addend]);
      return true;
    }
  }
  Sum.emplace_back(Weight, Congruent[W]);
  return true;
}

/// Improves the bounds of \p Sum, the sum of \p Addends, where these are the
/// carries of one chain: xy + c + d has two carries but cannot have both.
bool WordForms::tighten(Form &Sum, ArrayRef<WordId> Addends) {
  Combination Parts, Merged;
  for (WordId W : Addends)
    if (!expand(W, 1, Parts, 0))
      return false;
  for (const auto &Part : Parts) {
    auto *Same = find_if(Merged, [&](const auto &Other) {
      return areEqual(Other.second.poly(), Part.second.poly());
    });
    if (Same == Merged.end()) {
      Merged.push_back(Part);
      continue;
    }
    Same->first += Part.first;
    Same->second.Bounds = Same->second.Bounds.intersect(Part.second.Bounds);
  }
  Form Total(0);
  for (const auto &[Weight, Part] : Merged)
    Total = add(Total, Part, Weight);
  if (!areEqual(Total.poly(), Sum.poly()))
    return false;
  Sum.Bounds.Max = std::min(Sum.Bounds.Max, Total.Bounds.Max.floor());
  return true;
}

/// x + y < y is the carry of the sum only if x fits the word. Records which
/// parts of \p W are known to.
void WordForms::noteAddends(WordId W, int Bits, unsigned Depth) {
  if (W == NoWord || !Congruent[W] || Graph[W].On == Word::Nothing)
    return;
  const Word &N = Graph[W];
  bool IsSum = is_contained({Op::Add, Op::Sub, Op::Xor}, N.What);
  if (Depth > 0 &&
      (IsSum || is_contained({Op::And, Op::ZExt, Op::Trunc}, N.What)))
    for (WordId Operand : {N.A, N.B})
      noteAddends(Operand, Bits, IsSum ? 0 : Depth - 1);
  const Form &Value = exact(W);
  // A wrapped value has its quotient already.
  bool Wrapped = Value.Terms != Congruent[W].Terms && int(N.bits()) == Bits;
  if (!Wrapped && Value.Bounds.fitsUnsigned(Bits))
    noteFits(Value.poly(), Bits);
}

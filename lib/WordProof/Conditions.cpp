// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordProof/Conditions.h"
#include "WordProof/WordForms.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Op = Word::Op;

namespace {

/// A copy of some words in which older ones are inputs.
class Excerpt {
public:
  Excerpt(const WordGraph &From, WordId First) : From(From), First(First) {}

  void assumeZero(WordId W, const APInt &Mask) {
    WordId Any = G.input(From.bits(W));
    Copies[W] = G.binary(Op::And, Any, G.constant(~Mask));
  }
  WordId copy(WordId Root);
  /// For each pair of copies, whether they are proved equal.
  SmallVector<bool> compare(ArrayRef<Choice> Pairs, int64_t &Budget);

private:
  bool isOpaque(WordId W) const;

  const WordGraph &From;
  WordId First;
  WordGraph G;
  DenseMap<WordId, WordId> Copies;
};

} // namespace

/// Whether \p W becomes a fresh input. Masks and shifts of an old word do not,
/// so that they keep their bounds and their common source.
bool Excerpt::isOpaque(WordId W) const {
  const Word &N = From[W];
  if (N.What == Op::Constant || N.What == Op::Input)
    return N.What == Op::Input;
  return W < First && N.B != NoWord &&
         !(is_contained({Op::And, Op::LShr}, N.What) && From.constantOf(N.B));
}

WordId Excerpt::copy(WordId Root) {
  SmallVector<WordId> Work = {Root};
  while (!Work.empty()) {
    WordId W = Work.back();
    size_t Waiting = Work.size();
    if (!Copies.contains(W)) {
      std::array<WordId, 3> Operands = From[W].operands();
      for (WordId &Operand : Operands) {
        if (Operand == NoWord || isOpaque(W))
          continue;
        if (!Copies.contains(Operand))
          Work.push_back(Operand);
        Operand = Copies.lookup(Operand);
      }
      if (Work.size() > Waiting)
        continue;
      Copies[W] =
          isOpaque(W) ? G.input(From.bits(W)) : G.like(From[W], Operands);
    }
    Work.pop_back();
  }
  return Copies.lookup(Root);
}

SmallVector<bool> Excerpt::compare(ArrayRef<Choice> Pairs, int64_t &Budget) {
  constexpr int64_t TermsPerWord = 64;
  SmallVector<bool> Equal;
  SmallVector<WordId> Roots;
  for (auto [X, Y] : Pairs) {
    Equal.push_back(G[X].Values == G[Y].Values);
    if (Equal.back() && X != Y)
      Roots.append({X, Y});
  }
  Budget -= G.size();
  if (Roots.empty())
    return Equal;
  WordForms F(G);
  bool Finished = F.evaluate(Roots, {}, TermsPerWord * G.size());
  Budget -= F.work() / 4;
  for (auto [Pair, Same] : zip_equal(Pairs, Equal))
    if (Same && Pair[0] != Pair[1])
      Same = Finished &&
             areEqual(F.exact(Pair[0]).poly(), F.exact(Pair[1]).poly());
  return Equal;
}

void ZeroTest::dropShortcuts(const WordGraph &G, WordId First,
                             MutableArrayRef<Choice> Choices,
                             int64_t &Budget) const {
  Excerpt Local(G, First);
  Local.assumeZero(Of, Mask);
  SmallVector<Choice *> Open;
  SmallVector<Choice> Copies;
  for (Choice &C : Choices)
    if (C[0] != C[1] && !is_contained(C, NoWord)) {
      Open.push_back(&C);
      Copies.push_back({Local.copy(C[0]), Local.copy(C[1])});
    }
  for (auto [C, Same] : zip_equal(Open, Local.compare(Copies, Budget)))
    if (Same)
      (*C)[IfZero] = (*C)[1 - IfZero];
}

std::optional<ZeroTest> limbs::asZeroTest(const WordGraph &G, WordId Bit) {
  const Word &N = G[Bit];
  if (N.B == NoWord)
    return std::nullopt;
  const APInt *Left = G.constantOf(N.A), *Right = G.constantOf(N.B);
  std::optional<ZeroTest> Test;
  if (N.What == Op::Xor && Right) {
    Test = asZeroTest(G, N.A);
    if (Test)
      Test->IfZero ^= 1;
    return Test;
  }
  if (N.What == Op::Equal && Right && Right->isZero())
    Test = {N.A, ~*Right, 0};
  else if (N.What == Op::Less && Right && Right->isPowerOf2())
    Test = {N.A, -*Right, 0};
  else if (N.What == Op::Less && Left && (*Left + 1).isPowerOf2())
    Test = {N.B, ~*Left, 1};

  // The arms may take the same bits from the word in another way.
  while (Test) {
    const Word &Part = G[Test->Of];
    if (Part.What == Op::ZExt || Part.What == Op::Trunc)
      Test->Mask = Test->Mask.zextOrTrunc(G.bits(Part.A));
    else if (Part.What == Op::LShr)
      Test->Mask <<= G.shiftOf(Part);
    else if (Part.What == Op::And && G.constantOf(Part.B))
      Test->Mask &= *G.constantOf(Part.B);
    else
      break;
    Test->Of = Part.A;
  }
  return Test;
}

WordId limbs::simplifyCondition(WordGraph &G, WordId Bit, int64_t &Budget) {
  constexpr WordId Recent = 16;
  if (G.constantOf(Bit) || !all_equal(G[Bit].Values))
    return Bit;
  WordId Guess = G.constant(APInt(G[Bit].Values[0]));
  Excerpt Local(G, Bit - std::min(Bit, Recent));
  Choice Copies = {Local.copy(Bit), Local.copy(Guess)};
  return Local.compare(Copies, Budget).front() ? Guess : Bit;
}

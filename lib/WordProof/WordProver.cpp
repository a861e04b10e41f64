// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordProof/WordProver.h"
#include "WordProof/WordForms.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

static Polynomial number(WordForms &F, const Limbs &Number) {
  Polynomial Total;
  unsigned Low = 0;
  for (const Slice &S : Number) {
    Total += F.field(F.exact(S.Of), S.Low, S.Bits).poly().scaled(Low);
    Low += S.Bits;
    if (S.IsSigned)
      Total -= F.field(F.exact(S.Of), S.Low + S.Bits, 1).poly().scaled(Low);
  }
  return std::move(Total.collect());
}

static Error check(WordForms &F, const Polynomial &Total,
                   ArrayRef<Window> Windows) {
  // Each bit is taken from the first window that has it. These digits lie in
  // their ranges, so a congruence of their sum makes each of them right.
  struct Digit {
    unsigned Low, End;
    Form Value;
  };
  std::vector<Digit> Digits;
  unsigned First = Windows.front().Low, End = First;
  Polynomial Difference;
  Difference -= F.floor(Total, First);
  for (const Window &W : Windows) {
    if (W.Low > End)
      return createStringError("byte %u of its result is missing", End / 8);
    if (W.end() <= End)
      continue;
    Digits.push_back(
        {End, W.end(), F.field(F.exact(W.Is), End - W.Low, W.end() - End)});
    Difference += Digits.back().Value.poly().scaled(End - First);
    End = W.end();
  }
  int Wrong = End - First;
  for (const PolyTerm &T : Difference.collect())
    Wrong = std::min(Wrong, T.Coefficient.exponent());
  if (Wrong < int(End - First))
    return createStringError("the proof fails at byte %u of the result",
                             (First + Wrong) / 8);

  for (const Window &W : Windows) {
    Form Expected(0);
    for (const Digit &D : Digits)
      if (unsigned From = std::max(D.Low, W.Low), To = std::min(D.End, W.end());
          From < To)
        Expected = F.add(Expected, F.field(D.Value, From - D.Low, To - From),
                         Dyadic::powerOfTwo(From - W.Low));
    if (!areEqual(Expected.poly(), F.exact(W.Is).poly()))
      return createStringError(
          "the proof fails for a second use of byte %u of the result",
          W.Low / 8);
  }
  return Error::success();
}

Error limbs::proveWindows(
    const WordGraph &Graph, ArrayRef<Limbs> Numbers,
    function_ref<Polynomial(ArrayRef<Polynomial>, Quotients &)> Formula,
    ArrayRef<Window> Windows, int64_t &Budget) {
  assert(is_sorted(Windows, [](auto &X, auto &Y) { return X.Low < Y.Low; }) &&
         "unsorted windows");
  Limbs Named;
  for (const Limbs &Number : Numbers)
    append_range(Named, Number);
  SmallVector<WordId> Roots;
  for (const Window &W : Windows)
    Roots.push_back(W.Is);

  WordForms F(Graph);
  bool Finished = F.evaluate(Roots, Named, Budget);
  Budget -= F.work();
  if (!Finished)
    return createStringError("the proof would take too long");
  std::vector<Polynomial> Values;
  for (const Limbs &Number : Numbers)
    Values.push_back(number(F, Number));
  return check(F, Formula(Values, F).collect(), Windows);
}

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
  }
  return std::move(Total.collect());
}

static Error check(WordForms &F, const Polynomial &Total,
                   ArrayRef<Window> Windows) {
  // Each byte is taken from the first window that has it. These digits lie in
  // their ranges, so a congruence of their sum makes each of them right.
  struct Digit {
    unsigned Position, Bytes;
    Form Value;
  };
  std::vector<Digit> Digits;
  unsigned First = Windows.front().Position, End = First;
  Polynomial Difference;
  Difference -= F.floor(Total, 8 * First);
  for (const Window &W : Windows) {
    if (W.Position > End)
      return createStringError("byte %u of its result is missing", End);
    unsigned Known = End - W.Position;
    if (W.Bytes <= Known)
      continue;
    Digits.push_back(
        {End, W.Bytes - Known,
         F.field(F.exact(W.Is), 8 * Known, 8 * (W.Bytes - Known))});
    Difference += Digits.back().Value.poly().scaled(8 * (End - First));
    End = W.Position + W.Bytes;
  }
  int Wrong = 8 * (End - First);
  for (const PolyTerm &T : Difference.collect())
    Wrong = std::min(Wrong, T.Coefficient.exponent());
  if (Wrong < int(8 * (End - First)))
    return createStringError("the proof fails at byte %u of the result",
                             First + Wrong / 8);

  for (const Window &W : Windows) {
    Form Expected(0);
    for (const Digit &D : Digits) {
      unsigned From = std::max(D.Position, W.Position);
      unsigned To = std::min(D.Position + D.Bytes, W.Position + W.Bytes);
      if (From < To)
        Expected =
            F.add(Expected,
                  F.field(D.Value, 8 * (From - D.Position), 8 * (To - From)),
                  Dyadic::powerOfTwo(8 * (From - W.Position)));
    }
    if (!areEqual(Expected.poly(), F.exact(W.Is).poly()))
      return createStringError(
          "the proof fails for a second use of byte %u of the result",
          W.Position);
  }
  return Error::success();
}

Error limbs::proveWindows(const WordGraph &Graph, const Limbs &A,
                          const Limbs &B, ArrayRef<Limbs> Addends,
                          ArrayRef<Window> Windows, int64_t &Budget) {
  Limbs Named = A;
  Named.append(B);
  for (const Limbs &Addend : Addends)
    append_range(Named, Addend);
  SmallVector<WordId> Roots;
  for (const Window &W : Windows)
    Roots.push_back(W.Is);
  WordForms F(Graph);
  bool Finished = F.evaluate(Roots, Named, Budget);
  Budget -= F.work();
  if (!Finished)
    return createStringError("the proof would take too long");
  Polynomial Total = number(F, A) * number(F, B);
  for (const Limbs &Addend : Addends)
    Total += number(F, Addend);
  return check(F, Total.collect(), Windows);
}

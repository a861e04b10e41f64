// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The last step: compares the single values that a region leaves behind with
// those of the claim.

#include "MatchLoops/Induction/Step.h"
#include "WordProof/BitProver.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Kind = Role::Kind;
using From = Effect::Scalar::Kind;

/// NoWord if the scalar comes from the result.
WordId Step::wordOf(Effect::ScalarId Id) {
  const Effect::Scalar &N = C.E.Scalars[Id];
  switch (N.From) {
  case From::Result:
    return NoWord;
  case From::Constant:
    return N.Wide ? G.constant(*N.Wide)
                  : counter({Kind::Number, C.of(N.Number)}, N.Bits).Word;
  case From::Outside:
    return wordFor({Kind::Fixed, 0, N.Outside}, N.Bits);
  case From::Memory:
    return wordFor({Kind::Fixed, C.of(N.At.Offset), N.At.Base, N.Bits / 8},
                   N.Bits);
  case From::Operation:
    break;
  }
  std::array<WordId, 3> Operands{NoWord, NoWord, NoWord};
  for (auto [Operand, W] : zip(N.Operands, Operands))
    if (W = wordOf(Operand); W == NoWord)
      return NoWord;
  Word Model;
  Model.What = N.What;
  Model.Values[0] = APInt(N.Bits, 0);
  return G.like(Model, Operands);
}

/// Whether \p W is the scalar, provided that the \p Digits that this adds are
/// as \p Claimed.
bool Step::matches(Effect::ScalarId Id, WordId W, std::vector<Kept> &Digits,
                   SmallVectorImpl<ClaimedDigit> &Claimed) {
  const Effect::Scalar &N = C.E.Scalars[Id];
  if (W == NoWord || G.bits(W) != N.Bits)
    return false;
  if (N.From == From::Result) {
    // The last digit takes all further bits, which must then be zero.
    for (unsigned Low = 0; Low < N.ResultBits; Low += C.LimbBits) {
      const unsigned Bits = std::min(C.LimbBits, N.ResultBits - Low);
      Digits.push_back({Low + Bits < N.ResultBits
                            ? G.extract(W, Low, Bits)
                            : G.shift(Word::Op::LShr, W, Low)});
      Claimed.push_back({{}, C.of(N.Number) + Low, Bits});
    }
    return true;
  }
  if (const WordId Own = wordOf(Id); Own != NoWord) {
    const std::optional<Role> X = counterIn({Own, NoWord, {}}),
                              Y = counterIn({W, NoWord, {}});
    if (X && Y && !Y->Base && N.Bits <= 32)
      return P.Known.isEqual(
          P.Known.wrapped(X->At - Y->At, 0, int64_t{1} << N.Bits), 0);
    return proveByBits(G, {{Own, W}});
  }
  const Word Made = G[W];
  return Made.What == N.What &&
         all_of(zip(N.Operands, Made.operands()), [&](const auto &Pair) {
           return matches(std::get<0>(Pair), std::get<1>(Pair), Digits,
                          Claimed);
         });
}

void Step::end() {
  P.Next = nullptr;
  std::vector<Kept> Digits;
  SmallVector<ClaimedDigit> Claimed;
  bool Agree = all_of(C.E.LiveOuts, [&](const Effect::LiveOut &Out) {
    const Content Held = T.Values.lookup(Out.Old);
    if (Out.Integer)
      return matches(*Out.Integer, Held.Word, Digits, Claimed);
    const std::optional<Role> To = counterIn(Held);
    return To && To->Base == Out.Pointer.Base && !To->IsLimit &&
           P.Known.isEqual(To->At, C.of(Out.Pointer.Offset));
  });
  for (const Effect::Store &Each : C.E.Stores) {
    if (!Agree || !Each.Stored || Each.Fills)
      continue;
    const unsigned Bytes = Each.To.Bytes.Value;
    const std::optional<Address> At =
        slotAt(Each.To.At.Base, C.of(Each.To.At.Offset), Bytes);
    const unsigned Number = At ? At->Offset / SlotBytes : 0;
    Agree =
        At && !Each.To.Bytes.isVariable() && !is_contained(Checked, Number) &&
        (Slots[Number].Bytes.Written ||
         Memory.writtenAfter(TraceMemory::Changes(), *At, Bytes) != NoWord) &&
        matches(*Each.Stored, Memory.read(*At, Bytes), Digits, Claimed);
    Checked.push_back(Number);
  }
  if (!P.require(Agree, "a value does not end up as it did in the trace"))
    return;

  keep(Digits);
  P.State.Variables.clear();
  for (auto [Digit, Each] : zip_equal(Digits, Claimed)) {
    P.State.Variables.push_back(Digit.Becomes);
    Each.Is = Digit.Becomes;
  }
  if (P.Failure.empty())
    C.finish(P, Claimed);
}

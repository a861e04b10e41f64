// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A multiple added to a number in place, in limbs of two bytes that keep fewer
// bits. The step is that of the kernel for any contents of the limbs:
//
//     %sum = add i32 (mul (zext %b.i), %k), (add (zext %r.i), (zext %carry))
//     store i16 (and (trunc %sum), 32767), ptr %r.i
//     %carry.next = trunc i32 (lshr %sum, 15) to i16
//
// It is proved for a factor of two bytes. A longer one is tested.

#include "MatchLoops/Radix.h"
#include "MatchLoops/Row.h"
#include "WordProof/WordProver.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

std::optional<Row> karat::limbs::matchShortMultiple(Round &R, Row Claim,
                                                    Value *) {
  constexpr unsigned Bits = 16;
  constexpr int64_t MaxTerms = 100'000;
  WordGraph &G = R.Run.Graph;
  for (const Instruction &I : *R.Carry->getParent())
    Claim.LimbBits = std::max(Claim.LimbBits, splitsAt(I));
  if (8 * R.Stride != int{Bits} || G.bits(R.CarryIn) != Bits ||
      Claim.LimbBits == 0 || Claim.LimbBits >= Bits ||
      Claim.Operands.size() != 2 || !findFactor(R, Claim))
    return std::nullopt;
  if (Claim.Operands[0] != Claim.Result)
    std::swap(Claim.Operands[0], Claim.Operands[1]);
  const WordId Whole = R.Run.Values.lookup(Claim.Factor).Word;
  if (Claim.Operands[0] != Claim.Result || Whole == NoWord)
    return std::nullopt;

  const auto *Known = dyn_cast<ConstantInt>(Claim.Factor);
  const WordId Factor = G.input(std::min(Bits, G.bits(Whole)));
  auto Narrowed = [&](WordId W) {
    return Known ? W
                 : R.substitute(W, {{Whole, G.resize(Factor, G.bits(Whole))}});
  };
  const SmallVector<Limbs, 4> Numbers{
      {{R.CarryIn, 0, Bits}},
      {{R.Streams[Claim.Operands[0]].Before, 0, Bits}},
      {{R.Streams[Claim.Operands[1]].Before, 0, Bits}},
      {{Factor, 0, G.bits(Factor)}}};
  auto Formula = [&](ArrayRef<Polynomial> X, Quotients &) {
    return X[0] + X[1] +
           X[2] * (Known ? Dyadic::fromUnsigned(Known->getValue()) : X[3]);
  };
  SmallVector<Window> Windows{
      {Narrowed(R.Streams[*Claim.Result].After), 0, Claim.LimbBits},
      {Narrowed(R.CarryOut), Claim.LimbBits, Bits}};
  // What is used afterwards must be the last carry.
  for (WordId W : make_second_range(R.LiveOuts)) {
    Windows.push_back({Narrowed(W), Claim.LimbBits, std::min(Bits, G.bits(W))});
    Claim.LiveOuts.push_back({APInt(G.bits(W), 0), APInt(G.bits(W), 1)});
  }
  int64_t Budget = MaxTerms;
  if (errorToBool(proveWindows(G, Numbers, Formula, Windows, Budget)))
    return std::nullopt;
  return Claim;
}

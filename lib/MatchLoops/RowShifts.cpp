// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shifts by a constant of less than a byte: downward along the limbs to the
// right, and upward to the left.
//
//     %above = phi i16 [0, %entry], [%x.i, %loop]
//     store i16 (fshl %above, %x.i, 15), ptr %r.i
//
// The loop may hand on the whole limb or only some of its bits. So the bits
// that come in are defined as what the round would store for a limb of zero.

#include "MatchLoops/Row.h"

#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace karat::limbs;
using Op = Word::Op;

std::optional<Row> karat::limbs::matchShift(Round &R, Row Claim,
                                            Value *FirstCarry) {
  const auto *First = dyn_cast<ConstantInt>(FirstCarry);
  if (!First || !Claim.Result || Claim.Operands.size() != 1 ||
      !R.LiveOuts.empty())
    return std::nullopt;
  WordGraph &G = R.Run.Graph;
  const WordId Limb = R.Streams[Claim.Operands[0]].Before,
               Stored = R.Streams[*Claim.Result].After;
  const unsigned Bits = G.bits(Limb);
  const WordId Zero = G.constant(Bits, 0);
  auto Incoming = [&](WordId Carry) {
    return R.substitute(Stored, {{Limb, Zero}, {R.CarryIn, Carry}});
  };
  auto [Along, Against] = R.Stride > 0 ? std::pair(Op::Shl, Op::LShr)
                                       : std::pair(Op::LShr, Op::Shl);

  // The carry is the first one, or else one that a round has made.
  const WordId Start = G.constant(First->getValue()),
               Made = R.substitute(R.CarryOut,
                                   {{Limb, G.input(Bits)},
                                    {R.CarryIn, G.input(G.bits(R.CarryIn))}});
  for (unsigned By = 1; By < 8; ++By) {
    SmallVector<Equation> Equations{
        {Incoming(Start), Zero},
        {Incoming(R.CarryOut), G.shift(Against, Limb, Bits - By)}};
    for (WordId Carry : {Start, Made})
      Equations.emplace_back(
          R.substitute(Stored, {{R.CarryIn, Carry}}),
          G.binary(Op::Or, G.shift(Along, Limb, By), Incoming(Carry)));
    Claim.Distance = R.Stride > 0 ? int(By) : -int(By);
    if (proveByBits(G, Equations))
      return Claim;
  }
  return std::nullopt;
}

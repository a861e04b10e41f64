// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Sums and differences. The step is `r + 2^w * carry' = a + b + carry`, or the
// same with a borrow:
//
//     %sum = add i16 (add (zext %a.i), (zext %b.i)), %carry
//     store i8 (trunc %sum), ptr %r.i
//     %carry.next = lshr i16 %sum, 8
//
// A difference that is not stored is a comparison. With one operand, only the
// carry is added.

#include "MatchLoops/Row.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace karat::limbs;
using Op = Word::Op;

/// The loop has \p Set in its variable for a carry, and otherwise zero.
static bool proveStep(Round &R, Row &Claim, Op What, const APInt &Set) {
  WordGraph &G = R.Run.Graph;
  const unsigned Bits = 8 * R.Stride;
  auto Encode = [&](WordId Bit) {
    return G.select(Bit, G.constant(Set), G.constant(Set.getBitWidth(), 0));
  };
  const WordId In = G.input(1);
  const Equation Given{R.CarryIn, Encode(In)};
  WordId Total = G.resize(R.Streams[Claim.Operands[0]].Before, Bits + 1);
  for (WordId Term :
       {Claim.Operands.size() > 1 ? R.Streams[Claim.Operands[1]].Before
                                  : NoWord,
        In})
    if (Term != NoWord)
      Total = G.binary(What, Total, G.resize(Term, Bits + 1));
  const WordId Out = G.extract(Total, Bits, 1);

  SmallVector<Equation> Equations{
      {R.substitute(R.CarryOut, Given), Encode(Out)}};
  if (Claim.Result)
    Equations.emplace_back(R.substitute(R.Streams[*Claim.Result].After, Given),
                           G.resize(Total, Bits));
  // What is used afterwards must follow from the last carry. Operands of all
  // zeros with no carry give none; a carry comes out of all ones in a sum.
  Claim.LiveOuts.clear();
  for (WordId W : make_second_range(R.LiveOuts)) {
    std::array<APInt, 2> Values;
    for (bool Carries : {false, true}) {
      SmallVector<Equation> Inputs{{R.CarryIn, Encode(G.constant(1, Carries))}};
      for (const Stream &S : R.Streams)
        Inputs.emplace_back(S.Before, G.constant(Carries && What == Op::Add
                                                     ? APInt::getAllOnes(Bits)
                                                     : APInt(Bits, 0)));
      Values[Carries] = G[R.substitute(W, Inputs)].Values[0];
    }
    Equations.emplace_back(
        R.substitute(W, Given),
        G.select(Out, G.constant(Values[1]), G.constant(Values[0])));
    Claim.LiveOuts.push_back({Values[0], Values[1] - Values[0]});
  }
  return proveByBits(G, Equations);
}

static std::optional<Row> matchCarried(Round &R, Row Claim, Value *FirstCarry,
                                       Op What) {
  if (R.Stride < 0 ||
      (!Claim.Result && (What == Op::Add || Claim.Operands.size() == 1)))
    return std::nullopt;
  const KnownBits First =
      computeKnownBits(FirstCarry, R.Carry->getDataLayout());
  const unsigned Bits = First.getBitWidth();
  Claim.CarryBytes = !First.isZero();
  const unsigned A = Claim.Operands.front(), B = Claim.Operands.back();
  for (const APInt &Set : {APInt(Bits, 1), APInt::getAllOnes(Bits)}) {
    if (Set.isOne() ? First.getMaxValue().ugt(1)
                    : ComputeMaxSignificantBits(FirstCarry,
                                                R.Carry->getDataLayout()) > 1)
      continue;
    for (const decltype(Claim.Operands) &Order : {Claim.Operands, {B, A}}) {
      Row Each = Claim;
      Each.Operands = Order;
      if (proveStep(R, Each, What, Set))
        return Each;
    }
  }
  return std::nullopt;
}

std::optional<Row> karat::limbs::matchSum(Round &R, Row Claim,
                                          Value *FirstCarry) {
  return matchCarried(R, std::move(Claim), FirstCarry, Op::Add);
}

std::optional<Row> karat::limbs::matchDifference(Round &R, Row Claim,
                                                 Value *FirstCarry) {
  return matchCarried(R, std::move(Claim), FirstCarry, Op::Sub);
}

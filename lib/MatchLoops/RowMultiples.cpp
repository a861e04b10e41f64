// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A multiple of a number, alone or added to another or taken from it. The step
// is `r + 2^w * carry' = a + b * k + carry`, for a factor k of up to four
// bytes:
//
//     %sum = add i32 (mul (zext %b.i), %k), (add (zext %a.i), %carry)
//     store i16 (trunc %sum), ptr %r.i
//     %carry.next = lshr i32 %sum, 16
//
// To subtract is to do the same with the complements of a and r.

#include "MatchLoops/Row.h"
#include "WordProof/WordProver.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

static unsigned activeBytes(const Value *V, const DataLayout &Layout) {
  return divideCeil(computeKnownBits(V, Layout).countMaxActiveBits(), 8);
}

/// The last of the claim's operands is b, and the one before it a.
static bool proveStep(Round &R, Row &Claim) {
  constexpr int64_t MaxTerms = 100'000;
  WordGraph &G = R.Run.Graph;
  const unsigned Bits = 8 * R.Stride,
                 CarryBits = 8 * std::max(Claim.FactorBytes, Claim.CarryBytes);
  const WordId In = G.input(CarryBits);
  const Equation Given{R.CarryIn, G.resize(In, G.bits(R.CarryIn))};
  SmallVector<Limbs, 4> Numbers{{{In, 0, CarryBits}}};
  for (unsigned Index : reverse(Claim.Operands))
    Numbers.push_back({{R.Streams[Index].Before, 0, Bits}});
  const auto *Known = dyn_cast<ConstantInt>(Claim.Factor);
  if (!Known) {
    std::optional<Slice> K = G.sliceOf(R.Run.Values.lookup(Claim.Factor).Word);
    if (!K)
      return false;
    Numbers.push_back({*K});
  }
  auto Formula = [&](ArrayRef<Polynomial> X, Quotients &) {
    Polynomial Total =
        X[0] +
        X[1] * (Known ? Dyadic::fromUnsigned(Known->getValue()) : X.back());
    if (Claim.Subtracts)
      return Total + (Dyadic::powerOfTwo(Bits) - 1) - X[2];
    return Claim.Operands.size() > 1 ? Total + X[2] : Total;
  };
  const WordId Stored = R.substitute(R.Streams[*Claim.Result].After, Given);
  auto Proves = [&](ArrayRef<Window> More) {
    SmallVector<Window> Windows{
        {Claim.Subtracts ? G.complement(Stored) : Stored, 0, Bits},
        {R.substitute(R.CarryOut, Given), Bits, CarryBits}};
    for (const Window &W : More)
      Windows.insert(W.Low ? Windows.end() : Windows.begin() + 1, W);
    int64_t Budget = MaxTerms;
    return !errorToBool(proveWindows(G, Numbers, Formula, Windows, Budget));
  };
  if (!Proves({}))
    return false;

  // What is used afterwards must be the last carry, or the last sum.
  return all_of(make_second_range(R.LiveOuts), [&](WordId Old) {
    const WordId W = R.substitute(Old, Given);
    const unsigned Own = G.bits(W);
    const APInt Zero(Own, 0), One(Own, 1);
    if (Proves({{W, Bits, std::min(Own, CarryBits)}}))
      Claim.LiveOuts.push_back({Zero, One});
    else if (!Claim.Subtracts && Own >= Bits &&
             Proves({{W, 0, std::min(Own, Bits + CarryBits)}}))
      Claim.LiveOuts.push_back({Zero, One << Bits, /*AddsLimb=*/true});
    else
      return false;
    return true;
  });
}

bool karat::limbs::findFactor(const Round &R, Row &Claim) {
  BasicBlock &Body = *R.Carry->getParent();
  for (Instruction &I : Body)
    if (I.getOpcode() == Instruction::Mul && R.Run.Values.lookup(&I))
      for (Value *V : I.operands()) {
        auto IsInside = [&] {
          auto *Def = dyn_cast<Instruction>(V);
          return Def && Def->getParent() == &Body;
        };
        if (isa<ZExtInst>(V) && IsInside())
          V = cast<ZExtInst>(V)->getOperand(0);
        if (!IsInside())
          Claim.Factor = V;
      }
  if (Claim.Factor)
    Claim.FactorBytes =
        std::max(1U, activeBytes(Claim.Factor, Body.getDataLayout()));
  return Claim.Factor;
}

std::optional<Row> karat::limbs::matchMultiple(Round &R, Row Claim,
                                               Value *FirstCarry) {
  constexpr unsigned MaxBytes = 4;
  if (!findFactor(R, Claim) || !Claim.Result || R.Stride < 0)
    return std::nullopt;
  Claim.CarryBytes = activeBytes(FirstCarry, R.Carry->getDataLayout());
  if (Claim.FactorBytes > MaxBytes || Claim.CarryBytes > MaxBytes)
    return std::nullopt;
  for (unsigned Way = 0; Way < (Claim.Operands.size() > 1 ? 4 : 1); ++Way) {
    Row Each = Claim;
    Each.Subtracts = Way >= 2;
    if (Way % 2)
      std::swap(Each.Operands[0], Each.Operands[1]);
    if (proveStep(R, Each))
      return Each;
  }
  return std::nullopt;
}

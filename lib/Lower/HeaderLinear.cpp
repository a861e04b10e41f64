// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The linear operations of karat.h. Their kernels are cut to the widths that
// the factor and the word are known to have.

#include "Lower/HeaderArguments.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/KnownBits.h"

using namespace karat;
using namespace llvm;
using Kind = LinearOp::Kind;

static unsigned activeBits(const CallBase &Call, unsigned Index) {
  return std::min(
      32U, computeKnownBits(Call.getArgOperand(Index), Call.getDataLayout())
               .countMaxActiveBits());
}

Expected<Contract> karat::specialize(LinearOp L, CallBase &Call,
                                     KernelPool &Pool, Arrangement &A) {
  unsigned Next = L.pointers();
  if (L.multiplies()) {
    // A kernel for each constant would cost flash.
    if (auto *Factor = dyn_cast<ConstantInt>(Call.getArgOperand(Next));
        Factor && L.Length && Pool.aimOf(*Call.getFunction()) == Goal::Speed) {
      L.ConstantFactor = Factor->getLimitedValue(UINT32_MAX);
      L.FactorBytes = 0;
      erase(A.Arguments, Next);
    } else {
      L.FactorBytes = std::max(1U, divideCeil(activeBits(Call, Next), 8));
    }
    ++Next;
  }
  if (L.isConditional()) {
    A.Flag = Next;
  } else if (L.WordBits) {
    unsigned Bits = activeBits(Call, Next);
    if (L.What == Kind::Add || L.What == Kind::Subtract)
      L.WordBits = Bits > 1 ? 8 : Bits;
    else
      L.WordBits =
          alignTo(L.What == Kind::MulAdd ? Bits : std::max(Bits, 1U), 8);
    if (!L.WordBits)
      A.Arguments.pop_back();
  }
  return L.contract();
}

Expected<Contract> karat::specialize(ShortRowOp Op, CallBase &, KernelPool &,
                                     Arrangement &) {
  return Op.contract();
}

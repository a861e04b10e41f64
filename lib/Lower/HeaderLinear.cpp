// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The linear operations of karat.h. Their kernels are cut to the widths that
// the factor and the word are known to have.

#include "Lower/HeaderFunction.h"
#include "Operations/Linear.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/KnownBits.h"

using namespace karat;
using namespace llvm;
using Kind = LinearOp::Kind;

/// The answer is kept on the call: lowering the products in the argument hides
/// what was known about it.
static unsigned activeBits(CallBase &Call, unsigned Index) {
  Value *Argument = Call.getArgOperand(Index);
  unsigned Width = Argument->getType()->getIntegerBitWidth();
  KnownBits Known = computeKnownBits(Argument, Call.getDataLayout());
  ConstantRange Range = ConstantRange::fromKnownBits(Known, /*IsSigned=*/false);
  if (Attribute Kept = Call.getParamAttr(Index, Attribute::Range);
      Kept.isValid())
    Range = Range.intersectWith(Kept.getRange());
  unsigned Bits = Range.getActiveBits();
  if (Bits < Width && !Range.isEmptySet())
    Call.addParamAttr(
        Index, Attribute::get(Call.getContext(), Attribute::Range, Range));
  return std::min(Bits, 32U);
}

static Arrangement arrangeLinear(Kind What, CallBase &Call, KernelPool &Pool) {
  LinearOp L{What, constantLength(Call)};
  // Even then there is a word to return, which the loop does.
  if (L.Length == 0U)
    L.Length.reset();
  unsigned Next = L.pointers(), Last = Call.arg_size() - 1;
  Arrangement A;
  A.Arguments.assign(Call.arg_begin(), Call.arg_begin() + Next);

  if (What == Kind::MulAdd) {
    Value *Factor = Call.getArgOperand(Next);
    // A kernel for each constant would cost flash.
    if (auto *Constant = dyn_cast<ConstantInt>(Factor);
        Constant && L.Length &&
        Pool.aimOf(*Call.getFunction()) == Goal::Speed) {
      L.ConstantFactor = Constant->getLimitedValue(UINT32_MAX);
    } else {
      L.FactorBytes = std::max(1U, divideCeil(activeBits(Call, Next), 8));
      A.Arguments.push_back(Factor);
    }
    ++Next;
  }
  unsigned Bits = Next < Last ? activeBits(Call, Next) : 0;
  if (What == Kind::Add || What == Kind::Subtract)
    L.WordBits = Bits > 1 ? 8 : Bits;
  else if (What == Kind::MulAdd)
    L.WordBits = alignTo(Bits, 8);
  else
    L.WordBits = What == Kind::Swap ? 1 : alignTo(std::max(Bits, 1U), 8);
  if (L.WordBits)
    A.Arguments.push_back(Call.getArgOperand(Next));
  if (!L.Length)
    A.Arguments.push_back(Call.getArgOperand(Last));
  A.Spec = L.contract();
  return A;
}

template <Kind What>
static std::optional<Arrangement> arrange(CallBase &Call, KernelPool &Pool) {
  return arrangeLinear(What, Call, Pool);
}

ArrayRef<HeaderFunction> karat::linearFunctions() {
  static constexpr HeaderFunction All[] = {
      {"karat_add", "iwrri", arrange<Kind::Add>},
      {"karat_sub", "iwrri", arrange<Kind::Subtract>},
      {"karat_addc", "iwrrii", arrange<Kind::Add>},
      {"karat_subc", "iwrrii", arrange<Kind::Subtract>},
      {"karat_addword", "iwrii", arrange<Kind::AddWord>},
      {"karat_subword", "iwrii", arrange<Kind::SubtractWord>},
      {"karat_muladd", "iwrrii", arrange<Kind::MulAdd>},
      {"karat_muladdc", "iwrriii", arrange<Kind::MulAdd>},
      {"karat_cswap", "vwwii", arrange<Kind::Swap>}};
  return All;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The Montgomery functions of karat.h.

#include "Lower/HeaderFunction.h"
#include "Select/SelectMontgomery.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace karat;
using namespace llvm;
using Input = MontgomeryOp::Input;

/// The \p Bytes bytes at \p Pointer, if they are constant data in RAM.
static std::optional<APInt> constantAt(Value *Pointer, unsigned Bytes,
                                       const DataLayout &Layout) {
  auto *Address = dyn_cast<Constant>(Pointer);
  APInt Number(8 * Bytes, 0);
  for (unsigned I = 0; I < Bytes; ++I) {
    APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), I);
    Type *Byte = Type::getInt8Ty(Pointer->getContext());
    auto *Known = dyn_cast_or_null<ConstantInt>(
        Address ? ConstantFoldLoadFromConstPtr(Address, Byte, Offset, Layout)
                : nullptr);
    if (!Known)
      return std::nullopt;
    Number.insertBits(Known->getValue(), 8 * I);
  }
  return Number;
}

template <Input Of, Reduction::Kind What>
static std::optional<Arrangement> arrange(CallBase &Call, KernelPool &Pool) {
  MontgomeryOp P{Of, What, constantLength(Call), Core()};
  if (P.Length == 0U)
    return std::nullopt;
  SmallVector<Value *, 6> Arguments(drop_end(Call.args(), P.Length ? 1 : 0));
  const Function &Caller = *Call.getFunction();
  if (Pool.aimOf(Caller) != Goal::Speed)
    return Arrangement{P.contract(), Arguments};
  if (Of == Input::Product && Arguments[1] == Arguments[2]) {
    P.Of = Input::Square;
    Arguments.erase(&Arguments[2]);
  }
  // A reduction by one modulus exists only unrolled. A long product is calls.
  ProductOp Unrolled =
      P.product().withLength(std::min(P.nominalLength(), MaxUnrolledBytes));
  if (P.Length && Pool.mayUnroll(Unrolled.contract(), Caller))
    if (std::optional<APInt> M = constantAt(Arguments[Arguments.size() - 2],
                                            *P.Length, Caller.getDataLayout());
        M && isSpecialModulus(*M, *P.Length)) {
      P.Modulus = M;
      Arguments.pop_back_n(2);
    }
  return Arrangement{P.contract(), Arguments};
}

ArrayRef<HeaderFunction> karat::montgomeryFunctions() {
  using Kind = Reduction::Kind;
  static constexpr HeaderFunction All[] = {
      {"karat_montmul", "vwrrrii", arrange<Input::Product, Kind::Full>},
      {"karat_montsqr", "vwrrii", arrange<Input::Square, Kind::Full>},
      {"karat_montred", "vwrrii", arrange<Input::Number, Kind::Full>},
      {"karat_montmul_lazy", "vwrrrii", arrange<Input::Product, Kind::Lazy>},
      {"karat_montsqr_lazy", "vwrrii", arrange<Input::Square, Kind::Lazy>}};
  return All;
}

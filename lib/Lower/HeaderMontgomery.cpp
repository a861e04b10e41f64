// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Montgomery products of a number by itself, or by a constant modulus.

#include "Lower/HeaderArguments.h"
#include "Support/Tuning.h"

#include "llvm/IR/Module.h"

using namespace karat;
using namespace llvm;
using Input = MontgomeryOp::Input;

Expected<Contract> karat::specialize(MontgomeryOp P, CallBase &Call,
                                     KernelPool &Pool, Arrangement &A) {
  const Function &Caller = *Call.getFunction();
  if (Pool.aimOf(Caller) != Goal::Speed)
    return P.contract();
  if (P.Of == Input::Product &&
      Call.getArgOperand(1) == Call.getArgOperand(2)) {
    P.Of = Input::Square;
    erase(A.Arguments, 2);
  }
  // A reduction by one modulus exists only unrolled. A long product is calls.
  ProductOp Unrolled = P.product().withLength(
      std::min(P.nominalLength(), tuning::MaxUnrolledBytes));
  if (P.Length && Pool.mayUnroll(Unrolled.contract(), Caller))
    if (std::optional<APInt> M =
            constantAt(Call.getArgOperand(A.Arguments.end()[-2]), *P.Length,
                       Caller.getDataLayout());
        M && isSpecialModulus(*M, *P.Length)) {
      P.Modulus = M;
      A.Arguments.pop_back_n(2);
    }
  return P.contract();
}

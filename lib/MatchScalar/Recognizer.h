// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the multiplications of a function by what is known about their values:
// how many bits each operand can have, and which bits of the result are used.
//
//     %p = mul i32 (sext i16 %a), (sext i16 %b)
//     %r = add i32 %p, 16384
//     %q = lshr i32 %r, 15
//     %t = trunc i32 %q to i16
//
// is the formula `u16 = s16 * s16 + 0x4000 >> 15`, with the root %q.

#ifndef KARAT_MATCHSCALAR_RECOGNIZER_H
#define KARAT_MATCHSCALAR_RECOGNIZER_H

#include "MatchScalar/Formula.h"

#include "llvm/IR/PassManager.h"

namespace karat {

struct Refusal {
  llvm::Instruction *Multiply;
  llvm::StringRef Reason;
};

struct Recognized {
  /// Each comes after those that it uses, loops aside.
  std::vector<Formula> Formulas;
  std::vector<Refusal> Refusals;
  /// Instructions whose flags, such as `nuw`, stop holding once the unused
  /// bits of the roots change.
  llvm::SmallVector<llvm::Instruction *> RelyOnUnusedBits;
};

/// Changes nothing.
Recognized recognizeProducts(llvm::Function &F,
                             llvm::FunctionAnalysisManager &FAM);

} // namespace karat

#endif // KARAT_MATCHSCALAR_RECOGNIZER_H

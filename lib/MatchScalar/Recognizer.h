// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the multiplications of a function by what is known about their values:
// how many bits each operand can have, and which bits of the result are used.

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

/// `opt -passes='print<karat>'`.
class ProductPrinterPass : public llvm::PassInfoMixin<ProductPrinterPass> {
public:
  explicit ProductPrinterPass(llvm::raw_ostream &OS) : OS(OS) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
};

} // namespace karat

#endif // KARAT_MATCHSCALAR_RECOGNIZER_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What -Rpass=karat and -Rpass-missed=karat print.

#ifndef KARAT_LOWER_REMARKS_H
#define KARAT_LOWER_REMARKS_H

#include "Lower/Summary.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace karat {

/// Inlining and unrolling copy code. While this object lives, a refusal is
/// given once for each place in the source, and a success once in each
/// function.
class RemarkLog {
public:
  RemarkLog();
  ~RemarkLog();

  llvm::StringSet<> Said;
  Summary Totals;
};

/// Says of a site that it has its own copies of kernels.
constexpr llvm::StringLiteral CopiedInline = "inline";

/// \p What became \p Kernels, run one after another. \p How may add a few
/// words, or be CopiedInline.
void remarkLowered(const llvm::Instruction &At, llvm::StringRef What,
                   llvm::ArrayRef<const Kernel *> Kernels,
                   llvm::StringRef How = "");

/// \p What became IR that computes it by \p Method, which may call \p Routine.
void remarkJoined(const llvm::Instruction &At, llvm::StringRef What,
                  llvm::StringRef Method, llvm::StringRef How,
                  llvm::ArrayRef<const Kernel *> Routine = {});

void remarkMissed(const llvm::Instruction &At, llvm::StringRef What,
                  llvm::StringRef Reason);

} // namespace karat

#endif // KARAT_LOWER_REMARKS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What -Rpass=karat and -Rpass-missed=karat print.

#ifndef KARAT_LOWER_REMARKS_H
#define KARAT_LOWER_REMARKS_H

#include "Kernel/Kernel.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace karat {

/// Inlining and unrolling copy code. While this object lives, a refusal is
/// given once for each place in the source, and a success once in each
/// function.
class RemarkFilter {
public:
  RemarkFilter();
  ~RemarkFilter();

  llvm::StringSet<> Said;
};

/// \p What became \p Kernels, run one after another. \p How may add a few
/// words, such as "inline".
void remarkLowered(const llvm::Instruction &At, llvm::StringRef What,
                   llvm::ArrayRef<const Kernel *> Kernels,
                   llvm::StringRef How = "");

/// \p What became IR that computes it by \p Method.
void remarkJoined(const llvm::Instruction &At, llvm::StringRef What,
                  llvm::StringRef Method, llvm::StringRef How);

void remarkMissed(const llvm::Instruction &At, llvm::StringRef What,
                  llvm::StringRef Reason);

} // namespace karat

#endif // KARAT_LOWER_REMARKS_H

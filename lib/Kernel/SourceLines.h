// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Splits a .S file into code and annotations, the way that the preprocessor and
// the assembler see it.

#ifndef KARAT_KERNEL_SOURCELINES_H
#define KARAT_KERNEL_SOURCELINES_H

#include "llvm/Support/Error.h"

#include <vector>

namespace karat {

struct SourceLine {
  /// From 1.
  unsigned Number;
  /// Without comments or outer spaces.
  std::string Text;
  /// The text followed ";@".
  bool IsAnnotation;
};

/// An error that starts with "FileName:Line: ".
llvm::Error errorAt(llvm::StringRef FileName, unsigned Line,
                    const llvm::Twine &Message);

/// Whether the preprocessor of avr-gcc or clang gives \p Word a meaning.
bool isPredefined(llvm::StringRef Word);

/// Leaves out empty lines. Refuses text in which the tools could see other
/// lines than a reader does.
llvm::Expected<std::vector<SourceLine>> splitSource(llvm::StringRef Text,
                                                    llvm::StringRef FileName);

} // namespace karat

#endif // KARAT_KERNEL_SOURCELINES_H

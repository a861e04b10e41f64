// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The names of functions as their authors wrote them.

#ifndef KARAT_SUPPORT_NAMES_H
#define KARAT_SUPPORT_NAMES_H

#include "llvm/ADT/StringRef.h"

namespace karat {

/// The C++ or Rust name behind \p Symbol, or else \p Symbol.
std::string readableName(llvm::StringRef Symbol);

/// The same without parameters, a result type, or a suffix such as the
/// `.constprop.1` that an optimizer gives to its copy.
std::string shortName(llvm::StringRef Symbol);

} // namespace karat

#endif

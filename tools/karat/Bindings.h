// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What C programs and the Arduino IDE need beside the kernels of `karat gen`.

#ifndef KARAT_KARAT_BINDINGS_H
#define KARAT_KARAT_BINDINGS_H

#include "SizedOperation.h"

namespace karat {

/// A function that C can call.
struct Export {
  std::string Name;
  SizedOperation Task;
};

/// Refuses what C or C++ would not take as a name.
llvm::Error checkIdentifier(llvm::StringRef Name);

/// A header that declares \p Functions, which serve \p Device with its core \p
/// C. Compiling it for another core is an error.
std::string declareInC(llvm::ArrayRef<Export> Functions, llvm::StringRef Device,
                       const Core &C);

/// The text of an Arduino library's library.properties.
std::string describeToArduino(llvm::StringRef Library, llvm::StringRef Device);

} // namespace karat

#endif // KARAT_KARAT_BINDINGS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What C programs and the Arduino IDE need beside the kernels of `karat gen`.

#ifndef KARAT_KARAT_BINDINGS_H
#define KARAT_KARAT_BINDINGS_H

#include "SizedOperation.h"

namespace karat {

/// A function that C can call.
struct Export {
  std::string Name, Returns, Parameters, Description;
  Contract Spec;

  static llvm::Expected<Export> of(const SizedOperation &Task,
                                   const Constants &Given);
  /// Reads an operation or a named function, either perhaps behind "NAME=", or
  /// a whole signature.
  static llvm::Expected<Export> parse(llvm::StringRef Text,
                                      const Constants &Given = {});
};

/// Refuses what C or C++ would not take as a name.
llvm::Error checkIdentifier(llvm::StringRef Name);

/// A header for a function that serves \p Device with its core \p C. Compiling
/// it for another core is an error.
std::string declareForOneCore(const Export &F, llvm::StringRef Device,
                              const Core &C);
/// A header for functions that serve every core.
std::string declareLibrary(llvm::ArrayRef<Export> Functions,
                           llvm::StringRef Library);

/// The texts of library.properties and library.json.
std::string describeToArduino(llvm::StringRef Library);
std::string describeToPlatformIO(llvm::StringRef Library);

} // namespace karat

#endif // KARAT_KARAT_BINDINGS_H

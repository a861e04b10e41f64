// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Running compilers, for `karat tables`.

#ifndef KARAT_KARAT_TABLES_TOOLCHAIN_H
#define KARAT_KARAT_TABLES_TOOLCHAIN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace karat {

/// The device that the benchmarks run on.
constexpr llvm::StringLiteral BenchMCU = "-mmcu=atmega1284p";

/// A current avr-gcc beside the system's. Its columns are empty without it.
constexpr llvm::StringLiteral NewerGcc = "avr-gcc-14";
bool hasNewerGcc();

/// Runs a program from PATH, with its standard output in the file \p Output.
llvm::Error execute(llvm::ArrayRef<llvm::StringRef> Arguments,
                    std::optional<llvm::StringRef> Output = std::nullopt);

/// Calls \p Work with a new folder, and removes that afterwards.
llvm::Error
inScratchFolder(llvm::function_ref<llvm::Error(llvm::StringRef)> Work);

} // namespace karat

#endif // KARAT_KARAT_TABLES_TOOLCHAIN_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reading and writing the files that users name.

#ifndef KARAT_SUPPORT_FILES_H
#define KARAT_SUPPORT_FILES_H

#include "llvm/Support/Error.h"

namespace karat {

/// No input file may be larger.
constexpr size_t MaxFileBytes = size_t{16} << 20;

/// The bytes at \p Path, which may be a pipe. "-" is standard input.
llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// The same, but a compiled program is refused as not being \p Wanted, which is
/// a phrase such as "a catalog".
llvm::Expected<std::string> readTextFile(llvm::StringRef Path,
                                         llvm::StringRef Wanted);

/// Whether \p Bytes start like the .hex files that a programmer takes.
bool isIntelHex(llvm::StringRef Bytes);

/// \p Bytes as UTF-8 without a byte-order mark. They may be UTF-16 with one.
std::string decodeText(llvm::StringRef Bytes);

/// UTF-8 with one code point for each of \p Bytes, since JSON holds only text.
std::string fromLatin1(llvm::StringRef Bytes);

/// Replaces the file at \p Path with \p Text, whole or not at all. "-" is
/// standard output.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text);

} // namespace karat

#endif // KARAT_SUPPORT_FILES_H

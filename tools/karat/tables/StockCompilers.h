// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a wide product costs without Karat, for `karat tables`.

#ifndef KARAT_KARAT_TABLES_STOCKCOMPILERS_H
#define KARAT_KARAT_TABLES_STOCKCOMPILERS_H

#include "Kernel/Kernel.h"

namespace karat {

enum class Stock : uint8_t {
  ClangIR, ///< clang -O2 on a `mul` in IR.
  ClangC,  ///< clang -O2 on the portable C of karat.h.
  GccC,    ///< avr-gcc -O2 on the same.
  NewerGccC,
};

/// \p Spec comes from Contract::product or Contract::square, with operands of
/// one size. The cycles are the most over a few operands, and the flash
/// includes the run-time library's helpers. Results are checked.
llvm::Expected<Cost> measureStock(Stock Compiler, const Contract &Spec);

} // namespace karat

#endif // KARAT_KARAT_TABLES_STOCKCOMPILERS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The instructions that one call of a kernel executes.

#ifndef KARAT_SIMULATE_INSTRUCTIONTRACE_H
#define KARAT_SIMULATE_INSTRUCTIONTRACE_H

#include "Kernel/Kernel.h"

namespace karat {

struct Executed {
  /// The traced kernel, or one of its callees.
  const Kernel *Owner;
  /// Into Owner->Code.
  unsigned Index;
  /// On the kernel's own core, whichever simavr has.
  unsigned Cycles;

  const Instr &instr() const { return Owner->Code[Index]; }
};

/// Runs \p K in simavr on operands of all ones.
llvm::Expected<std::vector<Executed>> trace(const Kernel &K);

} // namespace karat

#endif // KARAT_SIMULATE_INSTRUCTIONTRACE_H

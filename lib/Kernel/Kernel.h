// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finished code with its contract, its cost and the hints that prove it.

#ifndef KARAT_KERNEL_KERNEL_H
#define KARAT_KERNEL_KERNEL_H

#include "AVR/Instruction.h"
#include "Kernel/Contract.h"
#include "Kernel/Hints.h"

#include <memory>
#include <string>
#include <vector>

namespace karat {

struct Invariant;

struct Cost {
  /// From the first instruction through `ret`.
  uint64_t Cycles = 0;
  /// Flash, callees included, each once.
  unsigned Bytes = 0;
  /// The deepest stack, not counting the kernel's own return address.
  unsigned Stack = 0;
};

/// A heading for the instructions from Position on.
struct Phase {
  unsigned Position = 0;
  std::string Title;
};

struct Kernel {
  Contract Spec;
  /// A few words for remarks and listings, such as "3-level Karatsuba".
  std::string Algorithm;
  /// Starts at index 0. Without local subroutines, `ret` is last and only last.
  std::vector<Instr> Code;
  std::vector<std::shared_ptr<const Kernel>> Callees;
  /// Both in order of position.
  std::vector<Hint> Hints;
  std::vector<Phase> Phases;
  Cost Price;
  /// With a run-time length, one for each loop. Kernel files leave them out.
  std::vector<std::shared_ptr<const Invariant>> Invariants;
};

/// Takes out the pushes that begin \p K and the pops that end it, for those of
/// \p Regs, which become scratch. Returns whether there were any. The kernel
/// then needs a new proof.
bool dropSaves(Kernel &K, RegMask Regs);

} // namespace karat

#endif // KARAT_KERNEL_KERNEL_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a kernel on values in registers, through inline assembly.

#ifndef KARAT_LOWER_REGISTERCALL_H
#define KARAT_LOWER_REGISTERCALL_H

#include "Lower/KernelPool.h"

#include "llvm/IR/IRBuilder.h"

namespace karat {

enum class Linkage : uint8_t {
  Call,   ///< A call of the shared function.
  Inline, ///< A copy of the body, on the registers of its contract.
  Float,  ///< A copy, on registers that the back end chooses.
};

/// An i8 or whole pairs, for the registers from Reg, which is even.
struct RegisterInput {
  uint8_t Reg;
  llvm::Value *V;
};

/// The kernel's pointer in Reg, which is X or Z, is Offset bytes into a table.
struct TableInput {
  uint8_t Reg;
  unsigned Offset;
};

struct KernelInputs {
  llvm::SmallVector<RegisterInput, 3> Values;
  llvm::SmallVector<TableInput, 2> Pointers;
  llvm::Value *Table = nullptr;
};

/// \p Wanted, or the next less direct linkage that the instructions of \p K
/// allow.
Linkage feasibleLinkage(const Kernel &K, Linkage Wanted);

/// Returns the result: an i8, or else whole pairs, of which the last byte may
/// be junk.
llvm::Value *emitRegisterCall(llvm::IRBuilderBase &B, KernelPool &Pool,
                              const ProvedKernel &K, Linkage How,
                              const KernelInputs &Inputs);

/// Calls \p K, which takes only \p Pointers and returns nothing, and tells the
/// back end which registers it destroys. The caller then saves only those that
/// are live, and each of the others once for all its calls.
void emitBareCall(llvm::IRBuilderBase &B, KernelPool &Pool,
                  const ProvedKernel &K,
                  llvm::ArrayRef<llvm::Value *> Pointers);

} // namespace karat

#endif // KARAT_LOWER_REGISTERCALL_H

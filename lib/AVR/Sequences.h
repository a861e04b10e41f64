// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Short sequences of instructions that several generators need.

#ifndef KARAT_AVR_SEQUENCES_H
#define KARAT_AVR_SEQUENCES_H

#include "AVR/Instruction.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace karat {

/// Instructions that copy each pair's second register to its first, all at
/// once. They may also destroy \p Free.
std::vector<Instr>
parallelMove(llvm::ArrayRef<std::pair<uint8_t, uint8_t>> Moves, RegMask Free);

/// Instructions that set the stack pointer to the pair \p From, safely under
/// interrupts. The classic core needs \p Temporary for it.
llvm::SmallVector<Instr, 5> setStackPointer(uint8_t From, uint8_t Temporary,
                                            const Core &Target);

} // namespace karat

#endif // KARAT_AVR_SEQUENCES_H

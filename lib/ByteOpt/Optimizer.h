// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The optimizer of compiled code on single bytes. LLVM selects and allocates in
// pairs, and leaves moves, dead halves and spills that only show in bytes.
//
// Nothing here is trusted: ByteCheck compares the outcome with the original.

#ifndef KARAT_BYTEOPT_OPTIMIZER_H
#define KARAT_BYTEOPT_OPTIMIZER_H

#include "AVR/ByteCode.h"

namespace karat::bytes {

/// Keeps the blocks of \p F, and its volatile and Other instructions. Returns
/// false, and leaves it in any state, if it uses Y in a way that is not
/// understood.
bool optimize(Routine &F);

/// The registers that \p F may change.
RegMask writtenRegs(const Routine &F);

// The steps of optimize(), each described in its file. In between, a spill
// slot is a place that Mov can name, other accesses to the frame have
// displacements of any size, and each Movw is two Movs.

bool flattenFrame(Routine &F);
bool placeFrameWindow(Routine &F);
/// Also sets each LiveAfter.
void removeDeadCode(Routine &F);
/// With \p Last, also trades freedom of renaming for shorter code.
void propagateValues(Routine &F, bool Last);
void commuteIntoCopies(Routine &F);
void commuteFromCopies(Routine &F);
void reverseCopies(Routine &F);
void moveConstantsOutOfLoops(Routine &F);
/// Returns whether anything was renamed.
bool renameRegisters(Routine &F);
void foldPointerMoves(Routine &F);
void joinPairs(Routine &F);

} // namespace karat::bytes

#endif // KARAT_BYTEOPT_OPTIMIZER_H

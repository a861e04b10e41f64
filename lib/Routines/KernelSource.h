// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where the routines of this library get their kernels.

#ifndef KARAT_ROUTINES_KERNELSOURCE_H
#define KARAT_ROUTINES_KERNELSOURCE_H

#include "Kernel/Kernel.h"

namespace karat {

/// Gives a proved kernel for a contract.
using KernelSource =
    llvm::function_ref<llvm::Expected<Kernel>(const Contract &)>;

/// Refuses a kernel that branches, calls or changes the T flag. A contract says
/// nothing of flags, but the assembly around a kernel may keep a sign in T.
llvm::Error requirePlainCode(const Kernel &K);

} // namespace karat

#endif // KARAT_ROUTINES_KERNELSOURCE_H

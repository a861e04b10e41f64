// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Whether a kernel can run in a device's RAM.

#ifndef KARAT_SELECT_RAMCHECK_H
#define KARAT_SELECT_RAMCHECK_H

#include "AVR/Device.h"
#include "Kernel/Kernel.h"

namespace karat {

/// Says why not if the stack of \p K, which is proved, cannot fit the RAM of
/// \p Target beside the operands.
llvm::Error checkRAM(const Kernel &K, const Device &Target,
                     llvm::StringRef DeviceName);

} // namespace karat

#endif // KARAT_SELECT_RAMCHECK_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From a device's name, as -mmcu takes it, to what Karat needs to know of it.

#ifndef KARAT_AVR_DEVICE_H
#define KARAT_AVR_DEVICE_H

#include "AVR/Core.h"

#include "llvm/Support/Error.h"

namespace karat {

struct Device {
  Core Processor;
  /// It has `mul` and `movw`, which every kernel needs.
  bool HasMultiplier = false;
  /// It has RAMPZ, which extends an address in flash beyond 64 KB.
  bool HasFarFlash = false;
  /// It has RAMPD, RAMPX and RAMPY too, for external RAM beyond 64 KB.
  bool HasFarRAM = false;
  /// Where the I/O ports begin in the data space.
  unsigned PortsAddress = 0x20;
  /// Upper bounds on its flash and its internal RAM; 0 where none is known.
  unsigned FlashBytes = 0, RAMBytes = 0;

  /// Knows the devices that LLVM knows, and suggests one for a misspelt name.
  static llvm::Expected<Device> find(llvm::StringRef Name);
};

} // namespace karat

#endif // KARAT_AVR_DEVICE_H

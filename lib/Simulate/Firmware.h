// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a linked AVR program puts on a device.

#ifndef KARAT_SIMULATE_FIRMWARE_H
#define KARAT_SIMULATE_FIRMWARE_H

#include "llvm/Support/Error.h"

#include <vector>

namespace karat {

/// A name for a place in flash.
struct Symbol {
  /// As the linker has it.
  std::string Name;
  /// The source file of a static function; otherwise empty.
  std::string File;
  /// In bytes. The size is 0 if the symbol does not state one.
  uint32_t Address = 0, Size = 0;
  bool IsLocal = false;
};

struct Firmware {
  /// Code, then the initial values of data.
  std::vector<uint8_t> Flash;
  std::vector<uint8_t> EEPROM;
  /// Where the code ends.
  uint32_t CodeEnd = 0;
  /// In the file's order.
  std::vector<Symbol> Symbols;
  /// As avr-libc's start-up code records it; empty without that.
  std::string DeviceName;

  static llvm::Expected<Firmware> load(llvm::StringRef Path);

  /// One symbol for each address that \p Name stands for, or an error if there
  /// is none. It is the linker's name, or the C++ or Rust name with or without
  /// its parameters. `FILE:` may go before it, or `@0xADDRESS` after it.
  llvm::Expected<std::vector<const Symbol *>> find(llvm::StringRef Name) const;
};

/// A name for \p One that `find` takes, and that none of \p Others has.
std::string distinctName(const Symbol &One,
                         llvm::ArrayRef<const Symbol *> Others);

} // namespace karat

#endif

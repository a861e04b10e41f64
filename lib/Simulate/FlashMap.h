// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Divides a program's flash among its functions.

#ifndef KARAT_SIMULATE_FLASHMAP_H
#define KARAT_SIMULATE_FLASHMAP_H

#include "Simulate/Firmware.h"

namespace karat {

/// A function, a constant, or what has no name.
struct Piece {
  enum class Kind : uint8_t {
    Program,
    Kernel, ///< Code from Karat that is a function of its own.
    Helper, ///< What a compiler calls for an operator, as from libgcc.
  };
  /// Readable, and distinct from that of any other piece.
  std::string Name;
  /// The linker's name, or empty.
  std::string LinkerName;
  Kind What = Kind::Program;
  uint32_t Address = 0, Bytes = 0;
};

struct FlashMap {
  explicit FlashMap(const Firmware &P);

  /// Their bytes add up to the program's.
  std::vector<Piece> Pieces;
  /// For each byte of flash, the index of its piece.
  std::vector<uint32_t> Owner;
};

} // namespace karat

#endif

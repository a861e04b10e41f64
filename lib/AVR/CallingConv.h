// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where C functions take their arguments and leave their results.

#ifndef KARAT_AVR_CALLINGCONV_H
#define KARAT_AVR_CALLINGCONV_H

#include "AVR/Registers.h"

namespace karat {

/// Arguments fill the registers from r25 down to r8; results end at r25.
constexpr uint8_t ArgumentsEnd = 26, ArgumentsBegin = 8;

/// Hands out registers as the C convention does to arguments.
class ArgumentRegisters {
public:
  explicit ArgumentRegisters(unsigned End = ArgumentsEnd) : Next(End) {}

  /// The lowest register of the next argument. Each takes whole pairs.
  uint8_t take(unsigned Bytes) { return Next -= Bytes + Bytes % 2; }
  bool hasRoomFor(unsigned Bytes) const {
    return Next >= ArgumentsBegin + Bytes;
  }

private:
  unsigned Next;
};

/// The pair of argument \p Index, counted from 0, if all up to it are pointers.
constexpr uint8_t pointerArgument(unsigned Index) {
  return ArgumentsEnd - 2 * (Index + 1);
}

/// The lowest register of an integer result of 1, 2, 4 or 8 \p Bytes.
inline uint8_t resultRegister(unsigned Bytes) {
  return ArgumentRegisters().take(Bytes);
}

} // namespace karat

#endif // KARAT_AVR_CALLINGCONV_H

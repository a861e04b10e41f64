// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A C function of integers, written as its prototype and its value:
//
//     int16_t q15(int16_t a, int16_t b) = a * b + 0x4000 >> 15
//
// The value is a sum of products, computed exactly, and perhaps shifted right.

#ifndef KARAT_OPERATIONS_SIGNATURE_H
#define KARAT_OPERATIONS_SIGNATURE_H

#include "Kernel/Contract.h"

namespace karat {

struct Signature {
  /// As in C.
  std::string Returns, Name, Parameters, Value;
  /// With the operands where the C convention puts them.
  Contract Spec;

  static llvm::Expected<Signature> parse(llvm::StringRef Text);
  /// One of the functions that users often want, such as "q16_16". Its name
  /// begins with "karat_".
  static std::optional<Signature> named(llvm::StringRef Name);
};

} // namespace karat

#endif // KARAT_OPERATIONS_SIGNATURE_H

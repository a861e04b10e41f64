// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Draws what each register holds while a kernel runs.

#ifndef KARAT_KARAT_REGISTERCHART_H
#define KARAT_KARAT_REGISTERCHART_H

#include "Simulate/InstructionTrace.h"

namespace karat {

/// A stretch of time, which lasts until the next one starts.
struct Section {
  std::string Name;
  uint64_t FirstCycle;
};

/// An SVG image, with a row for each register and time running to the right.
std::string drawRegisters(llvm::StringRef Title, const Contract &Spec,
                          llvm::ArrayRef<Executed> Steps,
                          llvm::ArrayRef<Section> Sections);

} // namespace karat

#endif // KARAT_KARAT_REGISTERCHART_H

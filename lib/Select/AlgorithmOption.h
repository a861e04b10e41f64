// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The values of the options that force an algorithm.

#ifndef KARAT_SELECT_ALGORITHMOPTION_H
#define KARAT_SELECT_ALGORITHMOPTION_H

#include "Select/Select.h"

#include "llvm/Support/CommandLine.h"

namespace karat {

inline llvm::cl::ValuesClass algorithmValues() {
  return {
#define KARAT_ALGORITHM(Name, Text, Description)                               \
  {Text, int(Algorithm::Name), Description},
#include "Select/Algorithms.def"
  };
}

} // namespace karat

#endif // KARAT_SELECT_ALGORITHMOPTION_H

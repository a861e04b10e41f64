// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Assembly files that hold several kernels, or a kernel for each core, between
// conditions for the preprocessor.

#ifndef KARAT_TOOLS_BUNDLES_H
#define KARAT_TOOLS_BUNDLES_H

#include "KernelOptions.h"

namespace karat {

/// Gives the parts of a bundle for one core. Each is a whole kernel file.
using BundleParts =
    llvm::function_ref<llvm::Expected<std::vector<std::string>>(const Core &)>;

/// The parts for each core that has a multiplier. On other cores the file is
/// empty.
llvm::Expected<std::string> bundleForEveryCore(BundleParts Parts);

/// The replacements for avr-gcc's multiplication helpers, for every core.
llvm::Expected<std::string> runtimeBundle(const KernelOptions &Wanted);

} // namespace karat

#endif // KARAT_TOOLS_BUNDLES_H

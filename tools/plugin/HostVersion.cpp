// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stops a host with another LLVM before the plugin's other initializers run.
// They would use its classes with the wrong layout, and hang or crash.

#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <cstdlib>

// A host that links LLVM statically may lack the C interface.
#pragma weak LLVMGetVersion

__attribute__((constructor(101))) static void checkHostVersion() {
  unsigned Major = LLVM_VERSION_MAJOR;
  if (LLVMGetVersion)
    LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  std::fprintf(stderr,
               "karat: error: the plugin needs a compiler with LLVM %d, but "
               "this one has LLVM %u\n",
               LLVM_VERSION_MAJOR, Major);
  std::_Exit(EXIT_FAILURE);
}

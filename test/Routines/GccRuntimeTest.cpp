// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Routines/GccRuntime.h"
#include "Inputs/Kernels.h"

using namespace karat;
using namespace llvm;

namespace {

TEST(GccRuntime, HelpersKeepWhatAvrGccAssumes) {
  for (CoreFamily Family : {CoreFamily::Classic, CoreFamily::XT})
    for (const GccHelper &Helper : gccHelpers({Family})) {
      const RegMask Free = Helper.Spec.Scratch & ~Helper.Spec.Result.regs();
      if (Helper.Symbol.ends_with("hisi3"))
        EXPECT_EQ(Free, regMask(0));
      expectSound(Helper.Spec, {}, 500);
    }
}

} // namespace

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Routines/GccRuntime.h"

using namespace karat;
using namespace llvm;

std::vector<GccHelper> karat::gccHelpers(const Core &Target) {
  std::vector<GccHelper> All;
  auto Add = [&](StringLiteral Symbol, StringRef Text, RegMask Clobbered) {
    Contract Spec = cantFail(Contract::parse(Text));
    Spec.Scratch = regMask(0) | Clobbered;
    Spec.Target = Target;
    All.push_back({Symbol, std::move(Spec)});
  };
#define KARAT_HELPER(...) Add(__VA_ARGS__);
#include "Routines/GccHelpers.def"
  return All;
}

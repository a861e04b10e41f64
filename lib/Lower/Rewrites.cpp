// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/Rewrites.h"
#include "Lower/Remarks.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Support/DebugCounter.h"

using namespace llvm;
using namespace karat;

DEBUG_COUNTER(RewriteCounter, "karat-rewrite",
              "Controls which of Karat's rewrites are made");

static TrackingStatistic Counts[] = {
#define KARAT_REWRITE(Name, Text, Description)                                 \
  {"karat", "Num" #Name, Description},
#include "Lower/Rewrites.def"
};

bool karat::mayRewrite(Rewrite Kind, const Instruction &At,
                       const PassOptions &Options) {
  StringRef Name = RewriteNames[size_t(Kind)];
  OptPassGate &Gate = At.getContext().getOptPassGate();
  std::string Place = At.getFunction()->getName().str();
  if (const DebugLoc &Where = At.getDebugLoc())
    Place += ", line " + std::to_string(Where.getLine());
  if (!is_contained(Options.Disabled, Name) &&
      (!Gate.isEnabled() ||
       Gate.shouldRunPass(("karat-" + Name).str(), Place)) &&
      DebugCounter::shouldExecute(RewriteCounter)) {
    ++Counts[size_t(Kind)];
    return true;
  }
  remarkMissed(At, At.getOpcodeName(),
               ("an option switches off this rewrite of " + Name).str());
  return false;
}

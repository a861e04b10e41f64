// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/Remarks.h"
#include "Verify/Prover.h"

#include "Lower/SharedHelper.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Instruction.h"

using namespace karat;
using namespace llvm;
using Field = DiagnosticInfoOptimizationBase::Argument;

constexpr const char *PassName = "karat";

static thread_local RemarkLog *Log = nullptr;

RemarkLog::RemarkLog() { Log = this; }
RemarkLog::~RemarkLog() { Log = nullptr; }

static void say(DiagnosticInfoIROptimization &R) {
  // A kernel costs flash in each function that it goes into.
  const StringRef Scope = R.isPassed() ? R.getFunction().getName() : "";
  if (!isSharedHelper(R.getFunction()) &&
      (!Log || !R.isLocationAvailable() ||
       Log->Said.insert((Scope + R.getLocationStr() + R.getMsg()).str())
           .second))
    OptimizationRemarkEmitter(&R.getFunction()).emit(R);
}

void karat::remarkLowered(const Instruction &At, StringRef What,
                          ArrayRef<const Kernel *> Kernels, StringRef How) {
  if (Log)
    Log->Totals.rewritten(At.getFunction()->getName(), Kernels,
                          How == CopiedInline);
  Cost Total;
  SmallPtrSet<const Kernel *, 4> Seen;
  for (const Kernel *K : Kernels) {
    Total.Cycles += K->Price.Cycles;
    Total.Bytes += Seen.insert(K).second ? K->Price.Bytes : 0;
    Total.Stack = std::max(Total.Stack, K->Price.Stack);
  }
  OptimizationRemark R(PassName, "Lowered", &At);
  bool AnyLength = Kernels.back()->Spec.LengthReg.has_value();
  R << Field("Operation", What) << ": "
    << Field("Algorithm", Kernels.back()->Algorithm) << ", "
    << Field("Cycles", Total.Cycles) << " cycles";
  if (AnyLength)
    R << " for n = " << Field("Length", QuotedLength);
  R << ", " << Field("Bytes", Total.Bytes) << " bytes, "
    << Field("Stack", Total.Stack) << " bytes of stack, proved";
  if (AnyLength)
    R << " for every n";
  if (!How.empty())
    R << ", " << Field("Form", How);
  say(R);
}

void karat::remarkJoined(const Instruction &At, StringRef What,
                         StringRef Method, StringRef How,
                         ArrayRef<const Kernel *> Routine) {
  if (Log)
    Log->Totals.rewritten(At.getFunction()->getName(), Routine,
                          /*Copies=*/false);
  OptimizationRemark R(PassName, "Joined", &At);
  R << Field("Operation", What) << ": " << Method;
  if (!How.empty())
    R << ", " << Field("Form", How);
  say(R);
}

void karat::remarkMissed(const Instruction &At, StringRef What,
                         StringRef Reason) {
  if (Log && !isSharedHelper(*At.getFunction()))
    Log->Totals.leftAlone(At.getFunction()->getName(), What);
  OptimizationRemarkMissed R(PassName, "LeftAlone", &At);
  R << Field("Operation", What) << " left alone: " << Field("Reason", Reason);
  say(R);
}

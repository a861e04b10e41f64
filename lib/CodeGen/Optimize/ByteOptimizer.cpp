// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Optimizes each function on single bytes, once its 16-bit operations are
// expanded. ByteOpt rewrites it, and ByteCheck must then find each block equal
// to its original. If not, the function keeps its old code.

#include "ByteCheck/Equivalence.h"
#include "ByteOpt/Optimizer.h"
#include "CodeGen/Optimize/ByteBridge.h"
#include "CodeGen/Passes.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace karat;

#define DEBUG_TYPE "karat"
ALWAYS_ENABLED_STATISTIC(NumOptimized, "Functions optimized on bytes");
ALWAYS_ENABLED_STATISTIC(NumUnchecked,
                         "Functions whose optimized code failed its check");

static cl::opt<bool>
    PrintRejected("karat-print-rejected", cl::Hidden,
                  cl::desc("Print a function whose optimized code fails its "
                           "check, as it was before and after"));

static void remarkKept(MachineFunction &MF, const MachineBasicBlock &Block,
                       StringRef Reason) {
  MachineOptimizationRemarkEmitter(MF, nullptr).emit([&] {
    return MachineOptimizationRemarkMissed(DEBUG_TYPE, "BytesKept",
                                           MF.getFunction().getSubprogram(),
                                           &Block)
           << "machine code of " << MF.getName() << " left alone: " << Reason;
  });
}

void karat::optimizeBytes(MachineFunction &MF, const BackEnd &AVR) {
  // The oldest and the smallest cores lack instructions that the optimizer
  // makes.
  if (!MF.getSubtarget().checkFeatures("+movw,+addsubiw") ||
      !mayOptimize(MF.getFunction(), AVR, "optimize-bytes"))
    return;
  ByteBridge Bridge(MF, AVR.Names);
  std::optional<bytes::Routine> Old = Bridge.read(), New = Old;
  if (!Old)
    return remarkKept(
        MF, MF.front(),
        "it uses setjmp, an array of variable length or an unusual jump");
  if (!bytes::optimize(*New))
    return remarkKept(MF, MF.front(),
                      "its use of the frame pointer is not understood");
  if (std::optional<unsigned> Block = bytes::findDifference(*Old, *New)) {
    ++NumUnchecked;
    if (PrintRejected)
      errs() << MF.getName() << " differs in block " << *Block << "\nBefore:\n"
             << *Old << "After:\n"
             << *New;
    return remarkKept(MF, *MF.getBlockNumbered(*Block),
                      "the optimized code could not be shown to do the same");
  }
  ++NumOptimized;
  Bridge.write(std::move(*New));
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A naked function has no prologue and no `ret`. Control runs off its end, into
// the next piece of start-up code if it stands in .init3 or the like. With C in
// it, the block that ends the source need not be the last in memory.
//
// So such a function gets ordinary returns until its blocks are placed. Then
// they become jumps to its end.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Marks.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/Instructions.h"

using namespace karat;
using namespace llvm;

static bool fallsThrough(const MachineFunction &MF) {
  return MF.getFunction().hasFnAttribute(FallsThroughAttribute);
}

void karat::addNakedReturns(MachineFunction &MF, const BackEnd &AVR) {
  if (!fallsThrough(MF))
    return;
  for (MachineBasicBlock &Block : MF)
    if (Block.succ_empty() && Block.getBasicBlock() &&
        isa<ReturnInst>(Block.getBasicBlock()->getTerminator()))
      BuildMI(&Block, DebugLoc(), AVR.Names.instr(MachineOp::RET));
}

/// Start-up and exit code, after .init2 has set the stack pointer.
static bool runsWithStack(StringRef Section) {
  return Section.starts_with(".fini") ||
         (Section.starts_with(".init") && Section >= ".init3");
}

void karat::checkNakedFrame(MachineFunction &MF, const BackEnd &) {
  Function &F = MF.getFunction();
  if (!fallsThrough(MF) || !MF.getFrameInfo().hasStackObjects())
    return;
  // Such code leaves only at its end, so it can undo a prologue there.
  if (runsWithStack(F.getSection()))
    F.removeFnAttr(Attribute::Naked);
  else
    refuse(F, "the C code in this naked function needs a stack frame; move it "
              "into an ordinary function, and call that");
}

void karat::fallOutOfNaked(MachineFunction &MF, const BackEnd &AVR) {
  if (!fallsThrough(MF))
    return;
  auto Exits = to_vector(make_filter_range(
      make_pointer_range(MF),
      [](const MachineBasicBlock *Block) { return Block->isReturnBlock(); }));
  MachineBasicBlock *End = MF.CreateMachineBasicBlock();
  MF.push_back(End);
  for (MachineBasicBlock *Block : Exits) {
    Block->back().eraseFromParent();
    Block->addSuccessor(End);
    if (!Block->isLayoutSuccessor(End))
      BuildMI(Block, DebugLoc(), AVR.Names.instr(MachineOp::RJMPk)).addMBB(End);
  }
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A call that only a return follows becomes a jump, after the registers are
// restored. That saves a word, five cycles and the return address.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace karat;
using Op = MachineOp;

static void jumpAtEnd(MachineBasicBlock &Block, const MachineNames &Names) {
  MachineFunction &MF = *Block.getParent();
  // The return may stand alone in the next block.
  MachineBasicBlock *Last = &Block;
  auto Code = to_vector(make_pointer_range(Block));
  if (Block.succ_size() == 1 && (*Block.succ_begin())->size() == 1) {
    Last = *Block.succ_begin();
    if (!Code.empty() && Code.back()->isUnconditionalBranch())
      Code.pop_back();
    Code.push_back(&Last->front());
  }
  if (Code.empty() || !Names.is(*Code.pop_back_val(), Op::RET))
    return;
  SmallVector<Register> Restored;
  while (!Code.empty() && Names.is(*Code.back(), Op::POPRd))
    Restored.push_back(Code.pop_back_val()->getOperand(0).getReg());
  if (Code.empty() || !Names.is(*Code.back(), {Op::CALLk, Op::RCALLk}))
    return;
  MachineInstr &Call = *Code.back();
  if (any_of(Restored, [&](Register Reg) {
        return Call.readsRegister(Reg, MF.getSubtarget().getRegisterInfo());
      }))
    return;
  if (!Block.empty() && Block.back().isTerminator())
    Block.back().eraseFromParent();
  if (Last != &Block)
    Block.removeSuccessor(Last);
  BuildMI(&Block, Call.getDebugLoc(),
          Names.instr(Names.is(Call, Op::CALLk) ? Op::JMPk : Op::RJMPk))
      .add(Call.getOperand(0));
  Call.eraseFromParent();
  if (Last != &Block && Last->pred_empty() && !Last->hasAddressTaken())
    Last->eraseFromParent();
}

void karat::makeTailCalls(MachineFunction &MF, const BackEnd &AVR) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  if (MF.exposesReturnsTwice() || Frame.isReturnAddressTaken() ||
      MF.getFunction().getFnAttribute("disable-tail-calls").getValueAsBool() ||
      !mayOptimize(MF.getFunction(), AVR, "tail-calls"))
    return;
  for (MachineBasicBlock &Block : MF)
    jumpAtEnd(Block, AVR.Names);
}

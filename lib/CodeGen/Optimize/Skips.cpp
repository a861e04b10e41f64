// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end seldom uses the instructions that skip the next one. They
// replace a test and its branch, where the optimizer on bytes has marked that
// nothing else reads the test's results.
//
//         in   r24, 3
//         andi r24, 4                     sbic 3, 2
//         breq 1f           becomes       call f
//         call f
//     1:

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace karat;
using Op = MachineOp;

/// Whether \p Branch passes over exactly one instruction, or is followed by
/// one.
static bool passesOne(MachineInstr &Branch) {
  MachineBasicBlock *Next = Branch.getParent()->getNextNode(),
                    *Target = Branch.getOperand(0).getMBB();
  if (Branch.getNextNode())
    return Target == Next && !Branch.getNextNode()->getNextNode();
  return Next && Next->size() == 1 && Next->getNextNode() == Target &&
         Next->getAlignment() == 1 && Target->getAlignment() == 1 &&
         !Next->front().isInlineAsm() && !Next->front().isPseudo() &&
         !Next->front().isMetaInstruction();
}

static void makeSkip(MachineInstr &Branch, const MachineNames &Names) {
  constexpr int64_t BitPorts = 32;
  MachineInstr *Test = Branch.getPrevNode();
  if (!Names.is(Branch, {Op::BREQk, Op::BRNEk}) || !Test ||
      !Branch.killsRegister(Names.reg(MachineReg::SREG), nullptr))
    return;
  const bool IfEqual = Names.is(Branch, Op::BREQk), Passes = passesOne(Branch);
  if (Names.is(*Test, Op::CPRdRr) && IfEqual && Passes) {
    Names.insert(Branch, Op::CPSE)
        .add(Test->getOperand(0))
        .add(Test->getOperand(1));
  } else if (Names.is(*Test, Op::ANDIRdK) && Test->getOperand(0).isDead() &&
             Test->getOperand(2).isImm() &&
             isPowerOf2_64(Test->getOperand(2).getImm() & 0xff)) {
    MachineInstr *Load = Test->getPrevNode();
    if (Load &&
        (!Names.is(*Load, {Op::MOVRdRr, Op::INRdA}) ||
         Load->getOperand(0).getReg() != Test->getOperand(0).getReg() ||
         (Load->getOperand(1).isImm() ? Load->getOperand(1).getImm() >= BitPorts
                                      : !Load->getOperand(1).isReg())))
      Load = nullptr;
    if (!Passes && !Load)
      return;
    const MachineOperand &Source = (Load ? Load : Test)->getOperand(1);
    const bool IfClear = IfEqual == Passes;
    Names
        .insert(Branch, Source.isImm() ? (IfClear ? Op::SBICAb : Op::SBISAb)
                                       : (IfClear ? Op::SBRCRrB : Op::SBRSRrB))
        .add(Source)
        .addImm(Log2_64(Test->getOperand(2).getImm() & 0xff));
    if (!Passes)
      Names.insert(Branch, Op::RJMPk).add(Branch.getOperand(0));
    if (Load)
      Load->eraseFromParent();
  } else {
    return;
  }
  Test->eraseFromParent();
  Branch.eraseFromParent();
}

void karat::makeSkips(MachineFunction &MF, const BackEnd &AVR) {
  // The optimizer on bytes switches the tracking off when it sets those marks.
  if (MF.getRegInfo().tracksLiveness() ||
      !mayOptimize(MF.getFunction(), AVR, "skips"))
    return;
  // From the end, so that each sees the final form of what it skips.
  for (MachineBasicBlock &Block : reverse(MF))
    if (auto First = Block.getFirstTerminator(); First != Block.end())
      makeSkip(*First, AVR.Names);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end thinks that branches reach half as far as they do, and overrates
// the size of inline assembly. Where the target is in reach after all, this
// undoes its detours:
//
//         breq 1f
//         rjmp far          becomes        brne far
//     1:

#include "CodeGen/MachineNames.h"
#include "CodeGen/Marks.h"
#include "CodeGen/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace karat;
using Op = MachineOp;

/// An upper bound.
static int64_t bytesOf(const MachineInstr &I, const TargetInstrInfo &Info) {
  if (!I.isInlineAsm())
    return I.isMetaInstruction() ? 0 : std::max(2U, Info.getInstSizeInBytes(I));
  StringRef Text = I.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
  if (Text.consume_front(OwnAssemblyMark))
    return 2 * (Text.trim().count('\n') + 1 + Text.count("call"));
  // A program's own may hold macros, so it counts double, as in the back end.
  return int64_t{2} * Info.getInstSizeInBytes(I);
}

/// Returns whether anything became shorter.
static bool shorten(MachineFunction &MF, const MachineNames &Names) {
  const TargetInstrInfo &Info = *MF.getSubtarget().getInstrInfo();
  std::vector<int64_t> Starts(MF.getNumBlockIDs()), Ends = Starts;
  int64_t Offset = 0;
  for (MachineBasicBlock &Block : MF) {
    Starts[Block.getNumber()] = Offset +=
        int64_t(Block.getAlignment().value() - 1) & ~1;
    for (const MachineInstr &I : Block)
      Offset += bytesOf(I, Info);
    Ends[Block.getNumber()] = Offset;
  }
  bool Changed = false;
  for (MachineBasicBlock &Block : make_early_inc_range(MF)) {
    if (Block.empty() || !Names.is(Block.back(), {Op::JMPk, Op::RJMPk}) ||
        !Block.back().getOperand(0).isMBB())
      continue;
    MachineInstr &Jump = Block.back();
    MachineBasicBlock *Far = Jump.getOperand(0).getMBB();
    // In words, from where the jump begins; the margin covers its own length.
    const int64_t Words = (Starts[Far->getNumber()] - Ends[Block.getNumber()] +
                           bytesOf(Jump, Info)) /
                          2;
    if (Names.is(Jump, Op::JMPk) && std::abs(Words) < 2046) {
      Jump.setDesc(Names.instr(Op::RJMPk));
      Changed = true;
    }
    // The jump may have a block of its own.
    const bool Alone = Block.size() == 1 && Block.pred_size() == 1 &&
                       !Block.hasAddressTaken() &&
                       *Block.pred_begin() == Block.getPrevNode();
    MachineBasicBlock &Home = Alone ? *Block.getPrevNode() : Block;
    MachineInstr *Branch = !Alone         ? Jump.getPrevNode()
                           : Home.empty() ? nullptr
                                          : &Home.back();
    if (!Branch || !Branch->isConditionalBranch() ||
        !Branch->getOperand(0).isMBB() ||
        Branch->getOperand(0).getMBB() != Block.getNextNode() ||
        !isInt<7>(Words))
      continue;

    for (auto [One, Other] : {std::pair(Op::BREQk, Op::BRNEk),
                              {Op::BRGEk, Op::BRLTk},
                              {Op::BRSHk, Op::BRLOk},
                              {Op::BRMIk, Op::BRPLk}}) {
      if (!Names.is(*Branch, {One, Other}))
        continue;
      Branch->setDesc(Names.instr(Names.is(*Branch, One) ? Other : One));
      Branch->getOperand(0).setMBB(Far);
      Jump.eraseFromParent();
      if (Alone) {
        Home.replaceSuccessor(&Block, Far);
        Block.removeSuccessor(Far);
        Block.eraseFromParent();
      }
      Changed = true;
      break;
    }
  }
  return Changed;
}

void karat::shortenBranches(MachineFunction &MF, const BackEnd &AVR) {
  for (bool Again = mayOptimize(MF.getFunction(), AVR, "shorten-branches");
       Again;)
    Again = shorten(MF, AVR.Names);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM takes the newer devices with 8 KB of flash or less to have `call` and
// `jmp`, and every XMEGA and AVR Dx to have `eicall` and `eijmp`. On a device
// that lacks them, the short forms reach all of flash.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

using namespace karat;
using namespace llvm;
using Op = MachineOp;

void karat::replaceMissingInstructions(MachineFunction &MF,
                                       const BackEnd &AVR) {
  SmallVector<std::pair<Op, Op>, 4> Replacements;
  if (!AVR.Chip.Processor.HasCall)
    Replacements = {{Op::CALLk, Op::RCALLk}, {Op::JMPk, Op::RJMPk}};
  if (!AVR.Chip.Processor.LongPC)
    Replacements.append({{Op::EICALL, Op::ICALL}, {Op::EIJMP, Op::IJMP}});
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block)
      for (auto [Long, Short] : Replacements)
        if (AVR.Names.is(I, Long))
          I.setDesc(AVR.Names.instr(Short));
}

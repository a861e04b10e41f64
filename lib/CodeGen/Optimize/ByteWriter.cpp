// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ByteOpt/Optimizer.h"
#include "CodeGen/Optimize/ByteBridge.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

/// A frame that held only spills may have become empty.
void ByteBridge::dropUnusedFrame(Routine &F) const {
  auto IsFrameCode = [&](const Insn &I) {
    return I.is(Op::Other, Op::EnterFrame) &&
           Sources[I.Origin].What == Source::Frame;
  };
  for (const bytes::Block &B : F.Blocks)
    for (const Insn &I : B.Code)
      if (!IsFrameCode(I) &&
          ((I.Reads | I.Writes | only(I.D) | only(I.S)) & regMask(RegY, 2)))
        return;
  for (bytes::Block &B : F.Blocks)
    erase_if(B.Code, IsFrameCode);
}

void ByteBridge::emit(MachineBasicBlock &Block, Insn I) {
  if (I.is(Op::Clr, Op::Mask)) {
    I.Code = I.is(Op::Clr) ? Op::Eor : Op::Sbc;
    I.S = I.D;
  }
  const auto *Form = find_if(byteForms(), [&](const ByteForm &Each) {
    return Each.Code == I.Code &&
           Each.Operands.contains('S') == (I.S != Nowhere) &&
           (!I.Imm || Each.Operands.contains('K'));
  });
  assert(Form != byteForms().end() &&
         "the checker has passed an unknown instruction");
  MachineInstrBuilder New =
      BuildMI(&Block, Sources[I.Origin].Code.front()->getDebugLoc(),
              Names.instr(Form->Machine));
  for (char Letter : Form->Operands) {
    auto [Low, High] = Letter == 'D' || Letter == 'd' ? std::pair(I.D, I.D2)
                                                      : std::pair(I.S, I.S2);
    if (Letter == 'K' && I.Symbolic)
      New.add(Symbols[I.Imm]);
    else if (Letter == 'K' || Letter == '1')
      New.addImm(Letter == 'K' ? I.Imm : 1);
    else
      New.addReg((High == Nowhere ? Bytes : Pairs)[Low],
                 getDefRegState(Letter == 'D' || Letter == 's') |
                     getDeadRegState(I.is(Op::And) && Letter == 'D' &&
                                     !(I.LiveAfter & only(I.D))));
  }
}

void ByteBridge::write(Routine F) {
  // The arguments of calls lie in the frame too, and are stored through Z.
  if (F.HasFrame && !MF.getFrameInfo().getMaxCallFrameSize())
    dropUnusedFrame(F);
  const RegMask ToSave = Savable ? writtenRegs(F) & Savable : Saved;
  // The old instructions stay in their function, for their operands and lines.
  SmallVector<MachineInstr *, 0> Old;
  for (MachineBasicBlock &Block : MF)
    while (!Block.empty())
      Old.push_back(Block.remove(&Block.front()));

  for (MachineBasicBlock &Block : MF) {
    Block.clearLiveIns();
    for (const Insn &I : F.Blocks[Block.getNumber()].Code) {
      const Source &From = Sources[I.Origin];
      if (!I.is(Op::Other, Op::EnterFrame)) {
        emit(Block, I);
      } else if (From.What == Source::Plain || From.What == Source::Frame) {
        Block.insert(Block.end(), From.Code.begin(), From.Code.end());
        for (MachineOperand &O : Block.back().implicit_operands())
          if (O.isReg() && O.isUse())
            O.setIsKill(!(I.LiveAfter & placesOf(O.getReg()) & ~Transfer));
      } else {
        bool Pushes = From.What == Source::Saves;
        for (unsigned Index = 0; Index < NumRegs; ++Index)
          if (unsigned Reg = Pushes ? Index : NumRegs - 1 - Index;
              ToSave & regMask(Reg))
            BuildMI(&Block,
                    Pushes ? DebugLoc() : From.Code.front()->getDebugLoc(),
                    Names.instr(Pushes ? MachineOp::PUSHRr : MachineOp::POPRd))
                .addReg(Bytes[Reg], getDefRegState(!Pushes))
                .setMIFlag(Pushes ? MachineInstr::FrameSetup
                                  : MachineInstr::FrameDestroy);
      }
    }
  }
  for (MachineInstr *I : Old)
    if (!I->getParent())
      MF.deleteMachineInstr(I);
  MF.getRegInfo().invalidateLiveness();
}

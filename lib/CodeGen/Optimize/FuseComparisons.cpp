// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// To branch on a comparison of 32 or 64 bits, the back end first takes a branch
// to make it a 0 or a 1, and then tests that. This branches on the comparison.
//
//     CPW, CPCW                               CPW, CPCW
//     %s = Select8 1, 0, lower
//     %b = ANDI %s, 1            becomes
//     CPI %b, 0
//     BRNE target                             BRLO target

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace karat;
using Op = MachineOp;

/// By the back end's number for their condition. Opposites differ in bit 0.
constexpr Op Branches[] = {Op::BREQk, Op::BRNEk, Op::BRGEk, Op::BRLTk,
                           Op::BRSHk, Op::BRLOk, Op::BRMIk, Op::BRPLk};
constexpr int64_t Equal = 0, Unequal = 1;

namespace {

class Fuser {
public:
  Fuser(MachineFunction &MF, const MachineNames &Names)
      : Names(Names), Regs(MF.getRegInfo()),
        Flags(Names.reg(MachineReg::SREG)) {}
  void fuse(MachineInstr &Test);

private:
  std::optional<int64_t> constantIn(Register Reg) const;
  bool setsFlags(const MachineInstr &I) const {
    return I.modifiesRegister(Flags, Regs.getTargetRegisterInfo());
  }
  bool readsFlags(const MachineInstr &I) const {
    return I.readsRegister(Flags, nullptr);
  }
  std::optional<int64_t> conditionOf(const MachineInstr &I) const;
  SmallVector<MachineInstr *> comparisonBefore(MachineInstr &Select) const;

  const MachineNames &Names;
  MachineRegisterInfo &Regs;
  const MCRegister Flags;
};

} // namespace

std::optional<int64_t> Fuser::constantIn(Register Reg) const {

  const MachineInstr *Def = Reg.isVirtual() ? Regs.getVRegDef(Reg) : nullptr;
  if (Def && Names.is(*Def, Op::CopyZero))
    return 0;
  if (Def && Names.is(*Def, Op::LDIRdK) && Def->getOperand(1).isImm())
    return Def->getOperand(1).getImm() & 0xff;
  return std::nullopt;
}

std::optional<int64_t> Fuser::conditionOf(const MachineInstr &I) const {
  if (Names.is(I, {Op::Select8, Op::Select16}))
    return I.getOperand(3).getImm();
  for (auto [Code, Branch] : enumerate(Branches))
    if (Names.is(I, Branch))
      return Code;
  return std::nullopt;
}

/// The instructions that set the flags for \p Select, if they do nothing else
/// and can be repeated later.
SmallVector<MachineInstr *>
Fuser::comparisonBefore(MachineInstr &Select) const {
  SmallVector<MachineInstr *> Chain;
  for (MachineInstr *I = &Select; (I = I->getPrevNode());) {
    if (!setsFlags(*I))
      continue;
    if (!Names.is(*I, {Op::CPRdRr, Op::CPIRdK, Op::CPWRdRr, Op::CPCRdRr,
                       Op::CPCWRdRr}) ||
        any_of(I->explicit_operands(), [&](const MachineOperand &O) {
          return O.isReg() && O.getReg().isPhysical() &&
                 O.getReg() != Names.reg(MachineReg::R1);
        }))
      break;
    Chain.insert(Chain.begin(), I);
    if (!readsFlags(*I))
      return Chain;
  }
  return {};
}

void Fuser::fuse(MachineInstr &Test) {
  if (!Names.is(Test, Op::CPIRdK) || !Test.getOperand(1).isImm())
    return;
  // From the test back to the selection, each used only by the one before.
  SmallVector<MachineInstr *, 4> Path{&Test};
  int64_t Kept = 0xff;
  for (Register Reg = Test.getOperand(0).getReg();
       !Names.is(*Path.back(), Op::Select8);
       Reg = Path.back()->getOperand(1).getReg()) {
    MachineInstr *Def = Reg.isVirtual() ? Regs.getVRegDef(Reg) : nullptr;
    if (!Def || Def->getParent() != Test.getParent() ||
        !Regs.hasOneNonDBGUse(Reg) ||
        !Names.is(*Def, {Op::Select8, Op::ANDIRdK, Op::COPY}) ||
        Def->getOperand(1).getSubReg() ||
        (Names.is(*Def, Op::ANDIRdK) && !Def->getOperand(2).isImm()))
      return;
    Kept &= Names.is(*Def, Op::ANDIRdK) ? Def->getOperand(2).getImm() : 0xff;
    Path.push_back(Def);
  }
  MachineInstr &Select = *Path.back();
  std::optional<int64_t> IfHolds = constantIn(Select.getOperand(1).getReg()),
                         IfFails = constantIn(Select.getOperand(2).getReg());
  const int64_t Wanted = Test.getOperand(1).getImm() & 0xff;
  if (!IfHolds || !IfFails ||
      ((*IfHolds & Kept) == Wanted) == ((*IfFails & Kept) == Wanted))
    return;
  const int64_t WhenEqual =
      *conditionOf(Select) ^ ((*IfFails & Kept) == Wanted);

  SmallVector<MachineInstr *, 2> Readers;
  for (MachineInstr *I = &Test; (I = I->getNextNode());) {
    if (readsFlags(*I) &&
        !is_contained({Equal, Unequal}, conditionOf(*I).value_or(-1)))
      return;
    if (readsFlags(*I))
      Readers.push_back(I);
    else if (setsFlags(*I))
      break;
  }
  const bool FlagsLast = all_of(
      make_range(Select.getIterator(), Test.getIterator()),
      [&](MachineInstr &I) {
        return I.isDebugInstr() || is_contained(Path, &I) ||
               Names.is(I, {Op::COPY, Op::CopyZero, Op::LDIRdK, Op::LDIWRdK});
      });
  SmallVector<MachineInstr *> Chain = comparisonBefore(Select);
  if (Chain.empty() && !FlagsLast)
    return;
  // The old comparison goes as dead code, unless something else reads it.
  for (MachineInstr *I : Chain) {
    for (const MachineOperand &O : I->explicit_operands())
      if (O.isReg() && O.getReg().isVirtual())
        Regs.clearKillFlags(O.getReg());
    Test.getParent()->insert(Test.getIterator(),
                             Test.getMF()->CloneMachineInstr(I));
  }
  for (MachineInstr *I : Readers)
    if (int64_t Code = WhenEqual ^ *conditionOf(*I); I->isBranch())
      I->setDesc(Names.instr(Branches[Code]));
    else
      I->getOperand(3).setImm(Code);
  for (MachineInstr *I : Path) {
    if (I != &Test)
      Regs.markUsesInDebugValueAsUndef(I->getOperand(0).getReg());
    I->eraseFromParent();
  }
}

void karat::fuseComparisons(MachineFunction &MF, const BackEnd &AVR) {
  if (!mayOptimize(MF.getFunction(), AVR, "fuse-comparisons"))
    return;
  Fuser Worker(MF, AVR.Names);
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : make_early_inc_range(Block))
      Worker.fuse(I);
}

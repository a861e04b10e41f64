// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "AVR/Syntax.h"
#include "CodeGen/Marks.h"
#include "CodeGen/Optimize/ByteBridge.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace karat;
using namespace karat::bytes;
using M = MachineOp;

ArrayRef<ByteForm> karat::byteForms() {
  // Where two forms fit an instruction, the first is written.
  static constexpr ByteForm Forms[] = {
#define FORM(Machine, Code, Operands, InKernel)                                \
  {M::Machine, Op::Code, Operands, Opcode::InKernel}
      // clang-format off
      FORM(MOVRdRr, Mov, "DS", Mov),      FORM(LDIRdK, Mov, "DK", Ldi),
      FORM(MOVWRdRr, Movw, "DS", Movw),   FORM(EORRdRr, Eor, "DdS", Eor),
      FORM(ADDRdRr, Add, "DdS", Add),     FORM(ADCRdRr, Adc, "DdS", Adc),
      FORM(SUBRdRr, Sub, "DdS", Sub),     FORM(SUBIRdK, Sub, "DdK", Subi),
      FORM(SBCRdRr, Sbc, "DdS", Sbc),     FORM(SBCIRdK, Sbc, "DdK", Sbci),
      FORM(CPRdRr, Cp, "dS", Cp),         FORM(CPIRdK, Cp, "dK", Cpi),
      FORM(ANDRdRr, And, "DdS", And),     FORM(ANDIRdK, And, "DdK", Andi),
      FORM(ORRdRr, Or, "DdS", Or),        FORM(ORIRdK, Or, "DdK", Ori),
      FORM(CPCRdRr, Cpc, "dS", Cpc),      FORM(SWAPRd, Swap, "Dd", Nop),
      FORM(COMRd, Com, "Dd", Com),        FORM(NEGRd, Neg, "Dd", Neg),
      FORM(INCRd, Inc, "Dd", Inc),        FORM(DECRd, Dec, "Dd", Dec),
      FORM(LSRRd, Lsr, "Dd", Lsr),        FORM(RORRd, Ror, "Dd", Ror),
      FORM(ASRRd, Asr, "Dd", Asr),        FORM(MULRdRr, Mul, "dS", Mul),
      FORM(MULSRdRr, Muls, "dS", Muls),   FORM(MULSURdRr, Mulsu, "dS", Mulsu),
      FORM(BST, Bst, "dK", Bst),          FORM(BLD, Bld, "DdK", Bld),
      FORM(ADIWRdK, Adiw, "DdK", Adiw),   FORM(SBIWRdK, Sbiw, "DdK", Sbiw),
      FORM(LDRdPtr, Ld, "DS", Nop),       FORM(STPtrRr, St, "Sd", Nop),
      FORM(LDDRdPtrQ, Ld, "DSK", Ld),     FORM(STDPtrQRr, St, "SKd", St),
      FORM(LDSRdK, Ld, "DK", Nop),        FORM(STSKRr, St, "Kd", Nop),
      FORM(LDRdPtrPi, LdInc, "DsS", LdInc), FORM(STPtrPiRr, StInc, "sSd1", StInc),
      FORM(LDRdPtrPd, LdDec, "DsS", LdDec), FORM(STPtrPdRr, StDec, "sSd1", StDec),
      FORM(INRdA, In, "DK", Nop),         FORM(OUTARr, Out, "Kd", Nop),
  // clang-format on
#undef FORM
  };
  return Forms;
}

ByteBridge::ByteBridge(MachineFunction &MF, const MachineNames &Names)
    : MF(MF), Names(Names), TRI(*MF.getSubtarget().getRegisterInfo()) {
  for (MCRegister Reg : registerClass(MF, "GPR8"))
    Bytes[TRI.getEncodingValue(Reg)] = Reg;
  for (MCRegister Reg : registerClass(MF, "DREGSMOVW"))
    Pairs[countr_zero(placesOf(Reg))] = Reg;
}

Places ByteBridge::placesOf(MCRegister Reg) const {
  Places All = Reg == Names.reg(MachineReg::SREG) ? AllFlags : 0;
  for (MCRegister Part : TRI.subregs_inclusive(Reg))
    if (unsigned Number = TRI.getEncodingValue(Part);
        Number < NumRegs && Bytes[Number] == Part)
      All |= only(Number);
  return All;
}

unsigned ByteBridge::note(Source::Kind What, Instrs Code) {
  Sources.push_back({What, SmallVector<MachineInstr *, 1>(Code)});
  return Sources.size() - 1;
}

static StringRef textOf(const MachineInstr &Asm) {
  return Asm.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
}

Insn ByteBridge::opaque(Instrs Code, Source::Kind What) {
  Insn Made;
  Made.Origin = note(What, Code);
  Made.Volatile = What != Source::Plain;
  if (What == Source::Saves || What == Source::Restores)
    return Made;
  for (const MachineInstr *I : Code) {
    Places Writes = 0;
    for (const MachineOperand &O : I->operands()) {
      for (Place Reg = 0; O.isRegMask() && Reg < NumRegs; ++Reg)
        Writes |= O.clobbersPhysReg(Bytes[Reg]) && Reg != 1
                      ? only(Reg) | AllFlags
                      : 0;
      if (O.isReg() && O.isDef())
        Writes |= placesOf(O.getReg());
      else if (O.isReg() && O.getReg() && !O.isUndef())
        Made.Reads |= placesOf(O.getReg()) & ~Made.Writes;
    }
    Made.Writes |= Writes;
  }
  const MachineInstr &I = *Code.front();
  Made.Volatile |= !I.isCall() && !I.isTerminator();
  if (I.isCall() || I.isInlineAsm() || Names.is(I, M::RET))
    Made.Reads |= only(1);
  for (auto [Flag, IfSet, IfClear] : {std::tuple(Carry, M::BRLOk, M::BRSHk),
                                      {Zero, M::BREQk, M::BRNEk},
                                      {Negative, M::BRMIk, M::BRPLk},
                                      {Sign, M::BRLTk, M::BRGEk}})
    if (Names.is(I, {IfSet, IfClear}))
      Made.Reads = Flag;
  if (!I.isInlineAsm())
    return Made;
  if (textOf(I).starts_with(OwnAssemblyMark)) {
    Made.Volatile = false;
    Made.Writes &= ~only(1);
  } else if (!textOf(I).empty()) {
    // Programs pass r0, r1 and the flags from one statement to the next.
    Made.Reads |= only(0) | AllFlags;
    Made.Writes |= only(0) | AllFlags;
    for (StringRef Word : {"mul", "r1", "r0", "_reg__", ".macro"})
      Made.Writes |= textOf(I).contains_insensitive(Word) ? only(1) : 0;
  }
  return Made;
}

/// `eor r, r` and `sbc r, r` do not depend on their register.
static Insn withoutFalseRead(Insn I) {
  if (I.is(Op::Eor, Op::Sbc) && I.D == I.S) {
    I.Code = I.is(Op::Eor) ? Op::Clr : Op::Mask;
    I.S = Nowhere;
  }
  return I;
}

std::optional<Insn> ByteBridge::decode(MachineInstr &I) {
  const auto *Form = find_if(byteForms(), [&](const ByteForm &Each) {
    return Names.is(I, Each.Machine);
  });
  if (Form == byteForms().end())
    return std::nullopt;
  Insn Made{Form->Code};
  for (auto [Letter, O] : zip_first(Form->Operands, I.operands())) {
    if (O.isReg()) {
      Places Regs = placesOf(O.getReg());
      bool IsD = toUpper(Letter) == 'D';
      (IsD ? Made.D : Made.S) = countr_zero(Regs);
      (IsD ? Made.D2 : Made.S2) = popcount(Regs) == 2 ? Log2_64(Regs) : Nowhere;
    } else if (O.isImm()) {
      Made.Imm = Letter == 'K' ? int(O.getImm()) : 0;
    } else if (Form->Operands.contains('S') ||
               Made.is(Op::Adiw, Op::Sbiw, Op::In, Op::Out)) {
      return std::nullopt;
    } else {
      Made.Symbolic = true;
      Made.Imm = int(
          find_if(Symbols,
                  [&, &O = O](auto &Known) { return Known.isIdenticalTo(O); }) -
          Symbols.begin());
      if (size_t(Made.Imm) == Symbols.size())
        Symbols.push_back(O);
    }
  }
  Made.Volatile = Made.is(Op::In, Op::Out) ||
                  (Made.Code >= Op::Ld &&
                   (I.memoperands_empty() || I.hasOrderedMemoryRef()));
  // A program reads SREG for its interrupt flag, and the back end for the
  // others.
  if (Made.is(Op::In) && Made.Imm == PortSREG && I.memoperands_empty())
    Made.Reads = AllFlags;
  Made.Origin = note(Source::Plain, &I);
  return withoutFalseRead(Made);
}

/// Karat's own assembly is proved as it stands, and its registers need not
/// stay.
bool ByteBridge::readKernel(MachineInstr &Asm, std::vector<Insn> &Into) {
  StringRef Rest = Asm.isInlineAsm() ? textOf(Asm) : "";
  if (!Rest.consume_front(OwnAssemblyMark) || Rest.contains("call"))
    return false;
  SmallVector<unsigned> Operands;
  for (unsigned At = InlineAsm::MIOp_FirstOperand;
       At < Asm.getNumOperands() && Asm.getOperand(At).isImm();
       At +=
       1 +
       InlineAsm::Flag(Asm.getOperand(At).getImm()).getNumOperandRegisters())
    Operands.push_back(countr_zero(placesOf(Asm.getOperand(At + 1).getReg())));
  std::string Text;
  // An operand is written ${N}, or for the halves of a pair ${N:A} and ${N:B}.
  for (StringRef Piece : split(Rest, "${")) {
    if (unsigned Index = 0;
        Piece.data() != Rest.data() && !Piece.consumeInteger(10, Index)) {
      Text += "r" + utostr(Operands[Index] + Piece.starts_with(":B"));
      Piece = Piece.split('}').second;
    }
    Text += Piece;
  }

  std::vector<Insn> Code;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.empty())
      continue;
    std::optional<ParsedInstr> Parsed = expectedToOptional(parseInstr(Line));
    const auto *Form = find_if(byteForms(), [&](const ByteForm &Each) {
      return Parsed && Parsed->I.Op != Opcode::Nop &&
             Each.InKernel == Parsed->I.Op;
    });
    if (Form == byteForms().end())
      return false;
    Insn &Made = Code.emplace_back(
        Insn{Form->Code, Parsed->I.Rd,
             Form->Operands.contains('S') ? Place{Parsed->I.Rr} : Nowhere,
             Parsed->I.Imm});
    Made.D2 = Made.is(Op::Movw, Op::Adiw, Op::Sbiw) ? Made.D + 1 : Nowhere;
    Made.S2 = Made.is(Op::Movw) || Made.Code >= Op::Ld ? Made.S + 1 : Nowhere;
  }
  unsigned Origin = note(Source::Plain, &Asm);
  for (const Insn &Each : Code)
    Into.emplace_back(withoutFalseRead(Each)).Origin = Origin;
  return true;
}

bool ByteBridge::isSave(const MachineInstr &I, MachineOp Op) const {
  return Names.is(I, Op) && (placesOf(I.getOperand(0).getReg()) & Saved);
}

/// The length of the code at the front of \p Code that makes the frame, or that
/// takes it down just before registers are restored.
size_t ByteBridge::frameCodeAt(Instrs Code) const {
  const MachineInstr &First = *Code.front();
  if (!Names.is(First, {M::INRdA, M::ADIWRdK, M::SUBIRdK}) ||
      !(placesOf(First.getOperand(0).getReg()) & only(RegY)))
    return 0;
  auto IsSetup = [](const MachineInstr *I) {
    return I->getFlag(MachineInstr::FrameSetup);
  };
  auto WritesPort = [&](const MachineInstr &I, int Port) {
    return Names.is(I, M::OUTARr) && I.getOperand(0).getImm() == Port;
  };
  for (size_t Length = 1; Length < Code.size(); ++Length) {
    const MachineInstr &I = *Code[Length];
    if (WritesPort(I, PortSPL))
      return Length + 1 +
             (Length + 1 < Code.size() &&
              WritesPort(*Code[Length + 1], PortSPL + 1));
    if (!IsSetup(&I) &&
        !Names.is(I, {M::SUBIRdK, M::SBCIRdK, M::INRdA, M::BCLRs, M::OUTARr}))
      break;
    // The last move of Y is the one that belongs to the frame.
    if (Names.is(I, M::SUBIRdK) && !IsSetup(Code[Length - 1]))
      break;
  }
  return Code.take_while(IsSetup).size();
}

bool ByteBridge::readBlock(MachineBasicBlock &Block, bytes::Block &Into) {
  SmallVector<MachineInstr *, 0> All;
  for (MachineInstr &I : Block)
    if (!I.isDebugInstr() && !I.isKill() && !I.isImplicitDef())
      All.push_back(&I);
  // Where the registers are saved and restored, or would be.
  const size_t Count = popcount(Saved);
  size_t Saves = SIZE_MAX, Restores = SIZE_MAX;
  if (Block.isEntryBlock())
    Saves = !Count ? 0 : find_if(All, [&](MachineInstr *I) {
                           return isSave(*I, M::PUSHRr);
                         }) - All.begin();
  if (Block.isReturnBlock())
    Restores = !Count
                   ? All.size() - 1
                   : All.rend() - find_if(reverse(All), [&](MachineInstr *I) {
                       return isSave(*I, M::POPRd);
                     }) - Count;

  if (Saves == 0 && !Count) {
    Into.Code.push_back(opaque({}, Source::Saves));
    Saves = SIZE_MAX;
  }
  for (Instrs Code = All; !Code.empty();) {
    for (auto [At, What, Op] : {std::tuple(&Saves, Source::Saves, M::PUSHRr),
                                {&Restores, Source::Restores, M::POPRd}}) {
      if (*At != All.size() - Code.size())
        continue;
      Instrs Run = Code.take_front(Count);
      if (Run.size() == Code.size() ||
          !all_of(Run,
                  [&, Op = Op](MachineInstr *I) { return isSave(*I, Op); }))
        return false;
      Into.Code.push_back(opaque(Count ? Run : Code.take_front(), What));
      Code = Code.drop_front(Count);
      *At = SIZE_MAX;
    }
    MachineInstr &I = *Code.front();
    if (size_t Length = frameCodeAt(Code)) {
      Into.Code.push_back(opaque(Code.take_front(Length), Source::Frame));
      Into.Code.back().Code =
          I.getFlag(MachineInstr::FrameSetup) ? Op::EnterFrame : Op::Other;
      Code = Code.drop_front(Length);
      continue;
    }
    bool Branches =
        I.isTerminator() && I.getNumOperands() && I.getOperand(0).isMBB();
    if ((I.isTerminator() && !Branches && !I.isReturn()) || I.isBundle())
      return false;
    if (std::optional<Insn> Made = decode(I))
      Into.Code.push_back(*Made);
    else if (!readKernel(I, Into.Code))
      Into.Code.push_back(opaque(&I));
    Code = Code.drop_front();
  }
  for (MachineBasicBlock *Next : Block.successors())
    Into.Successors.push_back(Next->getNumber());
  return Saves == SIZE_MAX && Restores == SIZE_MAX;
}

std::optional<Routine> ByteBridge::read() {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  const TargetFrameLowering &Lowering = *MF.getSubtarget().getFrameLowering();
  if (MF.getFunction().hasFnAttribute(Attribute::Naked) ||
      MF.exposesReturnsTwice() || Frame.hasVarSizedObjects())
    return std::nullopt;
  // Registers must be saved outside a loop that starts the function.
  if (MachineBasicBlock &First = MF.front(); !First.pred_empty()) {
    MF.push_front(MF.CreateMachineBasicBlock());
    MF.front().addSuccessor(&First);
  }
  Routine F;
  F.ForSize = MF.getFunction().hasOptSize();
  F.HasFrame = Lowering.hasFP(MF);
  SmallVector<int, 32> SaveSlots;
  for (const CalleeSavedInfo &Each : Frame.getCalleeSavedInfo()) {
    Saved |= placesOf(Each.getReg());
    SaveSlots.push_back(Each.getFrameIdx());
  }
  RegMask Preserved = 0, Reserved = F.HasFrame ? regMask(RegY, 2) : 0;
  for (const MCPhysReg *Reg = TRI.getCalleeSavedRegs(&MF); *Reg; ++Reg)
    Preserved |= placesOf(*Reg);
  for (Place Reg = 2; Reg < RegY; ++Reg)
    Reserved |= MF.getRegInfo().isReserved(Bytes[Reg]) ? only(Reg) : 0;
  // An interrupt handler must keep every register, and finds anything in r1.
  F.HasZero = !(Preserved & only(RegZ));
  // Arguments on the stack are found by how many registers are saved.
  bool KeepsSaves = Frame.getNumFixedObjects() || Frame.isFrameAddressTaken() ||
                    Frame.isReturnAddressTaken() || (!F.HasZero && !Saved);
  F.Costly = Savable = KeepsSaves ? 0 : Preserved & ~regMask(0, 2);
  // With no `mul`, a handler in assembly may count on a zero in r1.
  const bool MayUseR1 = F.HasZero && MF.getSubtarget().checkFeatures("+mul");
  F.Usable = (~Preserved | Saved | Savable | only(0)) & ~Reserved &
             ~(MayUseR1 ? 0 : only(1));

  for (int Index = 0; Index < Frame.getObjectIndexEnd(); ++Index) {
    if (Frame.isDeadObjectIndex(Index) ||
        !Frame.isSpillSlotObjectIndex(Index) || is_contained(SaveSlots, Index))
      continue;
    unsigned Begin = Frame.getObjectOffset(Index) + Frame.getStackSize() -
                     Lowering.getOffsetOfLocalArea() + 1,
             End = Begin + Frame.getObjectSize(Index);
    F.Private.resize(std::max(F.Private.size(), End));
    F.Private.set(Begin, End);
  }
  MF.RenumberBlocks();
  F.Blocks.resize(MF.size());
  for (MachineBasicBlock &Block : MF)
    if (!readBlock(Block, F.Blocks[Block.getNumber()]))
      return std::nullopt;
  return F;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `ldd` and `std` reach a window of 64 bytes above Y. For each access beyond
// it, the back end saves SREG in r0, moves Y there and back, and restores SREG.
// That costs six cycles, and destroys a product that is still in r0.
//
// This moves Y only when the next access lies outside the window, at a place
// where the flags are dead if there is one. Y is back at the bottom of the
// frame between blocks, at calls, and wherever else it is used.
//
// At -O0, -Og and -O1 it rewrites only the blocks in which r0 would be
// destroyed. Otherwise the optimizer on bytes later moves Y anew, for the
// accesses that it leaves.

#include "AVR/FrameMoves.h"
#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace karat;
using namespace llvm;
using Op = MachineOp;

constexpr int WindowBytes = 64, MaxWordImmediate = 63, StatusPort = 0x3f;

/// What a move of Y must preserve.
enum LiveBits : uint8_t { FlagsLive = 1, R0Live = 2 };

/// `adiw`; with `in` and `out` around it; with `push` and `pop` around those.
static unsigned moveCycles(unsigned Live) {
  return !(Live & FlagsLive) ? 2 : !(Live & R0Live) ? 4 : 8;
}

namespace {

/// An instruction of the program, without the back end's detour around it.
struct Step {
  MachineInstr *I;
  /// Set if it depends on Y.
  std::optional<Window> Needs;
  /// The displacement of a load or store, and its place in the frame.
  MachineOperand *Displacement = nullptr;
  int Offset = 0;
  SmallVector<MachineInstr *, 4> Detour;
  unsigned LiveBefore = 0;
};
using Steps = std::vector<Step>;

class FarAccesses {
public:
  FarAccesses(MachineFunction &MF, const MachineNames &Names)
      : MF(MF), Names(Names), TRI(MF.getSubtarget().getRegisterInfo()),
        Y(Names.reg(MachineReg::R29R28)), R0(Names.reg(MachineReg::R0)),
        Flags(Names.reg(MachineReg::SREG)), SP(Names.reg(MachineReg::SP)) {}
  void run(bool Everywhere);

private:
  bool isStatusTransfer(const MachineInstr &I, Op Name) const;
  std::optional<int> distanceMoved(const MachineInstr &I) const;
  Step stepFor(MachineInstr &I, int Moved) const;
  std::optional<Step> stepInDetour(ArrayRef<MachineInstr *> Code) const;
  Steps read(MachineBasicBlock &Block) const;
  unsigned liveBefore(const MachineInstr &I, unsigned Live) const;
  void findLiveness(MutableArrayRef<Steps> Blocks) const;
  void emitMove(MachineBasicBlock &Block, const Step &Next, int Distance) const;
  void rewrite(MachineBasicBlock &Block, const Steps &All,
               ArrayRef<FrameMove> Moves) const;

  MachineFunction &MF;
  const MachineNames &Names;
  const TargetRegisterInfo *TRI;
  const MCRegister Y, R0, Flags, SP;
};

} // namespace

bool FarAccesses::isStatusTransfer(const MachineInstr &I, Op Name) const {
  return Names.is(I, {Name}) &&
         any_of(I.explicit_operands(), [](const MachineOperand &O) {
           return O.isImm() && O.getImm() == StatusPort;
         });
}

std::optional<int> FarAccesses::distanceMoved(const MachineInstr &I) const {
  if (!Names.is(I, {Op::ADIWRdK, Op::SBIWRdK, Op::SUBIWRdK}) ||
      I.getOperand(0).getReg() != Y || !I.getOperand(2).isImm())
    return std::nullopt;
  int Amount = int(I.getOperand(2).getImm());
  return Names.is(I, {Op::ADIWRdK}) ? Amount : -Amount;
}

/// \p I runs while the back end has Y \p Moved bytes up the frame.
Step FarAccesses::stepFor(MachineInstr &I, int Moved) const {
  Step S{&I, std::nullopt, nullptr, 0, {}};
  bool Pair = Names.is(I, {Op::LDDWRdPtrQ, Op::LDDWRdYQ, Op::STDWPtrQRr});
  if (Pair || Names.is(I, {Op::LDDRdPtrQ, Op::STDPtrQRr})) {
    unsigned Base = I.getNumExplicitDefs();
    Register Data = I.getOperand(Base ? 0 : 2).getReg();
    if (I.getOperand(Base).getReg() == Y && I.getOperand(Base + 1).isImm() &&
        !TRI->regsOverlap(Data, Y)) {
      S.Displacement = &I.getOperand(Base + 1);
      S.Offset = Moved + int(S.Displacement->getImm());
      S.Needs = Window{S.Offset + 1 + Pair - WindowBytes, S.Offset};
      return S;
    }
  }
  // Stores of arguments name SP, and turn into accesses through Y later.
  auto Mentions = [&](MCRegister Reg) {
    return I.readsRegister(Reg, TRI) || I.modifiesRegister(Reg, TRI);
  };
  // No move may slip into a timed sequence of volatile operations.
  bool Volatile =
      I.isInlineAsm() ? I.hasUnmodeledSideEffects() : I.hasOrderedMemoryRef();
  if (Mentions(Y) || Mentions(SP) || Volatile || I.isCall() ||
      I.isTerminator() || I.isPosition())
    S.Needs = Window();
  return S;
}

/// Matches `in r0, SREG`, a move of Y, an access, the move back, and `out`.
std::optional<Step>
FarAccesses::stepInDetour(ArrayRef<MachineInstr *> Code) const {
  if (Code.size() < 5 || !isStatusTransfer(*Code[0], Op::INRdA) ||
      Code[0]->getOperand(0).getReg() != R0 ||
      !isStatusTransfer(*Code[4], Op::OUTARr))
    return std::nullopt;
  std::optional<int> There = distanceMoved(*Code[1]);
  if (!There || distanceMoved(*Code[3]) != -*There)
    return std::nullopt;
  Step S = stepFor(*Code[2], *There);
  if (!S.Displacement)
    return std::nullopt;
  S.Detour = {Code[0], Code[1], Code[3], Code[4]};
  return S;
}

/// The last step has no instruction, and stands for the end of the block.
Steps FarAccesses::read(MachineBasicBlock &Block) const {
  SmallVector<MachineInstr *, 0> Code;
  for (MachineInstr &I : Block)
    if (!I.isDebugInstr())
      Code.push_back(&I);
  Steps All;
  for (ArrayRef<MachineInstr *> Rest = Code; !Rest.empty();) {
    std::optional<Step> Far = stepInDetour(Rest);
    All.push_back(Far ? *Far : stepFor(*Rest[0], 0));
    Rest = Rest.drop_front(1 + All.back().Detour.size());
  }
  All.push_back({nullptr, Window(), nullptr, 0, {}});
  return All;
}

unsigned FarAccesses::liveBefore(const MachineInstr &I, unsigned Live) const {
  for (auto [Reg, Bit] : {std::pair(Flags, FlagsLive), std::pair(R0, R0Live)}) {
    if (I.modifiesRegister(Reg, TRI))
      Live &= ~Bit;
    if (I.readsRegister(Reg, TRI))
      Live |= Bit;
  }
  // These can read the flags without saying so.
  if (isStatusTransfer(I, Op::INRdA) ||
      (I.isInlineAsm() && I.hasUnmodeledSideEffects()))
    Live |= FlagsLive;
  return Live;
}

/// The back end keeps no such record for r0, which is reserved.
void FarAccesses::findLiveness(MutableArrayRef<Steps> Blocks) const {
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (MachineBasicBlock &Block : reverse(MF)) {
      unsigned Live = 0;
      for (MachineBasicBlock *Next : Block.successors())
        Live |= Blocks[Next->getNumber()].front().LiveBefore;
      for (Step &S : reverse(Blocks[Block.getNumber()])) {
        if (S.I)
          Live = liveBefore(*S.I, Live);
        Changed |= std::exchange(S.LiveBefore, Live) != Live;
      }
    }
  }
}

static std::vector<FrameMove> planMoves(const Steps &All) {
  std::vector<FrameDemand> Demands;
  for (const Step &S : All)
    Demands.push_back({S.Needs, moveCycles(S.LiveBefore)});
  return planFrameMoves(Demands);
}

void FarAccesses::emitMove(MachineBasicBlock &Block, const Step &Next,
                           int Distance) const {
  MachineBasicBlock::iterator At = Next.I ? Next.I : Block.end();
  auto Emit = [&](Op Name) {
    return BuildMI(Block, At, Block.findDebugLoc(At), Names.instr(Name));
  };
  bool SaveFlags = Next.LiveBefore & FlagsLive;
  bool SaveR0 = SaveFlags && (Next.LiveBefore & R0Live);
  if (SaveR0)
    Emit(Op::PUSHRr).addReg(R0);
  if (SaveFlags)
    Emit(Op::INRdA)
        .addDef(R0)
        .addImm(StatusPort)
        .addReg(Flags, RegState::Implicit);
  bool Up = Distance > 0 && Distance <= MaxWordImmediate;
  bool Down = Distance < 0 && -Distance <= MaxWordImmediate;
  Emit(Up     ? Op::ADIWRdK
       : Down ? Op::SBIWRdK
              : Op::SUBIWRdK)
      .addDef(Y)
      .addReg(Y)
      .addImm(Up ? Distance : -Distance)
      ->addRegisterDead(Flags, TRI);
  if (SaveFlags)
    Emit(Op::OUTARr)
        .addImm(StatusPort)
        .addReg(R0)
        .addDef(Flags, RegState::Implicit);
  if (SaveR0)
    Emit(Op::POPRd).addDef(R0);
}

void FarAccesses::rewrite(MachineBasicBlock &Block, const Steps &All,
                          ArrayRef<FrameMove> Moves) const {
  int Place = 0;
  for (auto [At, S] : enumerate(All)) {
    for (MachineInstr *I : S.Detour)
      I->eraseFromParent();
    if (!Moves.empty() && Moves.front().Before == At) {
      Window To = Moves.consume_front().To;
      int Next = std::clamp(Place, To.Low, To.High);
      if (Next != Place)
        emitMove(Block, S, Next - Place);
      Place = Next;
    }
    if (S.Displacement)
      S.Displacement->setImm(S.Offset - Place);
  }
}

void FarAccesses::run(bool Everywhere) {
  std::vector<Steps> Blocks(MF.getNumBlockIDs());
  for (MachineBasicBlock &Block : MF)
    Blocks[Block.getNumber()] = read(Block);
  findLiveness(Blocks);
  for (MachineBasicBlock &Block : MF) {
    const Steps &All = Blocks[Block.getNumber()];
    if (any_of(All, [&](const Step &S) {
          return !S.Detour.empty() && (Everywhere || (S.LiveBefore & R0Live) ||
                                       S.I->modifiesRegister(R0, TRI));
        }))
      rewrite(Block, All, planMoves(All));
  }
}

void karat::slideFrameWindow(MachineFunction &MF, const BackEnd &AVR) {
  FarAccesses(MF, AVR.Names)
      .run(mayOptimize(MF.getFunction(), AVR, "frame-window"));
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes two kinds of constant out of innermost loops: the `clr r1` that only
// the code after the loop needs, and those that a free register could hold
// throughout.

#include "ByteOpt/Dataflow.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

/// Where a block's branches begin.
static size_t beforeBranches(const Block &B) {
  size_t At = B.Code.size();
  while (At && B.Code[At - 1].is(Op::Other) && !B.Code[At - 1].Volatile &&
         !B.Code[At - 1].Writes)
    --At;
  return At;
}

/// r1 is zero between the blocks of compiled code, so an exit may clear it on
/// any path. The `clr` in the loop then dies, unless the loop reads r1 too.
static void clearAtExits(Routine &F, ArrayRef<unsigned> Loop,
                         ArrayRef<LiveSet> LiveIn) {
  const Insn *Clear = nullptr;
  SmallVector<unsigned, 2> Exits;

  for (unsigned B : Loop) {
    const Insn *LastWrite = nullptr;
    for (const Insn &I : F.Blocks[B].Code) {
      if ((reads(I) & only(1)) && (!LastWrite || LastWrite->is(Op::Clr)))
        return;
      LastWrite = writes(I) & only(1) ? &I : LastWrite;
    }
    if (LastWrite && !LastWrite->is(Op::Clr))
      return;
    Clear = LastWrite ? LastWrite : Clear;
    for (unsigned Next : F.Blocks[B].Successors)
      if (!is_contained(Loop, Next) && !is_contained(Exits, Next) &&
          LiveIn[Next].has(1))
        Exits.push_back(Next);
  }
  if (!Clear || (F.ForSize && Exits.size() > 1) ||
      any_of(Exits, [&](unsigned B) { return LiveIn[B].Fixed & ResultFlags; }))
    return;
  for (Insn Copy = *Clear; !Exits.empty();) {
    std::vector<Insn> &Code = F.Blocks[Exits.pop_back_val()].Code;
    Code.insert(Code.begin(), Copy);
  }
}

/// The instructions that read the constant which \p Code starts with, if it
/// ends its life among them and \p Allowed is left with registers for it.
static SmallVector<Place *> findReaders(MutableArrayRef<Insn> Code,
                                        RegMask &Allowed) {
  Place Reg = Code.front().D;
  SmallVector<Place *> Readers;
  for (Insn &I : Code.drop_front()) {
    if ((fixedReads(I) & only(Reg)) || I.D2 == Reg || I.S2 == Reg ||
        (I.S2 != Nowhere && I.S == Reg) || (I.D == Reg && useOfD(I) == Changed))
      return {};
    for (auto [P, ForS] : {std::pair(&I.D, false), std::pair(&I.S, true)})
      if (*P == Reg && (ForS || useOfD(I) == Read)) {
        Allowed &= allowedRegs(I, ForS);
        Readers.push_back(P);
      }
    if (!(I.LiveAfter & only(Reg)) || (writes(I) & only(Reg)))
      return Readers;
  }
  return {};
}

static void hoistConstants(Routine &F, ArrayRef<unsigned> Loop, unsigned Before,
                           MutableArrayRef<LiveSet> LiveIn, RegMask &Saved) {
  Places Used = LiveIn[Loop.front()].Fixed | regMask(0, 2);
  for (unsigned Next : F.Blocks[Before].Successors)
    Used |= LiveIn[Next].Fixed;
  for (unsigned B : Loop)
    for (const Insn &I : F.Blocks[B].Code)
      Used |= reads(I) | writes(I) | I.LiveAfter;
  std::vector<Insn> Hoisted;
  for (unsigned B : Loop)
    for (MutableArrayRef<Insn> Code = F.Blocks[B].Code; !Code.empty();
         Code = Code.drop_front()) {
      Insn I = Code.front();
      if (!I.is(Op::Clr, Op::Mov) || I.S != Nowhere || I.D < 2 ||
          (I.LiveAfter & fixedWrites(I)))
        continue;
      // `clr` would spoil the flags for a branch.
      if (I.is(Op::Clr) && F.Blocks[Before].Successors.size() > 1)
        become(I, Op::Mov, I.D);
      RegMask Allowed = F.Usable;
      SmallVector<Place *> Readers = findReaders(Code, Allowed);
      auto Same = find_if(Hoisted, [&](const Insn &Other) {
        return Other.Code == I.Code && Other.Imm == I.Imm &&
               Other.Symbolic == I.Symbolic && (Allowed & only(Other.D));
      });
      RegMask Free = Allowed & ~Used & allowedRegs(I, /*ForS=*/false),
              Cheap = Free & (~F.Costly | Saved);
      if (Readers.empty() ||
          (Same == Hoisted.end() && !(F.ForSize ? Cheap : Free)))
        continue;
      if (Same == Hoisted.end()) {
        I.D = countr_zero(Cheap ? Cheap : Free);
        Used |= only(I.D);
        Saved |= only(I.D);
        Same = Hoisted.insert(Hoisted.end(), I);
      }
      for (Place *Reader : Readers)
        *Reader = Same->D;
      discard(Code.front());
    }
  for (const Insn &I : Hoisted)
    LiveIn[Loop.front()].Fixed |= only(I.D);
  std::vector<Insn> &Code = F.Blocks[Before].Code;
  Code.insert(Code.begin() + beforeBranches(F.Blocks[Before]), Hoisted.begin(),
              Hoisted.end());
}

void bytes::moveConstantsOutOfLoops(Routine &F) {
  ControlFlow Flow(F);
  std::vector<LiveSet> LiveIn;
  RegMask Saved = writtenRegs(F);
  for (auto [Header, Loop] : enumerate(Flow.LoopAt)) {
    SmallVector<unsigned, 2> Entries;
    for (unsigned From : Flow.Predecessors[Header])
      if (!is_contained(Loop, From))
        Entries.push_back(From);
    if (Loop.empty() || Entries.size() != 1 || is_contained(Loop, 0) ||
        !F.HasZero || any_of(drop_begin(Loop), [&](unsigned B) {
          return !Flow.LoopAt[B].empty();
        }))
      continue;
    if (LiveIn.empty())
      LiveIn = findLiveness(F);

    clearAtExits(F, Loop, LiveIn);
    if (Flow.Depth[Entries[0]] < Flow.Depth[Header])
      hoistConstants(F, Loop, Entries[0], LiveIn, Saved);
  }
}

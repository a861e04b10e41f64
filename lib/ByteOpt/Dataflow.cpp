// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ByteOpt/Dataflow.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

RegMask bytes::allowedRegs(const Insn &I, bool ForS) {
  if (I.is(Op::Muls, Op::Mulsu))
    return regMask(16, I.is(Op::Muls) ? 16 : 8);
  if (ForS)
    return I.S2 == Nowhere ? ~RegMask{0}
           : I.Imm         ? regMask(RegY, 4)
                           : regMask(RegX, 6);
  if (I.is(Op::Adiw, Op::Sbiw))
    return regMask(24, 8);
  return I.S == Nowhere &&
                 I.is(Op::Mov, Op::Sub, Op::Sbc, Op::Cp, Op::And, Op::Or)
             ? UpperRegs
             : ~RegMask{0};
}

RegMask bytes::writtenRegs(const Routine &F) {
  Places All = 0;
  for (const Block &B : F.Blocks)
    for (const Insn &I : B.Code)
      All |= writes(I);
  return RegMask(All);
}

/// Takes \p Live from after \p I to before it. Returns false if \p I is
/// needless.
static bool stepBack(const Insn &I, LiveSet &Live) {
  Places Writes = writes(I);
  bool Needed = I.Volatile || isStore(I) || I.is(Op::Other, Op::EnterFrame) ||
                (Writes & Live.Fixed) || (isSlot(I.D) && Live.has(I.D));
  if (!Needed || isDiscarded(I))
    return false;
  Places Reads = reads(I);
  // The Z flag of a chain is the only result that depends on the Z before it.
  if (I.is(Op::Sbc, Op::Cpc, Op::Mask) && !(Live.Fixed & Zero))
    Reads &= ~Zero;
  Live.Fixed = (Live.Fixed & ~Writes) | Reads;
  if (isSlot(I.D))
    Live.Slots.reset(I.D - FirstSlot);
  if (isSlot(I.S))
    Live.Slots.set(I.S - FirstSlot);
  return true;
}

static LiveSet liveOut(const Routine &F, const Block &B,
                       ArrayRef<LiveSet> LiveIn) {
  LiveSet Live{0, BitVector(F.Private.size())};
  for (unsigned Next : B.Successors) {
    Live.Fixed |= LiveIn[Next].Fixed;
    Live.Slots |= LiveIn[Next].Slots;
  }
  return Live;
}

std::vector<LiveSet> bytes::findLiveness(const Routine &F) {
  std::vector<LiveSet> LiveIn(F.Blocks.size(),
                              {0, BitVector(F.Private.size())});
  // When each block was last scanned, and when its live set last grew.
  std::vector<unsigned> Scanned(F.Blocks.size()), Grown(F.Blocks.size());
  unsigned Time = 0;
  for (unsigned Before = ~0U; std::exchange(Before, Time) != Time;)
    for (size_t Index = F.Blocks.size(); Index--;) {
      const Block &B = F.Blocks[Index];
      if (Scanned[Index] && none_of(B.Successors, [&](unsigned Next) {
            return Grown[Next] >= Scanned[Index];
          }))
        continue;
      Scanned[Index] = ++Time;
      LiveSet Live = liveOut(F, B, LiveIn);
      for (const Insn &I : reverse(B.Code))
        stepBack(I, Live);
      if (Live.Fixed == LiveIn[Index].Fixed &&
          Live.Slots == LiveIn[Index].Slots)
        continue;
      LiveIn[Index] = std::move(Live);
      Grown[Index] = Time;
    }
  return LiveIn;
}

void bytes::removeDeadCode(Routine &F) {
  std::vector<LiveSet> LiveIn = findLiveness(F);
  for (Block &B : F.Blocks) {
    LiveSet Live = liveOut(F, B, LiveIn);
    for (Insn &I : reverse(B.Code)) {
      I.LiveAfter = Live.Fixed;
      if (!stepBack(I, Live))
        discard(I);
    }
    erase_if(B.Code, isDiscarded);
  }
}

ControlFlow::ControlFlow(const Routine &F)
    : Predecessors(F.Blocks.size()), LoopAt(F.Blocks.size()),
      Depth(F.Blocks.size()) {
  std::vector<bool> Seen(F.Blocks.size());
  SmallVector<std::pair<unsigned, unsigned>> Path{{0, 0}};
  while (!Path.empty()) {
    auto [B, Edge] = Path.back();
    Seen[B] = true;
    if (Path.back().second++ == F.Blocks[B].Successors.size()) {
      Order.push_back(Path.pop_back_val().first);
      continue;
    }
    unsigned Next = F.Blocks[B].Successors[Edge];
    Predecessors[Next].push_back(B);
    if (!Seen[Next])
      Path.emplace_back(Next, 0);
  }
  std::reverse(Order.begin(), Order.end());

  std::vector<unsigned> InLoop(F.Blocks.size());
  for (unsigned Header : Order) {
    Seen[Header] = false;
    SmallVector<unsigned> Work;
    copy_if(Predecessors[Header], std::back_inserter(Work),
            [&](unsigned B) { return Seen[B] || B == Header; });
    if (Work.empty())
      continue;
    InLoop[Header] = Header;
    LoopAt[Header] = {Header};
    while (!Work.empty())
      if (unsigned B = Work.pop_back_val();
          std::exchange(InLoop[B], Header) != Header) {
        LoopAt[Header].push_back(B);
        append_range(Work, Predecessors[B]);
      }
    for (unsigned B : LoopAt[Header])
      ++Depth[B];
  }
}

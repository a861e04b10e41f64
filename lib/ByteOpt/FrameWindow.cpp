// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Far accesses to the frame come with moves of Y around them.
//
// The optimizer first takes all those moves out. At the end it moves Y only
// when the next access lies outside the window, at a place where the flags are
// dead if there is one. Y is at the bottom of the frame between blocks, and
// wherever else it is read.

#include "AVR/FrameMoves.h"
#include "ByteOpt/Dataflow.h"

#include "llvm/ADT/STLExtras.h"

#include <optional>

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

constexpr RegMask Y = regMask(RegY, 2);

static bool accessesFrame(const Insn &I) {
  return I.is(Op::Ld, Op::St) && I.S == RegY && !(only(I.D) & Y);
}
static bool movesY(const Insn &I) {
  return I.is(Op::Adiw, Op::Sbiw, Op::Sub, Op::Sbc) && I.S == Nowhere &&
         !I.Symbolic && (only(I.D) & Y);
}

bool bytes::flattenFrame(Routine &F) {
  // The back end merges the ends of blocks, even in the middle of a move.
  std::vector<int16_t> OnEntry(F.Blocks.size());
  const ControlFlow Flow(F);
  for (unsigned Index : Flow.Order) {
    Block &B = F.Blocks[Index];
    int16_t Moved = OnEntry[Index];
    bool SavedStatus = false;
    for (auto [At, I] : enumerate(B.Code)) {
      bool IsStatus = I.is(Op::In, Op::Out) && I.Imm == PortSREG && I.D == 0;
      if (IsStatus &&
          (I.is(Op::In) ? At + 1 < B.Code.size() && movesY(B.Code[At + 1])
                        : SavedStatus)) {
        SavedStatus = I.is(Op::In);
        discard(I);
      } else if (movesY(I)) {
        Moved += (I.is(Op::Adiw) ? I.Imm : -I.Imm) * (I.D == RegY ? 1 : 256);
        discard(I);
      } else if (accessesFrame(I)) {
        I.Imm += Moved;
        // r0 keeps the flags while Y moves.
        if (I.Imm > MaxDisplacement)
          F.Usable &= ~only(0);
        Place Slot = FirstSlot + I.Imm;
        if (size_t(I.Imm) < F.Private.size() && F.Private[I.Imm])
          I.is(Op::Ld) ? become(I, Op::Mov, I.D, Slot)
                       : become(I, Op::Mov, Slot, I.D);
      } else if ((Moved && (reads(I) & Y)) ||
                 ((writes(I) & Y) && !I.is(Op::EnterFrame, Op::Other))) {
        return false;
      }
    }
    if (SavedStatus)
      return false;
    for (unsigned Next : B.Successors)
      OnEntry[Next] = Moved;
  }
  return true;
}

static std::optional<Window> windowFor(const Insn &I) {
  if (accessesFrame(I))
    return Window{I.Imm - MaxDisplacement, I.Imm};
  // No move may slip into a timed sequence of volatile operations.
  if (((reads(I) | writes(I)) & Y) || I.Volatile ||
      (I.is(Op::Other) && !I.Writes))
    return Window();
  return std::nullopt;
}

/// Fails if the flags are live and no register is free to keep them.
static bool emitMove(std::vector<Insn> &Code, int Distance, Places Live,
                     RegMask Spare, unsigned Origin) {
  auto Emit = [&](Op Name, Place D, int Imm) {
    Code.push_back(
        {Name, D, Nowhere, Imm,
         Place(Name == Op::Adiw || Name == Op::Sbiw ? D + 1 : Nowhere)});
    Code.back().Origin = Origin;
  };
  RegMask Free = Spare & ~Live;
  if (Live & SumFlags) {
    if (!Free)
      return false;
    Emit(Op::In, countr_zero(Free), PortSREG);
    Code.back().Reads = AllFlags;
  }
  if (std::abs(Distance) <= MaxDisplacement) {
    Emit(Distance > 0 ? Op::Adiw : Op::Sbiw, RegY, std::abs(Distance));
  } else {
    Emit(Op::Sub, RegY, -Distance & 0xff);
    Emit(Op::Sbc, RegY + 1, -Distance >> 8 & 0xff);
  }
  if (Live & SumFlags)
    Emit(Op::Out, countr_zero(Free), PortSREG);
  return true;
}

bool bytes::placeFrameWindow(Routine &F) {
  const RegMask Spare = only(0) | (F.Usable & (~F.Costly | writtenRegs(F)));
  for (auto [B, LiveIn] : zip_equal(F.Blocks, findLiveness(F))) {
    std::vector<Places> Live{LiveIn.Fixed};
    for (Insn &I : B.Code) {
      Live.push_back(I.LiveAfter);
      if (!isSlot(I.D) && !isSlot(I.S))
        continue;
      isSlot(I.D) ? become(I, Op::St, I.S, RegY, I.D - FirstSlot)
                  : become(I, Op::Ld, I.D, RegY, I.S - FirstSlot);
      I.S2 = RegY + 1;
    }
    if (none_of(B.Code, [](const Insn &I) {
          return accessesFrame(I) && I.Imm > MaxDisplacement;
        }))
      continue;
    std::vector<FrameDemand> Demands;
    for (auto [At, Before] : enumerate(Live))
      Demands.push_back({At == B.Code.size() ? Window() : windowFor(B.Code[At]),
                         Before & SumFlags ? 5U : 2U});
    std::vector<FrameMove> Moves = planFrameMoves(Demands);
    std::reverse(Moves.begin(), Moves.end());
    std::vector<Insn> Code;
    int Now = 0;
    for (size_t At = 0; At <= B.Code.size(); ++At) {
      if (!Moves.empty() && Moves.back().Before == At) {
        // As near to the next window as one `adiw` goes.
        Window To = Moves.back().To, Short = To & Window{Now - MaxDisplacement,
                                                         Now + MaxDisplacement};
        Moves.pop_back();
        To = Short.empty() ? To : Short;
        int Next = std::clamp(Moves.empty() ? 0 : Moves.back().To.Low, To.Low,
                              To.High);
        if (Next != Now &&
            !emitMove(Code, Next - Now, Live[At], Spare,
                      B.Code[std::min(At, B.Code.size() - 1)].Origin))
          return false;
        Now = Next;
      }
      if (At != B.Code.size() && accessesFrame(Code.emplace_back(B.Code[At])))
        Code.back().Imm -= Now;
    }
    B.Code = std::move(Code);
  }
  return true;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `ldd` and `std` reach a window of 64 bytes above Y. For each access beyond
// it, the back end saves SREG, moves Y there and back, and restores SREG.
//
// The optimizer first takes all those moves out. At the end it moves Y only
// when the next access lies outside the window, at a place where the flags are
// dead if there is one. Y is at the bottom of the frame between blocks, and
// wherever else it is read.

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
  for (Block &B : F.Blocks) {
    int16_t Moved = 0;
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
    if (Moved)
      return false;
  }
  return true;
}

namespace {

/// The distances of Y from the bottom of the frame that suit an instruction.
struct Window {
  int Low = 0, High = 0;

  Window operator&(const Window &Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
};

struct Move {
  size_t Before;
  Window To;
};

} // namespace

static std::optional<Window> windowFor(const Insn &I) {
  if (accessesFrame(I))
    return Window{I.Imm - MaxDisplacement, I.Imm};
  // No move may slip into a timed sequence of volatile operations.
  if (((reads(I) | writes(I)) & Y) || I.Volatile ||
      (I.is(Op::Other) && !I.Writes))
    return Window();
  return std::nullopt;
}

/// The cheapest moves that serve \p Code: a shortest path over the runs of
/// instructions that can share one place of Y. \p Live is by position.
static std::vector<Move> planMoves(ArrayRef<Insn> Code, ArrayRef<Places> Live) {
  struct Stop {
    Window Needs;
    /// The cheapest position to move at, since the last stop.
    size_t Gap = 0;
    /// For serving all stops up to this one, whose run begins with First.
    unsigned Cycles = 0;
    size_t First = 0;
    Window Shared{};
  };
  constexpr size_t MaxRun = 200;
  std::vector<Stop> Stops(1);
  auto CyclesAt = [&](size_t At) { return Live[At] & SumFlags ? 5U : 2U; };
  size_t Gap = 0;
  for (size_t At = 0; At <= Code.size(); ++At) {
    if (CyclesAt(At) <= CyclesAt(Gap))
      Gap = At;
    std::optional<Window> Needs =
        At == Code.size() ? Window() : windowFor(Code[At]);
    if (!Needs)
      continue;
    Stop Last{*Needs, std::exchange(Gap, std::min(At + 1, Code.size())), ~0U};
    Window Shared = *Needs;
    for (size_t First = Stops.size(); Shared.Low <= Shared.High;
         Shared = Shared & Stops[--First].Needs) {
      unsigned Cycles =
          First ? Stops[First - 1].Cycles + CyclesAt(First == Stops.size()
                                                         ? Last.Gap
                                                         : Stops[First].Gap)
                : 0;
      if (Cycles <= Last.Cycles)
        Last = {Last.Needs, Last.Gap, Cycles, First, Shared};
      if (!First || Stops.size() - First > MaxRun)
        break;
    }
    Stops.push_back(Last);
  }
  std::vector<Move> Moves;
  for (const Stop *S = &Stops.back(); S->First; S = &Stops[S->First - 1])
    Moves.push_back({Stops[S->First].Gap, S->Shared});
  return Moves;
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
    std::vector<Move> Moves = planMoves(B.Code, Live);
    std::vector<Insn> Code;
    int Now = 0;
    for (size_t At = 0; At <= B.Code.size(); ++At) {
      if (!Moves.empty() && Moves.back().Before == At) {
        // As near to the next window as one `adiw` goes.
        Window To = Moves.back().To, Short = To & Window{Now - MaxDisplacement,
                                                         Now + MaxDisplacement};
        Moves.pop_back();
        To = Short.Low <= Short.High ? Short : To;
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

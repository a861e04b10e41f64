// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A shortest path over the runs of instructions that can share one place of Y.

#include "AVR/FrameMoves.h"

using namespace llvm;
using namespace karat;

std::vector<FrameMove> karat::planFrameMoves(ArrayRef<FrameDemand> Block) {
  struct Stop {
    Window Needs;
    /// The cheapest instruction to move before, since the last stop.
    size_t Gap = 0;
    /// For serving all stops up to this one, whose run begins with First.
    unsigned Cycles = 0;
    size_t First = 0;
    Window Shared{};
  };
  constexpr size_t MaxRun = 200;
  std::vector<Stop> Stops(1);
  size_t Gap = 0;
  for (auto [At, Demand] : enumerate(Block)) {
    if (Demand.MoveCycles <= Block[Gap].MoveCycles)
      Gap = At;
    if (!Demand.Needs)
      continue;
    Stop &Last = Stops.emplace_back(
        Stop{*Demand.Needs, std::exchange(Gap, At + 1), ~0U});
    Window Shared = Last.Needs;
    for (size_t Run = 1; Run <= std::min(MaxRun, Stops.size()); ++Run) {
      const size_t First = Stops.size() - Run;
      Shared = Shared & Stops[First].Needs;
      if (Shared.empty())
        break;
      unsigned Cycles =
          First ? Stops[First - 1].Cycles + Block[Stops[First].Gap].MoveCycles
                : 0;
      if (Cycles <= Last.Cycles)
        Last = {Last.Needs, Last.Gap, Cycles, First, Shared};
    }
  }

  std::vector<FrameMove> Moves;
  for (const Stop *S = &Stops.back(); S->First; S = &Stops[S->First - 1])
    Moves.push_back({Stops[S->First].Gap, S->Shared});
  std::reverse(Moves.begin(), Moves.end());
  return Moves;
}

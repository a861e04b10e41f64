// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Simulate/Profile.h"

#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

namespace {

/// A call starts when control reaches a function's first instruction, and ends
/// when the stack pointer rises above what it was then. So tail calls,
/// interrupts and `longjmp` need no rule of their own.
class Profiler {
public:
  Profiler(const FlashMap &Map, std::vector<FunctionProfile> &Functions)
      : Map(Map), Functions(Functions) {
    for (const Piece &Each : Map.Pieces)
      Functions.push_back({Each});
    Functions.push_back({{"(asleep)", ""}});
    Depth.resize(Functions.size());
  }

  void observe(const Instant &Now) {
    (Asleep ? Functions.back() : Functions[Current]).OwnCycles +=
        Now.Cycles - Cycles;
    Cycles = Now.Cycles;
    Asleep = Now.Asleep;
    Current = Map.Owner[Now.PC];
    while (!Frames.empty() && Frames.back().SP < Now.SP)
      leave();
    // The parts of the start-up code follow one another, with no caller.
    if (Frames.size() == 1 && Frames[0].SP == Now.SP &&
        Frames[0].Function != Current && Now.SP == TopSP)
      leave();
    TopSP = std::max(TopSP, Now.SP);
    // A piece with no symbol has the address 0, and nothing calls the reset.
    if (Now.PC != 0 && Now.PC == Functions[Current].Address)
      enter(Now.SP);
  }

  void finish() {
    while (!Frames.empty())
      leave();
    for (FunctionProfile &F : Functions)
      F.Whole.Cycles = std::max(F.Whole.Cycles, F.OwnCycles);
  }

private:
  struct Frame {
    uint32_t Function;
    uint16_t SP;
    uint64_t Start;
  };

  void enter(uint16_t SP) {
    // A loop may come back to the first instruction, also by way of others.
    for (size_t I = Frames.size(); I != 0 && Frames[I - 1].SP == SP; --I)
      if (Frames[I - 1].Function == Current) {
        while (Frames.size() != I)
          leave();
        return;
      }
    Frames.push_back({Current, SP, Cycles});
    ++Depth[Current];
  }

  void leave() {
    Frame Done = Frames.pop_back_val();
    CallCount &Whole = Functions[Done.Function].Whole;
    ++Whole.Calls;
    if (--Depth[Done.Function] == 0)
      Whole.Cycles += Cycles - Done.Start;
    if (Frames.empty())
      return;
    CallCount &Edge = Functions[Frames.back().Function].Callees[Done.Function];
    ++Edge.Calls;
    Edge.Cycles += Cycles - Done.Start;
  }

  const FlashMap &Map;
  std::vector<FunctionProfile> &Functions;
  SmallVector<Frame> Frames;
  /// How many frames each function has.
  std::vector<unsigned> Depth;
  uint32_t Current = 0;
  /// The highest stack pointer so far.
  uint16_t TopSP = 0;
  uint64_t Cycles = 0;
  bool Asleep = false;
};

} // namespace

Expected<Profile> Profile::measure(const Firmware &P, RunOptions Options) {
  Profile Made;
  Made.Device = Options.DeviceName.empty() ? P.DeviceName : Options.DeviceName;
  Made.Flash = P.Flash.size();
  const FlashMap Map(P);
  Profiler Counter(Map, Made.Functions);
  auto Observe = [&](const Instant &Now) { Counter.observe(Now); };
  raw_string_ostream UART(Made.Output);
  Options.UART = &UART;
  Options.Observer = Observe;
  if (Error E = runAtMost(P, Options).moveInto(Made.Result))
    return E;
  Counter.finish();
  return Made;
}

uint64_t Profile::cyclesIn(Piece::Kind What) const {
  uint64_t Total = 0;
  for (const FunctionProfile &F : Functions)
    Total += F.What == What ? F.OwnCycles : 0;
  return Total;
}

uint64_t Profile::flashIn(Piece::Kind What) const {
  uint64_t Total = 0;
  for (const FunctionProfile &F : Functions)
    Total += F.What == What ? F.Bytes : 0;
  return Total;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulate/Execution.h"
#include "Simulate/Machine.h"

#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

namespace {

/// Follows the calls of one function.
class Stopwatch {
public:
  explicit Stopwatch(uint32_t Entry) : Entry(Entry) {}

  void observe(const Instant &Now) {
    if (Inside && Now.SP > EntrySP)
      stop(Now.Cycles - Start);
    else if (Inside)
      Profile.Stack = std::max(Profile.Stack, EntrySP - Now.SP);
    if (!Inside && Now.PC == Entry) {
      Inside = true;
      EntrySP = Now.SP;
      Start = Now.Cycles;
    }
  }

  const CallProfile &profile() const { return Profile; }

private:
  void stop(uint64_t Cycles) {
    Inside = false;
    Profile.MinCycles =
        Profile.Calls++ ? std::min(Profile.MinCycles, Cycles) : Cycles;
    Profile.MaxCycles = std::max(Profile.MaxCycles, Cycles);
    Profile.TotalCycles += Cycles;
  }

  uint32_t Entry;
  bool Inside = false;
  unsigned EntrySP = 0;
  uint64_t Start = 0;
  CallProfile Profile;
};

} // namespace

static Expected<Machine> boot(const Firmware &P, const RunOptions &Options) {
  StringRef Name =
      Options.DeviceName.empty() ? P.DeviceName : Options.DeviceName;
  if (Name.empty())
    return createStringError("the program does not name its device; use --mcu");
  Expected<Machine> M = Machine::create(Name);
  if (!M)
    return M;
  if (Error E = M->loadFlash(P.Flash))
    return E;
  M->loadEEPROM(P.EEPROM);
  M->connectUART(Options.UART ? *Options.UART : nulls());
  return M;
}

/// Whether the instruction at \p PC writes one half of the stack pointer, and
/// the other half follows. A device with little RAM has only one.
static bool startsStackChange(const Machine &M, uint32_t PC) {
  auto WritesOther = [&](unsigned Distance) {
    uint16_t Word = M.wordAt(PC + Distance);
    return Machine::writesStackPointer(Word) && (Word ^ M.wordAt(PC)) & 1;
  };
  return WritesOther(2) || WritesOther(4) || WritesOther(6);
}

/// avr-libc's exit ends in `cli` and a jump to itself, with its argument in
/// r24.
static int exitStatus(const Firmware &P, Machine &M) {
  constexpr uint16_t Cli = 0x94f8;
  auto Stop = find_if(
      P.Symbols, [](const Symbol &S) { return S.Name == "__stop_program"; });
  bool Exited = Stop != P.Symbols.end() ? Stop->Address == M.pc()
                                        : M.wordAt(M.pc() - 2) == Cli;
  return Exited ? M.data()[24] : 0;
}

Expected<RunResult> karat::runAtMost(const Firmware &P,
                                     const RunOptions &Options) {
  constexpr uint16_t JumpToSelf = 0xcfff, Sleep = 0x9588;
  if (P.Flash.empty())
    return createStringError("the program has no code");
  Expected<Machine> M = boot(P, Options);
  if (!M)
    return M.takeError();
  std::vector<Stopwatch> Watches;
  for (const std::string &Name : Options.Timed) {
    Expected<std::vector<const Symbol *>> Found = P.find(Name);
    if (!Found)
      return Found.takeError();
    Watches.emplace_back(Found->back()->Address);
  }

  RunResult Result;
  Instant Now;
  for (bool HalfWritten = false, Halted = false;;) {
    uint32_t PC = Halted ? Now.PC : M->pc();
    uint16_t Word = M->wordAt(PC);
    Now = {PC, HalfWritten ? Now.SP : M->sp(), M->cycles(),
           Word == Sleep || M->asleep()};
    for (Stopwatch &Watch : Watches)
      Watch.observe(Now);
    if (Options.Observer)
      Options.Observer(Now);
    if (Halted)
      break;
    if (Word == JumpToSelf && !M->interruptsEnabled()) {
      Result.ExitStatus = exitStatus(P, *M);
      break;
    }
    if (Now.Cycles >= Options.MaxCycles) {
      Result.StoppedAt = Now.PC;
      break;
    }
    if (Machine::writesStackPointer(Word))
      HalfWritten = !HalfWritten && startsStackChange(*M, Now.PC);
    Machine::State State = M->stepWithPeripherals();
    Halted = State == Machine::State::Halted;
    if (State == Machine::State::Crashed ||
        (!Halted && M->pc() >= P.Flash.size()))
      return createStringError("the program crashed at 0x" +
                               Twine::utohexstr(Now.PC) + ", after " +
                               Twine(M->cycles()) + " cycles");
  }
  Result.Cycles = M->cycles();
  for (const Stopwatch &Watch : Watches)
    Result.Profiles.push_back(Watch.profile());
  return Result;
}

Error RunResult::requireEnd(const RunOptions &Options) const {
  if (!StoppedAt)
    return Error::success();
  return createStringError("still running after " + Twine(Options.MaxCycles) +
                           " cycles, at 0x" + Twine::utohexstr(*StoppedAt));
}

Expected<RunResult> karat::run(const Firmware &P, const RunOptions &Options) {
  Expected<RunResult> Result = runAtMost(P, Options);
  if (Result)
    if (Error E = Result->requireEnd(Options))
      return E;
  return Result;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unrolled/Schedule.h"
#include "Unrolled/ExpandMontgomery.h"
#include "Unrolled/ExpandPlan.h"
#include "Unrolled/ExpandResidue.h"
#include "Unrolled/Markers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;

/// How far a conditional branch jumps, in words.
constexpr unsigned BranchReach = 63;
/// By Knob::Beam.
constexpr unsigned BeamWidths[] = {24, 1, 2, 6, 12, 64};

static Resources resources(const Contract &Spec, const Plan &Root,
                           const Expansion &E) {
  Resources R;
  R.Result = Spec.Result;
  R.Target = Spec.Target;
  R.ScratchFrom = E.ScratchFrom;
  R.Frame = 4 * Root[Knob::Frame];
  RegMask Free =
      Spec.Scratch |
      (Spec.Result.Where == Operand::Kind::Registers ? Spec.Result.regs() : 0);
  if (any_of(E.Ops.Ops, [](const ByteOp &Op) { return Op.Def2 != NoValue; }))
    Free |= regMask(1);

  if (Spec.BlockZero) {
    R.Usable = Free;
    R.ZeroReg = Spec.BlockZero;
    R.InLoop = true;
    return R;
  }
  if (!(Free & regMask(1)))
    R.ZeroReg = 1;
  R.LateZero =
      Root[Knob::LateZero] && !R.ZeroReg && !(Spec.Scratch & regMask(1));

  // Borrow from the top down, and last those that hold inputs.
  RegMask Inputs = Spec.Result.regs();
  for (const Operand *O : Spec.inputs())
    Inputs |= O->regs();
  RegMask Candidates = ~Free & ~regMask(RegY, 2) & ~regMask(1);
  for (unsigned Spare = Root[Knob::Spare]; Spare && Candidates; --Spare) {
    RegMask Among = Candidates & Inputs ? Candidates & Inputs : Candidates;
    Candidates &= ~(Among & -Among);
  }
  R.Costly = (Candidates | (Root[Knob::SpareY] ? 0 : regMask(RegY, 2))) & ~Free;
  // A product needs r0, whatever the contract says.
  R.Costly |= regMask(0) & ~Free;
  R.Usable = Free | R.Costly;
  return R;
}

/// Whether the instructions that insist on certain registers can have them.
static bool hasRegisterClasses(const WebCode &W, RegMask Usable) {
  // Pointers may keep X, Y and Z to themselves.
  return all_of(W.Code, [&](const WebInstr &I) {
    if (I.Op == Opcode::Mulsu || I.Op == Opcode::Muls)
      return popcount(Usable & regMask(16, 8)) >= 2;
    return (I.Op != Opcode::Ldi && !(I.Op == Opcode::Subi && I.From)) ||
           (Usable & regMask(16, RegX - 16));
  });
}

/// Replaces each stretch between arm markers by a branch to two copies of it.
static std::vector<PlacedInstr> unfoldArms(ArrayRef<PlacedInstr> Code) {
  std::vector<PlacedInstr> Unfolded;
  int Labels = 0;
  auto Is = [](ByteOp::Kind What) {
    return
        [What](const PlacedInstr &P) { return P.From && P.From->What == What; };
  };
  while (true) {
    const auto *Begin = find_if(Code, Is(ByteOp::Kind::BeginArms));
    Unfolded.insert(Unfolded.end(), Code.begin(), Begin);
    if (Begin == Code.end())
      return Unfolded;
    ArrayRef Arm(Begin + 1,
                 std::find_if(Begin, Code.end(), Is(ByteOp::Kind::EndArms)));
    int Near = Labels++, Second = Labels++, Join = Labels++;
    auto Add = [&](Opcode Op, int Imm, uint8_t Rd = 0) {
      Unfolded.push_back({{Op, Rd, 0, Imm}});
    };
    Opcode Taken = Opcode::Brts, NotTaken = Opcode::Brtc;
    bool Inverse = Begin->From->Imm;
    if (Inverse)
      std::swap(Taken, NotTaken);
    if (Begin->From->A != NoValue) {
      Add(Inverse ? Opcode::Sbrs : Opcode::Sbrc, 0, Begin->I.Rd);
      Add(Opcode::Rjmp, Second);
    } else if (Arm.size() < BranchReach) {
      Add(Taken, Second);
    } else {
      Add(NotTaken, Near);
      Add(Opcode::Rjmp, Second);
      Add(Opcode::Label, Near);
    }
    append_range(Unfolded, Arm);
    Add(Opcode::Rjmp, Join);
    Add(Opcode::Label, Second);
    for (PlacedInstr Each : Arm) {
      if (Each.From && Each.From->Flips)
        Each.I.Op = Each.I.Op == Opcode::Add ? Opcode::Sub : Opcode::Sbc;
      Unfolded.push_back(Each);
    }
    Add(Opcode::Nop, 0);
    Add(Opcode::Label, Join);
    Code = ArrayRef(Arm.end() + 1, Code.end());
  }
}

/// The cycles of code whose branches, all forward, have arms of equal length.
static uint64_t countCycles(ArrayRef<Instr> Code, const Core &Target) {
  uint64_t Cycles = 0;
  for (const Instr *I = Code.begin(); I != Code.end(); ++I) {
    Cycles += cycles(*I, Target);
    if (I->Op == Opcode::Rjmp)
      I = std::find_if(I, Code.end(), [&](const Instr &L) {
        return L.Op == Opcode::Label && L.Imm == I->Imm;
      });
  }
  return Cycles;
}

/// The price before registers are chosen.
static Cost estimate(const WebCode &W, const Resources &R) {
  unsigned Saved = std::max(0, int(W.Peak) - popcount(R.Usable & ~R.Costly));
  Cost Price{uint64_t{4} * Saved, 4 * Saved, W.Stack + Saved};
  // Clearing r1 at the end is not counted either.
  Price.Cycles -= W.ClearsR1;
  std::vector<bool> NeededLater(W.Webs.size());
  for (const WebInstr &I : reverse(W.Code)) {
    bool InPlace = I.Op == Opcode::Mov && !NeededLater[I.S] &&
                   W.Webs[I.S].Start == Web::Anywhere;
    if (I.isMarker()) {
      Price.Cycles += I.From->What == ByteOp::Kind::BeginArms ? 4 : 0;
    } else if (!InPlace) {
      Price.Cycles += cycles({I.Op, 0, 0, I.Imm}, R.Target);
      Price.Bytes += 2;
    }
    for (WebId Id : {I.D, I.S, I.S2})
      if (Id != NoWeb)
        NeededLater[Id] = true;
  }
  return Price;
}

static unsigned karatsubaLevels(const Plan &Node) {
  unsigned Below = 0;
  for (const Plan &Child : Node.Children)
    Below = std::max(Below, karatsubaLevels(Child));
  return Below + Node.is(OnKaratsuba);
}

static std::string describe(const Plan &Root) {
  if (!Root.Children.empty() && Root.Children[0].is(OnProducts))
    if (StringRef Name = strategyOf(Root.Children[0]).KernelName; !Name.empty())
      return Name.str();
  if (unsigned Levels = karatsubaLevels(Root))
    return std::to_string(Levels) + "-level Karatsuba";
  return Root.Children.empty() ? "addition" : "schoolbook";
}

/// Clears the result bytes that are zero, and r1.
static void appendZeros(std::vector<PlacedInstr> &Code, const WebCode &W,
                        bool ClearR1) {
  RegMask Left = 0;
  for (auto [Reg, Id] : W.Outputs)
    Left |= Id == NoWeb ? regMask(Reg) : 0;
  if (ClearR1)
    Code.push_back({{Opcode::Eor, 1, 1}});
  std::optional<uint8_t> ZeroPair;
  while (Left) {
    uint8_t Reg = countr_zero(Left);
    bool Pair = Reg % 2 == 0 && (Left & regMask(Reg + 1));
    if (Pair && ZeroPair) {
      Code.push_back({{Opcode::Movw, Reg, *ZeroPair}});
      Left &= ~regMask(Reg, 2);
      continue;
    }
    for (uint8_t Each = Reg; Each <= Reg + Pair; ++Each)
      Code.push_back({{Opcode::Eor, Each, Each}});
    Left &= ~regMask(Reg, 1 + Pair);
    ZeroPair = Pair ? Reg : ZeroPair;
  }
}

/// Takes X, wherever the loads have left it, past the operand that it points
/// to.
static void advanceX(std::vector<PlacedInstr> &Code, const Contract &Spec) {
  int Left = 0;
  for (const Term &T : Spec.Terms)
    if (T.A.Where == Operand::Kind::Memory && T.A.Reg == RegX)
      Left = int(T.A.bytes());
  for (const auto &[I, From] : Code)
    if (I.Op == Opcode::Adiw || I.Op == Opcode::Sbiw)
      Left -= I.Rd != RegX ? 0 : I.Op == Opcode::Adiw ? I.Imm : -I.Imm;
    else if (I.Rr == RegX)
      Left -= (I.Op == Opcode::LdInc) - (I.Op == Opcode::LdDec);
  if (Left)
    Code.push_back({{Opcode::Adiw, RegX, 0, Left}});
}

/// The allocator's first pass, if the second is sure to succeed on it.
static std::optional<WebCode> spillSafely(const Program &P,
                                          const Resources &R) {
  std::optional<WebCode> W = spill(P, R);
  if (W && !hasRegisterClasses(*W, R.Usable))
    W.reset();
  return W;
}

/// Chooses registers, and adds what goes before and after the arithmetic.
static Kernel finish(const Contract &Spec, const Plan &Root, const Expansion &E,
                     const Resources &R, const WebCode &W,
                     ArrayRef<Marker> Markers, bool Annotate) {
  std::vector<PlacedInstr> Body = color(W, R, BeamWidths[Root[Knob::Beam]]);
  if (!Markers.empty())
    Body = restoreMarkers(Body, E.Ops, Markers);
  RegMask Written = 0;
  for (const PlacedInstr &Each : Body)
    Written |= writtenRegs(Each.I);
  appendZeros(Body, W, !W.ClearsR1 && (Written & ~Spec.Scratch & regMask(1)));
  if (Spec.Time == Timing::Balanced)
    Body = unfoldArms(Body);

  std::vector<PlacedInstr> Code;
  RegMask Saved = Written & R.Costly;
  for (uint8_t Reg = 0; Reg < NumRegs; ++Reg)
    if (Saved & regMask(Reg))
      Code.push_back({{Opcode::Push, Reg}});
  append_range(Code, Body);
  for (uint8_t Reg = NumRegs; Reg-- > 0;)
    if (Saved & regMask(Reg))
      Code.push_back({{Opcode::Pop, Reg}});
  if (Spec.BlockZero)
    advanceX(Code, Spec);
  else
    Code.push_back({{Opcode::Ret}});

  Kernel K;
  writeCode(K, Code, E.Ops, Annotate);
  K.Price = {countCycles(K.Code, Spec.Target), 0, W.Stack + popcount(Saved)};
  for (const Instr &I : K.Code)
    K.Price.Bytes += sizeInBytes(I);
  return K;
}

std::optional<Kernel> karat::schedule(const Contract &Spec, Plan &Root,
                                      const Planner &Defaults,
                                      const ScheduleOptions &Options) {
  Expansion E = expand(Spec, Root, Defaults, Options.Allowed, Options.Annotate);
  std::vector<Marker> Markers = takeMarkers(E);
  Resources R = resources(Spec, Root, E);
  std::optional<WebCode> W = spillSafely(E.Ops, R);
  if (!W)
    return std::nullopt;
  Kernel K = finish(Spec, Root, E, R, *W, Markers, Options.Annotate);
  K.Spec = Spec;
  K.Algorithm =
      Spec.as<Reduction>() ? describeReduction(Spec, Root) : describe(Root);
  if (Spec.as<Residue>())
    K.Algorithm = (Spec.Terms.front().B ? K.Algorithm + " and " : "") +
                  describeResidue(Spec);
  return K;
}

/// A hash of all that the choice of registers depends on.
static uint64_t fingerprint(const WebCode &W, const Resources &R,
                            const Plan &Root) {
  uint64_t Hash = R.Usable;
  auto Mix = [&](uint64_t Bits) {
    Hash = rotl((Hash ^ Bits) * 0x9e3779b97f4a7c15, 23);
  };
  Mix(Root[Knob::Beam]);
  for (const Web &Each : W.Webs)
    Mix(Each.Start);
  for (const WebInstr &I : W.Code) {
    Mix(uint64_t{I.D} << 32 | I.S);
    Mix(uint64_t{I.S2} << 32 | uint16_t(I.Imm) << 16 | unsigned(I.Op) << 8 |
        I.Ties);
  }
  return Hash;
}

std::optional<Appraisal> karat::appraise(const Contract &Spec, Plan &Root,
                                         const Planner &Defaults,
                                         const AppraisalOptions &Options) {
  Expansion E =
      expand(Spec, Root, Defaults, Options.Allowed, /*Annotate=*/false);
  Resources R = resources(Spec, Root, E);
  std::optional<WebCode> W = spillSafely(E.Ops, R);
  if (!W)
    return std::nullopt;
  Appraisal Worth{estimate(*W, R)};
  Worth.Bare = Worth.Price.Cycles;
  if (Worth.Bare > Options.Cutoff)
    return std::nullopt;
  if (!Options.Exact) {
    Worth.Moves = W->Crowding;
    Worth.Price.Cycles += W->Crowding / 10;
    return Worth;
  }
  Worth.Fingerprint = fingerprint(*W, R, Root);
  if (Options.Earlier && Options.Earlier->Fingerprint == Worth.Fingerprint)
    return *Options.Earlier;
  Worth.Price = finish(Spec, Root, E, R, *W, {}, /*Annotate=*/false).Price;
  Worth.Moves = 10 * int64_t(Worth.Price.Cycles - Worth.Bare);
  return Worth;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows copies and constants forward. An instruction then reads the oldest
// register that has its operand, so that later copies die; and one that changes
// nothing which is read later goes.
//
//     ldi r19, 0                    ldi r19, 0
//     or  r19, r22       becomes    mov r19, r22
//     andi r24, 4                   andi r24, 4
//     cpi r24, 0

#include "ByteOpt/Dataflow.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <optional>

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

namespace {

/// Those below 256 are the constants. Symbols are negative.
using ValueNumber = int;
constexpr ValueNumber NoValue = INT_MAX;

struct Held {
  ValueNumber Value;
  /// When it was put there.
  unsigned Since;
};

class Propagator {
public:
  Propagator(Routine &F, bool Last) : F(F), Last(Last) {}
  void run();

private:
  ValueNumber fresh() { return ++Newest; }
  void set(Place P, ValueNumber V) { At[P] = {V, ++Time}; }
  ValueNumber operandOf(const Insn &I) const {
    return I.S != Nowhere ? At[I.S].Value
           : I.Symbolic   ? -1 - I.Imm
                          : I.Imm & 0xff;
  }
  Place oldestHolder(ValueNumber V, RegMask Among, Places Live) const;
  std::optional<Place> pairHolding(ValueNumber Low, ValueNumber High,
                                   RegMask Among) const;
  std::pair<ValueNumber, ValueNumber> resultOf(const Insn &I) const;
  void enter(unsigned B, const ControlFlow &Flow);
  bool dropZeroTest(MutableArrayRef<Insn> Code);
  void replaceByCopy(Insn &I, ValueNumber V);
  void simplify(Insn &I);
  void chooseSources(Insn &I);
  void copyConstantPair(Insn &I, Insn &Next);
  void execute(const Insn &I);

  Routine &F;
  const bool Last;
  std::vector<Held> At;
  std::vector<std::vector<Held>> Exits;
  ValueNumber Newest = 255;
  unsigned Time = 0;
  /// The Z flag says whether all these are zero, and the flags in Told are
  /// those of comparing the last with zero.
  SmallVector<ValueNumber, 4> Tested;
  Places Told = 0;
};

} // namespace

static bool isConstant(ValueNumber V) { return V >= 0 && V < 256; }

/// Zeros come from r1 only where it has to be zero anyway.
Place Propagator::oldestHolder(ValueNumber V, RegMask Among,
                               Places Live) const {
  if (V == 0 && At[1].Value == 0 && (Among & Live & only(1)))
    return 1;
  Place Best = Nowhere;
  for (Place Reg = 0; Reg < NumRegs; ++Reg)
    if (At[Reg].Value == V && (Among & only(Reg)) && (V || Reg != 1) &&
        (Best == Nowhere || At[Reg].Since < At[Best].Since))
      Best = Reg;
  return Best;
}

std::optional<Place> Propagator::pairHolding(ValueNumber Low, ValueNumber High,
                                             RegMask Among) const {
  std::optional<Place> Best;
  for (Place Reg = 0; Reg < NumRegs; Reg += 2)
    if (At[Reg].Value == Low && At[Reg + 1].Value == High &&
        (Among & only(Reg)) && (!Best || At[Reg].Since < At[*Best].Since))
      Best = Reg;
  return Best;
}

/// The values of D and of the carry flag after \p I, where they are known.
std::pair<ValueNumber, ValueNumber> Propagator::resultOf(const Insn &I) const {
  if (I.D == Nowhere)
    return {NoValue, NoValue};
  ValueNumber D = At[I.D].Value, S = operandOf(I),
              C = fixedReads(I) & Carry ? At[CarryFlag].Value : 0;
  bool Known = isConstant(D) && isConstant(S) && isConstant(C);
  switch (I.Code) {
  case Op::Mov:
    return {S, NoValue};
  case Op::Clr:
    return {0, NoValue};
  case Op::Mask:
    return {isConstant(C) ? 255 * C : NoValue, isConstant(C) ? C : NoValue};
  case Op::And:
    return {Known                ? D & S
            : !D || !S           ? 0
            : D == 255           ? S
            : S == 255 || S == D ? D
                                 : NoValue,
            NoValue};
  case Op::Or:
    return {Known                  ? D | S
            : D == 255 || S == 255 ? 255
            : !D                   ? S
            : !S || S == D         ? D
                                   : NoValue,
            NoValue};
  case Op::Eor:
    return {Known ? D ^ S : D == S ? 0 : !D ? S : !S ? D : NoValue, NoValue};
  case Op::Add:
  case Op::Adc:
    if (Known)
      return {(D + S + C) & 255, (D + S + C) >> 8};
    return {C || (D && S) ? NoValue
            : D           ? D
                          : S,
            !D + !S + !C >= 2 ? 0 : NoValue};
  case Op::Sub:
  case Op::Sbc:
  case Op::Cp:
  case Op::Cpc:
    if (Known)
      return {(D - S - C) & 255, D < S + C};
    if (D == S && !C)
      return {0, 0};
    return {S || C ? NoValue : D, S || C ? NoValue : 0};
  case Op::Com:
    return {isConstant(D) ? 255 - D : NoValue, 1};
  case Op::Lsr:
  case Op::Ror:
    return {Known ? D >> 1 | C << 7 : NoValue, isConstant(D) ? D & 1 : NoValue};
  case Op::Swap:
    return {isConstant(D) ? (D >> 4 | D << 4) & 255 : NoValue, NoValue};
  default:
    return {NoValue, NoValue};
  }
}

/// Drops a comparison with zero at the front of \p Code, if the flags tell it.
bool Propagator::dropZeroTest(MutableArrayRef<Insn> Code) {
  if (Tested.empty() || Code.size() < Tested.size())
    return false;
  Code = Code.take_front(Tested.size());
  for (auto [Index, I, V] : enumerate(Code, Tested)) {
    bool Tests = (I.is(Index ? Op::Cpc : Op::Cp) && operandOf(I) == 0) ||
                 (!Index && I.is(Op::And) && I.D == I.S);
    if (!Tests || At[I.D].Value != V)
      return false;
  }
  if (Code.back().LiveAfter & fixedWrites(Code.back()) & ~Told)
    return false;
  for_each(Code, discard);
  return true;
}

/// \p I leaves \p V in D, and no flag that is read.
void Propagator::replaceByCopy(Insn &I, ValueNumber V) {
  Place Holder = oldestHolder(V, ~0U, I.LiveAfter);
  bool IsKnown = V < 256, FromRegister = isCopy(I) && !isSlot(I.S),
       Loads = I.is(Op::Mov, Op::Clr) && I.S == Nowhere;
  if (At[I.D].Value == V)
    return discard(I);
  if (isSlot(I.D) || (FromRegister && I.S != 1))
    return;
  // These work on any register.
  if (V == 0 && !(I.LiveAfter & ResultFlags))
    return become(I, Op::Clr, I.D);
  if (Holder != Nowhere && (Holder == 1 || !(Loads || (IsKnown && I.D >= 16))))
    return become(I, Op::Mov, I.D, Holder);
  if (IsKnown && I.D >= 16 && !FromRegister) {
    become(I, Op::Mov, I.D, Nowhere, V < 0 ? -1 - V : V);
    I.Symbolic = V < 0;
  }
}

void Propagator::simplify(Insn &I) {
  bool NeedsZero = I.LiveAfter & Zero;
  if (At[CarryFlag].Value == 0 &&
      (I.is(Op::Adc, Op::Ror) || (I.is(Op::Sbc, Op::Cpc) && !NeedsZero)))
    I.Code = I.is(Op::Adc)   ? Op::Add
             : I.is(Op::Ror) ? Op::Lsr
             : I.is(Op::Sbc) ? Op::Sub
                             : Op::Cp;
  if (!(I.LiveAfter & only(I.D)) &&
      (I.is(Op::Sub) || (I.is(Op::Sbc) && I.S != Nowhere)))
    I.Code = I.is(Op::Sub) ? Op::Cp : Op::Cpc;
  if (I.is(Op::LdInc, Op::StInc) && !(I.LiveAfter & (only(I.S) | only(I.S2))))
    I.Code = I.is(Op::LdInc) ? Op::Ld : Op::St;

  auto [V, C] = resultOf(I);
  Places Needed = I.LiveAfter & fixedWrites(I);
  if (C == At[CarryFlag].Value)
    Needed &= ~Carry;
  if (V == 0 && (fixedReads(I) & Zero))
    Needed &= ~Zero;

  if (V != NoValue && !Needed)
    useOfD(I) & Written ? replaceByCopy(I, V) : discard(I);
}

void Propagator::chooseSources(Insn &I) {
  if (I.S2 != Nowhere) {
    RegMask Among =
        allowedRegs(I, /*ForS=*/true) & (F.HasFrame ? ~regMask(RegY, 2) : ~0U);
    if (std::optional<Place> Pair =
            pairHolding(At[I.S].Value, At[I.S2].Value, Among);
        Pair && !movesPointer(I))
      std::tie(I.S, I.S2) = std::pair(*Pair, *Pair + 1);
  }
  auto Choose = [&](Place &P, bool ForS) {
    RegMask Among =
        allowedRegs(I, ForS) & (F.HasFrame ? ~regMask(RegY, 2) : ~0U);
    if (movesPointer(I))
      Among &= ~regMask(I.S, 2);
    if (Place Holder = oldestHolder(At[P].Value, Among, I.LiveAfter);
        Holder != Nowhere)
      P = Holder;
  };
  if (I.D != Nowhere && useOfD(I) == Read)
    Choose(I.D, /*ForS=*/false);
  if (I.is(Op::And) && I.D == I.S && !(I.LiveAfter & only(I.D))) {
    // The test counts as a write.
    if (Place Holder =
            oldestHolder(At[I.S].Value, F.Usable & ~F.Costly, I.LiveAfter);
        Holder != Nowhere)
      I.D = I.S = Holder;
  }
  // This form may become a `cpse`.
  if (Last && I.is(Op::Cp) && operandOf(I) == 0 && At[1].Value == 0 &&
      (I.LiveAfter & only(1)))
    I.S = 1;
  if (I.S >= NumRegs || I.S2 != Nowhere || I.S == I.D)
    return;
  // A register that is loaded only for this can go.
  ValueNumber V = At[I.S].Value;
  bool Dies = !(I.LiveAfter & only(I.S));
  if (V < 256 && V && Dies && I.D >= 16 &&
      I.is(Op::Sub, Op::Sbc, Op::Cp, Op::And, Op::Or)) {
    become(I, I.Code, I.D, Nowhere, V < 0 ? -1 - V : V);
    I.Symbolic = V < 0;
  } else if (isConstant(V) && V && Dies && I.D >= 16 && I.is(Op::Add) &&
             !(I.LiveAfter & SumFlags)) {
    become(I, Op::Sub, I.D, Nowhere, -V & 0xff);
  } else {
    Choose(I.S, /*ForS=*/true);
  }
}

/// Two constants that another pair holds take one `movw`.
void Propagator::copyConstantPair(Insn &I, Insn &Next) {
  auto Constant = [&](const Insn &Each) {
    return Each.is(Op::Mov, Op::Clr) && !isSlot(Each.D) &&
           !(Each.LiveAfter & fixedWrites(Each)) && resultOf(Each).first < 256;
  };
  if (!Constant(I) || !Constant(Next) || Next.D != (I.D ^ 1) || Next.S == I.D)
    return;
  Insn &Low = I.D % 2 ? Next : I, &High = I.D % 2 ? I : Next;
  if (std::optional<Place> Pair =
          pairHolding(resultOf(Low).first, resultOf(High).first, ~0U)) {
    become(Low, Op::Mov, Low.D, *Pair);
    become(High, Op::Mov, High.D, *Pair + 1);
  }
}

void Propagator::execute(const Insn &I) {
  if (isDiscarded(I))
    return;
  auto [V, C] = resultOf(I);
  Places Writes = writes(I);
  bool Keeps = V != NoValue && At[I.D].Value == V;
  for (Places Left = Writes & ~(Keeps ? only(I.D) : 0); Left; Left &= Left - 1)
    set(countr_zero(Left), fresh());
  if (V != NoValue && (useOfD(I) & Written) && !Keeps)
    set(I.D, V);
  if (C != NoValue)
    set(CarryFlag, C);

  if (!(Writes & ResultFlags))
    return;
  bool Chains = I.is(Op::Sbc) && !Tested.empty();
  if (!Chains)
    Tested.clear();
  if (useOfD(I) != Changed || (I.is(Op::Sbc) && !Chains))
    return Tested.clear();
  for (Place P : {I.D, I.D2})
    if (P != Nowhere)
      Tested.push_back(At[P].Value);
  Told = I.is(Op::And, Op::Or, Op::Eor) ? ResultFlags : Zero | Negative;
}

/// Places stay equal if they are in every predecessor, and no loop changes
/// them.
void Propagator::enter(unsigned B, const ControlFlow &Flow) {
  At.clear();
  for (unsigned From : Flow.Predecessors[B]) {
    if (At.empty() || Exits[From].empty()) {
      At = At.empty() ? Exits[From] : At;
      continue;
    }
    SmallDenseMap<std::pair<ValueNumber, ValueNumber>, ValueNumber, 32> Merged;
    for (auto [Ours, Theirs] : zip_equal(At, Exits[From]))
      if (Ours.Value != Theirs.Value)
        Ours.Value = Merged.try_emplace({Ours.Value, Theirs.Value}, fresh())
                         .first->second;
  }
  while (At.size() < FirstSlot + F.Private.size())
    At.push_back({At.size() == 1 && F.HasZero ? 0 : fresh(), 0});

  Places Varying = AllFlags;
  for (unsigned Inner : Flow.LoopAt[B]) {
    bool EndsZero = true;
    for (const Insn &I : F.Blocks[Inner].Code) {
      Varying |= writes(I) & ~only(1);
      if (writes(I) & only(1))
        EndsZero = I.is(Op::Clr) && At[1].Value == 0;
      if (isSlot(I.D))
        set(I.D, fresh());
    }
    Varying |= EndsZero ? 0 : only(1);
  }
  for (; Varying; Varying &= Varying - 1)
    set(countr_zero(Varying), fresh());
  Tested.clear();
}

void Propagator::run() {
  ControlFlow Flow(F);
  Exits.resize(F.Blocks.size());
  for (unsigned B : Flow.Order) {
    enter(B, Flow);
    for (MutableArrayRef<Insn> Code = F.Blocks[B].Code; !Code.empty();
         Code = Code.drop_front()) {
      Insn &I = Code.front();
      if (isDiscarded(I) || dropZeroTest(Code))
        continue;
      simplify(I);
      // Halves of a pair that come from one pair stay so, as it takes one
      // `movw`.
      Insn *Next = Code.size() > 1 && !isDiscarded(I) ? &Code[1] : nullptr;
      if (Last && Next)
        copyConstantPair(I, *Next);
      if (Next && isCopy(I) && isCopy(*Next) && I.D < NumRegs &&
          I.S < NumRegs && I.D % 2 == 0 && I.S % 2 == 0 && Next->D == I.D + 1 &&
          Next->S == I.S + 1) {
        I.S = pairHolding(At[I.S].Value, At[Next->S].Value,
                          F.HasFrame ? ~regMask(RegY, 2) : ~0U)
                  .value_or(I.S);
        Next->S = I.S + 1;
        execute(I);
        if (At[Next->D].Value == At[Next->S].Value && !Last)
          discard(*Next);
        execute(*Next);
        Code = Code.drop_front();
        continue;
      }
      chooseSources(I);
      execute(I);
    }
    Exits[B] = At;
  }
}

void bytes::propagateValues(Routine &F, bool Last) {
  Propagator(F, Last).run();
}

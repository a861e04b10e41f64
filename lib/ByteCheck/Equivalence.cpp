// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ByteCheck/Equivalence.h"
#include "ByteCheck/Terms.h"

#include <set>

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

namespace {

/// Runs one block of one of the two functions.
class Runner {
public:
  Runner(Terms &T, const Routine &F, unsigned Block,
         MutableArrayRef<Term> State)
      : T(T), F(F), Block(Block), At(State) {
    for (const Insn &I : F.Blocks[Block].Code)
      execute(I);
  }

  /// What the block does that anything outside it can see.
  SmallVector<Term, 32> Effects;

private:
  using Address = std::pair<Term, Term>;

  /// Something that depends only on the effects so far.
  Term result(unsigned Which) {
    return T.make(Terms::Result, Block, Effects.size(), Which);
  }
  Term setFlags(Term Value, std::optional<Term> SignBit = std::nullopt,
                Term ZeroSoFar = 1);
  Term add(Term A, Term B, Term CarryIn, Term ZeroSoFar = 1);
  Term subtract(Term A, Term B, Term BorrowIn, Term ZeroSoFar = 1);
  Term shiftRight(Term A, Term TopBit);
  Address displace(Address Pointer, int By);
  Term *privateByte(Address Where);
  void access(const Insn &I, Term Constant);
  void port(const Insn &I);
  void other(const Insn &I);
  void execute(const Insn &I);

  Terms &T;
  const Routine &F;
  const unsigned Block;
  MutableArrayRef<Term> At;
  /// Counts what may have changed the interrupt flag.
  unsigned InterruptChanges = 0;
};

} // namespace

Term Runner::setFlags(Term Value, std::optional<Term> SignBit, Term ZeroSoFar) {
  Term IsZero = T.apply(Terms::IsZero, Value);
  At[ZeroFlag] = IsZero == 1      ? ZeroSoFar
                 : ZeroSoFar == 1 ? IsZero
                                  : T.apply(Terms::BitAnd, ZeroSoFar, IsZero);
  At[NegativeFlag] = T.apply(Terms::Bit, Value, 7);
  At[SignFlag] = SignBit.value_or(At[NegativeFlag]);
  return Value;
}

Term Runner::add(Term A, Term B, Term CarryIn, Term ZeroSoFar) {
  At[CarryFlag] = T.apply(Terms::SumCarry, A, B, CarryIn);
  return setFlags(T.apply(Terms::Sum, A, B, CarryIn),
                  T.apply(Terms::SumSign, A, B, CarryIn), ZeroSoFar);
}

Term Runner::subtract(Term A, Term B, Term BorrowIn, Term ZeroSoFar) {
  At[CarryFlag] = T.apply(Terms::Borrow, A, B, BorrowIn);
  return setFlags(T.apply(Terms::Difference, A, B, BorrowIn),
                  T.apply(Terms::DifferenceSign, A, B, BorrowIn), ZeroSoFar);
}

Term Runner::shiftRight(Term A, Term TopBit) {
  At[CarryFlag] = T.apply(Terms::Bit, A, 0);
  return setFlags(T.apply(Terms::RotateRight, A, 0, TopBit), At[CarryFlag]);
}

Runner::Address Runner::displace(Address Pointer, int By) {
  auto [Low, High] = Pointer;
  if (!By)
    return Pointer;
  return {T.apply(Terms::Sum, Low, By & 0xff),
          T.apply(Terms::Sum, High, By >> 8 & 0xff,
                  T.apply(Terms::SumCarry, Low, By & 0xff))};
}

Term *Runner::privateByte(Address Where) {
  unsigned Offset = T.atZero(Where.first) + 256 * T.atZero(Where.second);
  bool Is =
      T[Where.first].Fixed && Offset < F.Private.size() && F.Private[Offset] &&
      Where == displace({T.make(Terms::Frame, 0), T.make(Terms::Frame, 1)},
                        int(Offset));
  return Is ? &At[FirstSlot + Offset] : nullptr;
}

void Runner::access(const Insn &I, Term Constant) {
  Term Stored = At[I.D];
  Address Where{I.Symbolic ? Constant : I.Imm & 0xff,
                I.Symbolic ? Constant : I.Imm >> 8 & 0xff};
  if (I.S != Nowhere) {
    Where =
        displace({At[I.S], At[I.S2]}, I.is(Op::LdDec, Op::StDec) ? -1 : I.Imm);
    if (!I.is(Op::Ld, Op::St))
      std::tie(At[I.S], At[I.S2]) = displace(Where, I.is(Op::LdInc, Op::StInc));
  }
  bool Stores = I.is(Op::St, Op::StInc, Op::StDec);
  if (Term *Slot = privateByte(Where)) {
    (Stores ? *Slot : At[I.D]) = Stores ? Stored : *Slot;
    return;
  }
  if (Stores || I.Volatile)
    Effects.append({Term(Stores ? Op::St : Op::Ld), Where.first, Where.second,
                    Stores ? Stored : 0});
  if (!Stores)
    At[I.D] = T.make(Terms::Loaded, result(0), Where.first, Where.second);
}

/// To save SREG and restore it is no effect, if interrupts are as they were.
void Runner::port(const Insn &I) {
  Term Interrupts = T.make(Terms::Result, Block, ~0U - 2, InterruptChanges);
  if (I.is(Op::In) && I.Imm == PortSREG && I.Reads) {
    At[I.D] = T.make(
        Terms::Pair, Interrupts,
        T.make(Terms::Pair, At[CarryFlag], At[ZeroFlag], At[TransferFlag]),
        T.make(Terms::Pair, At[NegativeFlag], At[SignFlag]));
    return;
  }
  if (Terms::Node Saved = T[At[I.D]];
      I.Imm == PortSREG && Saved.What == Terms::Pair && Saved.A == Interrupts) {
    std::tie(At[CarryFlag], At[ZeroFlag], At[TransferFlag]) =
        std::tie(T[Saved.B].A, T[Saved.B].B, T[Saved.B].C);
    std::tie(At[NegativeFlag], At[SignFlag]) =
        std::tie(T[Saved.C].A, T[Saved.C].B);
    return;
  }
  Effects.append({Term(I.Code), Term(I.Imm), I.is(Op::Out) ? At[I.D] : 0});
  if (I.is(Op::In))
    At[I.D] = result(0);
  if (I.Imm != PortSREG || I.is(Op::In))
    return;
  ++InterruptChanges;
  for (Place Flag = CarryFlag; Flag <= TransferFlag; ++Flag)
    At[Flag] = result(Flag);
}

void Runner::other(const Insn &I) {
  Effects.append({Term(I.Code), I.Origin});
  for (Places Left = I.Reads; Left; Left &= Left - 1)
    Effects.push_back(At[countr_zero(Left)]);
  for (Places Left = I.Writes; Left; Left &= Left - 1)
    At[countr_zero(Left)] = result(countr_zero(Left));
  ++InterruptChanges;
  for (unsigned Half = 0; I.is(Op::EnterFrame) && Half < 2; ++Half)
    At[RegY + Half] = T.make(Terms::Frame, Half);
}

void Runner::execute(const Insn &I) {
  if (I.is(Op::Other, Op::EnterFrame))
    return other(I);
  Term &D = At[I.D];
  const Term Constant =
      I.Symbolic ? T.make(Terms::Symbol, I.Imm) : I.Imm & 0xff;
  const Term S = I.S == Nowhere ? Constant : At[I.S], C = At[CarryFlag],
             Z = At[ZeroFlag];
  switch (I.Code) {
  case Op::Movw:
    At[I.D2] = At[I.S2];
    [[fallthrough]];
  case Op::Mov:
    D = S;
    break;
  case Op::Clr:
    D = setFlags(0);
    break;
  case Op::Mask:
    D = subtract(0, 0, C, Z);
    break;
  case Op::Add:
  case Op::Adc:
    D = add(D, S, I.is(Op::Adc) ? C : 0);
    break;
  case Op::Sub:
    D = subtract(D, S, 0);
    break;
  case Op::Sbc:
    D = subtract(D, S, C, Z);
    break;
  case Op::Cp:
    subtract(D, S, 0);
    break;
  case Op::Cpc:
    subtract(D, S, C, Z);
    break;
  case Op::And:
    D = setFlags(T.apply(Terms::BitAnd, D, S));
    break;
  case Op::Or:
    D = setFlags(T.apply(Terms::BitOr, D, S));
    break;
  case Op::Eor:
    D = setFlags(T.apply(Terms::BitXor, D, S));
    break;
  case Op::Com:
    D = setFlags(T.apply(Terms::BitXor, D, UINT8_MAX));
    At[CarryFlag] = 1;
    break;
  case Op::Neg:
    D = subtract(0, D, 0);
    break;
  case Op::Inc:
  case Op::Dec:
    D = I.is(Op::Inc) ? add(D, 1, 0) : subtract(D, 1, 0);
    At[CarryFlag] = C;
    break;
  case Op::Lsr:
  case Op::Ror:
    D = shiftRight(D, I.is(Op::Ror) ? C : 0);
    break;
  case Op::Asr:
    D = shiftRight(D, T.apply(Terms::Bit, D, 7));
    break;
  case Op::Swap:
    D = T.apply(Terms::SwapNibbles, D);
    break;
  case Op::Bst:
    At[TransferFlag] = T.apply(Terms::Bit, D, S);
    break;
  case Op::Bld:
    D = T.apply(Terms::WithBit, D, S, At[TransferFlag]);
    break;
  case Op::Adiw:
    D = add(D, S, 0);
    At[I.D2] = add(At[I.D2], 0, At[CarryFlag], At[ZeroFlag]);
    break;
  case Op::Sbiw:
    D = subtract(D, S, 0);
    At[I.D2] = subtract(At[I.D2], 0, At[CarryFlag], At[ZeroFlag]);
    break;
  case Op::Mul:
  case Op::Muls:
  case Op::Mulsu:
    std::tie(At[0], At[1]) =
        Address(T.apply(Terms::ProductLow, D, S),
                T.apply(I.is(Op::Mul)    ? Terms::ProductHigh
                        : I.is(Op::Muls) ? Terms::SignedHigh
                                         : Terms::MixedHigh,
                        D, S));
    At[CarryFlag] = T.apply(Terms::Bit, At[1], 7);
    At[ZeroFlag] = T.apply(Terms::IsZero, T.apply(Terms::BitOr, At[0], At[1]));
    break;
  case Op::In:
  case Op::Out:
    port(I);
    break;
  default:
    access(I, Constant);
  }
}

/// Whether the processor has \p I.
static bool isEncodable(const Insn &I) {
  if (I.is(Op::Other, Op::EnterFrame))
    return true;
  auto IsPair = [](Place Low, Place High, unsigned From) {
    return Low % 2 == 0 && High == Low + 1 && Low >= From;
  };
  bool Constant = I.S == Nowhere;
  if (I.D >= NumRegs || (!Constant && I.S >= NumRegs))
    return false;
  switch (I.Code) {
  case Op::Movw:
    return IsPair(I.D, I.D2, 0) && IsPair(I.S, I.S2, 0);
  case Op::Mov:
  case Op::Sub:
  case Op::Sbc:
  case Op::Cp:
  case Op::And:
  case Op::Or:
    return !Constant || I.D >= 16;
  case Op::Add:
  case Op::Adc:
  case Op::Cpc:
  case Op::Eor:
  case Op::Mul:
    return !Constant;
  case Op::Muls:
    return I.D >= 16 && I.S >= 16;
  case Op::Mulsu:
    return I.D / 8 == 2 && I.S / 8 == 2;
  case Op::Adiw:
  case Op::Sbiw:
    return IsPair(I.D, I.D2, 24) && isUInt<6>(I.Imm);
  case Op::Ld:
  case Op::St:
    return Constant ||
           (IsPair(I.S, I.S2, I.Imm ? RegY : RegX) && isUInt<6>(I.Imm));
  case Op::LdInc:
  case Op::LdDec:
  case Op::StInc:
  case Op::StDec:
    return IsPair(I.S, I.S2, RegX) && !I.Imm && I.D / 2 != I.S / 2;
  default:
    return true;
  }
}

/// The registers that \p I names and changes.
static Places changedBy(const Insn &I) {
  const bool Reads = I.is(Op::Cp, Op::Cpc, Op::Bst, Op::Mul, Op::Muls,
                          Op::Mulsu, Op::St, Op::StInc, Op::StDec, Op::Out);
  return (Reads ? 0 : only(I.D) | only(I.D2)) |
         (I.is(Op::LdInc, Op::LdDec, Op::StInc, Op::StDec)
              ? only(I.S) | only(I.S2)
              : 0);
}

/// Forgets all about \p Entry but what \p Arriving has too: fixed values, and
/// which places are equal. Returns whether that is less than was known.
static bool join(Terms &T, unsigned Block, std::vector<Term> &Entry,
                 ArrayRef<Term> Arriving) {
  bool Changed = Entry.empty();
  if (Changed)
    Entry = Arriving;
  SmallDenseMap<std::pair<Term, Term>, Term, 128> Classes;
  for (auto [Index, Held, New] : enumerate(Entry, Arriving)) {
    if (Held == New && T[New].Fixed)
      continue;
    Term &Class = Classes[{Held, New}];
    if (!Class)
      Class = T.make(Terms::Unknown, Block, Index);
    Changed |= std::exchange(Held, Class) != Class;
  }
  return Changed;
}

std::optional<unsigned> bytes::findDifference(const Routine &Old,
                                              const Routine &New) {
  assert(Old.Blocks.size() == New.Blocks.size() &&
         "the optimizer keeps the blocks");
  // The caller counts on the others, and nothing would save them.
  Places MayChange = Old.Usable;
  for (const Block &B : Old.Blocks)
    for (const Insn &I : B.Code)
      MayChange |= changedBy(I);
  for (auto [Index, B] : enumerate(New.Blocks))
    if (!all_of(B.Code, [&](const Insn &I) {
          return isEncodable(I) && !(changedBy(I) & ~MayChange);
        }))
      return Index;
  Terms T;
  // A state has the places of the old function, and then those of the new one.
  const size_t Size = FirstSlot + Old.Private.size();
  std::vector<std::vector<Term>> Entries(Old.Blocks.size());
  for (size_t P = 0; P != 2 * Size; ++P)
    Entries[0].push_back(
        (P % Size == 1 && Old.HasZero) ||
                (P % Size > TransferFlag && P % Size < FirstSlot)
            ? 0
            : T.make(Terms::Unknown, 0, P % Size));

  std::set<unsigned> Waiting{0}, Different;
  for (unsigned B = 0; !Waiting.empty();) {
    // Sweeps the blocks in order, and starts again at the end.
    auto Next = Waiting.lower_bound(B);
    B = Waiting.extract(Next == Waiting.end() ? Waiting.begin() : Next).value();
    std::vector<Term> State = Entries[B];
    MutableArrayRef<Term> Both = State;
    if (Runner(T, Old, B, Both.take_front(Size)).Effects ==
        Runner(T, New, B, Both.drop_front(Size)).Effects)
      Different.erase(B);
    else
      Different.insert(B);
    for (unsigned Successor : Old.Blocks[B].Successors)
      if (join(T, Successor, Entries[Successor], State))
        Waiting.insert(Successor);
  }
  return Different.empty() ? std::nullopt : std::optional(*Different.begin());
}

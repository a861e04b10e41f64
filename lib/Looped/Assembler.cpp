// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Looped/Assembler.h"
#include "AVR/Sequences.h"
#include "Kernel/CallGraph.h"
#include "Kernel/Invariant.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace karat;
using namespace llvm;

Assembler::Assembler(const Contract &Spec, std::string Algorithm) {
  K.Spec = Spec;
  K.Algorithm = std::move(Algorithm);
}

void Assembler::emit(Instr I) {
  assert((I.Op != Opcode::Pop || Depth) && "pops more than was pushed");
  K.Code.push_back(I);
  Cycles += Weight * cycles(I, K.Spec.Target);
  Depth += (I.Op == Opcode::Push) - (I.Op == Opcode::Pop);
  K.Price.Stack = std::max(K.Price.Stack, Depth);
}

void Assembler::emit(ArrayRef<Instr> Code) {
  for (const Instr &I : Code)
    emit(I);
}

void Assembler::clear(unsigned First, unsigned Count) {
  std::optional<unsigned> ZeroPair;
  for (unsigned Reg = First, End = First + Count; Reg < End; ++Reg) {
    if (ZeroPair && Reg % 2 == 0 && Reg + 1 < End) {
      op(Opcode::Movw, Reg++, *ZeroPair);
      continue;
    }
    op(Opcode::Eor, Reg, Reg);
    if (Reg % 2 && Reg > First)
      ZeroPair = Reg - 1;
  }
}

void Assembler::copyPair(unsigned To, unsigned From) {
  assert(To % 2 == 0 && From % 2 == 0 && "movw takes even pairs");
  if (To != From)
    op(Opcode::Movw, To, From);
}

void Assembler::setPair(unsigned Pair, unsigned Value) {
  assert(Pair >= 16 && "ldi takes an upper register");
  imm(Opcode::Ldi, Pair, int(Value & 0xff));
  imm(Opcode::Ldi, Pair + 1, int(Value >> 8));
}

void Assembler::addToPair(unsigned Pair, int Amount) {
  if (Amount == 0)
    return;
  if (Pair >= 24 && std::abs(Amount) <= MaxDisplacement) {
    imm(Amount > 0 ? Opcode::Adiw : Opcode::Sbiw, Pair, std::abs(Amount));
    return;
  }
  imm(Opcode::Subi, Pair, -Amount & 0xff);
  imm(Opcode::Sbci, Pair + 1, -Amount >> 8 & 0xff);
}

void Assembler::pointAt(unsigned Pair, unsigned Base, int Offset) {
  copyPair(Pair, Base);
  addToPair(Pair, Offset);
}

void Assembler::addPair(unsigned To, unsigned From) {
  op(Opcode::Add, To, From);
  op(Opcode::Adc, To + 1, From + 1);
}

void Assembler::subtractPair(unsigned To, unsigned From) {
  op(Opcode::Sub, To, From);
  op(Opcode::Sbc, To + 1, From + 1);
}

void Assembler::transfer(Opcode Op, unsigned First, unsigned Count,
                         unsigned Pointer, unsigned Displacement) {
  bool Displaced = Op == Opcode::Ld || Op == Opcode::St,
       Down = Op == Opcode::LdDec || Op == Opcode::StDec;
  for (unsigned I = 0; I < Count; ++I)
    emit({Op, uint8_t(First + (Down ? Count - 1 - I : I)), uint8_t(Pointer),
          Displaced ? int(Displacement + I) : 0});
}

void Assembler::push(std::initializer_list<unsigned> Regs) {
  for (unsigned Reg : Regs)
    op(Opcode::Push, Reg);
}

void Assembler::pop(std::initializer_list<unsigned> Regs) {
  for (unsigned Reg : reverse(ArrayRef(Regs)))
    op(Opcode::Pop, Reg);
}

void Assembler::pushAll(RegMask Regs) {
  for (unsigned Reg = 0; Reg < NumRegs; ++Reg)
    if (Regs & regMask(Reg))
      op(Opcode::Push, Reg);
}

void Assembler::popAll(RegMask Regs) {
  for (unsigned Reg = NumRegs; Reg-- > 0;)
    if (Regs & regMask(Reg))
      op(Opcode::Pop, Reg);
}

int Assembler::here() {
  int Label = newLabel();
  place(Label);
  return Label;
}

void Assembler::call(const KernelRef &Callee, RegMask Live) {
  CalleesScratch |= Callee->Spec.Scratch;
  pushAll(Live & Callee->Spec.Scratch);
  if (!is_contained(K.Callees, Callee))
    K.Callees.push_back(Callee);
  const Core &Target = K.Spec.Target;
  emit({Target.HasCall ? Opcode::Call : Opcode::Rcall, 0, 0,
        int(find(K.Callees, Callee) - K.Callees.begin())});
  Cycles += Weight * double(Callee->Price.Cycles);
  K.Price.Stack = std::max(K.Price.Stack, Depth + Target.returnAddressBytes() +
                                              Callee->Price.Stack);
  popAll(Live & Callee->Spec.Scratch);
}

void Assembler::weighted(double Times, function_ref<void()> Body) {
  double Outer = std::exchange(Weight, Weight * Times);
  Body();
  Weight = Outer;
}

void Assembler::countDown(unsigned Counter, double Times,
                          function_ref<void()> Body) {
  weighted(Times, [&] {
    size_t Start = K.Code.size();
    int Again = here();
    Body();
    op(Opcode::Dec, Counter);
    jump(Opcode::Brne, Again);
    Cycles += Weight * (K.Code.size() - Start > 64 ? 2 : 1);
  });
}

void Assembler::overBytes(unsigned Bytes, unsigned Stride, unsigned Counter,
                          function_ref<void(unsigned)> Block) {
  // A slightly shorter stride that leaves no rest saves flash.
  for (unsigned Shorter = Stride; 2 * Shorter > Stride; --Shorter)
    if (Bytes % Shorter == 0) {
      Stride = Shorter;
      break;
    }
  constexpr unsigned MaxRounds = 256;
  for (unsigned Left = Bytes / Stride; Left;) {
    unsigned Rounds = std::min(Left, MaxRounds);
    Left -= Rounds;
    if (Rounds == 1) {
      Block(Stride);
      continue;
    }
    imm(Opcode::Ldi, Counter, int(Rounds % MaxRounds));
    countDown(Counter, Rounds, [&] { Block(Stride); });
  }
  if (Bytes % Stride)
    Block(Bytes % Stride);
}

void Assembler::saving(function_ref<void()> Body) {
  Assembler Before = *this;
  Body();
  RegMask Written = CalleesScratch;
  for (const Instr &I : drop_begin(K.Code, Before.K.Code.size()))
    Written |= writtenRegs(I);
  *this = std::move(Before);

  RegMask Saved = Written & ~CallClobbered & ~regMask(1);
  pushAll(Saved);
  Body();
  if (Written & regMask(1))
    clear(1);
  popAll(Saved);
}

void Assembler::moveStack(function_ref<void()> Move) {
  readStackPointer(RegZ);
  Move();
  emit(setStackPointer(RegZ, 0, K.Spec.Target));
}

void Assembler::moveStack(int Bytes) {
  moveStack([&] { addToPair(RegZ, -Bytes); });
  Depth += Bytes;
  K.Price.Stack = std::max(K.Price.Stack, Depth);
}

void Assembler::readStackPointer(unsigned Pair) {
  imm(Opcode::In, Pair, PortSPL);
  imm(Opcode::In, Pair + 1, PortSPH);
}

void Assembler::pointAtFrame(unsigned Pair, unsigned Offset) {
  readStackPointer(Pair);
  addToPair(Pair, int(Offset) + 1);
}

void Assembler::heading(const Twine &Title) {
  K.Phases.push_back({unsigned(K.Code.size()), Title.str()});
}

NamedNumber Assembler::name(Binding::Kind Where, unsigned Reg, int Offset,
                            unsigned Count) {
  K.Hints.push_back(
      {unsigned(K.Code.size()),
       Binding{LastName + 1, Count, Where, uint8_t(Reg), Offset}});
  NamedNumber Names;
  while (Names.size() < Count)
    Names.push_back(++LastName);
  return Names;
}

NamedNumber Assembler::nameFrame(unsigned Offset, unsigned Count) {
  return name(Binding::Kind::Stack, 0, int(Offset) + 1 - int(Depth), Count);
}

void Assembler::hint(HintKind What) {
  K.Hints.push_back({unsigned(K.Code.size()), std::move(What)});
}

void Assembler::invariant(Invariant Holds) {
  if (!K.Spec.LengthReg)
    return;
  assert(K.Code.back().Op == Opcode::Label && "no loop begins here");
  Holds.Label = K.Code.back().Imm;
  K.Invariants.push_back(std::make_shared<const Invariant>(std::move(Holds)));
}

void Assembler::landmark(const Landmark &Here) {
  if (!K.Spec.LengthReg)
    return;
  here();
  Invariant Mark;
  Mark.Marks = Here;
  invariant(std::move(Mark));
}

static std::optional<Opcode> opposite(Opcode Branch) {
  for (auto [One, Other] : {std::pair(Opcode::Breq, Opcode::Brne),
                            std::pair(Opcode::Brcs, Opcode::Brcc),
                            std::pair(Opcode::Brts, Opcode::Brtc)})
    if (Branch == One || Branch == Other)
      return Branch == One ? Other : One;
  return std::nullopt;
}

/// Turns each branch that is out of reach into one around a jump.
void Assembler::relaxBranches() {
  for (bool Changed = true; std::exchange(Changed, false);) {
    std::vector<int> Word{0};
    DenseMap<int, int> LabelWord;
    for (const Instr &I : K.Code) {
      if (I.Op == Opcode::Label)
        LabelWord[I.Imm] = Word.back();
      Word.push_back(Word.back() + int(sizeInBytes(I)) / 2);
    }
    for (unsigned At = K.Code.size(); At-- > 0;) {
      Instr Branch = K.Code[At];
      std::optional<Opcode> Opposite = opposite(Branch.Op);
      if (!Opposite || isInt<7>(LabelWord[Branch.Imm] - Word[At + 1]))
        continue;
      int Past = newLabel();
      K.Code[At] = {*Opposite, 0, 0, Past};
      K.Code.insert(K.Code.begin() + At + 1, {{Opcode::Rjmp, 0, 0, Branch.Imm},
                                              {Opcode::Label, 0, 0, Past}});
      for (Hint &Each : K.Hints)
        Each.Position += Each.Position > At ? 2 : 0;
      for (Phase &Each : K.Phases)
        Each.Position += Each.Position > At ? 2 : 0;
      Changed = true;
    }
  }
}

Kernel Assembler::finish() {
  relaxBranches();
  K.Price.Cycles = uint64_t(Cycles);
  K.Price.Bytes = totalBytes(&K);
  return std::move(K);
}

Kernel karat::withoutSaves(Kernel K) {
  // The pushes that come first, and their pops just before the one `ret`.
  unsigned Count = 0, Return = K.Code.size() - 1;
  for (; 2 * Count + 1 < Return; ++Count) {
    const Instr &Push = K.Code[Count], &Pop = K.Code[Return - 1 - Count];
    if (Push.Op != Opcode::Push || Pop.Op != Opcode::Pop || Push.Rd != Pop.Rd ||
        (K.Spec.Scratch & regMask(Push.Rd)))
      break;
    K.Spec.Scratch |= regMask(Push.Rd);
    K.Price.Cycles -= cycles(Push, K.Spec.Target) + cycles(Pop, K.Spec.Target);
    K.Price.Bytes -= sizeInBytes(Push) + sizeInBytes(Pop);
    --K.Price.Stack;
  }
  K.Code.erase(K.Code.begin() + Return - Count, K.Code.begin() + Return);
  K.Code.erase(K.Code.begin(), K.Code.begin() + Count);
  auto Move = [&](unsigned &Position) {
    Position = std::clamp(Position, Count, Return - Count) - Count;
  };
  for (Hint &Each : K.Hints) {
    Move(Each.Position);
    if (auto *B = std::get_if<Binding>(&Each.What);
        B && B->Where == Binding::Kind::Stack)
      B->Offset += int(Count);
  }
  for (Phase &Each : K.Phases)
    Move(Each.Position);
  return K;
}

unsigned karat::totalBytes(ArrayRef<const Kernel *> Kernels) {
  SmallPtrSet<const Kernel *, 16> Seen;
  unsigned Bytes = 0;
  for (const Kernel *Root : Kernels)
    for (const Kernel *Each : functionsOf(*Root)) {
      if (!Seen.insert(Each).second)
        continue;
      // The price of a kernel that calls nothing is its own, and saves
      // counting.
      if (Each->Callees.empty() && Each->Price.Bytes)
        Bytes += Each->Price.Bytes;
      else
        for (const Instr &I : Each->Code)
          Bytes += sizeInBytes(I);
    }
  return Bytes;
}

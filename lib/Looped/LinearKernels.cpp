// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each operation is a step that does a few bytes, and hands the next one a
// carry: in the flag if it is a bit, and otherwise in registers. Straight-line
// code leaves those wherever they end up; a loop moves them back after each
// round.

#include "Looped/LinearKernels.h"
#include "AVR/Sequences.h"
#include "Looped/AnyLengthPass.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;
using Kind = LinearOp::Kind;
/// The registers of a number, lowest first.
using Regs = SmallVector<unsigned, 8>;

constexpr unsigned ResultPointer = RegZ, FirstPointer = RegX,
                   SecondPointer = RegY;
/// A one-byte factor multiplies this many bytes in a step, which takes the
/// fewest cycles for each.
constexpr unsigned RowBytes = 3;

static Regs regsOf(const Operand &O) {
  Regs All;
  for (unsigned I = 0; I < O.bytes(); ++I)
    All.push_back(O.Reg + I);
  return All;
}

static unsigned bytesFor(uint64_t Max) { return divideCeil(bit_width(Max), 8); }

namespace {

/// The registers that hold nothing. Those that need no saving go first.
class FreeRegisters {
public:
  explicit FreeRegisters(RegMask Free) : Free(Free) {}

  unsigned takePair() {
    assert(wholePairs() && "no free pair");
    unsigned Reg = Log2_32(wholePairs());
    Free &= ~regMask(Reg, 2);
    return Reg;
  }
  unsigned take() {
    assert(Free && "no free register");
    RegMask Among = Free & CallClobbered ? Free & CallClobbered : Free;
    if (RegMask Lone = Among & ~(3 * wholePairs()))
      Among = Lone;
    unsigned Reg = Log2_32(Among);
    Free &= ~regMask(Reg);
    return Reg;
  }
  void release(ArrayRef<unsigned> Done) {
    for (unsigned Reg : Done)
      Free |= regMask(Reg) & ~Kept;
  }
  /// From now on release() passes over \p Home.
  void keep(ArrayRef<unsigned> Home) {
    for (unsigned Reg : Home)
      Kept |= regMask(Reg);
  }
  unsigned unsaved() const { return popcount(Free & CallClobbered); }

private:
  RegMask wholePairs() const { return Free & Free >> 1 & 0x55555555; }

  RegMask Free, Kept = 0;
};

class Emitter {
public:
  Emitter(Assembler &A, const LinearOp &L, unsigned Stride)
      : A(A), L(L), Spec(A.contract()), Stride(Stride) {}

  void run();

private:
  bool isLooped() const { return !L.Length || *L.Length > Stride; }
  void enter();
  void loadFactor(const Operand &K);
  void loop();
  Invariant invariantAt(const Index &Offset) const;
  void block(unsigned Bytes);
  void moveInto(ArrayRef<unsigned> To, ArrayRef<unsigned> From);
  Opcode linkOfChain(bool First) const;

  void flagStep();
  void wordStep(unsigned Bytes);
  void swapStep(unsigned Bytes);
  void moveStep();
  void productStep(unsigned Bytes);
  void advanceSecond();
  void accumulate(Regs &Sum, unsigned Column, unsigned Count, uint64_t Max,
                  function_ref<unsigned(unsigned)> Byte);

  Assembler &A;
  const LinearOp &L;
  const Contract Spec;
  const unsigned Stride;
  /// The pairs that walk through memory, each with the argument it starts at.
  SmallVector<std::pair<unsigned, unsigned>, 3> Pointers;
  FreeRegisters Pool{0};
  unsigned ZeroReg = 1, Counter = 0;
  /// For a run-time length, the count of the bytes beyond whole strides.
  unsigned OddBytes = 0;
  /// The bytes past SecondPointer that were read by displacement.
  unsigned SecondOffset = 0;

  Regs Factor, Carry;
  uint64_t FactorMax = 0, CarryMax = 0;
  /// One chain runs through the whole operation. Carry is then what is left of
  /// the word, and Started says that the flag counts too.
  bool InFlag = false, Started = false;
};

} // namespace

/// Copies all at once; zeros stand for what \p From lacks. It keeps the carry.
void Emitter::moveInto(ArrayRef<unsigned> To, ArrayRef<unsigned> From) {
  SmallVector<std::pair<uint8_t, uint8_t>> Moves;
  for (auto [Into, Source] : zip(To, From))
    Moves.emplace_back(Into, Source);
  A.emit(parallelMove(Moves, /*Free=*/regMask(0)));
  for (size_t I = From.size(); I < To.size(); ++I)
    A.clear(To[I]);
}

Opcode Emitter::linkOfChain(bool First) const {
  if (L.subtracts() && !L.multiplies())
    return First ? Opcode::Sub : Opcode::Sbc;
  return First ? Opcode::Add : Opcode::Adc;
}

void Emitter::flagStep() {
  unsigned Byte = Pool.take(), Other = ZeroReg;
  A.op(Opcode::LdInc, Byte, FirstPointer);
  if (L.pointers() == 3) {
    A.op(Opcode::LdInc, Other = 0, SecondPointer);
  } else if (!Carry.empty()) {
    Other = Carry.front();
    Carry.erase(Carry.begin());
  }
  A.op(linkOfChain(!std::exchange(Started, true)), Byte, Other);
  A.op(Opcode::StInc, Byte, ResultPointer);
  Pool.release(Byte);
}

/// One chain for the word, and one for the second operand. What is left of the
/// word and the two carries make the next word.
void Emitter::wordStep(unsigned Bytes) {
  Regs Sum;
  for (unsigned I = 0; I < Bytes; ++I) {
    Sum.push_back(Pool.take());
    A.op(Opcode::LdInc, Sum[I], FirstPointer);
    A.op(linkOfChain(I == 0), Sum[I], I < Carry.size() ? Carry[I] : ZeroReg);
  }
  Regs Next(ArrayRef(Carry).drop_front(std::min<size_t>(Bytes, Carry.size())));
  Next.push_back(Carry.front());
  A.clear(Next.back());
  Carry = Next;
  auto KeepFlag = [&] {
    for (unsigned Reg : Carry)
      A.op(Opcode::Adc, Reg, ZeroReg);
  };
  KeepFlag();
  if (L.pointers() == 3) {
    for (auto [I, Reg] : enumerate(Sum)) {
      A.op(Opcode::LdInc, 0, SecondPointer);
      A.op(linkOfChain(I == 0), Reg, 0);
    }
    KeepFlag();
  }
  for (unsigned Reg : Sum)
    A.op(Opcode::StInc, Reg, ResultPointer);
  Pool.release(Sum);
}

/// t = (b - a) & mask; a += t; b -= t. Two bytes share the copy.
void Emitter::swapStep(unsigned Bytes) {
  unsigned Own = Pool.takePair(), Other = Pool.takePair(), T = Pool.takePair();
  A.transfer(Opcode::Ld, Own, Bytes, ResultPointer);
  A.transfer(Opcode::Ld, Other, Bytes, SecondPointer);
  A.op(Bytes == 2 ? Opcode::Movw : Opcode::Mov, T, Other);
  for (unsigned I = 0; I < Bytes; ++I) {
    A.op(Opcode::Sub, T + I, Own + I);
    A.op(Opcode::And, T + I, Carry.front());
    A.op(Opcode::Add, Own + I, T + I);
    A.op(Opcode::Sub, Other + I, T + I);
  }
  A.transfer(Opcode::StInc, Own, Bytes, ResultPointer);
  A.transfer(Opcode::StInc, Other, Bytes, SecondPointer);
  Pool.release({Own, Own + 1, Other, Other + 1, T, T + 1});
}

/// r += (a - r) & mask.
void Emitter::moveStep() {
  unsigned Own = Pool.take();
  A.op(Opcode::Ld, Own, ResultPointer);
  A.op(Opcode::LdInc, 0, FirstPointer);
  A.op(Opcode::Sub, 0, Own);
  A.op(Opcode::And, 0, Carry.front());
  A.op(Opcode::Add, Own, 0);
  A.op(Opcode::StInc, Own, ResultPointer);
  Pool.release(Own);
}

/// Adds \p Count bytes from \p Column up. The sum is then at most \p Max, which
/// is why the last carry is zero.
void Emitter::accumulate(Regs &Sum, unsigned Column, unsigned Count,
                         uint64_t Max, function_ref<unsigned(unsigned)> Byte) {
  if (!Count)
    return;
  for (unsigned I = Column, End = std::max<size_t>(bytesFor(Max), Sum.size());
       I < End; ++I) {
    if (I == Sum.size()) {
      Sum.push_back(Pool.take());
      A.clear(Sum.back());
    }
    A.op(linkOfChain(I == Column), Sum[I],
         I - Column < Count ? Byte(I - Column) : ZeroReg);
  }
}

/// A byte times a row: the factor times \p Bytes of the operand, or else one
/// byte of the operand times a longer factor. The products in even columns do
/// not overlap, so they are only moved. The chain that adds column 1 has room
/// for a byte in column 0, and one more chain adds the other addend. To
/// subtract the product, that addend and the sum are complemented.
void Emitter::productStep(unsigned Bytes) {
  bool Long = Factor.size() > 1;
  unsigned Row = Long ? Factor.size() : Bytes;
  unsigned Multiplier = Long ? Pool.take() : Factor.front();
  if (SecondOffset + Bytes > MaxDisplacement)
    advanceSecond();
  bool Increments = Bytes == 1 && SecondOffset == 0;
  auto Load = [&](unsigned Into, unsigned Index) {
    A.emit({Increments ? Opcode::LdInc : Opcode::Ld, uint8_t(Into),
            SecondPointer, int(SecondOffset + Index)});
  };
  auto Multiply = [&](unsigned Column) {
    if (!Long)
      Load(0, Column);
    A.op(Opcode::Mul, Long ? Factor[Column] : 0, Multiplier);
  };
  if (Long)
    Load(Multiplier, 0);
  const bool HasFirst = L.pointers() == 3, FirstRides = Long && HasFirst;
  auto LoadFirst = [&](unsigned Into) {
    A.op(Opcode::LdInc, Into, FirstPointer);
    if (L.subtracts())
      A.op(Opcode::Com, Into);
    return Into;
  };

  Regs Sum;
  for (unsigned Column = 0; Column < Row; Column += 2) {
    Multiply(Column);
    unsigned Pair = Pool.takePair();
    A.copyPair(Pair, 0);
    Sum.append({Pair, Pair + 1});
  }
  uint64_t OperandMax = maxUIntN(uint64_t{8} * Bytes);
  uint64_t Max = OperandMax * FactorMax;
  bool CarryRides = !Long && Row > 1 && Carry.size() == 1;
  Max += FirstRides ? OperandMax : CarryRides ? CarryMax : 0;
  if (Row > 1) {
    Regs Addend{0, 1};
    if (FirstRides || CarryRides)
      Addend.insert(Addend.begin(),
                    FirstRides ? LoadFirst(Pool.take()) : Carry.front());
    Multiply(1);
    accumulate(Sum, RowBytes - Addend.size(), Addend.size(),
               std::min<uint64_t>(Max, UINT32_MAX),
               [&](unsigned I) { return Addend[I]; });
    Pool.release(ArrayRef(Addend).drop_back(2));
  }
  if (Row > RowBytes) {
    Multiply(RowBytes);
    accumulate(Sum, RowBytes, 2, Max, [](unsigned I) { return I; });
  }
  if (Long)
    Pool.release(Multiplier);
  SecondOffset += Increments ? 0 : Bytes;

  if (!CarryRides) {
    accumulate(Sum, 0, Carry.size(), Max += CarryMax,
               [&](unsigned I) { return Carry[I]; });
    Pool.release(Carry);
  }
  if (!Long && HasFirst) {
    // `com` would break the chain.
    Regs Early;
    while (L.subtracts() && Early.size() < Bytes)
      Early.push_back(LoadFirst(Pool.take()));
    accumulate(Sum, 0, Bytes, Max += OperandMax, [&](unsigned I) {
      return Early.empty() ? LoadFirst(0) : Early[I];
    });
    Pool.release(Early);
  }
  for (unsigned Reg : ArrayRef(Sum).take_front(Bytes)) {
    if (L.subtracts())
      A.op(Opcode::Com, Reg);
    A.op(Opcode::StInc, Reg, ResultPointer);
    Pool.release(Reg);
  }
  Carry.assign(Sum.begin() + Bytes, Sum.end());
  CarryMax = Max >> (8 * Bytes);
}

void Emitter::advanceSecond() {
  A.addToPair(SecondPointer, int(std::exchange(SecondOffset, 0)));
}

void Emitter::block(unsigned Bytes) {
  while (Bytes) {
    unsigned Count = 1;
    if (InFlag)
      flagStep();
    else if (L.What == Kind::Swap)
      swapStep(Count = std::min(Bytes, 2U));
    else if (L.What == Kind::Move)
      moveStep();
    else if (!L.multiplies())
      wordStep(Count = std::min(Bytes, Pool.unsaved()));
    else
      productStep(Count = Factor.size() > 1 ? 1 : std::min(Bytes, RowBytes));
    Bytes -= Count;
  }
}

void Emitter::loop() {
  // A word that goes into the flag's chain is used up first.
  unsigned Peeled = InFlag ? Carry.size() : 0;
  block(Peeled);
  if (InFlag && !std::exchange(Started, true))
    A.op(Opcode::Clc);
  while (Carry.size() < Factor.size()) {
    Carry.push_back(Pool.take());
    A.clear(Carry.back());
  }
  const Regs Home = Carry;
  Pool.keep(Home);
  auto Round = [&](unsigned Bytes) {
    CarryMax = maskTrailingOnes<uint64_t>(8 * Home.size());
    block(Bytes);
    advanceSecond();
    moveInto(Home, Carry);
    Pool.release(std::exchange(Carry, Home));
  };
  if (L.Length) {
    A.overBytes(*L.Length - Peeled, Stride, Counter, Round);
    return;
  }
  AnyLengthPass{Counter, Stride, OddBytes}.run(
      A, [&](const Index &Done) { return invariantAt(Done); },
      [&](unsigned Bytes, const Index &) {
        if (Bytes > 1)
          Pool.release(OddBytes);
        Round(Bytes);
      });
}

/// What holds when \p Offset bytes are done.
Invariant Emitter::invariantAt(const Index &Offset) const {
  Invariant Holds{0, 0, {}};
  for (auto [Pointer, Argument] : Pointers)
    Holds.Counters.push_back({Pointer, 2, symbols::pointer(Argument) + Offset});
  int Sign = L.subtracts() ? -1 : 1;
  if (InFlag)
    Holds.Carries.push_back({{Invariant::CarryFlag}, Offset, Sign});
  else if (!Spec.as<Swap>())
    Holds.Carries.push_back({to_vector<12>(Carry), Offset, Sign});
  Holds.Done.Written = {{below(symbols::i(), Offset)}};
  return Holds;
}

void Emitter::loadFactor(const Operand &K) {
  if (K.Where == Operand::Kind::Registers) {
    Factor = regsOf(K);
    FactorMax = maxUIntN(K.Bits);
    return;
  }
  FactorMax = K.Value.getZExtValue();
  for (unsigned I = 0; I < K.bytes(); ++I) {
    Factor.push_back(Pool.take());
    A.imm(Opcode::Ldi, Factor.back(), uint8_t(FactorMax >> (8 * I)));
  }
}

void Emitter::enter() {
  const Term &Second = Spec.Terms[L.What != Kind::Multiply],
             &Last = Spec.Terms.back();
  const Operand &Word = Spec.as<Swap>() ? Last.B.value_or(Last.A) : Last.A;
  Pointers = {{ResultPointer, Spec.Result.Reg}};
  if (!Spec.as<Swap>() && L.What != Kind::Multiply)
    Pointers.emplace_back(FirstPointer, Spec.Terms.front().A.Reg);
  if (Second.A.Where == Operand::Kind::Memory)
    Pointers.emplace_back(L.What == Kind::Move ? FirstPointer : SecondPointer,
                          Second.A.Reg);
  for (auto [Pointer, Argument] : Pointers)
    A.copyPair(Pointer, Argument);

  RegMask Taken = Second.B ? Second.B->regs() : 0;
  if (L.WordBits) {
    Carry = regsOf(Word);
    CarryMax = maxUIntN(Word.Bits);
    Taken |= Word.regs();
  }
  if (Spec.LengthReg)
    Taken |= regMask(Counter = *Spec.LengthReg, 2);
  Pool = FreeRegisters(regMask(2, L.What == Kind::Swap ? 26 : 24) & ~Taken);
  if (L.Length && isLooped())
    Counter = Pool.take();
  if (!L.Length && Stride > 1)
    AnyLengthPass{Counter, Stride, OddBytes = Pool.take()}.prepare(A);

  if (Spec.as<Swap>()) {
    A.op(Opcode::Neg, Word.Reg);
  } else if (Second.B) {
    loadFactor(*Second.B);
    A.clear(ZeroReg = Pool.take());
  } else if (L.pointers() == 2) {
    InFlag = L.Length >= Carry.size();
  } else if (L.WordBits <= 1) {
    InFlag = true;
    if (L.WordBits)
      A.op(Opcode::Lsr, Carry.pop_back_val());
    Started = L.WordBits;
  }
}

void Emitter::run() {
  enter();
  if (isLooped())
    loop();
  else
    block(L.Length.value_or(0));
  const auto *Returned = Spec.as<WithCarry>();
  if (!Returned)
    return;
  moveInto(regsOf(Returned->High), Carry);
  if (InFlag)
    A.op(Opcode::Adc, Returned->High.Reg, ZeroReg);
}

Kernel karat::linearKernel(const LinearOp &L, unsigned Stride) {
  Assembler A(L.contract(),
              L.Length && *L.Length <= Stride ? "one pass" : "one looped pass");
  A.saving([&] { Emitter(A, L, Stride).run(); });
  A.op(Opcode::Ret);
  return A.finish();
}

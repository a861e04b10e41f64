// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulate/KernelRunner.h"
#include "Simulate/Encoder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace karat;
using namespace llvm;

/// The bytes that an interrupt is taken to push.
constexpr unsigned InterruptFrame = 4;
constexpr unsigned LongestMaskedCycles = 8;
constexpr uint64_t MaxCycles = 5'000'000;
constexpr unsigned IOStart = 0x20;

SmallVector<Operand> karat::inputsOf(const Contract &Spec) {
  SmallVector<Operand> Inputs;
  for (const Operand *O : Spec.inputs())
    if (!is_contained(Inputs, *O))
      Inputs.push_back(*O);
  return Inputs;
}

Kernel karat::withLengthSet(Kernel K, unsigned N) {
  if (std::optional<uint8_t> Reg = K.Spec.LengthReg) {
    // Only the upper registers take a constant.
    uint8_t Via = UpperRegs & regMask(*Reg) ? *Reg : RegZ;
    if (Via != *Reg)
      K.Code.insert(K.Code.begin(), {Opcode::Movw, *Reg, Via});
    K.Code.insert(K.Code.begin(),
                  {{Opcode::Ldi, Via, 0, static_cast<uint8_t>(N)},
                   {Opcode::Ldi, static_cast<uint8_t>(Via + 1), 0,
                    static_cast<uint8_t>(N >> 8)}});
    K.Spec.Scratch |= regMask(*Reg, 2);
    K.Spec = K.Spec.atLength(N);
  }
  return K;
}

static APInt readNumber(ArrayRef<uint8_t> Bytes) {
  APInt Value(8 * Bytes.size(), 0);
  for (auto [Index, Byte] : enumerate(Bytes))
    Value.insertBits(Byte, 8 * Index, 8);
  return Value;
}

static std::string hex(const APInt &Value) {
  return "0x" + toString(Value, 16, false, false, /*UpperCase=*/false);
}

KernelRunner::KernelRunner(const Contract &Spec, Machine Core, uint64_t Seed)
    : Spec(Spec), Inputs(inputsOf(Spec)), M(std::move(Core)), Random(Seed) {
  for (uint8_t &Byte : M.data().drop_front(M.ramStart()))
    Byte = Random.below(256);
}

Expected<KernelRunner> KernelRunner::create(const Kernel &K, uint64_t Seed) {
  if (Error E = K.Spec.validate())
    return E;
  Expected<std::vector<uint8_t>> Image = encode(K);
  if (!Image)
    return Image.takeError();
  Expected<Machine> M =
      Machine::create(K.Spec.Target.LongPC ? "atmega2560" : "atmega1284p");
  if (!M)
    return M.takeError();
  if (Error E = M->loadFlash(*Image))
    return E;
  return KernelRunner(K.Spec, std::move(*M), Seed);
}

unsigned KernelRunner::addressOf(const Operand &O) const {
  return O.Where == Operand::Kind::Memory ? Pointers[O.Reg] + O.Offset : O.Reg;
}

void KernelRunner::placeObjects() {
  unsigned Sizes[NumRegs] = {}, Largest = 0;
  auto Cover = [&](const Operand &O) {
    if (O.Where != Operand::Kind::Memory)
      return;
    Sizes[O.Reg] = std::max(Sizes[O.Reg], O.Offset + O.bytes());
    Largest = std::max(Largest, Sizes[O.Reg]);
  };
  for_each(Inputs, Cover);
  Cover(Spec.Result);

  bool Overlap =
      Spec.MayOverlap && !Spec.as<Reduction>() && Random.below(4) != 0;
  unsigned Base = ObjectsEnd = M.ramStart() + 256 + Random.below(256);
  for (unsigned Reg = 0; Reg < NumRegs; ++Reg) {
    if (!Sizes[Reg])
      continue;
    Pointers[Reg] = Overlap ? Base + Random.below(2) * Random.below(Largest)
                            : ObjectsEnd + Random.below(8);
    ObjectsEnd = std::max(ObjectsEnd, Pointers[Reg] + Sizes[Reg]);
    support::endian::write16le(&M.data()[Reg], Pointers[Reg]);
  }
  for (unsigned Reg = 0; Spec.InPlace && Reg < NumRegs; ++Reg)
    if (Sizes[Reg] && Sizes[Reg] <= Sizes[Spec.Result.Reg] && Random.below(2))
      support::endian::write16le(&M.data()[Reg],
                                 Pointers[Reg] = Pointers[Spec.Result.Reg]);
  // A reduction's operands have bounds to keep, so only the result moves.
  if (Spec.MayOverlap && Spec.as<Reduction>() && Random.below(2)) {
    const Term &Only = Spec.Terms.front();
    Pointers[Spec.Result.Reg] =
        Pointers[(Only.B && Random.below(2) ? *Only.B : Only.A).Reg];
    support::endian::write16le(&M.data()[Spec.Result.Reg],
                               Pointers[Spec.Result.Reg]);
  }
  StackTop = M.data().size() - 1 - Random.below(256);
}

Expected<Measurement> KernelRunner::call() {
  MutableArrayRef<uint8_t> Data = M.data();
  const uint32_t Home = M.flashBytes() - 2;
  const unsigned Entry = StackTop - M.returnAddressBytes();
  for (unsigned I = 0; I < M.returnAddressBytes(); ++I)
    Data[StackTop - I] = (Home / 2) >> (8 * I);
  M.setSP(Entry);
  M.setPC(0);

  Measurement Seen;
  const bool Enabled = M.interruptsEnabled();
  const uint64_t Start = M.cycles();
  uint64_t LastEnabled = Start;
  bool HalfWritten = false;
  while (M.pc() != Home) {
    bool WasEnabled = M.interruptsEnabled();
    HalfWritten ^= Machine::writesStackPointer(M.wordAt(M.pc()));
    Seen.Trace = (Seen.Trace ^ M.pc()) * 0x100000001b3 + 1;
    const uint32_t PC = M.pc();
    const uint64_t Before = M.cycles();
    if (M.step() != Machine::State::Running || M.cycles() - Start > MaxCycles)
      return createStringError("the kernel does not return");
    if (Observer)
      Observer(PC, M.cycles() - Before);

    if (M.interruptsEnabled())
      LastEnabled = M.cycles();
    if (Enabled ? M.cycles() - LastEnabled > LongestMaskedCycles
                : M.interruptsEnabled())
      return createStringError("the interrupt flag was changed");
    // The newer cores hold interrupts off between the two halves themselves.
    bool Interruptible = WasEnabled && M.interruptsEnabled();
    if (HalfWritten &&
        (!Interruptible || Spec.Target.Family != CoreFamily::Classic))
      continue;
    if (M.sp() > StackTop || M.sp() < ObjectsEnd + InterruptFrame)
      return createStringError("the stack pointer left the stack");
    if (M.sp() < Entry)
      Seen.Stack = std::max(Seen.Stack, Entry - M.sp());
    if (Interruptible)
      std::fill(&Data[Entry - Seen.Stack + 1 - InterruptFrame],
                &Data[M.sp()] + 1, ~M.cycles());
  }
  if (M.interruptsEnabled() != Enabled)
    return createStringError("the interrupt flag was changed");
  if (M.sp() != StackTop)
    return createStringError("the stack pointer was changed");
  Seen.Cycles = M.cycles() - Start;
  return Seen;
}

Error KernelRunner::checkEffects(ArrayRef<uint8_t> Before, unsigned Stack) {
  std::vector<uint8_t> After = M.data().vec();
  auto Allow = [&](unsigned Address, unsigned Size) {
    copy(Before.slice(Address, Size), After.begin() + Address);
  };
  for (unsigned Reg = 0; Reg < NumRegs; ++Reg)
    if (Spec.Scratch & regMask(Reg))
      Allow(Reg, 1);
  for (const Operand &O : Spec.outputs())
    Allow(addressOf(O), O.bytes());
  Allow(IOStart + PortSPL, 3);
  unsigned Used = Stack + M.returnAddressBytes() + InterruptFrame;
  Allow(StackTop + 1 - Used, Used);
  if (Before == ArrayRef(After))
    return Error::success();
  size_t At = mismatch(Before, After).first - Before.begin();
  return At < NumRegs
             ? createStringError("r%zu was changed", At)
             : createStringError("memory at 0x%zx was written, outside the "
                                 "result and the stack",
                                 At);
}

Expected<Measurement> KernelRunner::run(ArrayRef<APInt> Values) {
  MutableArrayRef<uint8_t> Data = M.data();
  for (uint8_t &Byte : Data.take_front(NumRegs))
    Byte = Random.below(256);
  if (!(Spec.Scratch & regMask(1)))
    Data[1] = 0;
  M.setFlags(Random.below(128) | (Random.below(4) ? 0x80 : 0));
  placeObjects();
  if (ObjectsEnd + InterruptFrame + M.returnAddressBytes() >= StackTop)
    return createStringError("the operands do not fit the simulator's RAM");

  if (Spec.Result.Where == Operand::Kind::Memory)
    for (uint8_t &Byte :
         Data.slice(addressOf(Spec.Result), Spec.Result.bytes()))
      Byte = Random.below(256);
  for (auto [O, Value] : zip_equal(Inputs, Values)) {
    APInt Whole = Value.zextOrTrunc(8 * O.bytes());
    for (unsigned I = 0; I < O.bytes(); ++I)
      Data[addressOf(O) + O.position(I)] =
          Whole.extractBitsAsZExtValue(8, 8 * I);
  }
  // Operands may share bytes, so promises are kept, and values read, last.
  for (const Operand &O : Inputs)
    Data[addressOf(O) + O.bytes() - 1] &= 0xff >> (-O.Bits % 8);
  const std::vector<uint8_t> Before = Data.vec();
  auto BytesOf = [&](const Operand &O, ArrayRef<uint8_t> Memory) {
    std::vector<uint8_t> Bytes(O.bytes());
    for (auto [I, Byte] : enumerate(Bytes))
      Byte = Memory[addressOf(O) + O.position(I)];
    return Bytes;
  };
  auto Given = [&](const Operand &O) { return readNumber(BytesOf(O, Before)); };
  auto Explain = [&](Error E) {
    std::string Text = toString(std::move(E)) + ", for the operands";
    for (const Operand &O : Inputs)
      Text += " " + hex(Given(O));
    return createStringError(Twine(Text));
  };

  Expected<Measurement> Seen = call();
  if (!Seen)
    return Explain(Seen.takeError());
  std::vector<uint8_t> Outputs;
  for (const Operand &O : Spec.outputs())
    append_range(Outputs, BytesOf(O, Data));
  Seen->Result = readNumber(Outputs);
  if (APInt Right = Spec.evaluate(Given); Spec.canonical(Seen->Result) != Right)
    return Explain(createStringError("the result is " + hex(Seen->Result) +
                                     " instead of " + hex(Right)));
  if (Error E = checkEffects(Before, Seen->Stack))
    return Explain(std::move(E));
  return Seen;
}

/// Makes \p Values, one for each of \p Inputs, meet the demands of \p R.
static void suitToModulus(const Contract &Spec, const Reduction &R,
                          ArrayRef<Operand> Inputs,
                          MutableArrayRef<APInt> Values,
                          OperandSource &Source) {
  auto ValueOf = [&](const Operand &O) -> APInt & {
    return Values[find(Inputs, O) - Inputs.begin()];
  };
  APInt M = R.Modulus.Value;
  if (R.Inverse) {
    M = ValueOf(R.Modulus) |= 1;
    ValueOf(*R.Inverse) = negatedInverse(M, R.Inverse->Bits);
  }
  const Term &Only = Spec.Terms.front();
  for (const Operand *O : {&Only.A, Only.B ? &*Only.B : &Only.A}) {
    APInt Limit = M.zext(O->Bits) << (O->Bits - 8 * modulusBytes(Spec));
    if (R.What == Reduction::Kind::Full)
      ValueOf(*O) = Source.below(6) ? ValueOf(*O).urem(Limit) : Limit - 1;
  }
}

SmallVector<APInt> karat::drawInputs(const Contract &Spec, unsigned Run,
                                     OperandSource &Source) {
  SmallVector<Operand> Inputs = inputsOf(Spec);
  SmallVector<APInt> Values;
  for (const Operand &O : Inputs)
    Values.push_back(Run < 2 ? APInt::getLowBitsSet(O.Bits, Run * O.Bits)
                             : Source.next(O.Bits));
  if (const auto *R = Spec.as<Reduction>())
    suitToModulus(Spec, *R, Inputs, Values, Source);
  // A residue is most likely to be wrong near a multiple of the modulus.
  if (const auto *R = Spec.as<Residue>())
    for (APInt &Value : Values) {
      APInt M = R->Modulus.Value.zext(Value.getBitWidth());
      if (Run > 1 && !Source.below(4))
        Value = Value - Value.urem(M) + Source.below(3) - 1;
      if (R->needsReduced(Spec))
        Value = Value.urem(M);
    }
  return Values;
}

Expected<Measurement> karat::check(const Kernel &K, unsigned Runs,
                                   uint64_t Seed) {
  Expected<KernelRunner> Runner = KernelRunner::create(K, Seed);
  if (!Runner)
    return Runner.takeError();
  OperandSource Source(~Seed);
  Measurement Last;
  for (unsigned Run = 0; Run < Runs; ++Run) {
    Expected<Measurement> Seen = Runner->run(drawInputs(K.Spec, Run, Source));
    if (!Seen)
      return Seen;
    if (Run && Seen->Cycles != Last.Cycles)
      return createStringError(
          "time depends on the operands: " + Twine(Last.Cycles) + " or " +
          Twine(Seen->Cycles) + " cycles");
    if (Run && K.Spec.Time == Timing::BranchFree && Seen->Trace != Last.Trace)
      return createStringError("a branch depends on the operands");
    Seen->Stack = std::max(Seen->Stack, Last.Stack);
    Last = std::move(*Seen);
  }
  return Last;
}

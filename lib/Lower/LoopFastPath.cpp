// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A fast path reads all that it needs, then computes, then writes its outputs
// in the order that the region had.

#include "Lower/LoopFastPath.h"
#include "Lower/MemoryCall.h"
#include "MatchLoops/LoopIdiom.h"
#include "Operations/Operations.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;
using Op = Word::Op;

static bool overwrites(const Output &O, const LimbNumber &N) {
  return N.isPlain() && N.Home->overlaps(O.To);
}

const Output *limbs::directOutput(const Instance &I) {
  const Output *O = I.What.plainResult();
  bool Safe = O && !I.Aliasing.NeedsOrder &&
              none_of(I.What.Operands,
                      [&](const LimbNumber &N) { return overwrites(*O, N); });
  return Safe ? O : nullptr;
}

FastPath::FastPath(ArrayRef<const Instance *> Instances)
    : Instances(Instances), Description(model().What.str()),
      Direct(directOutput(model())) {}

bool FastPath::accumulates(const LimbNumber &Addend) const {
  return Direct && Addend.isPlain() && Addend.Home->At == Direct->To.At &&
         Addend.bytes() <= model().What.resultBytes();
}

void FastPath::fuseAddends() {
  const Match &M = model().What;
  for (const LimbNumber &Addend : M.Addends)
    if (Direct && overwrites(*Direct, Addend) && !accumulates(Addend))
      Direct = nullptr;
  for (const LimbNumber &Addend : M.Addends) {
    if (!accumulates(Addend))
      Arguments.push_back(&Addend);
    uint8_t Pointer =
        pointerArgument(accumulates(Addend) ? 0 : Arguments.size());
    Spec->Terms.push_back(
        {Operand::memory(Pointer, 8 * Addend.bytes()), std::nullopt});
  }
}

void FastPath::addLater() {
  for (const LimbNumber &Addend : model().What.Addends) {
    unsigned Bytes = model().What.resultBytes(),
             Own = std::min(Bytes, Addend.bytes());
    AddedLater.push_back(
        {&Addend, {LinearOp{LinearOp::Kind::Add, Own}.contract()}});
    if (Own < Bytes)
      AddedLater.back().Specs.push_back(
          LinearOp{LinearOp::Kind::AddWord, Bytes - Own, /*WordBits=*/8}
              .contract());
    if (AddedLater.size() == 1 && accumulates(Addend))
      ResultApart = true;
    else if (Direct && overwrites(*Direct, Addend))
      Direct = nullptr;
  }
}

std::vector<Contract> FastPath::contracts() const {
  std::vector<Contract> All;
  if (Spec)
    All.push_back(*Spec);
  for (const Addition &Each : AddedLater)
    append_range(All, Each.Specs);
  return All;
}

namespace {

class FastPathEmitter : MemoryCall {
public:
  FastPathEmitter(const FastPath &S, IRBuilderBase &B, KernelPool &Pool)
      : MemoryCall(B, Pool), S(S), M(S.model().What), T(*S.model().Run) {}

  SmallVector<Value *> emit(Value *Length);

private:
  Value *pointer(Address At) { return offset(At.Base, At.Offset); }
  void readInputs(WordId W);
  Value *word(WordId W);
  Value *limb(const Slice &Part) {
    return field(word(Part.Of), Part.Low, Part.Bits);
  }
  Value *number(const LimbNumber &N, unsigned Bits);
  MemoryOperand operand(const LimbNumber &N);
  void computeInRegisters();
  void callKernels(Value *Length);
  Value *resultAt(unsigned Low, unsigned Bits);
  void write(const Output &O, Value *Stored);

  const FastPath &S;
  const Match &M;
  const Trace &T;
  DenseMap<WordId, Value *> Words;
  DenseMap<WordId, const Window *> Windows;
  DenseSet<WordId> Visited;
  /// A pointer to the result, or with no kernel its bits from the first window
  /// up.
  Value *Result = nullptr;
};

} // namespace

/// Loads what \p W needs from memory, while that is as it was.
void FastPathEmitter::readInputs(WordId W) {
  if (W == NoWord || Windows.contains(W) || !Visited.insert(W).second)
    return;
  if (T.Graph[W].What == Op::Input)
    word(W);
  for (WordId Operand : T.Graph[W].operands())
    readInputs(Operand);
}

Value *FastPathEmitter::word(WordId W) {
  if (Value *Known = Words.lookup(W))
    return Known;
  const Word &N = T.Graph[W];
  if (const Window *Part = Windows.lookup(W))
    return Words[W] = field(resultAt(Part->Low, Part->Bits), 0, N.bits());
  SmallVector<Value *, 3> Args;
  for (WordId Operand : N.operands())
    if (Operand != NoWord)
      Args.push_back(word(Operand));
  auto Compute = [&]() -> Value * {
    switch (N.What) {
    case Op::Constant:
      return B.getInt(N.Values[0]);
    case Op::Input: {
      const Source &From = T.Sources.at(W);
      return From.Outside ? field(From.Outside, 0, N.bits())
                          : load(pointer(From.At), N.bits() / 8);
    }
    case Op::Add:
      return B.CreateAdd(Args[0], Args[1]);
    case Op::Sub:
      return B.CreateSub(Args[0], Args[1]);
    case Op::Mul:
      return B.CreateMul(Args[0], Args[1]);
    case Op::And:
      return B.CreateAnd(Args[0], Args[1]);
    case Op::Or:
      return B.CreateOr(Args[0], Args[1]);
    case Op::Xor:
      return B.CreateXor(Args[0], Args[1]);
    case Op::Shl:
      return B.CreateShl(Args[0], Args[1]);
    case Op::LShr:
      return B.CreateLShr(Args[0], Args[1]);
    case Op::AShr:
      return B.CreateAShr(Args[0], Args[1]);
    case Op::ZExt:
    case Op::Trunc:
      return field(Args[0], 0, N.bits());
    case Op::SExt:
      return B.CreateSExt(Args[0], B.getIntNTy(N.bits()));
    case Op::Less:
      return B.CreateICmpULT(Args[0], Args[1]);
    case Op::Equal:
      return B.CreateICmpEQ(Args[0], Args[1]);
    case Op::Select:
      return B.CreateSelect(Args[0], Args[1], Args[2]);
    }
    llvm_unreachable("an unknown operation");
  };
  Value *V = Compute();
  return Words[W] = V;
}

Value *FastPathEmitter::number(const LimbNumber &N, unsigned Bits) {
  if (N.isPlain())
    return field(load(pointer(N.Home->At), N.bytes()), 0, Bits);
  unsigned Low = 0, Own = 8 * N.bytes();
  Value *Total = nullptr;
  for (const Slice &Part : N.Parts) {
    Value *Limb = field(limb(Part), 0, Own);
    Total = Total ? B.CreateOr(Total, B.CreateShl(Limb, Low)) : Limb;
    Low += Part.Bits;
  }
  return field(Total, 0, Bits);
}

MemoryOperand FastPathEmitter::operand(const LimbNumber &N) {
  if (N.Home)
    return {N.bytes(), pointer(N.Home->At), N.Home->ReversedLimb};
  MemoryOperand Loose{N.bytes()};
  for (const Slice &Part : N.Parts)
    Loose.Pieces.push_back(limb(Part));
  return Loose;
}

void FastPathEmitter::computeInRegisters() {
  unsigned Bits = 8 * PowerOf2Ceil(M.resultBytes()),
           Low = M.Windows.front().Low;
  Value *X = number(M.Operands.front(), Bits);
  Result = B.CreateBinOp(
      Instruction::BinaryOps(M.Idiom->StepOpcode), X,
      M.Operands.size() == 1 ? X : number(M.Operands.back(), Bits));
  markExamined(*cast<Instruction>(Result));
  for (const LimbNumber &Addend : M.Addends)
    Result = B.CreateAdd(Result, number(Addend, Bits));
  Result = field(Result, Low, 8 * M.resultBytes() - Low);
}

void FastPathEmitter::callKernels(Value *Length) {
  Value *Total = S.Direct && !S.ResultApart
                     ? pointer(S.Direct->To.At)
                     : slot(std::max(M.resultBytes(), S.Spec->Result.bytes()));
  Result = S.Direct && S.ResultApart ? pointer(S.Direct->To.At) : Total;
  SmallVector<Value *> Args = {Total}, Addends;
  for (const LimbNumber *N : S.Arguments)
    Args.push_back(pointerTo(operand(*N), S.PaddedBytes));
  for (const FastPath::Addition &Each : S.AddedLater)
    Addends.push_back(pointerTo(operand(*Each.Addend)));
  if (S.takesLength())
    Args.push_back(S.emitSize(B, M.Operands.front().bytes(), Length));

  ArrayRef<const Kernel *> Kernels = S.Kernels;
  call(*Kernels.consume_front(), Args);
  if (!Addends.empty())
    for (unsigned I = S.Spec->Result.bytes(); I < M.resultBytes(); ++I)
      store(B.getInt8(0), offset(Total, I));
  for (auto [Each, Addend] : zip_equal(S.AddedLater, Addends)) {
    Value *Carry = call(*Kernels.consume_front(), {Result, Total, Addend});
    if (int Done = int(Each.Addend->bytes()); Each.Specs.size() > 1)
      call(*Kernels.consume_front(),
           {offset(Result, Done), offset(Total, Done), Carry});
    Total = Result;
  }
  assert(Kernels.empty() && "a kernel was chosen but not called");
}

Value *FastPathEmitter::resultAt(unsigned Low, unsigned Bits) {
  if (!S.Spec)
    return field(Result, Low - M.Windows.front().Low, Bits);
  return field(load(offset(Result, Low / 8), divideCeil(Low % 8 + Bits, 8)),
               Low % 8, Bits);
}

void FastPathEmitter::write(const Output &O, Value *Stored) {
  Value *To = pointer(O.To.At);
  if (Stored && Stored->getType()->getIntegerBitWidth() != 8 * O.To.Bytes) {
    B.CreateMemSet(To, Stored, B.getInt16(O.To.Bytes), Align(1));
  } else if (Stored) {
    store(Stored, To);
  } else if (S.Spec) {
    copy(To, offset(Result, O.Position), O.To.Bytes, O.To.ReversedLimb);
  } else {
    unsigned Limb = O.To.ReversedLimb ? O.To.ReversedLimb : O.To.Bytes;
    for (unsigned Low = 0; Low < O.To.Bytes; Low += Limb)
      store(resultAt(8 * (O.Position + Low), 8 * Limb),
            offset(To, O.To.Bytes - Limb - Low));
  }
}

SmallVector<Value *> FastPathEmitter::emit(Value *Length) {
  for (const Window &W : M.Windows)
    Windows[W.Is] = &W;
  SmallVector<Event> Markers = findLifetimes(T, M.End.Events);
  for (const Event &E : Markers)
    if (E.What == Event::Kind::LifetimeStart)
      B.CreateLifetimeStart(E.At.Base);
  for (const Output &O : M.Outputs)
    readInputs(O.Word);
  for (const auto &[Old, Held] : M.LiveOuts)
    readInputs(Held.Word);

  if (S.Spec)
    callKernels(Length);
  else
    computeInRegisters();

  // What is still read of a result of run-time length is its top.
  if (S.takesLength())
    Result =
        offset(B.CreatePtrAdd(Result, S.emitSize(B, M.resultBytes(), Length)),
               -int(M.resultBytes()));
  SmallVector<Value *> LiveOuts, Stored;
  for (const auto &[Old, Held] : M.LiveOuts)
    LiveOuts.push_back(Held.Pointer.Base ? pointer(Held.Pointer)
                                         : word(Held.Word));
  for (const Output &O : M.Outputs)
    Stored.push_back(O.Word == NoWord ? nullptr : word(O.Word));
  for (auto [O, V] : zip_equal(M.Outputs, Stored))
    if (&O != S.Direct)
      write(O, V);

  for (const Event &E : Markers)
    if (E.What == Event::Kind::LifetimeEnd)
      Slots.push_back(E.At.Base);
  return LiveOuts;
}

Value *FastPath::emitSize(IRBuilderBase &B, unsigned Bytes,
                          Value *Length) const {
  assert((!takesLength() || Bytes % model().Lengths[0] == 0) &&
         "does not scale");
  if (!takesLength())
    return B.getInt16(Bytes);
  unsigned Scale = Bytes / model().Lengths[0];
  Value *Count = B.CreateZExtOrTrunc(Length, B.getInt16Ty());
  if (Scale == 1)
    return Count;
  return isPowerOf2_32(Scale) ? B.CreateShl(Count, Log2_32(Scale))
                              : B.CreateMul(Count, B.getInt16(Scale));
}

SmallVector<Value *> FastPath::emit(IRBuilderBase &B, Value *Length,
                                    KernelPool &Pool) const {
  return FastPathEmitter(*this, B, Pool).emit(Length);
}

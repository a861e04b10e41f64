// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Values, memory accesses and calls.

#include "MatchLoops/Helpers.h"
#include "MatchLoops/IRSemantics.h"
#include "MatchLoops/Tracer.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

constexpr unsigned MaxBytesTouched = 2600;

unsigned Length::bits() const {
  return From ? 16 : Is->getType()->getIntegerBitWidth();
}

Address limbs::placeOf(LoadInst &Load) {
  int64_t Offset = 0;
  Value *Base = GetPointerBaseWithConstantOffset(Load.getPointerOperand(),
                                                 Offset, Load.getDataLayout());
  return {Base, int(Offset)};
}

bool limbs::isAvailableAt(const Value *V, const Instruction *Start,
                          const DominatorTree &DT, unsigned Depth) {
  constexpr unsigned MaxDepth = 5;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || DT.dominates(I, Start))
    return true;
  return Depth < MaxDepth && !isa<PHINode>(I) && !I->mayReadOrWriteMemory() &&
         I->getOpcode() != Instruction::Mul &&
         isSafeToSpeculativelyExecute(I) &&
         all_of(
             I->operands(),
             [&](const Value *Operand) {
               return isAvailableAt(Operand, Start, DT, Depth + 1);
             });
}

Content Tracer::get(Value *V, unsigned Depth) {
  if (auto It = Values->find(V); It != Values->end())
    return It->second;
  if (inHelper() && !isa<Constant>(V))
    return {};
  Content C = outside(V, Depth);
  return (*Values)[V] = C;
}

Content Tracer::evaluate(const Operator &I, Getter Get) {
  return evaluateOperation(I, Get, G, Layout);
}

/// A value from before the region. It becomes a new input, unless it follows
/// from the lengths or is some bytes of another input.
Content Tracer::outside(Value *V, unsigned Depth) {
  constexpr unsigned MaxDepth = 10;
  Type *Ty = V->getType();
  if (auto *Int = dyn_cast<ConstantInt>(V); Int && Ty->isIntegerTy())
    return {G.constant(Int->getValue()), NoWord, {}};
  if (isa<UndefValue>(V) || !Ty->isIntOrPtrTy())
    return {};
  if (auto *Operation = dyn_cast<Operator>(V); Operation && Depth < MaxDepth) {
    Content C = evaluate(
        *Operation, [&](Value *Operand) { return get(Operand, Depth + 1); });
    if (C.Pointer.Base || (C.Word != NoWord && G.constantOf(C.Word)))
      return C;
    std::optional<Slice> S =
        C.Word != NoWord ? G.sliceOf(C.Word) : std::nullopt;
    if (S && S->Low % 8 == 0 && S->Bits % 8 == 0)
      return C;
  }
  if (Ty->isPointerTy())
    return {NoWord, NoWord, {V, 0}};
  unsigned Bits = Ty->getIntegerBitWidth();
  if (Bits > MaxWordBits)
    return {};
  unsigned Active =
      std::max(1U, computeKnownBits(V, Layout).countMaxActiveBits());
  WordId W = G.input(std::min<unsigned>(Bits, alignTo(Active, 8)));
  T.Sources[W].Outside = V;
  return {G.resize(W, Bits), NoWord, {}};
}

/// The optimizer may reach one array through two variables of an outer loop.
/// Each base is then known by the first of them that was used.
Address Tracer::canonical(Value *Base) {
  constexpr unsigned DistanceBits = 12;
  if (auto *It = Bases.find(Base); It != Bases.end())
    return It->second;
  Address Same = {Base, 0};
  ScalarEvolution *SE = Request.Evolution;
  for (const auto &[Old, Known] : Bases)
    if (SE && Known.Base == Old)
      if (auto Distance = SE->computeConstantDifference(SE->getSCEV(Base),
                                                        SE->getSCEV(Old));
          Distance && Distance->isSignedIntN(DistanceBits) &&
          !isa<AllocaInst>(Base) && !isa<AllocaInst>(Old))
        Same = Known + Distance->getSExtValue();
  return Bases[Base] = Same;
}

void Tracer::define(Instruction &I, const Content &C) {
  auto [Entry, IsNew] = Values->try_emplace(&I);
  if (IsNew && !inHelper())
    T.Defined.push_back(&I);
  if (InArm)
    InArm->try_emplace(&I, Entry->second);
  Entry->second = C;
}

std::optional<Address> Tracer::address(Value *Pointer, unsigned Bytes) {
  Address At = get(Pointer).Pointer;
  T.TooLong = Bytes > MaxBytesTouched || Memory.size() > MaxBytesTouched;
  if (!At.Base || get(Pointer).IsLimit || Dead.contains(At.Base))
    fail("an address is not a fixed distance from a pointer that exists before "
         "it");
  else if (Pointer->getType()->getPointerAddressSpace() != 0)
    fail("it reads flash");
  else if (T.TooLong)
    fail("it touches more memory than the analysis follows");
  else {
    Touched.insert(At.Base);
    return canonical(At.Base) + At.Offset;
  }
  return std::nullopt;
}

bool Tracer::access(Instruction &I) {
  if (I.isVolatile() || I.isAtomic())
    return fail("it has a volatile or atomic access");
  auto *Ty = dyn_cast<IntegerType>(getLoadStoreType(&I));
  if (!Ty || Ty->getBitWidth() % 8 || Ty->getBitWidth() > MaxWordBits)
    return fail("it loads or stores something other than limbs");
  unsigned Bytes = Ty->getBitWidth() / 8;
  std::optional<Address> At = address(getLoadStorePointerOperand(&I), Bytes);
  if (!At)
    return false;
  if (isa<LoadInst>(I)) {
    define(I, {Memory.read(*At, Bytes), NoWord, {}});
    return true;
  }
  WordId W = get(I.getOperand(0)).Word;
  if (W == NoWord)
    return fail("it stores a value that the analysis cannot follow");
  Memory.write(*At, Bytes, W);
  return true;
}

bool Tracer::transfer(MemIntrinsic &I) {
  WordId Length = get(I.getLength()).Word;
  if (I.isVolatile() || Length == NoWord || !G.constantOf(Length))
    return fail("it fills or copies memory of unknown size");
  unsigned Bytes = G.constantOf(Length)->getLimitedValue(UINT_MAX);
  if (Bytes == 0)
    return true;
  std::optional<Address> To = address(I.getRawDest(), Bytes);
  if (!To)
    return false;
  Budget -= Bytes;
  if (auto *Fill = dyn_cast<MemSetInst>(&I)) {
    WordId Byte = get(Fill->getValue()).Word;
    if (Byte != NoWord)
      Memory.write(*To, Bytes, Byte);
    return Byte != NoWord;
  }
  auto *Copy = dyn_cast<MemTransferInst>(&I);
  std::optional<Address> From =
      Copy ? address(Copy->getRawSource(), Bytes) : std::nullopt;
  if (From)
    Memory.copy(*To, *From, Bytes);
  return From.has_value();
}

bool Tracer::lifetime(LifetimeIntrinsic &I) {
  Value *Slot = I.getArgOperand(0);
  bool Starts = I.getIntrinsicID() == Intrinsic::lifetime_start;
  if (inHelper() || ArmDepth || !isa<AllocaInst>(Slot) ||
      !DT.dominates(Slot, Request.Start))
    return fail("a local array starts or ends its life at a place that the "
                "analysis cannot follow");
  bool IsDead = Dead.contains(Slot);
  if (Starts ? Touched.contains(Slot) && !IsDead : IsDead)
    return fail("a local array starts or ends its life at a place that the "
                "analysis cannot follow");
  // An array is undefined when its lifetime starts again, so it may keep its
  // bytes.
  if (!Dead.erase(Slot) && !Starts)
    Dead.insert(Slot);
  Touched.insert(Slot);
  T.Events.push_back(
      {Starts ? Event::Kind::LifetimeStart : Event::Kind::LifetimeEnd,
       {Slot, 0}});
  return true;
}

bool Tracer::call(CallInst &Call) {
  constexpr unsigned MaxCallDepth = 3;
  Function *Callee = Call.getCalledFunction();
  auto [Entry, IsNew] = Helpers.try_emplace(Callee);
  if (IsNew)
    Entry->second = isSmallHelper(Callee);
  if (!Entry->second || CallDepth == MaxCallDepth || Call.hasOperandBundles() ||
      Call.isMustTailCall())
    return fail("it calls " + (Callee ? Callee->getName() : "unknown code"));

  Frame Inner;
  for (auto [Parameter, Arg] : zip_equal(Callee->args(), Call.args()))
    Inner[&Parameter] = get(Arg);
  Frame *Outer = std::exchange(Values, &Inner);
  Definitions *OuterArm = std::exchange(InArm, nullptr);
  ++CallDepth;
  BasicBlock *Block = &Callee->front();
  ReturnInst *Return = nullptr;
  while (Block && executeBody(*Block)) {
    Return = dyn_cast<ReturnInst>(Block->getTerminator());
    Block = Return ? nullptr : leave(*Block->getTerminator());
  }
  Value *Returned = Return ? Return->getReturnValue() : nullptr;
  Content Result = Returned ? get(Returned) : Content();
  --CallDepth;
  InArm = OuterArm;
  Values = Outer;
  if (Return)
    define(Call, Result);
  return Return != nullptr;
}

bool Tracer::execute(Instruction &I) {
  --Budget;
  if (isa<LoadInst, StoreInst>(I))
    return access(I);
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    if (auto *Transfer = dyn_cast<MemIntrinsic>(Call))
      return transfer(*Transfer);
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(Call))
      return lifetime(*Marker);
    if (isa<AssumeInst, NoAliasScopeDeclInst>(Call))
      return true;
    if (!isa<IntrinsicInst>(Call))
      return call(*Call);
  }
  Content C = evaluate(cast<Operator>(I), [&](Value *V) { return get(V); });
  if (!C && isa<GetElementPtrInst>(I)) {
    if (inHelper() || !I.getType()->isPointerTy() ||
        !isAvailableAt(&I, Request.Start, DT))
      return fail("an address is not a fixed distance from a pointer that "
                  "exists before it");
    C.Pointer.Base = &I;
  }
  if (!C || (C.Word != NoWord && G.bits(C.Word) > MaxWordBits))
    return fail(
        Twine("the analysis does not know this use of the instruction ") +
        I.getOpcodeName());
  if (I.getOpcode() == Request.Idiom.StepOpcode && C.Word + 1 == G.size() &&
      !G[C.Word].IsStep) {
    Expected<bool> IsStep = Request.Idiom.isStep(G, G[C.Word]);
    if (!IsStep)
      return fail(toString(IsStep.takeError()));
    if (*IsStep)
      G.markStep(T.Steps.emplace_back(C.Word));
  }
  define(I, C);
  return true;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From a state to words, along the instructions, and back.

#include "MatchLoops/Induction/Step.h"
#include "MatchLoops/Helpers.h"
#include "MatchLoops/Induction/Balance.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Kind = Role::Kind;

WordId Step::wordFor(const Role &R, unsigned Bits) {
  if (Role Plain = R; std::exchange(Plain.Shift, 0))
    return G.shift(Word::Op::Shl, wordFor(Plain, Bits), R.Shift);
  if (R.What == Kind::Number || R.What == Kind::Pointer)
    return counter(R, Bits).Word;
  if (R.What == Kind::Alias && R.Bytes) {
    std::optional<Address> At = slotAt(R.Base, R.At, R.Bytes);
    return At ? G.resize(Slots[At->Offset / SlotBytes].Was, Bits)
              : G.input(Bits);
  }
  if (R.Base && !R.Bytes) {
    SaveAndRestore Where(Values, &frameOf(R.Base));
    const WordId W = get(R.Base).Word;
    return W == NoWord ? G.input(Bits) : G.resize(W, Bits);
  }

  // Values that never change need not be told apart.
  auto *Same = find_if(Inputs, [&](const auto &Old) {
    return (R.What == Kind::Limb || R.What == Kind::Fixed) &&
           Old.second.isLike(R) && Old.second.At == R.At;
  });
  unsigned Own = R.What == Kind::Limb    ? C.LimbBits
                 : R.What == Kind::Fixed ? 8 * R.Bytes
                 : R.hasWeight()         ? 1
                                         : Bits;
  while (!(R.Max < Dyadic::powerOfTwo(int(Own))))
    ++Own;
  const WordId W = Same != Inputs.end() ? Same->first : G.input(Own);
  Inputs.try_emplace(W, R);
  return G.resize(W, Bits);
}

Content Step::contentFor(const Role &R, Type *Ty) {
  if (R.What == Kind::Pointer)
    return counter(R, 16);
  if (!Ty->isIntegerTy() || Ty->getIntegerBitWidth() > MaxWordBits)
    return {};
  return {wordFor(R, Ty->getIntegerBitWidth()), NoWord, {}};
}

std::optional<Address> Step::slotAt(Value *Base, const Index &Offset,
                                    unsigned Bytes) {
  const Index End = Offset + Bytes;
  for (auto [Number, Old] : enumerate(Slots)) {
    const Stretch &S = Old.Bytes;
    if (S.Base != Base)
      continue;
    if (S.Low == Offset && S.High == End)
      return Address{Base, int(Number) * SlotBytes};
    if (!C.mayChange(Base) || P.Known.isAtMost(S.High, Offset) ||
        P.Known.isAtMost(End, S.Low))
      continue;
    if (P.Known.isEqual(S.Low, Offset) && P.Known.isEqual(S.High, End))
      return Address{Base, int(Number) * SlotBytes};
    P.require(false, "it reads or writes a limb in pieces");
    return std::nullopt;
  }

  auto Found = P.State.read(Base, Offset, End, P.Known);
  if (!P.require(Found && Found->size() == 1 && Bytes <= SlotBytes &&
                     is_contained({0, int(Bytes)}, Found->front().CellBytes),
                 "it reads or writes a limb in pieces"))
    return std::nullopt;
  Stretch &S = Found->front();
  if (S.Holds.What == Kind::Fixed && !S.CellBytes)
    S.Holds.Bytes = Bytes;
  const Address At{Base, int(Slots.size()) * SlotBytes};
  Slots.push_back({S, wordFor(S.Holds, 8 * Bytes)});
  Memory.assume(At, Slots.back().Was);
  return At;
}

std::optional<Address> Step::address(Value *Pointer, unsigned Bytes) {
  const std::optional<Role> To = counterIn(get(Pointer));
  if (!To || To->What != Kind::Pointer || To->IsLimit ||
      Pointer->getType()->getPointerAddressSpace()) {
    fail("an address is not linear in the lengths and the rounds");
    return std::nullopt;
  }
  const Address Same = canonical(To->Base);
  return slotAt(Same.Base, To->At + Same.Offset, Bytes);
}

/// Also makes canonical() name each array by the pointer that the claim uses.
void Step::bindLengths() {
  for (Value *Base : C.Bases)
    if (Base)
      Bases[Base] = {Base, 0};
  for (auto [Each, Is] : zip_equal(Request.Lengths, C.E.Lengths)) {
    P.require(P.Known.isWithin(C.of(Is), 1, 0,
                               int64_t{1} << std::min(Each.bits(), 16U)),
              "the length does not fit its variable");
    if (Each.From) {
      Role End = counterIn(get(Each.From)).value_or(Role());
      End.At = End.At + Each.Stride * C.of(Is);
      End.IsLimit = true;
      if (P.require(End.What == Kind::Pointer, "an end pointer has no start"))
        T.Values[Each.Is] = counter(End, 16);
    } else if (!Each.At.Base) {
      T.Values[Each.Is] = counter({Kind::Number, C.of(Is)}, Each.bits());
    }
  }
}

void Step::placeLengths() {
  bindLengths();
  for (auto [Each, Is] : zip_equal(Request.Lengths, C.E.Lengths)) {
    const std::optional<Role> Start =
        Each.At.Base ? counterIn(get(Each.At.Base)) : std::nullopt;
    if (!Start)
      continue;
    const Address Same = canonical(Start->Base);
    const int Bytes = int(Each.bits() / 8);
    const Index Low = Start->At + Same.Offset + Each.At.Offset;
    auto Old = P.State.read(Same.Base, Low, Low + Bytes, P.Known);
    if (P.require(Old && Old->size() == 1 && !Old->front().CellBytes,
                  "a length lies within a number"))
      P.State.write(
          {Same.Base, Low, Low + Bytes, {Kind::Number, C.of(Is)}, Bytes},
          C.LimbBits, P.Known);
  }
}

/// The values that the state has a role for, in the order of those roles.
SmallVector<Value *, 16> Step::variables() {
  SmallVector<Value *, 16> All;
  if (P.Call)
    for (Value *V : Live.before(*P.Call->getNextNode()))
      if (V != P.Call)
        All.push_back(V);
  append_range(All, Live.before(*P.Next));
  return All;
}

Tracer::Frame &Step::frameOf(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  const auto *Arg = dyn_cast<Argument>(V);
  return P.Call && P.Call->getCalledFunction() == (I     ? I->getFunction()
                                                   : Arg ? Arg->getParent()
                                                         : nullptr)
             ? Inner
             : T.Values;
}

void Step::bindVariables(bool CountersAlone) {
  Values = &T.Values;
  for (auto [V, R] : zip_equal(variables(), P.State.Variables)) {
    const bool IsCounter = R.What == Kind::Number || R.What == Kind::Pointer;
    const Content Held =
        IsCounter || !CountersAlone ? contentFor(R, V->getType()) : Content();
    frameOf(V)[V] = Held;
    Began[V] = Held.Word;
  }
  Values = P.Call ? &Inner : &T.Values;
}

/// Returns the first instruction of a helper with a loop. For any other call it
/// returns null, and the tracer runs that call within the step.
Instruction *Step::enterHelper(CallInst &Call) {
  Function *Callee = Call.getCalledFunction();
  if (P.Call || Callee == Call.getFunction() || !isSmallHelper(Callee) ||
      Call.hasOperandBundles() || Call.isMustTailCall() ||
      Live.loopsOf(*Callee).empty())
    return nullptr;
  Inner.clear();
  for (auto [Parameter, Arg] : zip_equal(Callee->args(), Call.args()))
    Inner[&Parameter] = get(Arg);
  Values = &Inner;
  P.Call = &Call;
  return &Callee->front().front();
}

Instruction *Step::leaveHelper(ReturnInst &Return) {
  Value *Returned = Return.getReturnValue();
  const Content Result = Returned ? get(Returned) : Content();
  Values = &T.Values;
  T.Values[P.Call] = Result;
  return std::exchange(P.Call, nullptr)->getNextNode();
}

void Step::runInstructions() {
  Instruction *I = P.Next;
  P.Repeats = {};
  while (I && I != Request.End && !isa<MemIntrinsic>(I) && !P.Repeats.first) {
    auto *Call = dyn_cast<CallInst>(I);
    if (Instruction *First = Call ? enterHelper(*Call) : nullptr) {
      I = First;
    } else if (isa<ReturnInst>(I) && P.Call) {
      I = leaveHelper(cast<ReturnInst>(*I));
    } else if (!I->isTerminator()) {
      I = execute(*I) ? I->getNextNode() : nullptr;
    } else if (BasicBlock *Next = leave(*I)) {
      const Loop *L = Live.loopsOf(*Next->getParent()).getLoopFor(Next);
      if (L && L->getHeader() == Next && L->contains(I))
        P.Repeats = {L, P.Call};
      I = &*Next->getFirstNonPHIIt();
    } else {
      I = nullptr;
    }
  }
  P.Next = I;
  P.require(I, T.Ending.empty() ? "it cannot be traced" : T.Ending.c_str());
}

void Step::noteEvents() {
  for (const Event &Each : T.Events) {
    if (Each.Bytes == 0) {
      P.require(Each.What == Event::Kind::LifetimeEnd ||
                    none_of(P.State.Memory,
                            [&](auto &S) { return S.Base == Each.At.Base; }),
                "a local array that is in use starts its life");
      P.Markers.push_back(Each);
      continue;
    }
    const Stretch &S = Slots[Each.At.Offset / SlotBytes].Bytes;
    C.noteAccess(P, S.Base, S.Low, S.High, Each.What == Event::Kind::Write);
  }
}

/// Makes the next state from the slots and from \p Variables.
void Step::keep(MutableArrayRef<Kept> Variables) {
  const WordId Inverse = C.Quotient ? wordOf(C.E.Parameters[0]) : NoWord;
  std::vector<Kept> All;
  for (auto [Number, Each] : enumerate(Slots)) {
    const Stretch &S = Each.Bytes;
    const Address At{S.Base, int(Number) * SlotBytes};
    Kept &Cell = All.emplace_back();
    Cell.Place = {Kind::Alias, S.Low, S.Base, G.bits(Each.Was) / 8};
    Cell.Was = Each.Was;
    Cell.Is = Memory.writtenAfter(TraceMemory::Changes(), At, Cell.Place.Bytes);
    Cell.IsUntouched = Cell.Is == NoWord;
    if (Cell.IsUntouched)
      Cell.Is = Cell.Was;
    if (is_contained(Checked, Number))
      Cell.Is = NoWord;
  }
  append_range(All, Variables);
  for (const auto &[W, From] : T.Sources)
    if (From.Outside)
      Inputs[W] = {Kind::Fixed, 0, From.Outside};
  for (Kept &Each : All)
    if (std::optional<Role> Counter = counterIn({Each.Is, NoWord, {}})) {
      Each.Becomes = *Counter;
      Each.Is = NoWord;
    }

  balance(C, P, G, Inputs, Inverse, All);
  copy(drop_begin(All, Slots.size()), Variables.begin());
  for (auto [Number, Each, Cell] :
       enumerate(Slots, ArrayRef(All).take_front(Slots.size()))) {
    const Stretch &Old = Each.Bytes;
    const bool IsChecked = is_contained(Checked, Number);
    if (Cell.IsUntouched && Old.Holds.What != Kind::Part && !IsChecked)
      continue;
    Stretch New = C.stretchAt(Old.Base, Old.Low, Old.High, Cell.Becomes);
    New.CellBytes = int(Cell.Place.Bytes);
    New.Written = !IsChecked && (Old.Written || !Cell.IsUntouched);
    P.State.write(std::move(New), C.LimbBits, P.Known);
  }
}

/// Bits that nothing uses are left out, since another value may hold them too.
void Step::keepVariables() {
  SmallVector<Kept, 16> Variables;
  SmallVector<unsigned, 16> Shifts;
  for (Value *V : variables()) {
    const Content Held = frameOf(V).lookup(V);
    Kept &Each = Variables.emplace_back(
        Kept{Held.Word, Began.lookup_or(V, NoWord), {Kind::Alias, 0, V}});
    unsigned Low = 0, Bits = 0;
    if (const std::optional<Role> Counter = counterIn(Held))
      Each.Is = counter(*Counter, Counter->Base ? 16 : G.bits(Held.Word)).Word;
    else if (Held.Word != NoWord && V->getType()->isIntegerTy() &&
             usedBits(*V).isShiftedMask(Low, Bits))
      Each.Is = G.extract(Held.Word, Low, Bits);
    if (Shifts.emplace_back(Low))
      Each.Place.Base = nullptr;
  }
  keep(Variables);
  P.State.Variables.clear();
  for (auto [Each, Shift] : zip_equal(Variables, Shifts))
    P.State.Variables.emplace_back(std::move(Each.Becomes)).Shift += Shift;
}

void Step::run() {
  bindLengths();
  // A fill or a copy works on the state, so it comes before any word is taken
  // from memory.
  auto *Transfer =
      P.Next == Request.End ? nullptr : dyn_cast<MemIntrinsic>(P.Next);
  if (Transfer) {
    bindVariables(/*CountersAlone=*/true);
    copyOrFill(*Transfer);
  }
  bindVariables(/*CountersAlone=*/false);
  if (Transfer)
    P.Next = P.Next->getNextNode();
  runInstructions();
  noteEvents();
  if (!P.Failure.empty())
    return;
  if (P.Next == Request.End)
    end();
  else
    keepVariables();
}

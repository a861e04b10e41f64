// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RegAlloc/Spiller.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;
using OpKind = ByteOp::Kind;

static bool isProduct(const ByteOp &Op) {
  return Op.What == OpKind::Machine && Op.Def2 != NoValue;
}

static bool readsCarry(Opcode Op) {
  return Op == Opcode::Adc || Op == Opcode::Sbc || Op == Opcode::Ror;
}

static bool keepsCarry(Opcode Op) {
  return is_contained({Opcode::Nop, Opcode::Mov, Opcode::And, Opcode::Or,
                       Opcode::Eor, Opcode::Bst, Opcode::Bld},
                      Op);
}

static bool commutes(const ByteOp &Op) {
  return Op.B != NoValue && Op.A != Op.B && !Op.Flips &&
         is_contained({Opcode::Add, Opcode::Adc, Opcode::And, Opcode::Eor},
                      Op.Code);
}

static bool isTwoAddress(const ByteOp &Op) {
  return Op.What == OpKind::Machine && Op.A != NoValue && Op.Def != NoValue &&
         Op.Def2 == NoValue && Op.Code != Opcode::Mov;
}

Spiller::Spiller(const Program &P, const Resources &R)
    : P(P), R(R), Values(P.Values.size()), Ops(P.Ops.size() + 1), Regions(1),
      Capacity(popcount(R.Usable)) {
  Regions[StackRegion].Needed.resize(Ops.size());
  Out.Code.reserve(P.Ops.size() * 3 / 2);
}

void Spiller::analyze() {
  unsigned End = P.Ops.size();
  if (R.Result.Where == Operand::Kind::Registers) {
    for (ValueId V : P.Result)
      if (V != Zero)
        Values[V].NextUse = Values[V].LastUse = End;
  } else {
    ResultRegion = regionAt(R.Result.Reg);
    Regions[ResultRegion].LastUse = End;
    ResultSlots.resize(P.Result.size());
    StoredAt.resize(P.Result.size());
  }
  for (unsigned I = End; I-- > 0;) {
    const ByteOp &Op = P.Ops[I];
    Ops[I].CarryLive =
        readsCarry(Op.Code) || (keepsCarry(Op.Code) && Ops[I + 1].CarryLive);
    LastProduct = isProduct(Op) ? std::max(LastProduct, I) : LastProduct;
    Ops[I].BeforeProduct =

        isProduct(Op) || (Op.What == OpKind::Touch && Ops[I + 1].BeforeProduct);
    Ops[I].NextA = Op.A == NoValue ? Never : Values[Op.A].NextUse;
    Ops[I].NextB = Op.B == NoValue ? Never : Values[Op.B].NextUse;
    for (ValueId V : {Op.A, Op.B})
      if (V != NoValue) {
        Values[V].NextUse = I;
        Values[V].LastUse = std::max(Values[V].LastUse, I);
      }
    if (Op.What == OpKind::Store) {
      StoredAt[Op.Imm] = I;
      Regions[ResultRegion].Needed.set(I);
    }
  }
}

void Spiller::placeInputs() {
  for (auto [V, Input] : enumerate(P.Values)) {
    ValueState &State = Values[V];
    if (State.NextUse == Never)
      continue;
    if (Input.Origin == ByteValue::Kind::Memory) {
      State.At = {regionAt(Input.Reg), int(Input.Offset)};
      Region &Object = Regions[State.At.Region];
      Object.Needed.set(State.NextUse);
      Object.LastUse = std::max(Object.LastUse, State.LastUse);
    } else if (Input.Origin == ByteValue::Kind::Register) {
      State.Pinned = !(R.Usable & regMask(Input.Reg));
      State.Web = newWeb({Input.Reg, /*OnEntry=*/true, State.Pinned});
      if (!State.Pinned) {
        Resident.push_back(V);
        ++Used;
      }
    }
  }
  if (R.ZeroReg) {
    Values[Zero].Pinned = true;
    Values[Zero].Web = newWeb({*R.ZeroReg, /*OnEntry=*/true, /*Stays=*/true});
  }
}

WebId Spiller::newWeb(Web W) {
  Out.Webs.push_back(W);
  return Out.Webs.size() - 1;
}

WebId Spiller::takeRegister() {
  makeRoom(1);
  ++Used;
  return newWeb();
}

WebInstr &Spiller::emit(Opcode Op, WebId D, WebId S, int Imm) {
  return Out.Code.emplace_back(
      WebInstr{Op, policy().Ties, D, NoWeb, S, NoWeb, Imm});
}

/// The weight of a value's distance; one that costs just a load has 16.
static unsigned readiness(unsigned Setting) {
  constexpr unsigned Weights[] = {0, 1, 5, 9, 14, 24, 40, 90};
  return Weights[Setting];
}

Spiller::Victim Spiller::chooseVictim() const {
  constexpr unsigned CleanWeight = 16, ConstantWeight = 32;
  const Policy &Settings = policy();
  Victim Best;
  uint64_t BestScore = 0;
  auto Consider = [&](Victim V, unsigned NextUse, unsigned Weight) {
    uint64_t Score = (uint64_t{NextUse} - Now + 1) * Weight;
    if (Score > BestScore) {
      BestScore = Score;
      Best = V;
    }
  };
  for (ValueId V : Resident) {
    if (is_contained(Locked, V))
      continue;
    unsigned Weight = V == Zero ? readiness(Settings.EvictZero)
                      : P.Values[V].Origin == ByteValue::Kind::Constant
                          ? ConstantWeight
                      : Values[V].At ? CleanWeight
                                     : readiness(Settings.EvictDirty);
    Consider({V}, Values[V].NextUse, Weight);
  }
  auto IsKept = [&](int Index) {
    int Input = Index - std::max(ResultRegion, StackRegion) - 1;
    return Input >= 0 && Input < 2 && (Settings.KeepPointer >> Input & 1) &&
           Regions[Index].LastUse > Now;
  };
  for (int I = 0, E = Regions.size(); I < E; ++I)
    if (Regions[I].inRegisters() && !Regions[I].Locked && !Regions[I].Pinned)
      Consider({NoValue, I}, IsKept(I) ? Now : nextNeed(I),
               readiness(I == StackRegion    ? Settings.EvictFramePointer
                         : I == ResultRegion ? Settings.EvictResultPointer
                                             : Settings.EvictInputPointer));
  return Best;
}

void Spiller::leaveRegister(ValueId V) {
  Values[V].Web = NoWeb;
  Resident.erase(find(Resident, V));
  --Used;
}

void Spiller::evictValue(ValueId V) {
  ValueState &State = Values[V];
  if (P.Values[V].Origin != ByteValue::Kind::Constant) {
    if (!State.At)
      State.At = stash(State.Web, State.LastUse);
    Regions[State.At.Region].Needed.set(State.NextUse);
  }
  leaveRegister(V);
}

void Spiller::evict(Victim V) {
  if (V.Value != NoValue)
    evictValue(V.Value);
  else if (V.Region != NoRegion)
    evictPointer(V.Region);
  else
    Failed = true;
}

void Spiller::makeRoom(unsigned Count) {
  while (Used + Count > Capacity && !Failed)
    evict(chooseVictim());
  Out.Peak = std::max(Out.Peak, Used + Count);
}

bool Spiller::zeroGoesToR1() const {
  return R.LateZero && !Out.ClearsR1 && Now > LastProduct;
}

void Spiller::materialize(ValueId V, WebId Into) {
  if (V == Zero)
    emit(Opcode::Eor, Into, Into);
  else
    emit(Opcode::Ldi, Into, NoWeb, P.Values[V].Max);
}

/// Brings \p V into a register, for the rest of the operation.
WebId Spiller::use(ValueId V) {
  ValueState &State = Values[V];
  Locked.push_back(V);
  if (State.Web != NoWeb)
    return State.Web;
  // Leave r1:r0 to the coming product, or the value would have to move again.
  if (Ops[Now].BeforeProduct)
    makeRoom(3);
  WebId W = takeRegister();
  if (V == Zero && zeroGoesToR1()) {
    Out.Webs[W] = {1, /*OnEntry=*/false, /*Stays=*/true};
    Out.Outputs.emplace_back(1, W);
    Out.ClearsR1 = State.Pinned = true;
    materialize(Zero, W);
    return State.Web = W;
  }
  // What is needed again only soon will not have to be spilled again.
  constexpr unsigned Soon = 40;
  if (P.Values[V].Origin == ByteValue::Kind::Constant)
    materialize(V, W);
  else if (load(W, State.At, State.LastUse < Now + Soon))
    State.At = Home();
  Resident.push_back(V);
  return State.Web = W;
}

/// \p V is now in \p W, a register that is already counted.
void Spiller::define(ValueId V, WebId W) {
  if (Values[V].NextUse == Never) {
    --Used;
    return;
  }
  Values[V].Web = W;
  Resident.push_back(V);
}

void Spiller::release(ValueId V, unsigned NextUse) {
  if (V == NoValue)
    return;
  ValueState &State = Values[V];
  State.NextUse = NextUse;
  if (NextUse != Never || State.Pinned)
    return;
  if (State.Web != NoWeb)
    leaveRegister(V);
  giveBack(State.At);
}

/// Whether operation \p Index had better overwrite B than A.
bool Spiller::prefersOther(const ByteOp &Op, unsigned Index) const {
  if (!commutes(Op))
    return false;
  auto Rank = [&](ValueId V, unsigned NextUse) -> uint64_t {
    const ValueState &State = Values[V];
    bool InProductPair =
        State.Web != NoWeb && Out.Webs[State.Web].Start < 2 && !State.Pinned;
    if (NextUse == Never && !State.Pinned)
      return uint64_t{InProductPair && V == Op.B ? 3U : 4U} << 32;
    if (P.Values[V].Origin == ByteValue::Kind::Constant)
      return uint64_t{V == Op.A || V != Zero ? 2U : 0U} << 32;
    return State.Pinned ? 1 : uint64_t{NextUse - Index} * (State.At ? 2 : 1);
  };
  // Adding a product to zero is meant to take it out of r1:r0.
  return Op.A != Zero &&
         Rank(Op.B, Ops[Index].NextB) > Rank(Op.A, Ops[Index].NextA);
}

/// Copies \p V together with what the next operation of its kind overwrites, if
/// that needs a copy too and there is room.
bool Spiller::copyWithNext(ValueId V, WebId Copy) {
  unsigned Next = Now + 1;
  if (Used >= std::min(Capacity, Out.Peak) || Next >= P.Ops.size() ||
      !isTwoAddress(P.Ops[Next]))
    return false;
  const ByteOp &Op = P.Ops[Next];
  bool Other = prefersOther(Op, Next);
  ValueId Second = Other ? Op.B : Op.A;
  const ValueState &State = Values[Second];
  if (State.Web == NoWeb || Second == V ||
      P.Values[Second].Origin == ByteValue::Kind::Constant ||
      is_contained(Locked, Second) || Op.A == P.Ops[Now].Def ||
      Op.B == P.Ops[Now].Def ||
      ((Other ? Ops[Next].NextB : Ops[Next].NextA) == Never && !State.Pinned))
    return false;
  CopiedAhead = takeRegister();
  WebInstr &Pair = emit(Opcode::Movw, Copy, Values[V].Web);
  Pair.D2 = CopiedAhead;
  Pair.S2 = State.Web;
  CopiedValue = Second;
  return true;
}

/// A counted register that holds \p V and may be overwritten.
WebId Spiller::overwritable(ValueId V, unsigned NextUse) {
  ValueState &State = Values[V];
  // The next zero is free, if it is the one that r1 needs anyway.
  bool Dies =
      !State.Pinned &&
      (NextUse == Never || (V == Zero && State.Web != NoWeb && zeroGoesToR1()));
  if (P.Values[V].Origin == ByteValue::Kind::Constant &&
      !(Dies && State.Web != NoWeb)) {
    WebId Fresh = takeRegister();
    materialize(V, Fresh);
    return Fresh;
  }
  WebId W = use(V);
  if (Dies) {
    leaveRegister(V);
    ++Used;
    return W;
  }
  // If it is to be evicted anyway, it needs no copy.
  State.NextUse = NextUse;
  if (Used >= Capacity) {
    Locked.pop_back();
    Victim Chosen = chooseVictim();
    Locked.push_back(V);
    evict(Chosen);
    if (Chosen.Value == V) {
      ++Used;
      return W;
    }
  }
  WebId Copy = takeRegister();
  if (!copyWithNext(V, Copy))
    emit(Opcode::Mov, Copy, W);
  return Copy;
}

void Spiller::twoAddress(const ByteOp &Op) {
  WebId D = std::exchange(CopiedAhead, NoWeb);
  bool Other = D != NoWeb ? CopiedValue != Op.A : prefersOther(Op, Now);
  ValueId Target = Other ? Op.B : Op.A, Source = Other ? Op.A : Op.B;
  WebId S = Source == NoValue || Source == Target ? NoWeb : use(Source);
  if (D == NoWeb)
    D = overwritable(Target, Other ? Ops[Now].NextB : Ops[Now].NextA);
  emit(Op.Code, D, Source == Target ? D : S, Op.Imm).From = &Op;
  Out.Code.back().Commutes = commutes(Op);
  define(Op.Def, D);
}

void Spiller::step(const ByteOp &Op) {
  if (isTwoAddress(Op)) {
    twoAddress(Op);
    return;
  }
  for (ValueId V : {Op.A, Op.B})
    if (V != NoValue)
      Locked.push_back(V);
  if (Op.What == OpKind::Store) {
    storeResult(Op);
    return;
  }
  WebId A = Op.A == NoValue ? NoWeb : use(Op.A),
        B = Op.B == NoValue ? NoWeb : use(Op.B);
  if (Op.What == OpKind::Touch)
    return;
  if (Op.Def2 != NoValue) {
    makeRoom(2 + (isProduct(Op) ? 0 : policy().Reserve));
    Used += 2;

    if (!isProduct(Op))
      Out.Crowding += 6 >> std::min(3U, std::min(Capacity, Out.Peak) - Used);
    WebId Low = newWeb(isProduct(Op) ? Web{0} : Web()),
          High = newWeb(isProduct(Op) ? Web{1} : Web());
    Out.Code.push_back({isProduct(Op) ? Op.Code : Opcode::Movw, policy().Ties,
                        Low, High, A, B, 0, &Op});
    define(Op.Def, Low);
    define(Op.Def2, High);
  } else if (Op.Def != NoValue) {
    WebId D = takeRegister();
    emit(Op.Code, D, A == NoWeb ? D : A).From = &Op;
    define(Op.Def, D);
  } else {
    emit(Op.What == OpKind::Machine ? Op.Code : Opcode::Label, A).From = &Op;
  }
}

void Spiller::finishOutputs() {
  if (R.Result.Where == Operand::Kind::Registers) {
    Locked.assign(P.Result.begin(), P.Result.end());
    erase(Locked, Zero);
    for (auto [I, V] : enumerate(P.Result))
      Out.Outputs.emplace_back(R.Result.Reg + I, V == Zero ? NoWeb : use(V));
  }
  resizeStack(0);
}

std::optional<WebCode> Spiller::run() {
  analyze();
  placeInputs();
  resizeStack(R.Frame);
  for (; Now < P.Ops.size() && !Failed; ++Now) {
    const ByteOp &Op = P.Ops[Now];
    step(Op);
    Locked.clear();
    release(Op.A, Ops[Now].NextA);
    release(Op.B, Ops[Now].NextB);
  }
  if (!Failed)
    finishOutputs();
  if (Failed)
    return std::nullopt;
  return std::move(Out);
}

std::optional<WebCode> karat::spill(const Program &P, const Resources &R) {
  return Spiller(P, R).run();
}

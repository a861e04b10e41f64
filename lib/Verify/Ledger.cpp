// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/Ledger.h"

#include "Verify/ResultRules.h"
#include "Verify/StepProducts.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

static bool inMemory(const Operand &O) {
  return O.Where == Operand::Kind::Memory;
}

static bool readsMemory(const Term &T) {
  return inMemory(T.A) || (T.B && inMemory(*T.B));
}

static bool isLongProduct(const Term &T) {
  return inMemory(T.A) && T.B && inMemory(*T.B);
}

Contract Books::asSum(Contract Spec) {
  constexpr uint8_t Nowhere = 7;
  if (!Spec.as<Comparison>())
    return Spec;
  Spec.Meaning = WithCarry{{}, Spec.Result, /*Borrows=*/true};
  Spec.Result = Spec.Terms.front().A;
  Spec.Result.Reg = Nowhere;
  return Spec;
}

Error Books::admit(const Contract &Spec) {
  auto IsPlain = [](const Operand &O) {
    return !O.Signed &&
           (!inMemory(O) || (O.Scaled && !O.Offset && !O.ReversedLimb));
  };
  auto IsPlainInput = [&](const Operand *O) {
    return IsPlain(*O) && (!inMemory(*O) || O->Bits == 8);
  };
  if (Spec.as<ShortRow>() && Spec.Result.Scaled &&
      Spec.Result.bytes() == ShortRow::LimbBytes && IsPlain(Spec.Result))
    return Error::success();
  const Term &First = Spec.Terms.front();
  bool IsProduct = Spec.Terms.size() == 1 && isLongProduct(First) &&
                   !First.Negative && Spec.as<Truncated>() &&
                   First.A.Reg != Spec.Result.Reg &&
                   First.B->Reg != Spec.Result.Reg;
  bool IsSum =
      none_of(Spec.Terms, isLongProduct) && Spec.Result.Bits == 8 &&
      (Spec.as<Truncated>() || Spec.as<WithCarry>() || Spec.as<Swap>());
  // A shifted result is known modulo 256^(n + 1), so the sum must be less.
  bool FitsShift =
      !Spec.Shift ||
      (IsSum && Spec.as<Truncated>() && Spec.Shift <= 8 &&
       Spec.Terms.size() == 1 && !First.Negative && inMemory(First.A) &&
       (!First.B || (First.B->Where == Operand::Kind::Constant &&
                     First.B->Value.ule(1U << Spec.Shift))));
  if ((IsProduct || IsSum) && FitsShift && !Spec.MayOverlap &&
      inMemory(Spec.Result) && IsPlain(Spec.Result) &&
      all_of(Spec.inputs(), IsPlainInput))
    return Error::success();
  return createStringError(
      "induction knows only products, sums, shifts and swaps of "
      "unsigned numbers of one length");
}

Books::Books(Contract Given, Facts &Known, Circuit &Nodes)
    : Spec(std::move(Given)), Known(Known), Nodes(Nodes) {
  if (isLongProduct(Spec.Terms.front()))
    Product = &Spec.Terms.front();
  Outputs.emplace_back(Spec.Result.Reg, Spec.Terms);
  if (const auto *Kind = Spec.as<Swap>(); Kind && !Kind->OneWay) {
    const Operand &Other = Swap::other(Spec);
    Outputs.emplace_back(
        Other.Reg, Swap::contract(Other, Spec.Result, Swap::bit(Spec)).Terms);
  }
  SmallVector<const Operand *> All{&Spec.Result};
  append_range(All, Spec.inputs());
  for (const Operand *O : All)
    if (!inMemory(*O))
      addRegisters(*O);
    else if (none_of(Objects, [&](auto &Old) { return Old.Number == O->Reg; }))
      Objects.push_back(
          {O->Reg, symbols::pointer(O->Reg), O->bytes() * symbols::length()});
}

void Books::addRegisters(const Operand &O) {
  for (unsigned Byte = 0; Byte != O.bytes(); ++Byte)
    RegisterInputs[O.Reg + Byte] = Nodes.atom(
        Node::Kind::Input, maxUIntN(std::min(8U, O.Bits - 8 * Byte)));
}

std::optional<Place> Books::placeAt(const Index &Address) const {
  for (const Object &Each : Objects)
    if (Index Offset = Address - Each.Start;
        !Offset.mentions(symbols::isPointer))
      return Place{Each.Number, Offset};
  return std::nullopt;
}

Polynomial Books::valueOf(const Operand &O) const {
  if (O.Where == Operand::Kind::Constant)
    return Dyadic::fromUnsigned(O.Value);
  std::vector<NodeId> Number(O.bytes());
  for (auto [Byte, Id] : enumerate(Number))
    Id = RegisterInputs.at(O.Reg + Byte);
  return Known.spelledOut(Number);
}

static Polynomial valueOfTerm(const Term &T,
                              function_ref<Polynomial(const Operand &)> Read) {
  return Read(T.A) * (T.B ? Read(*T.B) : 1) * (T.Negative ? -1 : 1);
}

Balance Books::opening() const {
  Balance Start;
  if (Reduces)
    Start.Done.Written = {{below(symbols::i(), resultBytes())}};
  for (const Term &T : Spec.Terms)
    if (!readsMemory(T))
      Start.Carries.push_back(
          {0, valueOfTerm(T, [&](const Operand &O) { return valueOf(O); })});
  return Start;
}

Balance Books::finished(const Index &Length) const {
  Balance End;
  End.Done.Written = {{below(symbols::i(), Spec.Result.bytes() * Length)}};
  if (Reduces)
    End.Done.Written.push_back(
        {below(symbols::i(), Length), Progress::Cancelled - 1});
  if (Product)
    End.Done.Products = {
        {below(symbols::i(), Length) & below(symbols::j(), Length)}};
  return End;
}

/// The height of \p Written at \p Offset, if only one is possible.
static Expected<int> heightAt(const StepFunction &Written, const Index &Offset,
                              IndexFacts &Known) {
  int Height = 0;
  for (const Plateau &Each : Written) {
    Region Edges = Each.Where;
    for (Index &Edge : Edges.NotNegative)
      Edge = Edge.substitute([&](unsigned Symbol) {
        return Symbol == symbols::First ? Offset : Index::symbol(Symbol);
      });
    if (Known.imply(Edges))
      Height += Each.Height;
    else if (none_of(Edges.NotNegative, [&](const Index &Edge) {
               return Known.imply(below(Edge, 0));
             }))
      return createStringError(
          "an invariant leaves open whether a byte has been written");
  }
  return Height;
}

static bool areApart(const Index &A, const Index &B, IndexFacts &Known) {
  return Known.imply(below(A, B)) || Known.imply(below(B, A));
}

Expected<Ledger::Touched *> Ledger::touch(const Place &At, IndexFacts &Known) {
  bool IsOutput = is_contained(make_first_range(All->Outputs), At.Object);
  for (Touched &Each : Accesses) {
    if (Each.At.Object != At.Object)
      continue;
    if (Each.At.Offset == At.Offset)
      return &Each;
    // Two names for a byte that never changes do no harm.
    if (!IsOutput || areApart(Each.At.Offset, At.Offset, Known))
      continue;
    if (Known.imply(sameValue(Each.At.Offset, At.Offset)))
      return &Each;
    return createStringError("the address may or may not be an earlier one");
  }
  if (none_of(All->Objects, [&](const Books::Object &Each) {
        return Each.Number == At.Object &&
               Known.imply(within(At.Offset, 0, Each.Size));
      }))
    return createStringError("the address may lie outside [r%u]", At.Object);
  NodeId Old = All->Nodes.atom(Node::Kind::Input);
  if (!IsOutput)
    All->Sources.emplace(Old, At);
  return &Accesses.emplace_back(Touched{At, Old, std::nullopt});
}

Error Ledger::checkNotOverwritten(const Place &At, IndexFacts &Known) const {
  if (!All->Spec.InPlace ||
      (All->Outputs.size() == 1 && At.Object == All->Spec.Result.Reg))
    return Error::success();
  Expected<int> Height = heightAt(Before.Done.Written, At.Offset, Known);
  if (!Height)
    return Height.takeError();
  if (*Height || any_of(Accesses, [&](const Touched &Each) {
        return Each.New && Each.At.Object != At.Object &&
               !areApart(Each.At.Offset, At.Offset, Known);
      }))
    return createStringError(
        "reads [r%u] after writing the result, which may overlap it",
        At.Object);
  return Error::success();
}

Expected<NodeId> Ledger::load(const Place &At, IndexFacts &Known) {
  Expected<Touched *> Byte = touch(At, Known);
  if (!Byte)
    return Byte.takeError();
  if (Error E = checkNotOverwritten(At, Known))
    return E;
  if ((*Byte)->IsCancelled)
    return createStringError("reads a byte that it has cancelled");
  return (*Byte)->New.value_or((*Byte)->Old);
}

Error Ledger::store(const Place &At, NodeId Value, IndexFacts &Known) {
  if (!is_contained(make_first_range(All->Outputs), At.Object))
    return createStringError("writes [r%u], which the contract does not allow",
                             At.Object);
  Expected<Touched *> Byte = touch(At, Known);
  if (!Byte)
    return Byte.takeError();
  if ((*Byte)->IsCancelled)
    return createStringError("writes a byte that it has cancelled");
  (*Byte)->New = Value;
  return Error::success();
}

Error Ledger::cancel(const Place &At, NodeId Zero, IndexFacts &Known) {
  if (Error E = store(At, Zero, Known))
    return E;
  cantFail(touch(At, Known))->IsCancelled = true;
  return Error::success();
}

bool Ledger::hasStores() const {
  return any_of(Accesses, [](auto &Each) { return Each.New.has_value(); });
}

/// A byte that the step does not store keeps its height, unless it is zero.
Error Ledger::checkUntouched(uint8_t Object, const Balance &After,
                             IndexFacts &Known) const {
  std::vector<Index> Offsets;
  for (const Touched &Each : Accesses)
    if (Each.At.Object == Object && Each.New)
      Offsets.push_back(Each.At.Offset);
  StepFunction Stored;
  for (const auto &[First, Count] : runsOf(std::move(Offsets)))
    Stored.push_back({within(symbols::i(), First, Count)});
  auto IsRight = [](ArrayRef<int> Heights) {
    int Old = Heights[0], New = Heights[1], IsStored = Heights[2];
    return IsStored || Old == New || (Old == Progress::Cleared && New > 0);
  };
  if (Known.holdsEverywhere(within(symbols::i(), 0, All->resultBytes()),
                            {Before.Done.Written, After.Done.Written, Stored},
                            IsRight))
    return Error::success();
  return createStringError("a byte of the result is not computed");
}

/// What the terms with one operand in memory add at \p Offset.
Expected<Polynomial> Ledger::termsAt(ArrayRef<Term> Terms, const Index &Offset,
                                     IndexFacts &Known) {
  Polynomial Sum;
  for (const Term &T : Terms) {
    if (!readsMemory(T) || isLongProduct(T))
      continue;
    Expected<Touched *> Byte =
        touch({inMemory(T.A) ? T.A.Reg : T.B->Reg, Offset}, Known);
    if (!Byte)
      return Byte.takeError();
    Sum += valueOfTerm(T, [&](const Operand &O) {
      return inMemory(O) ? All->Nodes.value((*Byte)->Old) : All->valueOf(O);
    });
  }
  return Sum;
}

/// Lists what the stores to \p Object add to the balance.
Error Ledger::listChanges(uint8_t Object, ArrayRef<Term> Terms,
                          const Balance &After, IndexFacts &Known,
                          SmallVectorImpl<Weighted> &Changes) {
  // A copy, since termsAt() may add to the accesses.
  for (const auto &[At, Old, New, IsCancelled] : std::vector(Accesses)) {
    if (At.Object != Object || !New)
      continue;
    int From = 0, To = 0;
    if (Error E =
            heightAt(Before.Done.Written, At.Offset, Known).moveInto(From))
      return E;
    if (Error E = heightAt(After.Done.Written, At.Offset, Known).moveInto(To))
      return E;
    if (IsCancelled != (To == Progress::Cancelled) ||
        From == Progress::Cancelled)
      return createStringError("an invariant is wrong about a cancelled byte");
    if (IsCancelled)
      To = 1;
    if (To <= 0 && (To != Progress::Cleared || *New != 0))
      return createStringError("a stored byte is missing from the invariant");
    Polynomial Change = All->Nodes.value(*New) * std::max(To, 0) -
                        All->Nodes.value(Old) * std::max(From, 0);
    Change = Change.scaled(int(All->Spec.Shift));
    if (From == 0) {
      Expected<Polynomial> Due = termsAt(Terms, At.Offset, Known);
      if (!Due)
        return Due.takeError();
      Change -= *Due;
    }
    Changes.push_back({At.Offset, std::move(Change)});
  }
  return Error::success();
}

/// Adds up the numbers whose weights differ by a known power.
static SmallVector<Weighted, 2> gather(ArrayRef<Weighted> Changes,
                                       IndexFacts &Known) {
  SmallVector<Weighted, 2> Groups;
  for (const Weighted &Each : Changes) {
    auto Joins = [&](Weighted &Group) {
      std::optional<int64_t> Distance =
          Known.valueOf(Each.Offset - Group.Offset);
      if (!Distance)
        return false;
      int Lower = int(std::min<int64_t>(*Distance, 0));
      Group = {Group.Offset + Lower,
               Group.Value.scaled(-8 * Lower) +
                   Each.Value.scaled(8 * (int(*Distance) - Lower))};
      return true;
    };
    if (!Polynomial(Each.Value).collect().empty() && none_of(Groups, Joins))
      Groups.push_back(Each);
  }
  return Groups;
}

/// The greatest magnitude of a polynomial in bytes.
static Dyadic boundOf(const Polynomial &P) {
  Dyadic Bound;
  for (const PolyTerm &T : P) {
    Dyadic Most = T.Coefficient.isNegative() ? -T.Coefficient : T.Coefficient;
    for (size_t Count = T.Vars.size(); Count != 0; --Count)
      Most = Most * UINT8_MAX;
    Bound += Most;
  }
  return Bound;
}

/// Proves that \p P is zero, modulo 2^Bits if that is given.
static Error proveZero(Polynomial P, std::optional<int> Bits, Facts &Known) {
  // The only multiple of a number that is smaller than it, is zero.
  int Enough = 0;
  for (Dyadic Bound = boundOf(P.collect());
       !(Bound < Dyadic::powerOfTwo(Enough));)
    ++Enough;
  return Known.proveCongruent(P, Bits.value_or(Enough), "the loop's step");
}

/// A row of short limbs has no balance, but its one carry leads from limb to
/// limb. A step does the limb that the carry is at, or none.
Error Ledger::settleLimb(const ShortRow &Kind, const Balance &After,
                         IndexFacts &Known) {
  const uint8_t Object = All->Spec.Result.Reg;
  if (Error E = checkUntouched(Object, After, Known))
    return E;
  const int64_t Stores =
      count_if(Accesses, [](auto &Each) { return Each.New; });
  if (Before.Carries.size() != 1 || After.Carries.size() != 1 ||
      (Stores && Stores != ShortRow::LimbBytes) ||
      !Known.imply(sameValue(After.Carries[0].Offset,
                             Before.Carries[0].Offset + Stores)))
    return createStringError("a step does not take the carry on by one limb");
  const auto &[Offset, Carry] = Before.Carries[0];
  if (!Stores)
    return All->Known.proveZero(After.Carries[0].Value - Carry, "the carry");

  Polynomial Total = Carry;
  std::vector<NodeId> Limb;
  for (int Byte = 0; Byte < Stores; ++Byte) {
    Expected<Polynomial> Due = termsAt(All->Spec.Terms, Offset + Byte, Known);
    if (!Due)
      return Due.takeError();
    Total += Due->scaled(8 * Byte);
    const std::optional<NodeId> New =
        cantFail(touch({Object, Offset + Byte}, Known))->New;
    if (!New)
      return createStringError("a step stores another limb than its carry's");
    Limb.push_back(*New);
  }
  return proveLimb(Kind, All->Known, Limb, Total, After.Carries[0].Value);
}

Expected<Dyadic> Ledger::settle(const Balance &After,
                                const std::optional<Index> &Modulus,
                                IndexFacts &Known) {
  if (const auto *Kind = All->Spec.as<ShortRow>()) {
    if (Error E = settleLimb(*Kind, After, Known))
      return E;
    return Dyadic(0);
  }
  StepProducts Added(*All);
  Dyadic Most;
  for (const auto &[Object, Terms] : All->Outputs) {
    SmallVector<Weighted, 16> Changes;
    if (!All->Spec.as<Swap>()) {
      append_range(Changes, After.Carries);
      for (const Weighted &Each : Before.Carries)
        Changes.push_back({Each.Offset, Each.Value * -1});
    }
    if (Error E = checkUntouched(Object, After, Known))
      return E;
    if (Error E = listChanges(Object, Terms, After, Known, Changes))
      return E;

    // A swap moves each byte by itself, and so has no carries.
    if (All->Spec.as<Swap>()) {
      for (const Weighted &Byte : Changes)
        if (Error E = proveZero(Byte.Value, 8, All->Known))
          return E;
      continue;
    }
    for (const Weighted &Group : gather(Changes, Known)) {
      if (Modulus && Known.imply(atMost(*Modulus, Group.Offset)))
        continue;
      std::optional<int> Bits;
      if (Modulus)
        if (std::optional<int64_t> Bytes =
                Known.valueOf(*Modulus - Group.Offset))
          Bits = 8 * *Bytes;
      Polynomial Products = Added.takeFrom(Group, Bits, Known);
      Most += boundOf(Products);
      if (Error E = proveZero(Group.Value - Products, Bits, All->Known))
        return E;
    }
  }
  if (!Added.leadFromTo(Before.Done.Products, After.Done.Products, Modulus,
                        Known))
    return createStringError(
        "a product of two bytes is missing or added twice");
  return Most;
}

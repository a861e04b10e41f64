// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Select/SelectUnrolled.h"
#include "Unrolled/Schedule.h"
#include "Unrolled/Strategy.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <mutex>

using namespace karat;
using namespace llvm;

/// Straight-line code with more byte products takes too much flash to be of
/// use.
constexpr unsigned MaxByteProducts = 66 * 66;

static bool isCheaper(const Cost &A, const Cost &B) {
  return std::tie(A.Cycles, A.Bytes, A.Stack) <
         std::tie(B.Cycles, B.Bytes, B.Stack);
}

static unsigned byteProducts(const Contract &Spec) {
  unsigned Count = 0;
  for (const Term &T : Spec.Terms)
    Count += T.A.bytes() * (T.B ? T.B->bytes() : 1);
  if (const auto *R = Spec.as<Reduction>())
    Count += modulusBytes(Spec) * (R->Inverse ? modulusBytes(Spec) : 8);
  return Count;
}

namespace {

/// Tries variations on a plan, one kind after another, and keeps the best.
class Chooser {
public:
  Chooser(const Contract &Spec, const DefaultPlanner &Defaults, Tricks Allowed)
      : Spec(Spec), Defaults(Defaults),
        Quick{Allowed, /*Exact=*/byteProducts(Spec) <= 72} {}

  /// With \p Fixed products, only the allocator's settings are varied.
  std::optional<Plan> run(Plan Start = Plan(), bool Fixed = false);

private:
  void consider(Plan Root);
  void tryAsItIs(Plan Root);
  void vary(Knob K, ArrayRef<uint8_t> Values);
  void varyProduct(size_t Index);
  void varyResidue();

  const Contract &Spec;
  const DefaultPlanner &Defaults;
  AppraisalOptions Quick;
  Plan Best;
  Cost Price{~uint64_t{0}};
};

} // namespace

void Chooser::consider(Plan Root) {
  // A narrow beam will do for comparing.
  Root[Knob::Beam] = 2;
  tryAsItIs(std::move(Root));
}

void Chooser::tryAsItIs(Plan Root) {

  if (std::optional<Appraisal> New = appraise(Spec, Root, Defaults, Quick);
      New && isCheaper(New->Price, Price)) {
    Best = std::move(Root);
    Price = New->Price;
  }
}

void Chooser::vary(Knob K, ArrayRef<uint8_t> Values) {
  const Plan Start = Best;
  for (uint8_t Value : Values) {
    Plan Root = Start;
    if (std::exchange(Root[K], Value) != Value)
      consider(std::move(Root));
  }
}

void Chooser::varyProduct(size_t Index) {
  const Plan Start = Best;
  const Shape S = Start.Children[Index].Met;
  if (!Start.Children[Index].is(OnProducts))
    return;
  std::vector<Plan> Nodes = Defaults.alternatives(S);
  // Around a small leaf, moves and saves matter as much as its own cycles.
  if (S.A * S.B <= 64) {
    std::vector<LeafOrder> Orders = Defaults.leafOrders(S);
    append_range(Orders, regularLeafOrders(S));
    for (LeafOrder &Order : Orders) {
      Nodes.emplace_back().Kind = Form::Leaf;
      Nodes.back().Steps = std::move(Order);
    }
  }
  for (Plan &Node : Nodes) {
    Plan Root = Start;
    Root.Children[Index] = std::move(Node);
    consider(std::move(Root));
  }
}

void Chooser::varyResidue() {
  const Plan Start = Best;
  bool Multiplies = Spec.Terms.front().B.has_value();
  for (uint8_t Piece : {1, 2, 3}) {
    Plan Root = Start;
    // The plans of the small products are for the old blocks.
    Root.Children.resize(Multiplies);
    Root[Knob::Piece] = Piece;
    consider(std::move(Root));
  }
  vary(Knob::Order, {1, 2, 3, 4, 5, 6, 7});
  if (Plan Root = Best; Multiplies && Root.Children[0].is(OnAbsolute)) {
    Root.Children.resize(1);
    Root.Children[0][Knob::SumFirst] ^= 1;
    consider(std::move(Root));
  }
  vary(Knob::Stash, {2, 3});
}

std::optional<Plan> Chooser::run(Plan Start, bool Fixed) {
  consider(std::move(Start));
  if (!Best.is(OnSum))
    return std::nullopt;
  if (any_of(Spec.Terms, [](const Term &T) {
        return T.B && (T.A.Signed || T.B->Signed);
      })) {
    Plan Root;
    Root[Knob::SignedMul] = 1;
    consider(std::move(Root));
  }
  if (any_of(Spec.Terms, [](const Term &T) { return T.B && T.Negative; })) {
    Plan Root;
    Root[Knob::SignedMul] = Root[Knob::SubtractBytes] = 1;
    consider(std::move(Root));
  }
  if (const auto *R = Spec.as<Reduction>(); R && !R->Inverse)
    for (uint8_t Piece : {1, 2, 3}) {
      Plan Root;
      Root[Knob::Piece] = Piece;
      consider(std::move(Root));
    }
  // A reduction has too many products to vary them all.
  for (size_t Index = 0;
       !Fixed && Spec.as<Truncated>() && Index < Best.Children.size(); ++Index)
    varyProduct(Index);
  if (Spec.as<Residue>())
    varyResidue();
  if (Spec.Time == Timing::Balanced) {
    Plan Root = Best;
    Root.forEach([](Plan &Node) {
      Node[Knob::Branch] = Node.is(OnAbsolute) && Node.Split > 4;
    });
    consider(std::move(Root));
  }
  if (Spec.BlockZero) {
    vary(Knob::Ties, {1, 2, 3, 4, 5, 6, 7, 8});
  } else if (byteProducts(Spec) <= 144) {
    vary(Knob::SpareY, {1});
    vary(Knob::Spare, {2, 4, 6, 8, 10, 12, 14, 15, 16});
    vary(Knob::SpareY, {0, 1});
    vary(Knob::LateZero, {1});
  }
  if (Spec.Result.Where == Operand::Kind::Memory) {
    vary(Knob::EvictInputPointer, {2, 6});
    vary(Knob::InputPointer, {3});
    if (byteProducts(Spec) <= 144)
      vary(Knob::KeepPointer, {1, 2});
    vary(Knob::EvictDirty, {2, 4});
  }
  Best[Knob::Beam] = Quick.Exact ? 2 : 0;
  if (Quick.Exact) {
    Plan Root = Best;
    Root[Knob::Beam] = 0;
    tryAsItIs(std::move(Root));
  }
  return Best;
}

/// The best of a few variations on \p Start.
static std::optional<PlannedKernel>
planByDefault(const Contract &Spec, const DefaultPlanner &Defaults,
              const ScheduleOptions &Options, Plan Start, bool Fixed) {
  std::optional<Plan> Root =
      Chooser(Spec, Defaults, Options.Allowed).run(std::move(Start), Fixed);
  std::optional<Kernel> K =
      Root ? schedule(Spec, *Root, Defaults, Options) : std::nullopt;
  if (!Root || !K)
    return std::nullopt;
  return PlannedKernel{std::move(*Root), std::move(*K)};
}

static SmallVector<const Catalog *, 2> sources(const Preferences &Prefs) {
  SmallVector<const Catalog *, 2> Sources;
  if (Prefs.UserPlans)
    Sources.push_back(Prefs.UserPlans);
  if (Prefs.Searched)
    Sources.push_back(&Catalog::builtIn());
  return Sources;
}

/// The built-in plan for \p Spec but for overlap, a modulus and the order of
/// limbs, which makes a good start.
static Plan nearestStored(Contract Spec, const Preferences &Prefs) {
  Spec.MayOverlap = Spec.InPlace = false;
  if (Spec.as<Residue>()) {
    Spec.Meaning = Truncated();
    Spec.Result.Bits *= 2;
  }
  Spec.Result.ReversedLimb = 0;
  for (Term &T : Spec.Terms)
    for (Operand *O : {&T.A, T.B ? &*T.B : &T.A})
      O->ReversedLimb = 0;
  std::vector<const CatalogEntry *> Stored = Catalog::builtIn().find(Spec);
  return Prefs.Searched && !Stored.empty() ? Stored.front()->Root : Plan();
}

/// The built-in plans for \p Spec but for its modulus. Those for a modulus of
/// the same form suit it as well.
static std::vector<Plan> storedForOtherModuli(Contract Spec) {
  std::vector<Plan> Plans;
  auto *Own = std::get_if<Residue>(&Spec.Meaning);
  for (const CatalogEntry &E : Catalog::builtIn().entries())
    if (const auto *Theirs = E.Spec.as<Residue>(); Own && Theirs) {
      *Own = *Theirs;
      if (Spec.statesSameAs(E.Spec))
        Plans.push_back(E.Root);
    }
  return Plans;
}

Expected<PlannedKernel> karat::selectUnrolled(const Contract &Spec,
                                              const Preferences &Prefs,
                                              unsigned MaxBytes) {
  if (byteProducts(Spec) > MaxByteProducts)
    return createStringError(
        "the operands are too wide for straight-line code");
  SmallVector<const Catalog *, 2> Sources = sources(Prefs);
  DefaultPlanner Defaults(Sources);

  std::optional<PlannedKernel> Best;
  auto Offer = [&](std::optional<PlannedKernel> New) {
    auto Rank = [&](const Cost &C) {
      return std::tuple(std::max(C.Bytes, MaxBytes), C.Cycles, C.Bytes);
    };
    if (New && (!Best || Rank(New->Code.Price) < Rank(Best->Code.Price)))
      Best = std::move(New);
  };
  bool BuiltIn = false;
  for (const Catalog *Source : Sources) {
    std::vector<const CatalogEntry *> Stored = Source->find(Spec);
    if (Stored.empty())
      continue;
    auto Size = [&](const CatalogEntry *E) {
      return std::max(E->Price.Bytes, MaxBytes);
    };
    Plan Root = (*min_element(Stored, [&](auto *A, auto *B) {
                  return Size(A) < Size(B);
                }))->Root;
    if (std::optional<Kernel> K =
            schedule(Spec, Root, Defaults, {Prefs.Allowed})) {
      Offer(PlannedKernel{std::move(Root), std::move(*K)});
      BuiltIn |= Source != Prefs.UserPlans;
    }
  }
  // A user's plan is never taken where Karat would do better without it.
  if (!BuiltIn) {
    std::vector<Plan> Starts{nearestStored(Spec, Prefs)};
    if (Prefs.Searched)
      append_range(Starts, storedForOtherModuli(Spec));
    for (Plan &Start : Starts)
      Offer(planByDefault(Spec, Defaults, {Prefs.Allowed}, std::move(Start),
                          false));
  }
  if (!Best)
    return createStringError(
        "the contract leaves too few registers to work in");
  return std::move(*Best);
}

Expected<PlannedKernel> karat::planToSearchFrom(const Contract &Spec) {
  if (Spec.as<Residue>() && byteProducts(Spec) <= MaxByteProducts)
    if (std::optional<PlannedKernel> Planned =
            planByDefault(Spec, DefaultPlanner({}), {},
                          nearestStored(Spec, Preferences()), false))
      return std::move(*Planned);
  Preferences Unsearched;
  Unsearched.Searched = false;
  return selectUnrolled(Spec, Unsearched);
}

/// Strips that each keep \p Cached bytes of A in registers and walk along B.
static Plan strips(unsigned A, unsigned B, bool Square, unsigned Cached) {
  Plan Node;
  if (A <= Cached) {
    Node = walkingNode(Square ? 0 : B, /*Block=*/4);
    Node[Knob::Swap] = !Square;
    return Node;
  }
  Node.Kind = Form::Split;
  Node.Split = Cached;
  unsigned Rest = A - Cached;
  Node.Children = {strips(Cached, Square ? Cached : B, Square, Cached),
                   strips(Rest, Square ? Rest : B, Square, Cached)};
  if (Square)
    Node.Children.push_back(strips(Cached, Rest, false, Cached));
  return Node;
}

/// The classic \p Kind of multiplication with limbs of \p Limb bytes.
static Plan classicNode(Algorithm Kind, const Shape &S, unsigned Limb) {
  if (Kind == Algorithm::OperandCaching)
    return strips(S.A, S.B, S.Square, Limb);
  Plan Node;
  Node.Kind = Form::Leaf;
  if (Kind == Algorithm::ProductScanning) {
    Node.Steps = regularLeafOrders(S).front();
  } else if (Limb < S.A) {
    Node.Children.resize(size_t{MaxLimbs} * MaxLimbs, Plan(Node));
    Node.Kind = Kind == Algorithm::Hybrid ? Form::Hybrid : Form::Adk;
    Node.Split = std::max<unsigned>(Limb, divideCeil(S.A, MaxLimbs));
  }
  return Node;
}

static Expected<PlannedKernel> forceOrder(const Contract &Spec,
                                          const Preferences &Prefs,
                                          MontgomeryOrder Order) {
  if (modulusBytes(Spec) > MaxLeafBytes)
    return createStringError(
        "the operands are too wide for straight-line code");
  Plan Root;
  Root[Knob::Order] = uint8_t(Order);
  std::optional<PlannedKernel> Planned = planByDefault(
      Spec, DefaultPlanner(sources(Prefs)), {Prefs.Allowed}, Root, true);
  if (!Planned)
    return createStringError(
        "the contract leaves too few registers to work in");
  return std::move(*Planned);
}

Expected<PlannedKernel> karat::forceUnrolled(const Contract &Spec,
                                             const Preferences &Prefs,
                                             Algorithm Kind) {
  if (Spec.as<Reduction>())
    return forceOrder(Spec, Prefs,
                      montgomeryOrder(Kind).value_or(MontgomeryOrder::Halves));
  const Term &Product = Spec.Terms.front();
  unsigned Length = Product.A.bytes();
  if (Length > MaxLeafBytes)
    return createStringError(
        "the operands are too wide for straight-line code");
  Shape S{Length, Length, Spec.Result.bytes(), 0, Product.B == Product.A};
  DefaultPlanner Defaults(sources(Prefs));
  SmallVector<unsigned, 3> Limbs{4};
  if (Kind == Algorithm::OperandCaching)
    Limbs = {6, 8, 10};
  // Two limbs would be plain Karatsuba.
  if (Kind == Algorithm::Adk)
    Limbs = {unsigned(divideCeil(Length, 3)), unsigned(divideCeil(Length, 4)),
             unsigned(divideCeil(Length, 5))};
  std::optional<PlannedKernel> Best;
  for (unsigned Limb : Limbs) {
    Plan Root;
    Root.Children.push_back(classicNode(Kind, S, Limb));
    std::optional<PlannedKernel> New =
        planByDefault(Spec, Defaults, {Prefs.Allowed}, std::move(Root), true);
    if (New && (!Best || isCheaper(New->Code.Price, Best->Code.Price)))
      Best = std::move(New);
  }
  if (!Best)
    return createStringError(
        "the contract leaves too few registers to work in");
  if (Kind == Algorithm::ProductScanning || Kind == Algorithm::OperandCaching)
    Best->Code.Algorithm = Kind == Algorithm::OperandCaching
                               ? "operand caching"
                               : "product scanning";
  return std::move(*Best);
}

ArrayRef<Instr> karat::loopBlock(const Contract &Spec) {
  static std::mutex Guard;
  static StringMap<std::vector<Instr>> Known;
  std::scoped_lock Lock(Guard);
  std::vector<Instr> &Code = Known[frontKey(Spec)];

  // Without a block the loop fails its proof, and is not used.
  if (Code.empty())
    if (std::optional<PlannedKernel> Block =
            expectedToOptional(selectUnrolled(Spec, Preferences())))
      Code = std::move(Block->Code.Code);
  return Code;
}

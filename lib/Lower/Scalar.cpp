// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Prices every option for every site in one currency, in which a byte of flash
// is worth a number of cycles that depends on the size setting; lets the
// chooser pick; then emits the picks.

#include "CodeGen/Quirks.h"
#include "Lower/FactorTable.h"
#include "Lower/RegisterCall.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/ScalarOptions.h"
#include "Lower/Sites.h"
#include "Lower/StockHelpers.h"
#include "Lower/Values.h"
#include "MatchScalar/Prepare.h"
#include "Select/Chooser.h"
#include "Support/Tuning.h"

#include "llvm/ADT/MapVector.h"

using namespace karat;
using namespace llvm;

using namespace karat::tuning;

constexpr unsigned CallBytes = 4, CallCycles = 4, ReturnBytes = 2,
                   ReturnCycles = 4;

static unsigned growthByCopy(const Kernel &K) {
  return K.Price.Bytes - std::min(K.Price.Bytes, CallBytes + ReturnBytes);
}

namespace {

/// After the style of every option.
constexpr unsigned StockStyle = 16;

/// An option with its kernels. With none, the site is left to libgcc.
struct Candidate {
  ScalarOption How;
  SmallVector<const ProvedKernel *, 1> Kernels;
  /// Into the FactorTable, for each pointer of each step in turn.
  SmallVector<unsigned, 0> Handles;

  uint64_t cycles() const {
    uint64_t All = 3 * How.Glue / 2;
    for (const Kernel *K : Kernels)
      All += K->Price.Cycles;
    return All;
  }
};

class ScalarLowering {
public:
  explicit ScalarLowering(KernelPool &Pool) : Pool(Pool) {}
  void add(const ScalarSite &Site, Crowding Crowd);
  void finish(DeadValues &Dead);

private:
  unsigned routine(const void *Identity, unsigned Bytes, bool IsKernel = false);
  uint64_t price(const ScalarSite &Site, unsigned Bytes, uint64_t Cycles) const;
  bool isHot(const ScalarSite &Site) const {
    return Site.Frequency > 1 && !Pool.flashLeft() &&
           Pool.aimOf(*Site.What.Root->getFunction()) != Goal::Smallest;
  }
  Choice choiceFor(const ScalarSite &Site, const Candidate &C);
  Linkage linkageFor(const ScalarSite &Site, const KernelStep &S,
                     const Kernel &K) const;
  void requestFactors(const Formula &F, Candidate &C);
  void emit(const ScalarSite &Site, const Candidate &C);

  KernelPool &Pool;
  /// These three run in parallel.
  std::vector<const ScalarSite *> Sites;
  std::vector<std::vector<Candidate>> Candidates;
  std::vector<Choices> Options;
  DenseMap<const void *, unsigned> Routines;
  std::vector<uint64_t> RoutinePrices;
  /// What each routine takes from a flash budget.
  std::vector<unsigned> RoutineBytes;
  /// The steps that use each kernel, once the picks are made.
  DenseMap<const Kernel *, unsigned> Uses;
  /// What copies of shared kernels have added to each function so far.
  DenseMap<const Function *, unsigned> Copied;
  MapVector<const Function *, FactorTable> Tables;
};

} // namespace

unsigned ScalarLowering::routine(const void *Identity, unsigned Bytes,
                                 bool IsKernel) {
  auto [Entry, IsNew] = Routines.try_emplace(Identity, RoutinePrices.size());
  if (IsNew) {
    RoutinePrices.push_back(Bytes * BytePrice);
    RoutineBytes.push_back(IsKernel ? Bytes : 0);
  }
  return Entry->second;
}

uint64_t ScalarLowering::price(const ScalarSite &Site, unsigned Bytes,
                               uint64_t Cycles) const {
  Goal Aim = Pool.aimOf(*Site.What.Root->getFunction());
  return Bytes * BytePrice + Cycles * cyclePrice(Aim, Site.Frequency);
}

Choice ScalarLowering::choiceFor(const ScalarSite &Site, const Candidate &C) {
  Choice Option;
  Option.Style = C.How.Style;
  Option.Price = price(Site, 2 * C.How.Glue, 3 * C.How.Glue / 2);
  for (auto [S, K] : zip_equal(C.How.Steps, C.Kernels)) {
    if (S.Floats || linkageFor(Site, S, *K) != Linkage::Call)
      Option.Bytes += K->Price.Bytes;
    if (S.Floats) {
      Option.Price += price(Site, K->Price.Bytes - ReturnBytes,
                            K->Price.Cycles - ReturnCycles);
      continue;
    }
    Option.Price += price(Site, CallBytes, CallCycles + K->Price.Cycles);
    if (unsigned Index = routine(K, K->Price.Bytes, /*IsKernel=*/true);
        !is_contained(Option.Routines, Index))
      Option.Routines.push_back(Index);
  }
  return Option;
}

void ScalarLowering::add(const ScalarSite &Site, Crowding Crowd) {
  const Formula &F = Site.What;
  const Function &Caller = *F.Root->getFunction();
  std::vector<Candidate> Usable;
  Choices Priced;
  std::string Failure;
  for (ScalarOption &How : scalarOptions(F, Crowd)) {
    Candidate C{std::move(How), {}, {}};
    for (const KernelStep &S : C.How.Steps) {
      if (Expected<const ProvedKernel &> K = Pool.get(S.Spec, Caller))
        C.Kernels.push_back(&*K);
      else
        Failure = toString(K.takeError());
    }

    if (C.Kernels.size() == C.How.Steps.size())
      Usable.push_back(std::move(C));
  }
  if (Usable.empty()) {
    remarkMissed(*F.Multiply, F.str(), Failure);
    return;
  }

  if (isHot(Site)) {
    uint64_t Fastest = min_element(Usable, [](auto &A, auto &B) {
                         return A.cycles() < B.cycles();
                       })->cycles();
    erase_if(Usable, [&](const Candidate &C) {
      return 100 * C.cycles() > MaxPercentInLoop * Fastest;
    });
  }
  for (const Candidate &C : Usable)
    Priced.push_back(choiceFor(Site, C));

  bool MayStay = Pool.aimOf(Caller) != Goal::Speed && !isHot(Site) &&
                 !F.Rotates && !F.Multiply->hasMetadata(ReciprocalMark);
  if (const StockHelper *H = stockMultiplication(
          *Caller.getParent(), F.Root->getType()->getIntegerBitWidth());
      H && MayStay) {
    unsigned Glue = stockGlue(F, Crowd), Calls = F.Products.size();
    Priced.push_back({price(Site, 2 * Glue + Calls * CallBytes,
                            3 * Glue / 2 + Calls * H->Cycles),
                      {routine(H, H->Bytes)},
                      StockStyle});
    Usable.emplace_back();
  }
  // The last resort when the budget is spent.
  if (Pool.flashLeft() && !Usable.back().Kernels.empty()) {
    constexpr uint64_t Reluctance = 4096;
    Priced.push_back({Priced.front().Price * Reluctance, {}, StockStyle});
    Usable.emplace_back();
  }
  Sites.push_back(&Site);
  Candidates.push_back(std::move(Usable));
  Options.push_back(std::move(Priced));
}

Linkage ScalarLowering::linkageFor(const ScalarSite &Site, const KernelStep &S,
                                   const Kernel &K) const {
  if (S.Floats)
    return feasibleLinkage(K, Linkage::Float);
  // When size matters, a lone kernel stays a function for other files to share,
  // unless it is in a loop or there are no other files.
  bool Alone = Uses.lookup(&K) == 1 &&
               (isHot(Site) || Pool.options().When == Moment::AtLink ||
                Pool.aimOf(*Site.What.Root->getFunction()) == Goal::Speed);
  bool Cheaper =
      price(Site, K.Price.Bytes - ReturnBytes, 0) <=
          price(Site, CallBytes, CallCycles + ReturnCycles) &&
      (K.Price.Bytes <= ShortKernelBytes || Site.InField ||
       Copied.lookup(Site.What.Root->getFunction()) + growthByCopy(K) <=
           MaxCopiedBytes);
  return feasibleLinkage(K, Alone || Cheaper || Site.What.Rotates
                                ? Linkage::Inline
                                : Linkage::Call);
}

/// \p Sum plus or minus \p V, where no sum is zero. One may be padded to a
/// pair.
static Value *accumulate(IRBuilderBase &B, Value *Sum, Value *V,
                         bool Negative) {
  if (!Sum)
    return Negative ? B.CreateNeg(V) : V;
  if (Sum->getType()->isIntegerTy(8))
    Sum = B.CreateZExt(Sum, V->getType());
  V = B.CreateZExt(V, Sum->getType());
  return Negative ? B.CreateSub(Sum, V) : B.CreateAdd(Sum, V);
}

/// The factors that the kernel of \p S has to be given, with their places.
static SmallVector<std::pair<const Operand *, const IRNumber *>, 2>
passedFactors(const KernelStep &S) {
  const Term &T = S.product();
  if (T.B->Where == Operand::Kind::Constant || T.B->Reg == T.A.Reg)
    return {{&T.A, &S.What.A}};
  return {{&T.A, &S.What.A}, {&*T.B, &*S.What.B}};
}

void ScalarLowering::requestFactors(const Formula &F, Candidate &C) {
  for (const KernelStep &S : C.How.Steps)
    if (S.usesTable())
      for (auto [Place, N] : passedFactors(S))
        C.Handles.push_back(
            Tables[F.Root->getFunction()].request(*N, Place->bytes(), *F.Root));
}

void ScalarLowering::emit(const ScalarSite &Site, const Candidate &C) {
  const Formula &F = Site.What;
  makeRoomForKernel(*F.Root);
  IRBuilder<> B(F.Root);
  B.SetCurrentDebugLocation(F.Multiply->getDebugLoc());
  Value *Sum = nullptr;
  const KernelStep &First = C.How.Steps.front();
  // The first kernel may take a lone addend in its own, smaller width.
  unsigned AddendBytes =
      First.Accumulates ? First.Spec.Terms[0].A.bytes() : C.How.SumBytes;
  for (const Product &P : C.How.Addends)
    Sum = accumulate(B, Sum, emitNumber(B, P.A, AddendBytes), P.Negative);

  Linkage How = Linkage::Call;
  const unsigned *Handle = C.Handles.begin();
  for (auto [S, K] : zip_equal(C.How.Steps, C.Kernels)) {
    KernelInputs Inputs;
    if (S.Accumulates) {
      const Operand &O = S.Spec.Terms[0].A;
      Inputs.Values.push_back(
          {O.Reg, Sum ? Sum : B.getIntN(alignTo(O.Bits, 16), 0)});
    }
    const Term &T = S.product();
    for (auto [Place, N] : passedFactors(S)) {
      if (!S.usesTable()) {
        Inputs.Values.push_back(
            {Place->Reg, emitNumber(B, *N, Place->bytes())});
        continue;
      }
      const FactorTable &Table = Tables[F.Root->getFunction()];
      Inputs.Table = Table.base();
      Inputs.Pointers.push_back({Place->Reg, Table.offsetOf(*Handle++)});
    }
    How = linkageFor(Site, S, *K);
    if (How == Linkage::Inline && !F.Rotates && Uses.lookup(K) > 1)
      Copied[F.Root->getFunction()] += growthByCopy(*K);
    Value *Result = emitRegisterCall(
        B, Pool,
        How == Linkage::Inline && !F.Root->getFunction()->hasOptNone()
            ? Pool.withoutSaves(*K)
            : *K,
        How, Inputs);
    Sum = S.Accumulates
              ? Result
              : accumulate(B, Sum, Result, S.What.Negative != T.Negative);
  }
  Sum = B.CreateTrunc(Sum, B.getIntNTy(C.How.Steps.back().Spec.Result.Bits));
  if (C.How.Shift)
    Sum = B.CreateLShr(Sum, C.How.Shift);
  F.Root->replaceAllUsesWith(emitRoot(B, F, Sum, C.How.Whole));
  remarkLowered(*F.Multiply, F.str(),
                SmallVector<const Kernel *>(C.Kernels.begin(), C.Kernels.end()),
                How == Linkage::Call ? StringLiteral("shared") : CopiedInline);
}

void ScalarLowering::finish(DeadValues &Dead) {
  std::vector<unsigned> Picks = chooseWithin(
      Options, RoutinePrices, RoutineBytes, Pool.flashLeft().value_or(~0U));
  for (auto [Site, Usable, Pick] : zip_equal(Sites, Candidates, Picks)) {
    for (const Kernel *K : Usable[Pick].Kernels)
      ++Uses[K];
    requestFactors(Site->What, Usable[Pick]);
  }
  for (auto &Entry : Tables)
    Entry.second.build();
  for (auto [Site, Usable, Pick] : zip_equal(Sites, Candidates, Picks)) {
    if (Usable[Pick].Kernels.empty()) {
      remarkMissed(*Site->What.Multiply, Site->What.str(),
                   Pool.flashLeft()
                       ? "the flash budget is better spent elsewhere"
                       : "libgcc's helper is smaller");
      continue;
    }
    if (!mayRewrite(Rewrite::Scalar, *Site->What.Multiply, Pool.options()))
      continue;
    emit(*Site, Usable[Pick]);
    Dead.emplace_back(Site->What.Root);
  }
}

/// For each block, the most bytes of factors that wait for another use at once.
static DenseMap<const BasicBlock *, unsigned>
measureCrowds(ArrayRef<ScalarSite> Sites) {
  MapVector<const BasicBlock *, SmallVector<const IRNumber *>> Factors;
  for (const ScalarSite &Site : Sites)
    for (const Product &P : Site.What.Products)
      if (!P.B->constant() && !Site.What.Root->getFunction()->hasOptNone())
        Factors[Site.What.Root->getParent()].append({&P.A, &*P.B});

  DenseMap<const BasicBlock *, unsigned> Crowds;
  for (const auto &[Block, InOrder] : Factors) {
    DenseMap<const Value *, unsigned> UsesLeft;
    for (const IRNumber *N : InOrder)
      ++UsesLeft[N->V];
    DenseMap<const Value *, unsigned> Alive;
    unsigned Bytes = 0;
    for (const IRNumber *N : InOrder) {
      if (Alive.try_emplace(N->V, N->bytes()).second)
        Bytes += N->bytes();
      Crowds[Block] = std::max(Crowds[Block], Bytes);
      if (--UsesLeft[N->V] == 0)
        Bytes -= Alive[N->V];
    }
  }
  return Crowds;
}

void karat::lowerScalars(ArrayRef<ScalarSite> Sites, KernelPool &Pool,
                         DeadValues &Dead) {
  ScalarLowering Lowering(Pool);
  DenseMap<const BasicBlock *, unsigned> Crowds = measureCrowds(Sites);
  for (const ScalarSite &Site : Sites)
    Lowering.add(Site, {Crowds.lookup(Site.What.Root->getParent()),
                        Pool.maySlideFrame(*Site.What.Root->getFunction())});
  Lowering.finish(Dead);
}

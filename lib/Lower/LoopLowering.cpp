// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A region gets a fast path from its start to its end for each group of
// lengths. Tests of the lengths and the pointers choose it. The old code stays
// for the other cases, and goes if there are none.

#include "Lower/LoopFastPath.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/Sites.h"
#include "MatchLoops/LoopIdiom.h"
#include "Support/Tuning.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

#include <deque>

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

namespace {

/// A row of Idioms.def.
struct IdiomLowering {
  const LoopIdiom &Idiom;
  Rewrite Kind;
  bool (*Scales)(const Match &);
  Error (*Plan)(FastPath &, const Function &, KernelPool &);
};

} // namespace

static const IdiomLowering &loweringOf(const LoopIdiom *Idiom) {
  static const IdiomLowering Table[] = {
#define KARAT_LOOP_IDIOM(Name, ...)                                            \
  {Name##Idiom, Rewrite::Name##Loop, scales##Name, plan##Name},
#include "MatchLoops/Idioms.def"
  };
  return *find_if(
      Table, [&](const IdiomLowering &Row) { return &Row.Idiom == Idiom; });
}

/// Whether a kernel that takes the length can do all that \p I does.
static bool fitsRunTimeKernel(const Instance &I) {
  if (I.Lengths.empty() || I.Lengths[0] == 0 || !all_equal(I.Lengths))
    return false;
  auto Scales = [&](unsigned Bytes) { return Bytes % I.Lengths[0] == 0; };
  return I.What.isPlain() && loweringOf(I.What.Idiom).Scales(I.What) &&
         directOutput(I) && Scales(I.What.Operands.front().bytes()) &&
         all_of(I.Aliasing.MustBeApart, [&](const auto &Pair) {
           return Scales(Pair.first.Bytes) && Scales(Pair.second.Bytes);
         });
}

/// Whether \p X and \p Y differ only by a length that scales their sizes.
static bool areInProportion(const Instance &X, const Instance &Y) {
  auto Scales = [&](const Span &S, const Span &T) {
    return S.At == T.At && S.Bytes * Y.Lengths[0] == T.Bytes * X.Lengths[0];
  };
  auto SameValue = [&](const auto &P, const auto &Q) {
    const Content &C = P.second, &D = Q.second;
    if (P.first != Q.first || C.Pointer.Base)
      return P.first == Q.first && C.Pointer == D.Pointer;
    if (unsigned Bytes = X.What.topBytes(C.Word))
      return Bytes == Y.What.topBytes(D.Word);
    const APInt *U = X.Run->Graph.constantOf(C.Word),
                *V = Y.Run->Graph.constantOf(D.Word);
    return U && V && *U == *V;
  };
  auto SameTest = [&](const auto &P, const auto &Q) {
    return Scales(P.first, Q.first) && Scales(P.second, Q.second);
  };
  auto SameMarker = [](const Event &E, const Event &F) {
    return E.What == F.What && E.At == F.At;
  };
  auto SamePlace = [&](const LimbNumber &P, const LimbNumber &Q) {
    return Scales(*P.Home, *Q.Home);
  };
  const Match &M = X.What, &N = Y.What;
  return fitsRunTimeKernel(X) && fitsRunTimeKernel(Y) &&
         all_of_zip(M.Operands, N.Operands, SamePlace) &&
         Scales(M.Outputs[0].To, N.Outputs[0].To) &&
         all_of_zip(M.LiveOuts, N.LiveOuts, SameValue) &&
         all_of_zip(X.Aliasing.MustBeApart, Y.Aliasing.MustBeApart, SameTest) &&
         all_of_zip(findLifetimes(*X.Run, M.End.Events),
                    findLifetimes(*Y.Run, N.End.Events), SameMarker);
}

/// Lengths that callers pass get kernels of their own. The rest share the one
/// for any length, if they can; if not, the likeliest gets its own.
static Expected<std::vector<FastPath>> planFastPaths(const Region &R,
                                                     KernelPool &Pool) {

  Function &F = *R.Start->getFunction();
  bool ForSpeed = Pool.aimOf(F) == Goal::Speed;
  std::vector<FastPath> Plans;
  std::string Failure = "its shape has no kernel for a run-time length";
  auto Plan = [&](ArrayRef<const Instance *> Instances) {
    FastPath S(Instances);
    if (Error E = loweringOf(S.model().What.Idiom).Plan(S, F, Pool)) {
      Failure =
          "it computes " + S.Description + ", but " + toString(std::move(E));
      return false;
    }
    Plans.push_back(std::move(S));
    return true;
  };

  SmallVector<const Instance *> Passed, Shared;
  for (const Instance &I : R.Instances) {
    if (I.Passed)
      Passed.push_back(&I);
    if ((I.Passed || !R.OnlyPassed) && areInProportion(R.Instances.back(), I))
      Shared.push_back(&I);
  }
  bool WantsOwn =
      ForSpeed || Shared.size() < 2 || (R.OnlyPassed && Passed.size() == 1);
  for (const Instance *I :
       reverse(ArrayRef(Passed).take_back(tuning::MaxOwnKernels)))
    if ((WantsOwn || !is_contained(Shared, I)) && Plan(I))
      erase(Shared, I);
  if (!Shared.empty() && (Shared.size() > 1 || R.OnlyPassed) && Plan(Shared))
    return Plans;
  for (const Instance &I : R.Instances)
    if (Plans.empty() && !R.OnlyPassed &&
        all_of(I.What.Operands, [](const LimbNumber &N) {
          return N.bytes() == tuning::LikeliestBytes;
        }))
      Plan(&I);
  if (Plans.empty())
    return createStringError(Failure);
  return Plans;
}

static void hoist(Value *V, Instruction *Start, const DominatorTree &DT) {
  auto *I = dyn_cast_or_null<Instruction>(V);
  if (!I || DT.dominates(I, Start))
    return;
  for (Value *Operand : I->operands())
    hoist(Operand, Start, DT);
  I->moveBefore(Start->getIterator());
  I->dropUBImplyingAttrsAndMetadata();
  I->dropLocation();
}

/// Moves before the region what \p S needs, or what is used after it.
static void hoistFor(const FastPath &S, Instruction *Start,
                     const DominatorTree &DT) {
  const Instance &I = S.model();
  for (const Event &E : ArrayRef(I.Run->Events).take_front(I.What.End.Events))
    hoist(E.At.Base, Start, DT);
  for (const auto &[Old, Held] : I.What.LiveOuts)
    hoist(Held.Pointer.Base, Start, DT);
  for (Instruction *Old : I.What.Hoistable)
    hoist(Old, Start, DT);
}

static Value *frozen(IRBuilderBase &B, Value *V) {
  return isGuaranteedNotToBeUndefOrPoison(V) ? V : B.CreateFreeze(V);
}

/// Goes on in a new block if \p Length is one of \p Values.
static void requireLength(IRBuilderBase &B, Value *Length,
                          ArrayRef<uint64_t> Values, BasicBlock *Otherwise) {
  BasicBlock *Next = BasicBlock::Create(B.getContext(), "karat.length",
                                        Otherwise->getParent(), Otherwise);
  SwitchInst *Switch = B.CreateSwitch(Length, Otherwise);
  for (uint64_t Value : Values)
    Switch->addCase(B.getIntN(Length->getType()->getIntegerBitWidth(), Value),
                    Next);
  B.SetInsertPoint(Next);
}

/// Goes on in a new block if the memory that \p S needs apart is so.
static void requireApart(IRBuilderBase &B, const FastPath &S, Value *Length,
                         BasicBlock *Otherwise) {
  for (const auto &[X, Y] : S.model().Aliasing.MustBeApart) {
    // They overlap if the last byte of X is among the first so many from Y.
    Value *XBytes = S.emitSize(B, X.Bytes, Length);
    Value *Both = B.CreateAdd(XBytes, S.emitSize(B, Y.Bytes, Length));
    Type *Size = Both->getType();
    Value *From = B.CreatePtrToInt(X.At.Base, Size),
          *To = B.CreatePtrToInt(Y.At.Base, Size);
    Value *Bias = B.CreateAdd(
        XBytes, ConstantInt::getSigned(Size, X.At.Offset - Y.At.Offset - 1));
    Value *Distance = B.CreateAdd(B.CreateSub(From, To), Bias);
    Value *Apart =
        B.CreateICmpUGE(Distance, B.CreateSub(Both, ConstantInt::get(Size, 1)));
    BasicBlock *Next = BasicBlock::Create(B.getContext(), "karat.apart",
                                          Otherwise->getParent(), Otherwise);
    B.CreateCondBr(Apart, Next, Otherwise);
    B.SetInsertPoint(Next);
  }
}

static void rewrite(const Region &R, ArrayRef<FastPath> Paths,
                    const Candidate &C, const DominatorTree &DT,
                    KernelPool &Pool) {
  for (const FastPath &S : Paths)
    hoistFor(S, R.Start, DT);
  BasicBlock *Head = R.Start->getParent();
  BasicBlock *Old = Head->splitBasicBlock(R.Start, "karat.old");
  BasicBlock *Tail = R.End->getParent()->splitBasicBlock(R.End, "karat.done");
  Head->getTerminator()->eraseFromParent();
  IRBuilder<> B(Head);
  B.SetCurrentDebugLocation(C.Seed->getDebugLoc());
  SmallVector<Value *, 2> Lengths;
  for (Value *Length : R.Lengths)
    Lengths.push_back(frozen(B, Length));

  MapVector<Instruction *, SmallVector<std::pair<BasicBlock *, Value *>, 2>>
      Replacements;
  for (const FastPath &S : Paths) {
    BasicBlock *Other = &S == &Paths.back()
                            ? Old
                            : BasicBlock::Create(B.getContext(), "karat.other",
                                                 Old->getParent(), Old);
    for (auto [Index, Length] : enumerate(Lengths)) {
      if (Index > 0 && S.takesLength()) {
        Value *Same = B.CreateICmpEQ(B.CreateZExt(Length, B.getInt64Ty()),
                                     B.CreateZExt(Lengths[0], B.getInt64Ty()));
        requireLength(B, Same, 1, Other);
        continue;
      }
      SmallVector<uint64_t> Values;
      for (const Instance *I : S.Instances)
        Values.push_back(I->Lengths[Index]);
      requireLength(B, Length, Values, Other);
    }
    Value *Length = Lengths.empty() ? nullptr : Lengths[0];
    requireApart(B, S, Length, Old);
    SmallVector<Value *> Values = S.emit(B, Length, Pool);
    for (auto [LiveOut, New] : zip_equal(S.model().What.LiveOuts, Values))
      Replacements[LiveOut.first].emplace_back(B.GetInsertBlock(), New);
    // A branch that is folded later keeps the old code valid until then.
    if (pred_empty(Old) && Other == Old)
      B.CreateCondBr(B.getTrue(), Tail, Old);
    else
      B.CreateBr(Tail);
    if (Other != Old)
      B.SetInsertPoint(Other);
  }

  for (auto &[Value, News] : Replacements) {
    SSAUpdater Updater;
    Updater.Initialize(Value->getType(), Value->getName());
    Updater.AddAvailableValue(Value->getParent(), Value);
    for (auto [Block, New] : News)
      Updater.AddAvailableValue(Block, New);
    for (Use &U : make_early_inc_range(Value->uses()))
      if (auto *User = cast<Instruction>(U.getUser());
          User->getParent() != Value->getParent() || isa<PHINode>(User))
        Updater.RewriteUse(U);
  }
}

static void remark(const Candidate &C, const Region &R, const FastPath &S) {
  SmallVector<std::string> Lengths;
  for (const Instance *I : S.Instances)
    if (!R.Lengths.empty())
      Lengths.push_back(utostr(I->Lengths[0]));
  std::string How =
      Lengths.empty() ? "" : "if its length is " + join(Lengths, ", ");
  if (!S.model().Aliasing.MustBeApart.empty())
    How += How.empty() ? "if nothing overlaps" : " and nothing overlaps";
  std::string What =
      (C.Header ? "limb loop, " : "limb products, ") + S.Description;
  // A remark names the algorithm of the last kernel.
  if (S.Spec)
    remarkLowered(*C.Seed, What, to_vector(reverse(S.Kernels)), How);
  else
    remarkJoined(*C.Seed, What, How);
}

/// Removes the code that was replaced, and the seams.
static void tidy(Function &F) {
  removeUnreachableBlocks(F);
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(F))
    if (isInstructionTriviallyDead(&I))
      Dead.emplace_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

namespace {

/// The regions of one function, from finding them to replacing them.
class FunctionLowering {
public:
  FunctionLowering(Function &F, FunctionAnalysisManager &FAM,
                   MutableArrayRef<Prefilter> Filters, KernelPool &Pool)
      : F(F), FAM(FAM), Pool(Pool), Finder(F, FAM, Filters) {}

  /// Changes nothing, but requests the kernels.
  void analyse();
  void lower();

private:
  struct Site {
    Candidate Where;
    Region What;
    std::vector<FastPath> Paths;
  };
  bool examine(Site &S);
  void miss(const Candidate &C, Error Reason);

  Function &F;
  FunctionAnalysisManager &FAM;
  KernelPool &Pool;
  RegionFinder Finder;
  std::deque<Site> Sites;
  SmallVector<Instruction *> Proved;
  SmallPtrSet<Instruction *, 4> Reported;
};

} // namespace

void FunctionLowering::miss(const Candidate &C, Error Reason) {
  std::string Text = toString(std::move(Reason));
  if (Reported.insert(C.Seed).second)
    remarkMissed(*C.Seed, C.Header ? "limb loop" : "limb products", Text);
}

bool FunctionLowering::examine(Site &S) {
  Error E = Finder.examine(S.Where).moveInto(S.What);
  if (!E) {
    append_range(Proved, Finder.claim(S.What));
    E = planFastPaths(S.What, Pool).moveInto(S.Paths);
  }
  if (!E)
    return true;
  miss(S.Where, std::move(E));
  return false;
}

void FunctionLowering::analyse() {
  while (std::optional<Candidate> C = Finder.next()) {
    Sites.push_back({*C, {}, {}});
    if (!examine(Sites.back())) {
      Sites.pop_back();
      continue;
    }
    for (const FastPath &S : Sites.back().Paths)
      for (const Contract &Spec : S.contracts())
        Pool.request(Spec, F);
  }
}

void FunctionLowering::lower() {
  bool Changed = false;
  for (Site &Each : Sites) {
    // A rewrite renames the values that later regions start from.
    if (Changed && !examine(Each))
      continue;
    erase_if(Each.Paths, [&](FastPath &S) {
      for (const Contract &Spec : S.contracts()) {
        Expected<const ProvedKernel &> K = Pool.get(Spec, F);
        if (!K) {
          miss(Each.Where,
               createStringError("it computes " + S.Description + ", but " +
                                 toString(K.takeError())));
          return true;
        }
        S.Kernels.push_back(&*K);
      }
      return false;
    });
    if (Each.Paths.empty() || !mayRewrite(loweringOf(Each.Where.Idiom).Kind,
                                          *Each.Where.Seed, Pool.options()))
      continue;
    for (const FastPath &S : Each.Paths)
      remark(Each.Where, Each.What, S);
    rewrite(Each.What, Each.Paths, Each.Where,
            FAM.getResult<DominatorTreeAnalysis>(F), Pool);
    FAM.invalidate(F, PreservedAnalyses::none());
    Changed = true;
  }
  if (!Changed)
    return;
  for (Instruction *I : Proved)
    markExamined(*I);
  tidy(F);
  FAM.invalidate(F, PreservedAnalyses::none());
}

unique_function<void()>
karat::collectLoops(Module &M, FunctionAnalysisManager &FAM, KernelPool &Pool) {
  // Helpers come last: their callers cannot be traced through kernels.
  std::vector<Prefilter> Filters = Prefilter::all();
  auto CallsHelper = [&](const Instruction &I) {
    return isa<CallInst>(I) && any_of(Filters, [&](Prefilter &Looks) {
             return Looks.at(I) != Prefilter::Look::Other;
           });
  };
  std::deque<FunctionLowering> Callers, Others;
  for (Function &F : M)
    if (mayHaveRegions(F, Filters) && !isHeaderFallback(F) && Pool.serves(F)) {
      separateLoops(F, FAM);
      (any_of(instructions(F), CallsHelper) ? Callers : Others)
          .emplace_back(F, FAM, Filters, Pool)
          .analyse();
    }
  return [Filters = std::move(Filters), Callers = std::move(Callers),
          Others = std::move(Others)]() mutable {
    for (FunctionLowering &Each : concat<FunctionLowering>(Callers, Others))
      Each.lower();
  };
}

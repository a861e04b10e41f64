// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where the result may overlap an operand, a test of their addresses decides,
// and the loop stays for when they do.

#include "Lower/RowLowering.h"
#include "Lower/MemoryCall.h"
#include "Lower/RareLoop.h"
#include "Lower/Remarks.h"
#include "Lower/RowKernels.h"
#include "Lower/RowProducts.h"
#include "Lower/SharedHelper.h"
#include "Lower/Sites.h"
#include "MatchLoops/Prefilter.h"
#include "Support/Tuning.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

PreservedAnalyses KeepRowsPass::run(Loop &L, LoopAnalysisManager &,
                                    LoopStandardAnalysisResults &Results,
                                    LPMUpdater &) {
  // A multiple that is unrolled is found all the same, by a trace.
  if (L.getHeader()->getModule()->getTargetTriple().getArch() == Triple::avr &&
      Results.SE.getSmallConstantTripCount(&L))
    if (std::optional<RowSite> S = RowSite::find(L, Results.SE);
        S && !S->What.Factor)
      L.setLoopAlreadyUnrolled();
  return PreservedAnalyses::all();
}

namespace {

/// What has to be tested against the result.
struct Overlapping {
  SmallVector<unsigned, 2> Operands;
  SmallVector<LoadInst *, 2> Reloads;

  Overlapping(const RowSite &S, AAResults &AA) {
    auto MayOverlap = [&](Value *Pointer) {
      return S.What.Result &&
             !AA.isNoAlias(MemoryLocation::getBeforeOrAfter(Pointer),
                           MemoryLocation::getBeforeOrAfter(
                               S.Step.Streams[*S.What.Result].Pointer));
    };
    for (unsigned Index : S.What.Operands)
      if (Index != S.What.Result && !is_contained(Operands, Index) &&
          MayOverlap(S.Step.Streams[Index].Pointer))
        Operands.push_back(Index);
    for (LoadInst *Load : S.Step.Reloads)
      if (MayOverlap(Load->getPointerOperand()))
        Reloads.push_back(Load);
  }
  bool empty() const { return Operands.empty() && Reloads.empty(); }
};

} // namespace

static Value *emitLiveOut(IRBuilderBase &B, const Row::LiveOut &Is,
                          Value *Carry, function_ref<Value *()> LastLimb) {
  Type *Ty = B.getIntNTy(Is.Step.getBitWidth());
  Value *V = B.CreateZExtOrTrunc(Carry, Ty);
  // Only a carry of one bit has a step that is neither 0 nor a power of two.
  if (!Is.Step.isPowerOf2())
    V = B.CreateAnd(B.CreateNeg(V), Is.Step);
  else if (!Is.Step.isOne())
    V = B.CreateShl(V, Is.Step.logBase2());
  if (Is.AddsLimb)
    V = B.CreateOr(V, B.CreateZExt(LastLimb(), Ty));
  return Is.Offset.isZero() ? V : B.CreateAdd(V, B.getInt(Is.Offset));
}

/// The loop has a preheader, and its values leave it through phis.
static void replaceRow(const RowSite &S, const Kernel &K,
                       const Overlapping &Tested, const EarlyLoads &Early,
                       ScalarEvolution &Evolution, KernelPool &Pool) {
  Bypass B(S.L, Evolution);
  DenseMap<Value *, Value *> After;
  for (auto [Load, Copy] : Early.Copies) {
    Copy->moveBefore(B.GetInsertPoint());
    After[Load] = Copy;
  }
  const unsigned Stride = std::abs(S.Step.Stride);
  Value *Bytes = B.length(S.Step.Repeats, Stride);
  // A kernel counts a run-time length in units of its operands' own size.
  const unsigned Unit = K.Spec.LengthReg ? K.Spec.Terms.front().A.bytes() : 1;
  Value *Units = B.length(S.Step.Repeats, Stride / Unit);
  SmallVector<Value *, 3> Starts;
  for (const Stream &Each : S.Step.Streams)
    Starts.push_back(B.expand(
        S.Step.Stride > 0 ? Each.Start
                          : Evolution.getMinusSCEV(
                                Each.Start, B.passed(S.Step.Repeats, Stride))));
  for (PHINode &Phi : S.L.getExitBlock()->phis())
    if (auto *I = dyn_cast<Instruction>(
            Phi.getIncomingValueForBlock(S.L.getHeader()));
        I && S.L.contains(I) && !S.Step.LiveOuts.contains(I) &&
        !After.contains(I))
      After[I] = B.expand(cast<SCEVAddRecExpr>(Evolution.getSCEV(I))
                              ->evaluateAtIteration(S.Step.Repeats, Evolution));
  Value *Carry = S.Step.Carry->getIncomingValueForBlock(S.L.getLoopPreheader()),
        *Result = S.What.Result ? Starts[*S.What.Result] : nullptr;

  B.open();
  for (const Term &T : K.Spec.Terms)
    if (T.B && T.B->bytes() < S.What.FactorBytes)
      B.require(B.CreateIsNull(B.CreateLShr(S.What.Factor, T.B->Bits)));
  for (unsigned Index : Tested.Operands)
    B.requireApart(Result, Bytes, Starts[Index], Bytes,
                   S.Step.ReadsFirst && K.Spec.InPlace);
  for (LoadInst *Load : Tested.Reloads)
    B.requireApart(
        Load->getPointerOperand(),
        B.getInt16(Load->getDataLayout().getTypeStoreSize(Load->getType())),
        Result, Bytes);
  auto LastLimb = [&] {
    return B.CreateAlignedLoad(
        B.getIntNTy(8 * Stride),
        B.CreatePtrAdd(Result, B.CreateSub(Bytes, B.getInt16(Stride))),
        Align(1));
  };
  {
    MemoryCall Call(B, Pool);
    SmallVector<Value *> Arguments;
    if (K.Spec.Result.Where == Operand::Kind::Memory)
      Arguments.push_back(Result ? Result : Call.slot(*S.Bytes));
    for (unsigned Index : S.What.Operands)
      if (Index != S.What.Result ||
          K.Spec.Terms.front().A.Reg != K.Spec.Result.Reg)
        Arguments.push_back(Starts[Index]);
    if (S.What.Factor)
      Arguments.push_back(S.What.Factor);
    if (K.Spec.Terms.back().A.Where == Operand::Kind::Registers)
      Arguments.push_back(S.What.Factor ? Carry : B.CreateAnd(Carry, 1));
    if (K.Spec.LengthReg)
      Arguments.push_back(Units);
    Carry = Call.call(K, Arguments);
  }
  for (auto [I, Is] :
       zip_equal(make_first_range(S.Step.LiveOuts), S.What.LiveOuts))
    After[I] = emitLiveOut(B, Is, Carry, LastLimb);
  B.close(After);
}

static RowKernel choose(const RowSite &S, ScalarEvolution &Evolution,
                        const KernelPool &Pool) {
  const Goal Aim = Pool.aimOf(*S.L.getHeader()->getParent());
  RowKernel Wanted = kernelFor(S.What, S.Bytes, Aim);
  if (Wanted.Obstacle.empty() && Aim == Goal::Smallest)
    Wanted.Obstacle = "at -Oz the loop is smaller than a call and its kernel";
  if (!SCEVExpander(Evolution, "").isSafeToExpand(S.Step.Repeats))
    Wanted.Obstacle = "its length cannot be computed before it starts";
  return Wanted;
}

/// Returns whether \p F has changed.
static bool lowerRow(Loop &L, Function &F, FunctionAnalysisManager &FAM,
                     KernelPool &Pool, bool AsProduct) {
  auto &Evolution = FAM.getResult<ScalarEvolutionAnalysis>(F);
  const EarlyLoads Early(L, Evolution);
  std::optional<RowSite> S = RowSite::find(L, Evolution);
  // With a constant length, what a trace has replaced is left for overlap
  // alone.
  if (!S || (S->Bytes && isExamined(S->seed())))
    return false;
  if (AsProduct)
    return lowerRowProduct(*S, FAM, Pool);
  const Instruction &At = S->seed();
  const RowKernel Wanted = choose(*S, Evolution, Pool);
  Expected<const ProvedKernel &> K = Wanted.Obstacle.empty()
                                         ? Pool.get(Wanted.Spec, F)
                                         : createStringError(Wanted.Obstacle);
  if (!K) {
    const std::string Reason = toString(K.takeError());
    if (!isExamined(At))
      remarkMissed(At, "limb loop",
                   "it computes " + Wanted.Description + ", but " + Reason);
    return false;
  }
  if (!mayRewrite(Wanted.Kind, At, Pool.options()))
    return false;
  const Overlapping Tested(*S, FAM.getResult<AAManager>(F));
  remarkLowered(At, "limb loop, " + Wanted.Description, {&*K},
                Tested.empty() ? "" : "if nothing overlaps in part");
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  if (!L.getLoopPreheader())
    InsertPreheaderForLoop(&L, &DT, &Loops, nullptr, /*PreserveLCSSA=*/false);
  formDedicatedExitBlocks(&L, &DT, &Loops, nullptr, /*PreserveLCSSA=*/false);
  formLCSSA(L, DT, &Loops, &Evolution);
  replaceRow(*S, *K, Tested, Early, Evolution, Pool);
  return true;
}

bool karat::isProvedByInduction(Loop &L, FunctionAnalysisManager &FAM,
                                const KernelPool &Pool) {
  Loop &Inner = L.isInnermost() ? L : **L.begin();
  if (Inner.getNumBlocks() != 1)
    return false;
  auto &Evolution =
      FAM.getResult<ScalarEvolutionAnalysis>(*L.getHeader()->getParent());
  const EarlyLoads Early(Inner, Evolution);
  std::optional<RowSite> S = RowSite::find(Inner, Evolution);
  return S && (&Inner == &L || isRowOfProduct(*S, FAM, Pool));
}

/// Whether a row that has been replaced can still run, and has no product for
/// which a kernel is yet to come.
static bool staysForOverlap(BasicBlock &Body) {
  return none_of(predecessors(&Body),
                 [](BasicBlock *From) { return pred_empty(From); }) &&
         none_of(Body, [](const Instruction &I) {
           return I.getOpcode() == Instruction::Mul;
         });
}

static void lowerRows(Function &F, FunctionAnalysisManager &FAM,
                      KernelPool &Pool) {
  SmallVector<BasicBlock *> Bodies;
  for (BasicBlock &Block : F)
    if (is_contained(successors(&Block), &Block) &&
        isa<BranchInst>(Block.getTerminator()))
      Bodies.push_back(&Block);
  bool Changed = false;
  for (BasicBlock *Body : Bodies)
    for (bool AsProduct : {true, false})
      if (Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(Body);
          L && L->getNumBlocks() == 1 && !(AsProduct && L->isOutermost()) &&
          lowerRow(*L, F, FAM, Pool, AsProduct)) {
        if (Pool.aimOf(F) == Goal::Speed && staysForOverlap(*Body))
          moveOutRareLoop(*Body);
        FAM.invalidate(F, PreservedAnalyses::none());
        Changed = true;
      }
  if (Changed)
    removeUnreachableBlocks(F);
}

/// Their kernels are short, and are chosen from the flash that is left.
unique_function<void()>
karat::collectRows(Module &M, FunctionAnalysisManager &FAM, KernelPool &Pool) {
  return [&] {
    for (Function &F : M)
      if (!F.isDeclaration() && !F.hasOptNone() && !isHeaderFallback(F) &&
          !isSharedHelper(F) && !holdsRareLoop(F) && Pool.serves(F))
        lowerRows(F, FAM, Pool);
  };
}

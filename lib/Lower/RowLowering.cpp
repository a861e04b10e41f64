// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where the result may overlap an operand, a test of their addresses decides,
// and the loop stays for when they do.

#include "Lower/RowLowering.h"
#include "Lower/Masks.h"
#include "Lower/MemoryCall.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/RowKernels.h"
#include "Lower/Sites.h"
#include "Support/Tuning.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

namespace {

struct RowSite {
  Loop &L;
  Round Step;
  Row What;
  /// Of each number, if that is a constant.
  std::optional<unsigned> Bytes;
};

} // namespace

static std::optional<RowSite> findRow(Loop &L, ScalarEvolution &Evolution) {
  std::optional<Round> Step = Round::of(L, Evolution, isHiddenZero);
  if (!Step)
    return std::nullopt;
  const unsigned Stride = std::abs(Step->Stride),
                 Most = Evolution.getSmallConstantMaxTripCount(&L),
                 Rounds = Evolution.getSmallConstantTripCount(&L);
  std::optional<Row> What =
      Most && Most < divideCeil(tuning::MinRowBytes, Stride) ? std::nullopt
                                                             : matchRow(*Step);
  if (!What)
    return std::nullopt;
  bool IsFixed = Rounds && Rounds <= MaxOperandBits / 8 / Stride;
  return RowSite{L, std::move(*Step), std::move(*What),
                 IsFixed ? std::optional(Rounds * Stride) : std::nullopt};
}

PreservedAnalyses KeepRowsPass::run(Loop &L, LoopAnalysisManager &,
                                    LoopStandardAnalysisResults &Results,
                                    LPMUpdater &) {
  if (L.getHeader()->getModule()->getTargetTriple().getArch() == Triple::avr &&
      Results.SE.getSmallConstantTripCount(&L) && findRow(L, Results.SE))
    L.setLoopAlreadyUnrolled();
  return PreservedAnalyses::all();
}

/// The operands that have to be tested against the result.
static SmallVector<unsigned, 2> mayOverlap(const RowSite &S, AAResults &AA) {
  SmallVector<unsigned, 2> Operands;
  auto Location = [&](unsigned Index) {
    return MemoryLocation::getBeforeOrAfter(S.Step.Streams[Index].Pointer);
  };
  for (unsigned Index : S.What.Operands)
    if (S.What.Result && Index != S.What.Result &&
        !is_contained(Operands, Index) &&
        !AA.isNoAlias(Location(Index), Location(*S.What.Result)))
      Operands.push_back(Index);
  return Operands;
}

/// Goes on in a new block if \p Bytes bytes at \p X and \p Y are apart, or with
/// \p MayCoincide the same.
static void requireApart(IRBuilderBase &B, Value *X, Value *Y, Value *Bytes,
                         bool MayCoincide, BasicBlock *Otherwise) {
  auto NewBlock = [&] {
    return BasicBlock::Create(B.getContext(), "karat.apart",
                              Otherwise->getParent(), Otherwise);
  };
  Value *Distance = B.CreateSub(B.CreatePtrToInt(X, B.getInt16Ty()),
                                B.CreatePtrToInt(Y, B.getInt16Ty()));
  BasicBlock *Differ = MayCoincide ? NewBlock() : nullptr, *Next = NewBlock();
  if (Differ) {
    B.CreateCondBr(B.CreateIsNull(Distance), Next, Differ);
    B.SetInsertPoint(Differ);
  }
  Value *Last = B.CreateSub(Bytes, B.getInt16(1));
  B.CreateCondBr(
      B.CreateICmpUGT(B.CreateAdd(Distance, Last), B.CreateShl(Last, 1)), Next,
      Otherwise);
  B.SetInsertPoint(Next);
}

/// The loop has a preheader, and its values leave it through phis.
static void replaceRow(const RowSite &S, const Kernel &K,
                       ArrayRef<unsigned> Tested, ScalarEvolution &Evolution,
                       KernelPool &Pool) {
  BasicBlock *Body = S.L.getHeader(), *Head = S.L.getLoopPreheader(),
             *Exit = S.L.getExitBlock();
  IRBuilder<> B(Head->getTerminator());
  B.SetCurrentDebugLocation(S.L.getStartLoc());
  SCEVExpander Expander(Evolution, "karat.row", /*PreserveLCSSA=*/false);
  auto Expand = [&](const SCEV *X) {
    return Expander.expandCodeFor(X, nullptr, Head->getTerminator());
  };
  const SCEV *Stride =
                 Evolution.getConstant(B.getInt16(std::abs(S.Step.Stride))),
             *Passed = Evolution.getMulExpr(Evolution.getTruncateOrZeroExtend(
                                                S.Step.Repeats, B.getInt16Ty()),
                                            Stride);
  Value *Bytes = Expand(Evolution.getAddExpr(Passed, Stride));
  SmallVector<Value *, 3> Starts;
  for (const Stream &Each : S.Step.Streams)
    Starts.push_back(Expand(S.Step.Stride > 0
                                ? Each.Start
                                : Evolution.getMinusSCEV(Each.Start, Passed)));
  DenseMap<Value *, Value *> After;
  for (PHINode &Phi : Exit->phis())
    if (auto *I = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(Body));
        I && S.L.contains(I) && !S.Step.LiveOuts.contains(I))
      After[I] = Expand(cast<SCEVAddRecExpr>(Evolution.getSCEV(I))
                            ->evaluateAtIteration(S.Step.Repeats, Evolution));
  Value *Carry = S.Step.Carry->getIncomingValueForBlock(Head);

  BasicBlock *Old = Head->splitBasicBlock(Head->getTerminator(), "karat.old");
  Head->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Head);
  for (unsigned Index : Tested)
    requireApart(B, Starts[*S.What.Result], Starts[Index], Bytes,
                 S.Step.ReadsFirst && K.Spec.InPlace, Old);
  {
    MemoryCall Call(B, Pool);
    SmallVector<Value *> Arguments{S.What.Result ? Starts[*S.What.Result]
                                                 : Call.slot(*S.Bytes)};
    if (K.Spec.Terms.front().A.Reg != K.Spec.Result.Reg)
      for (unsigned Index : S.What.Operands)
        Arguments.push_back(Starts[Index]);
    if (S.What.TakesCarry || (S.What.Operands.size() == 1 && !S.What.Distance))
      Arguments.push_back(B.CreateAnd(Carry, 1));
    if (K.Spec.LengthReg)
      Arguments.push_back(Bytes);
    Carry = Call.call(K, Arguments);
  }
  for (auto [I, Values] :
       zip_equal(make_first_range(S.Step.LiveOuts), S.What.LiveOuts)) {
    Value *Bit = B.CreateZExtOrTrunc(Carry, I->getType());
    APInt Step = Values[1] - Values[0];
    After[I] =
        B.CreateAdd(Step.isOne() ? Bit : B.CreateAnd(B.CreateNeg(Bit), Step),
                    B.getInt(Values[0]));
  }
  for (PHINode &Phi : Exit->phis())
    Phi.addIncoming(After.lookup_or(Phi.getIncomingValueForBlock(Body),
                                    Phi.getIncomingValueForBlock(Body)),
                    B.GetInsertBlock());
  B.CreateBr(Exit);
}

/// Returns whether \p F has changed.
static bool lowerRow(Loop &L, Function &F, FunctionAnalysisManager &FAM,
                     KernelPool &Pool) {
  auto &Evolution = FAM.getResult<ScalarEvolutionAnalysis>(F);
  std::optional<RowSite> S = findRow(L, Evolution);
  if (!S)
    return false;
  const Instruction &At = *find_if(*L.getHeader(), IsaPred<LoadInst>);
  SmallVector<unsigned, 2> Tested = mayOverlap(*S, FAM.getResult<AAManager>(F));
  RowKernel Wanted = kernelFor(S->What, S->Bytes, Pool.aimOf(F));
  if (Wanted.Obstacle.empty() && Pool.aimOf(F) == Goal::Smallest)
    Wanted.Obstacle = "at -Oz the loop is smaller than a call and its kernel";
  if (!SCEVExpander(Evolution, "").isSafeToExpand(S->Step.Repeats))
    Wanted.Obstacle = "its length cannot be computed before it starts";
  Expected<const ProvedKernel &> K = Wanted.Obstacle.empty()
                                         ? Pool.get(Wanted.Spec, F)
                                         : createStringError(Wanted.Obstacle);
  if (!K) {
    remarkMissed(At, "limb loop",
                 "it computes " + Wanted.Description + ", but " +
                     toString(K.takeError()));
    return false;
  }
  if (!mayRewrite(Wanted.Kind, At, Pool.options()))
    return false;
  remarkLowered(At, "limb loop, " + Wanted.Description, {&*K},
                Tested.empty() ? "" : "if nothing overlaps in part");
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  if (!L.getLoopPreheader())
    InsertPreheaderForLoop(&L, &DT, &Loops, nullptr, /*PreserveLCSSA=*/false);
  formDedicatedExitBlocks(&L, &DT, &Loops, nullptr, /*PreserveLCSSA=*/false);
  formLCSSA(L, DT, &Loops, &Evolution);
  replaceRow(*S, *K, Tested, Evolution, Pool);

  return true;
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
    if (Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(Body);
        L && lowerRow(*L, F, FAM, Pool)) {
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
          Pool.serves(F))
        lowerRows(F, FAM, Pool);
  };
}

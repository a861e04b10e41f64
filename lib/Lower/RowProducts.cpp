// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kernels do not add the product to the result, so its first row must start
// as zeros. This is tested, but only where the function clears the result:
// there the test cannot give away a secret.

#include "Lower/RowProducts.h"
#include "Lower/MemoryCall.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/SharedHelper.h"
#include "Lower/UnequalProduct.h"
#include "MatchLoops/RowNest.h"
#include "Support/Tuning.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

static std::optional<RowNest> findNest(const RowSite &S,
                                       FunctionAnalysisManager &FAM,
                                       const KernelPool &Pool) {
  Function &F = *S.L.getHeader()->getParent();
  auto &Evolution = FAM.getResult<ScalarEvolutionAnalysis>(F);
  std::optional<RowNest> Nest = matchRowNest(
      S.L, S.Step, S.What, Evolution, FAM.getResult<DominatorTreeAnalysis>(F));
  if (!Nest || Pool.aimOf(F) == Goal::Smallest)
    return std::nullopt;
  const unsigned MostRows = Evolution.getSmallConstantMaxTripCount(Nest->Outer);
  auto Clears = [&](Instruction &I) {
    auto *Fill = dyn_cast<MemSetInst>(&I);
    auto *Byte = Fill ? dyn_cast<Constant>(Fill->getValue()) : nullptr;
    return Byte && Byte->isNullValue() &&
           Evolution.getSCEV(Fill->getRawDest()) == Nest->Result;
  };
  const SCEVExpander Expander(Evolution, "");
  if ((MostRows && MostRows < divideCeil(tuning::MinRowBytes, S.Step.Stride)) ||
      none_of(instructions(F), Clears) ||
      !Expander.isSafeToExpand(Nest->Repeats) ||
      !Expander.isSafeToExpand(S.Step.Repeats))
    return std::nullopt;
  return Nest;
}

bool karat::isRowOfProduct(const RowSite &S, FunctionAnalysisManager &FAM,
                           const KernelPool &Pool) {
  return findNest(S, FAM, Pool).has_value();
}

/// `bool f(r, a, b, aBytes, bBytes)`, which does nothing unless it returns
/// true.
static void defineProduct(Function &F, unsigned Limb,
                          ArrayRef<const Kernel *> Kernels, KernelPool &Pool) {
  std::array<BasicBlock *, 4> Blocks{};
  for (BasicBlock *&Block : Blocks)
    Block = BasicBlock::Create(F.getContext(), "", &F);
  BasicBlock *Entry = &F.getEntryBlock();
  auto [Scan, Scanned, Refuse, Start] = Blocks;
  IRBuilder<> B(Entry);
  MemoryCall Call(B, Pool);
  Value *R = F.getArg(0), *XBytes = F.getArg(3), *YBytes = F.getArg(4);
  auto Variable = [&](Value *First, BasicBlock *From) {
    PHINode *Phi = B.CreatePHI(First->getType(), 2);
    Phi->addIncoming(First, From);
    return Phi;
  };
  Value *Short = B.CreateBinaryIntrinsic(Intrinsic::umin, XBytes, YBytes),
        *End = Call.offset(R, YBytes);
  B.CreateCondBr(B.CreateICmpULT(Short, B.getInt16(tuning::MinRowBytes)),
                 Refuse, Scan);

  B.SetInsertPoint(Scan);
  PHINode *At = Variable(R, Entry), *Seen = Variable(B.getInt8(0), Entry);
  Value *Bits = Seen, *Next = At;
  for (unsigned I = 0; I < Limb; ++I, Next = Call.offset(Next, 1))
    Bits = B.CreateOr(Bits, Call.load(Next, 1));
  At->addIncoming(Next, Scan);
  Seen->addIncoming(Bits, Scan);
  B.CreateCondBr(B.CreateICmpEQ(Next, End), Scanned, Scan);
  B.SetInsertPoint(Scanned);
  B.CreateCondBr(B.CreateIsNull(Bits), Start, Refuse);
  B.SetInsertPoint(Refuse);
  B.CreateRet(B.getFalse());

  B.SetInsertPoint(Start);
  emitUnequalProduct(B, F, Limb, Kernels, Pool);
  B.CreateRet(B.getTrue());
}

bool karat::lowerRowProduct(const RowSite &S, FunctionAnalysisManager &FAM,
                            KernelPool &Pool) {
  const std::optional<RowNest> Nest = findNest(S, FAM, Pool);
  if (!Nest)
    return false;
  Function &F = *S.L.getHeader()->getParent();
  const unsigned Limb = S.Step.Stride;
  SmallVector<const Kernel *, 2> Kernels;
  for (const Contract &Spec : unequalProductContracts(Limb)) {
    Expected<const ProvedKernel &> K = Pool.get(Spec, F);
    if (!K) {
      remarkMissed(S.seed(), "limb loop",
                   "it computes a product of any two lengths, but " +
                       toString(K.takeError()));
      return false;
    }
    Kernels.push_back(&*K);
  }
  if (!mayRewrite(Rewrite::ProductLoop, S.seed(), Pool.options()))
    return false;
  remarkLowered(S.seed(), "limb loop, a product of any two lengths", Kernels,
                "if nothing overlaps");

  if (!Nest->Outer->getLoopPreheader())
    InsertPreheaderForLoop(
        Nest->Outer, &FAM.getResult<DominatorTreeAnalysis>(F),
        &FAM.getResult<LoopAnalysis>(F), nullptr, /*PreserveLCSSA=*/false);
  Bypass B(*Nest->Outer, FAM.getResult<ScalarEvolutionAnalysis>(F));
  Value *R = B.expand(Nest->Result), *X = B.expand(Nest->Multiplier),
        *Y = B.expand(S.Step.Streams[S.What.Operands[1]].Start),
        *XBytes = B.length(Nest->Repeats, Limb),
        *YBytes = B.length(S.Step.Repeats, Limb),
        *FirstCarry = B.expand(Nest->FirstCarry);
  B.open();
  for (auto [Condition, Is] : Nest->Guards)
    B.require(Is ? Condition : B.CreateNot(Condition));
  B.require(B.CreateICmpEQ(FirstCarry, B.CreatePtrAdd(R, YBytes)));
  Value *Bytes = B.CreateAdd(XBytes, YBytes);
  B.requireApart(R, Bytes, X, XBytes);
  B.requireApart(R, Bytes, Y, YBytes);
  B.require(callSharedHelper(B, "product_" + std::to_string(8 * Limb),
                             B.getInt1Ty(), {R, X, Y, XBytes, YBytes},
                             [&](IRBuilderBase &, Function &Helper) {
                               defineProduct(Helper, Limb, Kernels, Pool);
                             }));
  B.close(DenseMap<Value *, Value *>());
  return true;
}

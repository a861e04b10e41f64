// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/RowNest.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace karat::limbs;
using namespace llvm::PatternMatch;
/// The blocks that a round runs through, each with the one before it.
using Path = MapVector<BasicBlock *, BasicBlock *>;

/// Follows a round, and adds the guards that lead it through \p Inner.
static std::optional<Path> follow(RowNest &Nest, Loop &Inner,
                                  const DominatorTree &DT) {
  const Loop &Outer = *Nest.Outer;
  Path Blocks;
  for (BasicBlock *Block = Outer.getHeader(), *From = nullptr;
       Outer.contains(Block) && Blocks.try_emplace(Block, From).second;) {
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (Block == Outer.getLoopLatch())
      return Blocks.contains(Inner.getHeader()) ? std::optional(Blocks)
                                                : std::nullopt;
    From = Block;
    if (Block == Inner.getHeader()) {
      Block = Inner.getExitBlock();
    } else if (Branch && Branch->isUnconditional()) {
      Block = Branch->getSuccessor(0);
    } else if (Branch && Outer.isLoopInvariant(Branch->getCondition())) {
      const bool Taken =
          DT.dominates(Branch->getSuccessor(0), Inner.getHeader());
      Nest.Guards.emplace_back(Branch->getCondition(), Taken);
      Block = Branch->getSuccessor(!Taken);
    } else {
      break;
    }
  }
  return std::nullopt;
}

/// Whether the low limb of \p V is the carry that the row ends with.
static bool isLastCarry(Value *V, const Path &Blocks, const Round &Step,
                        const Row &What) {
  const unsigned Bits = 8 * Step.Stride;
  for (unsigned Shift = 0;;) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || I->getType()->getScalarSizeInBits() < Shift + Bits)
      return false;
    for (auto [Old, Is] : zip_equal(Step.LiveOuts, What.LiveOuts))
      if (Old.first == I)
        return Is.Step.isOneBitSet(Shift);
    BasicBlock *From = Blocks.lookup(I->getParent());
    if (!From || I->getParent() == Step.Carry->getParent())
      return false;
    if (auto *Phi = dyn_cast<PHINode>(I))
      V = Phi->getIncomingValueForBlock(From);
    else if (!Shift && match(I, m_LShr(m_Value(V), m_SpecificInt(Bits))))
      Shift = Bits;
    else if (isa<TruncInst, ZExtInst>(I))
      V = I->getOperand(0);
    else
      return false;
  }
}

std::optional<RowNest> karat::limbs::matchRowNest(Loop &Inner,
                                                  const Round &Step,
                                                  const Row &What,
                                                  ScalarEvolution &Evolution,
                                                  const DominatorTree &DT) {
  RowNest Nest{Inner.getParentLoop(), {}, {}, {}, {}, {}};
  Loop *Outer = Nest.Outer;
  if (!Outer || What.What != Row::Kind::Multiple || What.Subtracts ||
      What.CarryBytes || What.Operands.size() != 2 ||
      What.Operands[0] != What.Result || !Outer->getLoopPredecessor() ||
      !Outer->getExitBlock() ||
      Outer->getExitingBlock() != Outer->getLoopLatch() ||
      !Evolution.hasLoopInvariantBackedgeTakenCount(Outer) ||
      !Evolution.isLoopInvariant(Step.Repeats, Outer) ||
      !Evolution.isLoopInvariant(Step.Streams[What.Operands[1]].Start, Outer))
    return std::nullopt;
  Nest.Repeats = Evolution.getBackedgeTakenCount(Outer);
  const std::optional<Path> Blocks = follow(Nest, Inner, DT);
  if (!Blocks)
    return std::nullopt;

  StoreInst *Top = nullptr;
  for (BasicBlock *Block : Outer->blocks())
    for (Instruction &I : *Block)
      if (any_of(I.users(),
                 [&](User *U) {
                   return !Outer->contains(cast<Instruction>(U));
                 }) ||
          (Blocks->contains(Block) && !Inner.contains(Block) &&
           I.mayHaveSideEffects() &&
           (!isa<StoreInst>(I) || std::exchange(Top, cast<StoreInst>(&I)))))
        return std::nullopt;

  auto StartOf = [&](const SCEV *Walk) -> const SCEV * {
    const auto *Each = dyn_cast<SCEVAddRecExpr>(Walk);
    return Each && Each->getLoop() == Outer && Each->isAffine() &&
                   Each->getOperand(1) ==
                       Evolution.getConstant(APInt(16, Step.Stride))
               ? Each->getStart()
               : nullptr;
  };
  auto StartOfLimbs = [&](Instruction *Access) {
    return isa_and_nonnull<LoadInst, StoreInst>(Access) &&
                   !Access->isVolatile() && !Access->isAtomic() &&
                   !getLoadStoreAddressSpace(Access) &&
                   getLoadStoreType(Access)->isIntegerTy(8 * Step.Stride)
               ? StartOf(Evolution.getSCEV(getLoadStorePointerOperand(Access)))
               : nullptr;
  };
  Value *Factor = What.Factor;
  match(Factor, m_ZExt(m_Value(Factor)));
  Nest.Result = StartOf(Step.Streams[*What.Result].Start);
  Nest.Multiplier = StartOfLimbs(dyn_cast<Instruction>(Factor));
  Nest.FirstCarry = StartOfLimbs(Top);
  if (!Nest.Result || !Nest.Multiplier || !Nest.FirstCarry ||
      int(What.FactorBytes) != Step.Stride ||
      any_of(Step.Reloads,
             [&](LoadInst *Load) {
               return StartOfLimbs(Load) != Nest.Multiplier;
             }) ||
      !isLastCarry(Top->getValueOperand(), *Blocks, Step, What))
    return std::nullopt;
  return Nest;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/RowSite.h"
#include "Kernel/Operand.h"
#include "Lower/Masks.h"
#include "Support/Tuning.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

std::optional<RowSite> RowSite::find(Loop &L, ScalarEvolution &Evolution) {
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

const Instruction &RowSite::seed() const {
  return *find_if(*L.getHeader(), [&](const Instruction &I) {
    return I.getOpcode() ==
           (What.Factor ? Instruction::Mul : Instruction::Load);
  });
}

EarlyLoads::EarlyLoads(Loop &L, ScalarEvolution &Evolution)
    : L(L), Evolution(Evolution) {
  BasicBlock *Before = L.getLoopPredecessor();
  for (Instruction &I : *L.getHeader()) {
    if (!Before || !Round::isReload(I, L))
      continue;
    auto *Copy = cast<LoadInst>(I.clone());
    Copy->insertBefore(Before->getTerminator()->getIterator());
    Copies[cast<LoadInst>(&I)] = Copy;
    Evolution.forgetValue(&I);
    Evolution.forgetLoop(&L);
    I.replaceUsesWithIf(Copy, [&](Use &U) {
      return L.contains(cast<Instruction>(U.getUser()));
    });
  }
}

EarlyLoads::~EarlyLoads() {
  for (auto [Load, Copy] : Copies) {
    Evolution.forgetValue(Copy);
    Evolution.forgetLoop(&L);
    Copy->replaceUsesWithIf(Load, [&](Use &U) {
      return L.contains(cast<Instruction>(U.getUser()));
    });
    if (Copy->use_empty())
      Copy->eraseFromParent();
  }
}

Bypass::Bypass(Loop &L, ScalarEvolution &Evolution)
    : IRBuilder(L.getLoopPreheader()->getTerminator()), Evolution(Evolution),
      Expander(Evolution, "karat.row", /*PreserveLCSSA=*/false),
      Head(L.getLoopPreheader()), Last(L.getExitingBlock()),
      Exit(L.getExitBlock()) {
  SetCurrentDebugLocation(L.getStartLoc());
}

Value *Bypass::expand(const SCEV *X) {
  return Expander.expandCodeFor(X, nullptr, Head->getTerminator());
}

const SCEV *Bypass::passed(const SCEV *Repeats, unsigned Stride) {
  return Evolution.getMulExpr(
      Evolution.getTruncateOrZeroExtend(Repeats, getInt16Ty()),
      Evolution.getConstant(getInt16(Stride)));
}

Value *Bypass::length(const SCEV *Repeats, unsigned Stride) {
  return expand(Evolution.getAddExpr(passed(Repeats, Stride),
                                     Evolution.getConstant(getInt16(Stride))));
}

void Bypass::open() {
  Old = Head->splitBasicBlock(Head->getTerminator(), "karat.old");
  Head->getTerminator()->eraseFromParent();
  SetInsertPoint(Head);
}

BasicBlock *Bypass::newBlock() {
  return BasicBlock::Create(Context, "karat.holds", Old->getParent(), Old);
}

void Bypass::require(Value *Holds) {
  BasicBlock *Next = newBlock();
  CreateCondBr(Holds, Next, Old);
  SetInsertPoint(Next);
}

void Bypass::requireApart(Value *X, Value *XBytes, Value *Y, Value *YBytes,
                          bool MayCoincide) {
  Value *Distance = CreateSub(CreatePtrToInt(X, getInt16Ty()),
                              CreatePtrToInt(Y, getInt16Ty()));
  BasicBlock *Differ = MayCoincide ? newBlock() : nullptr, *Next = newBlock();
  if (Differ) {
    CreateCondBr(CreateIsNull(Distance), Next, Differ);
    SetInsertPoint(Differ);
  }
  // They overlap if the last byte of X is among the first so many from Y.
  Value *Within = CreateSub(XBytes, getInt16(1));
  CreateCondBr(
      CreateICmpUGE(CreateAdd(Distance, Within), CreateAdd(Within, YBytes)),
      Next, Old);
  SetInsertPoint(Next);
}

void Bypass::close(const DenseMap<Value *, Value *> &After) {
  for (PHINode &Phi : Exit->phis()) {
    Value *Own = Phi.getIncomingValueForBlock(Last);
    Phi.addIncoming(After.lookup_or(Own, Own), GetInsertBlock());
  }
  CreateBr(Exit);
}

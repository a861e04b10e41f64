// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Induction/LiveValues.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using namespace llvm::PatternMatch;

/// The blocks that control can get to after \p From without entering \p
/// Avoided.
static SmallSetVector<BasicBlock *, 32> blocksAhead(BasicBlock *From,
                                                    BasicBlock *Avoided) {
  SmallSetVector<BasicBlock *, 32> Ahead;
  for (size_t Next = 0; Next <= Ahead.size(); ++Next)
    for (BasicBlock *To : successors(Next ? Ahead[Next - 1] : From))
      if (To != Avoided)
        Ahead.insert(To);
  return Ahead;
}

LiveValues::Helper *LiveValues::helperFor(Function &F) {
  return &F == Code.Request.Start->getFunction()
             ? nullptr
             : &Helpers.try_emplace(&F, F).first->second;
}

const LoopInfo &LiveValues::loopsOf(Function &F) {
  const Helper *Own = helperFor(F);
  return Own ? Own->Loops : Code.Loops;
}

ArrayRef<Value *> LiveValues::before(Instruction &Point) {
  auto [Entry, IsNew] = Known.try_emplace(&Point);
  if (!IsNew)
    return Entry->second;
  Instruction *Start = Code.Request.Start;
  BasicBlock *Here = Point.getParent();
  const Helper *Own = helperFor(*Here->getParent());
  for (const DomTreeNode *Node = (Own ? Own->DT : Code.DT).getNode(Here);
       Node && (Own || !Code.DT.properlyDominates(Node->getBlock(),
                                                  Start->getParent()));
       Node = Node->getIDom()) {
    BasicBlock *Block = Node->getBlock();
    const auto Ahead = blocksAhead(Here, Block);
    auto IsAhead = [&](const Use &U) {
      auto *At = cast<Instruction>(U.getUser());
      if (auto *Phi = dyn_cast<PHINode>(At))
        At = Phi->getIncomingBlock(U)->getTerminator();
      return Ahead.contains(At->getParent()) ||
             (At->getParent() == Here && !At->comesBefore(&Point));
    };
    for (Instruction &I :
         make_range(Block->begin(),
                    Block == Here ? Point.getIterator() : Block->end()))
      if (any_of(I.uses(), IsAhead) &&
          (Own || !isAvailableAt(&I, Start, Code.DT)))
        Entry->second.push_back(&I);
    if (Own && Block->isEntryBlock())
      for (Argument &Arg : Block->getParent()->args())
        if (any_of(Arg.uses(), IsAhead))
          Entry->second.push_back(&Arg);
  }
  return Entry->second;
}

APInt limbs::usedBits(const Value &V, unsigned Depth) {
  constexpr unsigned MaxDepth = 2;
  const unsigned Bits = V.getType()->getIntegerBitWidth();
  APInt Used(Bits, 0);
  for (const User *U : V.users()) {
    const APInt *K = nullptr;
    if (match(U, m_And(m_Value(), m_APInt(K))))
      Used |= *K;
    else if (match(U, m_LShr(m_Value(), m_APInt(K))))
      Used.setBitsFrom(K->getLimitedValue(Bits));
    else if (isa<TruncInst>(U))
      Used.setLowBits(U->getType()->getIntegerBitWidth());
    else if (isa<PHINode>(U) && Depth < MaxDepth)
      Used |= usedBits(*U, Depth + 1);
    else
      return APInt::getAllOnes(Bits);
  }
  return Used;
}

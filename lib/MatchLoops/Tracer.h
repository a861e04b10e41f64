// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The interpreter behind trace(); private to this library.

#ifndef KARAT_MATCHLOOPS_TRACER_H
#define KARAT_MATCHLOOPS_TRACER_H

#include "MatchLoops/LoopIdiom.h"
#include "MatchLoops/TraceMemory.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

#include <map>

namespace karat::limbs {

constexpr unsigned MaxWordBits = 256;

class Tracer {
public:
  Tracer(const TraceRequest &Request, const llvm::DominatorTree &DT,
         const llvm::LoopInfo &Loops, int64_t &Budget)
      : Request(Request), DT(DT), Loops(Loops), Budget(Budget),
        Layout(Request.Start->getDataLayout()) {}

  virtual ~Tracer() = default;

  Trace run();

protected:
  using Getter = llvm::function_ref<Content(llvm::Value *)>;
  using Frame = llvm::DenseMap<const llvm::Value *, Content>;
  /// Instructions, and what they held before they ran.
  using Definitions = llvm::MapVector<llvm::Instruction *, Content>;
  /// What one way from a branch on data to the join leaves behind.
  struct Arm {
    TraceMemory::Changes Stores;
    llvm::SmallVector<Content, 8> Phis;
    Definitions Defined;
  };

  bool fail(const llvm::Twine &Reason) {
    if (T.Ending.empty())
      T.Ending = Reason.str();
    return false;
  }
  bool inHelper() const { return Values != &T.Values; }

  // In Trace.cpp.
  Content get(llvm::Value *V, unsigned Depth = 0);
  Content outside(llvm::Value *V, unsigned Depth);
  Address canonical(llvm::Value *Base);
  void define(llvm::Instruction &I, const Content &C);
  virtual Content evaluate(const llvm::Operator &I, Getter Get);
  virtual std::optional<Address> address(llvm::Value *Pointer, unsigned Bytes);
  bool access(llvm::Instruction &I);
  bool transfer(llvm::MemIntrinsic &I);
  bool lifetime(llvm::LifetimeIntrinsic &I);
  bool call(llvm::CallInst &Call);
  bool execute(llvm::Instruction &I);

  // In TraceControl.cpp. Those that give a block give the next one, with its
  // phis set, or null.
  bool enter(llvm::BasicBlock *To, llvm::BasicBlock *From);
  llvm::BasicBlock *leave(llvm::Instruction &Terminator);
  bool executeBody(llvm::BasicBlock &Block);
  llvm::BasicBlock *joinAfter(llvm::BasicBlock *Block);
  bool runArm(llvm::BasicBlock *First, llvm::BasicBlock *From,
              llvm::BasicBlock *Join, Arm &Result);
  llvm::BasicBlock *takeBothArms(llvm::BranchInst &Branch, WordId Bit);
  void addStop(llvm::Instruction &Before);

  const TraceRequest &Request;
  const llvm::DominatorTree &DT;
  const llvm::LoopInfo &Loops;
  int64_t &Budget;
  const llvm::DataLayout &Layout;
  Trace T;
  WordGraph &G = T.Graph;
  TraceMemory Memory{T};
  Frame *Values = &T.Values;
  /// Within an arm, those of the current frame.
  Definitions *InArm = nullptr;
  unsigned CallDepth = 0, ArmDepth = 0;
  /// An arm ends the trace when the budget falls below this.
  int64_t Reserve = 0;
  llvm::MapVector<llvm::Value *, Address> Bases;
  llvm::SmallPtrSet<llvm::Value *, 8> Touched, Dead;
  llvm::DenseMap<const llvm::Function *, bool> Helpers;
  std::map<const llvm::Function *, llvm::PostDominatorTree> Joins;
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_TRACER_H

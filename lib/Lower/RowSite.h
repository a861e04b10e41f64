// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A loop that is proved to be a row, and what the code that replaces it needs;
// private to this library.

#ifndef KARAT_LOWER_ROWSITE_H
#define KARAT_LOWER_ROWSITE_H

#include "MatchLoops/Row.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace karat {

struct RowSite {
  llvm::Loop &L;
  limbs::Round Step;
  limbs::Row What;
  /// Of each number, if that is a constant.
  std::optional<unsigned> Bytes;

  /// Where remarks point: its multiplication, or else its first load.
  const llvm::Instruction &seed() const;

  /// None also for a loop that is too short for a kernel.
  static std::optional<RowSite> find(llvm::Loop &L,
                                     llvm::ScalarEvolution &Evolution);
};

/// A loop may load a length, a pointer or a factor anew in each round, because
/// its stores might change it. While this object lives, the loop uses copies
/// that are loaded before it.
class EarlyLoads {
public:
  EarlyLoads(llvm::Loop &L, llvm::ScalarEvolution &Evolution);
  ~EarlyLoads();

  /// For each load, its copy.
  llvm::MapVector<llvm::LoadInst *, llvm::LoadInst *> Copies;

private:
  llvm::Loop &L;
  llvm::ScalarEvolution &Evolution;
};

/// Emits a way round a loop that has a preheader, and tests that lead into it.
class Bypass : public llvm::IRBuilder<> {
public:
  Bypass(llvm::Loop &L, llvm::ScalarEvolution &Evolution);

  /// Until open(), these compute values before the loop.
  llvm::Value *expand(const llvm::SCEV *X);
  /// The bytes that \p Repeats rounds pass.
  const llvm::SCEV *passed(const llvm::SCEV *Repeats, unsigned Stride);
  /// The same with one more round.
  llvm::Value *length(const llvm::SCEV *Repeats, unsigned Stride);

  void open();
  void require(llvm::Value *Holds);
  /// With \p MayCoincide they may also start at one address.
  void requireApart(llvm::Value *X, llvm::Value *XBytes, llvm::Value *Y,
                    llvm::Value *YBytes, bool MayCoincide = false);
  /// Goes to the loop's exit, where the values in \p After replace its own.
  void close(const llvm::DenseMap<llvm::Value *, llvm::Value *> &After);

private:
  llvm::BasicBlock *newBlock();

  llvm::ScalarEvolution &Evolution;
  llvm::SCEVExpander Expander;
  llvm::BasicBlock *Head, *Last, *Exit, *Old = nullptr;
};

} // namespace karat

#endif // KARAT_LOWER_ROWSITE_H

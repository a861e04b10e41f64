// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The code that does the work of a proved region: one operation, and
// whatever else the region leaves behind.

#ifndef KARAT_LOWER_LOOPFASTPATH_H
#define KARAT_LOWER_LOOPFASTPATH_H

#include "Lower/KernelPool.h"
#include "MatchLoops/Regions.h"

#include "llvm/IR/IRBuilder.h"

namespace karat::limbs {

struct FastPath {
  /// An addend that further kernels add afterwards: one over its own length,
  /// and one for the carry if the result is longer.
  struct Addition {
    const LimbNumber *Addend;
    llvm::SmallVector<Contract, 2> Specs;
  };

  explicit FastPath(llvm::ArrayRef<const Instance *> Instances);

  const Instance &model() const { return *Instances.back(); }
  bool takesLength() const { return Instances.size() > 1; }
  /// Whether the direct output replaces \p Addend, byte for byte.
  bool accumulates(const LimbNumber &Addend) const;
  /// Makes the addends part of the contract.
  void fuseAddends();
  /// Leaves them to further kernels.
  void addLater();
  /// The contracts of its kernels, in the order of their calls.
  std::vector<Contract> contracts() const;

  /// What is \p Bytes in the model is this when the length is \p Length.
  llvm::Value *emitSize(llvm::IRBuilderBase &B, unsigned Bytes,
                        llvm::Value *Length) const;
  /// \p B stands at the end of an open block, before and after. Returns the
  /// values for the model's live-outs.
  llvm::SmallVector<llvm::Value *>
  emit(llvm::IRBuilderBase &B, llvm::Value *Length, KernelPool &Pool) const;

  /// More than one means that they are in proportion, and share a kernel that
  /// takes the length.
  llvm::SmallVector<const Instance *, 1> Instances;
  /// For remarks.
  std::string Description;
  /// With none, the idiom's opcode is applied to whole integers in the IR.
  std::optional<Contract> Spec;
  /// What the kernel reads, in the order of its arguments.
  llvm::SmallVector<const LimbNumber *, 4> Arguments;
  /// A shorter one gets zeros on top, up to this size.
  unsigned PaddedBytes = 0;
  std::vector<Addition> AddedLater;
  /// The kernel writes straight to this output, if not null.
  const Output *Direct = nullptr;
  /// The first addend lies there, so only its addition writes to it.
  bool ResultApart = false;
  /// One for each of contracts(), once they are chosen.
  llvm::SmallVector<const Kernel *, 1> Kernels;
};

/// The output that a kernel can write while it still reads the operands.
const Output *directOutput(const Instance &I);

#define KARAT_LOOP_IDIOM(Name, ...)                                            \
  /* Whether a kernel that takes the length can compute the match. */          \
  bool scales##Name(const Match &);                                            \
  /* Chooses the contract and the arguments, or says why none pays. */         \
  llvm::Error plan##Name(FastPath &, const llvm::Function &, KernelPool &);
#include "MatchLoops/Idioms.def"

} // namespace karat::limbs

#endif // KARAT_LOWER_LOOPFASTPATH_H

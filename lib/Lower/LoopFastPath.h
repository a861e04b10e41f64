// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The code that does the work of a proved region: one multiplication, and
// whatever else the region leaves behind.

#ifndef KARAT_LOWER_LOOPFASTPATH_H
#define KARAT_LOWER_LOOPFASTPATH_H

#include "Lower/KernelPool.h"
#include "MatchLoops/Regions.h"

#include "llvm/IR/IRBuilder.h"

namespace karat::limbs {

class FastPath {
public:
  /// More than one instance means that they are in proportion, and share a
  /// kernel that takes the length. Changes nothing.
  static llvm::Expected<FastPath>
  plan(llvm::ArrayRef<const Instance *> Instances, const llvm::Function &F,
       KernelPool &Pool);

  /// Tells \p Pool which kernels bind() will ask for.
  void request(const llvm::Function &F, KernelPool &Pool) const;
  /// Gets the kernels, which kernels() and emit() need.
  llvm::Error bind(const llvm::Function &F, KernelPool &Pool);

  llvm::ArrayRef<const Instance *> instances() const { return Instances; }
  const Instance &model() const { return *Instances.back(); }
  /// None if it is a multiplication in the IR, for the other lowerings.
  llvm::SmallVector<const Kernel *> kernels() const;
  std::string str() const;

  /// What is \p Bytes in the model is this when the length is \p Length.
  llvm::Value *emitSize(llvm::IRBuilderBase &B, unsigned Bytes,
                        llvm::Value *Length) const;
  /// \p B stands at the end of an open block, before and after. Returns the
  /// values for the model's live-outs.
  llvm::SmallVector<llvm::Value *>
  emit(llvm::IRBuilderBase &B, llvm::Value *Length, KernelPool &Pool) const;

private:
  friend class FastPathEmitter;

  bool accumulates(const Multiplicand &Addend) const;
  bool fuseAddends();
  void addLater(const Multiplicand &Addend);

  llvm::SmallVector<const Instance *, 1> Instances;
  std::optional<Contract> Spec;
  const Kernel *Multiplier = nullptr;
  /// What the kernel reads, in the order of its arguments.
  llvm::SmallVector<const Multiplicand *, 4> Arguments;
  /// A shorter one gets zeros on top, up to this size.
  unsigned PaddedBytes = 0;
  /// An addend that further kernels add afterwards: one over its own length,
  /// and one for the carry if the result is longer.
  struct Addition {
    const Multiplicand *Addend;
    llvm::SmallVector<Contract, 2> Specs;
    llvm::SmallVector<const Kernel *, 2> Kernels;
  };
  std::vector<Addition> AddedLater;

  /// The kernel writes straight to this output, if not null.
  const Output *Direct = nullptr;
  /// The first addend lies there, so only its addition writes to it.
  bool ProductApart = false;
};

/// Whether the kernels that take a length can do all that \p I does.
bool fitsRunTimeKernel(const Instance &I);

llvm::SmallVector<Event> lifetimeMarkers(const Instance &I);

} // namespace karat::limbs

#endif // KARAT_LOWER_LOOPFASTPATH_H

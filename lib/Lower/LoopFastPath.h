// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The code that does the work of a proved region: one operation, and
// whatever else the region leaves behind.

#ifndef KARAT_LOWER_LOOPFASTPATH_H
#define KARAT_LOWER_LOOPFASTPATH_H

#include "Lower/MemoryCall.h"
#include "MatchLoops/Effect.h"

namespace karat::limbs {

class FastPathEmitter;

/// Where an operation has left its result.
struct Computed {
  /// A pointer to it, or an integer that holds it.
  llvm::Value *Result = nullptr;
  /// The bit of the result that is the lowest bit there.
  Affine Origin{};
};

struct FastPath {
  Effect What;
  /// The values of the first length for which it is proved. With none, all that
  /// the effect reaches.
  llvm::SmallVector<uint64_t> Lengths{};
  /// For remarks.
  std::string Description{};
  /// The same for how it computes, if it calls no kernel.
  std::string Method{};

  /// The contracts of its kernels, the main one first, and once they are chosen
  /// the kernels.
  std::vector<Contract> Specs{};
  llvm::SmallVector<const Kernel *, 1> Kernels{};
  /// Emits the operation. It writes nothing of the program's but the direct
  /// store, if the effect still has one.
  std::function<Computed(FastPathEmitter &)> Compute{};
  /// It takes as much stack as the length needs, so it goes into a function of
  /// its own. That keeps the frame of its caller fixed.
  bool GrowsStack = false;

  /// Returns its index.
  unsigned add(Contract Spec) {
    Specs.push_back(std::move(Spec));
    return Specs.size() - 1;
  }
};

class FastPathEmitter : public MemoryCall {
public:
  /// \p B stands at the end of an open block, before and after each call.
  /// \p Lengths are those of the region. A test that fails goes to \p
  /// Otherwise.
  FastPathEmitter(const FastPath &S, llvm::IRBuilderBase &B, KernelPool &Pool,
                  llvm::ArrayRef<llvm::Value *> Lengths,
                  llvm::BasicBlock *Otherwise)
      : MemoryCall(B, Pool), E(S.What), S(S), Lengths(Lengths),
        Otherwise(Otherwise), Scalars(E.Scalars.size()) {}

  /// Tests that the memory is apart, and the effect's conditions.
  void emitTests();
  /// Returns the values for the effect's live-outs.
  llvm::SmallVector<llvm::Value *> emitWork();

  /// Goes on in a new block if \p Holds.
  void require(llvm::Value *Holds);
  llvm::Value *number(Affine X, unsigned Bits = 16);
  llvm::Value *pointer(const Effect::Place &P) {
    return offset(P.Base, number(P.Offset));
  }
  /// The low \p Bits bits of \p In, which has a fixed length and whole limbs.
  llvm::Value *integer(const Effect::Input &In, unsigned Bits);
  /// The same for a kernel to read.
  MemoryOperand operand(const Effect::Input &In);
  /// Calls the kernel with \p Index, and passes \p Bytes if it takes a length.
  llvm::Value *callKernel(unsigned Index,
                          llvm::ArrayRef<llvm::Value *> Arguments,
                          llvm::Value *Bytes = nullptr);

  llvm::ArrayRef<const Kernel *> kernels() const { return S.Kernels; }

  llvm::Value *scalar(Effect::ScalarId Id);

  using MemoryCall::B;
  const Effect &E;

private:
  llvm::Value *operation(const Effect::Scalar &N);
  llvm::Value *resultAt(Affine Low, unsigned Bits);
  void write(const Effect::Store &To);

  const FastPath &S;
  llvm::ArrayRef<llvm::Value *> Lengths;
  llvm::BasicBlock *Otherwise;
  std::vector<llvm::Value *> Scalars;
  Computed Done;
};

/// Refuses copies that take too much of the RAM that \p F has.
llvm::Error requireStack(unsigned Bytes, const llvm::Function &F,
                         KernelPool &Pool);

#define KARAT_LOOP_IDIOM(Name, ...)                                            \
  /* Chooses the contracts and how to call them, or says why none pays. */     \
  llvm::Error plan##Name(FastPath &, const llvm::Function &, KernelPool &);
#include "MatchLoops/Idioms.def"

} // namespace karat::limbs

#endif // KARAT_LOWER_LOOPFASTPATH_H

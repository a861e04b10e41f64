// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Calls of kernels that take pointers, for wide products, loops and karat.h
// alike. Numbers that do not lie in memory as a kernel reads them go through
// slots in the frame.

#ifndef KARAT_LOWER_MEMORYCALL_H
#define KARAT_LOWER_MEMORYCALL_H

#include "Lower/KernelPool.h"

#include "llvm/IR/IRBuilder.h"

namespace karat {

/// A number that a kernel is to read.
struct MemoryOperand {
  unsigned Bytes = 0;
  /// Where it is, if it is in memory.
  llvm::Value *Home = nullptr;
  /// If its highest limb comes first there, the bytes of a limb.
  unsigned ReversedLimb = 0;
  /// With no home, the integers that it consists of, lowest first.
  llvm::SmallVector<llvm::Value *, 4> Pieces{};
};

/// The optimizer commutes factors at will. To pass the longer one first shares
/// kernels, and to keep the order of the function's own arguments saves moves.
inline std::pair<int, unsigned> passingOrder(unsigned Bytes,
                                             const llvm::Value *Home) {
  const auto *Arg = llvm::dyn_cast_or_null<llvm::Argument>(Home);
  return {-int(Bytes), Arg ? Arg->getArgNo() : 0};
}

class MemoryCall {
public:
  MemoryCall(llvm::IRBuilderBase &B, KernelPool &Pool) : B(B), Pool(Pool) {}
  /// Ends the lifetimes of the slots.
  ~MemoryCall();

  /// A slot in the frame, whose lifetime starts here.
  llvm::Value *slot(unsigned Bytes);
  /// A pointer to \p N, with zeros on top up to \p Padded bytes.
  llvm::Value *pointerTo(const MemoryOperand &N, unsigned Padded = 0);
  /// Integers are cut or extended to what the kernel takes.
  llvm::Value *call(const Kernel &K, llvm::ArrayRef<llvm::Value *> Arguments);
  /// With \p ReversedLimb, a loop that turns the order of the limbs round.
  void copy(llvm::Value *To, llvm::Value *From, llvm::Value *Bytes,
            unsigned ReversedLimb = 0);
  /// A loop of \p Count rounds, one at least. Each pointer moves by its step
  /// after a round, and \p Body may change the state. Returns the last state.
  llvm::SmallVector<llvm::Value *>
  walk(llvm::Value *Count,
       llvm::ArrayRef<std::pair<llvm::Value *, int>> Pointers,
       llvm::ArrayRef<llvm::Value *> State,
       llvm::function_ref<void(llvm::ArrayRef<llvm::Value *>,
                               llvm::MutableArrayRef<llvm::Value *>)>
           Body);
  /// Stores \p Pieces one above the other.
  void store(llvm::ArrayRef<llvm::Value *> Pieces, llvm::Value *To);

  llvm::Value *offset(llvm::Value *Pointer, int Bytes) {
    return Bytes ? B.CreatePtrAdd(Pointer, llvm::ConstantInt::getSigned(
                                               B.getInt16Ty(), Bytes))
                 : Pointer;
  }
  llvm::Value *offset(llvm::Value *Pointer, llvm::Value *Bytes) {
    auto *Known = llvm::dyn_cast<llvm::ConstantInt>(Bytes);
    return Known && Known->isZero() ? Pointer : B.CreatePtrAdd(Pointer, Bytes);
  }
  llvm::Value *load(llvm::Value *From, unsigned Bytes) {
    return B.CreateAlignedLoad(B.getIntNTy(8 * Bytes), From, llvm::Align(1));
  }
  /// \p Bits bits of \p V, from bit \p Low up.
  llvm::Value *field(llvm::Value *V, unsigned Low, unsigned Bits) {
    return B.CreateZExtOrTrunc(Low ? B.CreateLShr(V, Low) : V,
                               B.getIntNTy(Bits));
  }

protected:
  llvm::IRBuilderBase &B;
  KernelPool &Pool;
  llvm::SmallVector<llvm::Value *, 4> Slots;
};

} // namespace karat

#endif // KARAT_LOWER_MEMORYCALL_H

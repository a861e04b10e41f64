// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Computes a product plus addends on the stack, from numbers of any form: with
// short limbs, highest limb first, or of a length that is known at run time.

#ifndef KARAT_LOWER_LOOPBUFFERS_H
#define KARAT_LOWER_LOOPBUFFERS_H

#include "Lower/LoopFastPath.h"

namespace karat::limbs {

/// For numbers of n bytes, the stack holds the total in 2n bytes and a few
/// spare ones, and above it two areas of n bytes for copies. Numbers of signed
/// limbs are in two's complement there, and there are no spare bytes.
struct BufferPlan {
  /// Those of the first operands that are multiplied: none, one or two.
  unsigned Factors = 0;
  /// The bits of the n bytes. Shorter factors are padded.
  Affine Bits;
  /// The total is moved up, so that this many bits of it end with byte n. There
  /// are n more bytes above it, and the areas are always there.
  bool Aligns = false;

  unsigned Spare = 0;
  bool Squares = false, HasAreas = false;
  /// The indices of the kernels.
  unsigned Multiply = 0, Add = 0, SubtractWord = 0, MulSubtract = 0;

  /// Fills in the rest, and adds the contracts to \p S.
  llvm::Error complete(FastPath &S, const llvm::Function &F, KernelPool &Pool);
  /// n, unless it is known only at run time.
  std::optional<unsigned> bytes() const {
    return Bits.Slope ? std::nullopt
                      : std::optional(llvm::divideCeil(Bits.Value, 8));
  }
};

class Buffers {
public:
  /// Emits the total. Short limbs that are not short end the fast path.
  Buffers(FastPathEmitter &Out, const BufferPlan &Plan);

  /// \p Count times n, plus \p More.
  llvm::Value *size(unsigned Count, unsigned More = 0);
  /// A pointer to \p In as n bytes, for which it may be copied to \p Area.
  llvm::Value *fetch(const Effect::Input &In, llvm::Value *Area,
                     bool Shifted = false);
  void clear(llvm::Value *At, llvm::Value *Bytes) {
    B.CreateMemSet(At, B.getInt8(0), Bytes, llvm::Align(1));
  }

  llvm::Value *Total = nullptr;
  std::array<llvm::Value *, 2> Areas{};

private:
  void put(const Effect::Input &In, llvm::Value *To, llvm::Value *Room,
           bool Shifted);
  void correctSigns(llvm::ArrayRef<llvm::Value *> Factors);

  FastPathEmitter &Out;
  llvm::IRBuilderBase &B;
  const BufferPlan &Plan;
  llvm::Value *N = nullptr;
};

} // namespace karat::limbs

#endif // KARAT_LOWER_LOOPBUFFERS_H

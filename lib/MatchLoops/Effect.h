// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All that a region is proved to do, with no reference to its trace.
//
// Its sizes, offsets and constants depend on the length. Effects that differ
// only in those, and by a fixed amount for each unit of length, are joined into
// one. The result holds for the lengths that were joined, and for others only
// if induction shows that.

#ifndef KARAT_MATCHLOOPS_EFFECT_H
#define KARAT_MATCHLOOPS_EFFECT_H

#include "MatchLoops/Lengths.h"
#include "MatchLoops/Match.h"

#include "llvm/ADT/FoldingSet.h"

namespace karat::limbs {

/// A number that is Value at the greatest length, and grows by Slope with each
/// unit of length. Where two lengths need not be equal, it grows by Skew with
/// each unit by which the second exceeds the first.
struct Affine {
  int64_t Value = 0, Slope = 0, Skew = 0;

  Affine(int64_t Value = 0, int64_t Slope = 0, int64_t Skew = 0)
      : Value(Value), Slope(Slope), Skew(Skew) {}
  Affine operator+(Affine X) const {
    return {Value + X.Value, Slope + X.Slope, Skew + X.Skew};
  }
  Affine operator*(int64_t K) const { return {Value * K, Slope * K, Skew * K}; }
  Affine operator-(Affine X) const { return *this + X * -1; }
  bool operator==(Affine X) const {
    return Value == X.Value && Slope == X.Slope && Skew == X.Skew;
  }
  bool isVariable() const { return Slope || Skew; }
  bool isMultipleOf(int64_t K) const {
    return Value % K == 0 && Slope % K == 0 && Skew % K == 0;
  }
  Affine operator/(int64_t K) const {
    assert(isMultipleOf(K) && "the quotient is not affine");
    return {Value / K, Slope / K, Skew / K};
  }
};

struct Effect {
  struct Place {
    llvm::Value *Base = nullptr;
    Affine Offset;
  };
  struct Array {
    Place At;
    Affine Bytes;
    /// If its highest limb comes first, the size of a limb; otherwise 0.
    unsigned ReversedLimb = 0;
  };

  /// An index into Scalars.
  using ScalarId = unsigned;
  /// An integer that is computed beside the result.
  struct Scalar {
    enum class Kind : uint8_t {
      Operation, ///< What, on Operands.
      Constant,  ///< Number, or Wide if that has too few bits.
      Outside,   ///< The low bits of a value from before the region.
      Memory,    ///< What is At when the region starts.
      Result,    ///< ResultBits bits of the result, from bit Number up.
    };
    Kind From = Kind::Operation;
    unsigned Bits = 0;
    Word::Op What = Word::Op::Constant;
    llvm::SmallVector<ScalarId, 3> Operands;
    Affine Number;
    std::optional<llvm::APInt> Wide;
    llvm::Value *Outside = nullptr;
    Place At;
    unsigned ResultBits = 0;
  };

  /// An operand or an addend. One that the region makes itself has neither a
  /// home nor pieces.
  struct Input {
    Affine Bits;
    std::optional<Array> Home;
    /// With no home, its limbs, lowest first.
    llvm::SmallVector<ScalarId, 4> Pieces;
    /// It is in memory as kernels read it.
    bool IsPlain = false;
    /// The direct store overwrites some of it; or all, byte for byte.
    bool Overwritten = false, Accumulated = false;

    /// At the greatest length.
    unsigned bytes() const { return llvm::divideCeil(Bits.Value, 8); }
  };

  struct Store {
    Array To;
    /// What is stored. With none, limbs of the result from bit Position up.
    std::optional<ScalarId> Stored;
    /// The scalar is a byte, which fills the array.
    bool Fills = false;
    Affine Position;
  };

  /// A value that is used after the region: an integer, or else a pointer.
  struct LiveOut {
    llvm::Instruction *Old = nullptr;
    std::optional<ScalarId> Integer;
    Place Pointer;
  };

  /// What \p M, which is proved, says of \p T when its lengths are \p Lengths.
  static Effect
  of(const Match &M, Trace &T, const LengthValues &Lengths,
     llvm::function_ref<bool(llvm::Value *, llvm::Value *)> Alias);
  /// Joins \p Parts, which are sorted by length; none if they do not fit.
  static std::optional<Effect> join(llvm::ArrayRef<const Effect *> Parts);

  /// The same effect, stated for the first length from \p Least to \p Most.
  Effect between(int64_t Least, int64_t Most) const;
  /// This with the skews that lead to \p Other, whose second length is one more
  /// than its first; none if they do not fit.
  std::optional<Effect> skewedTo(Effect Other) const;

  /// The pointers that its places are based on, and some nulls.
  llvm::SmallVector<llvm::Value *> bases() const;
  bool takesLength() const { return Reach != 0; }
  /// Whether the lengths of \p Other, which is for one value of them, are among
  /// those that this reaches.
  bool covers(const Effect &Other) const;
  int64_t leastLength() const { return Lengths[0].Value - Reach; }
  /// It is all of the product of two plain numbers in limbs of up to 32 bits.
  bool isWholeProduct() const;
  /// The greatest value of \p X for its lengths, if they are equal.
  int64_t most(Affine X) const {
    return std::max(X.Value, X.Value - X.Slope * Reach);
  }
  /// The result is bytes, in one store, and nothing else is written or
  /// computed.
  bool IsPlain = false;

  const LoopIdiom *Idiom = nullptr;
  int Variant = 0;
  Radix Limb;
  /// The size of the first operand's lowest limb.
  unsigned FirstLimbBits = 0;
  llvm::SmallVector<Affine, 2> Lengths;
  /// The greatest of the first length, less the least.
  int64_t Reach = 0;
  /// If not 0, it also holds for two unequal lengths, each from this up to the
  /// greatest.
  int64_t LeastUnequal = 0;

  llvm::SmallVector<Input, 2> Operands, Addends;
  llvm::SmallVector<ScalarId, 1> Parameters;
  /// The bits of the result that are used.
  Affine FirstBit, EndBit;
  std::vector<Scalar> Scalars;
  /// In the order in which they were written.
  std::vector<Store> Stores;
  /// The store of the whole result, if a kernel can write there while it still
  /// reads the operands.
  std::optional<unsigned> Direct;
  std::vector<LiveOut> LiveOuts;
  /// The values that are used afterwards, but could be computed before.
  std::vector<llvm::Instruction *> Hoistable;
  /// The local arrays whose lifetimes start in the region, and that end in it.
  llvm::SmallVector<llvm::Value *, 1> Born, Dead;

  /// It holds only if these bits are set, each pair of arrays is apart, and the
  /// short limbs of its inputs have no further bits.
  llvm::SmallVector<ScalarId, 1> Conditions;
  llvm::SmallVector<std::pair<Array, Array>, 2> MustBeApart;

  /// For remarks: such as "u512 = u256 * u256", at the greatest length that was
  /// traced.
  std::string Description;
  /// The number of operations beside the result.
  unsigned OtherWords = 0;

  /// Lists each part of the effect that says what happens: those that depend on
  /// the length in \p Numbers, the pointers in \p Bases, and all in \p Shape.
  void list(llvm::FoldingSetNodeID &Shape,
            llvm::SmallVectorImpl<Affine *> &Numbers,
            llvm::SmallVectorImpl<llvm::Value *> &Bases);
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_EFFECT_H

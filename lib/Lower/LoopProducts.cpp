// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the kernel for a region that computes a product.

#include "CodeGen/Quirks.h"
#include "Lower/LoopFastPath.h"
#include "Lower/MemoryCall.h"
#include "Operations/Product.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

/// The operation of karat.h that \p M is, apart from its addends.
static std::optional<ProductOp::Kind> kindOf(const Match &M) {
  unsigned N = M.Operands.front().bytes();
  if (M.Operands.back().bytes() != N)
    return std::nullopt;
  if (M.resultBytes() == N)
    return ProductOp::Kind::LowHalf;
  if (M.resultBytes() == 2 * N)
    return M.Operands.size() == 1 ? ProductOp::Kind::Square
                                  : ProductOp::Kind::Product;
  return std::nullopt;
}

bool limbs::scalesProduct(const Match &M) { return kindOf(M).has_value(); }

Error limbs::planProduct(FastPath &S, const Function &F, KernelPool &Pool) {
  constexpr unsigned ScalarBytes = 8;
  const Match &M = S.model().What;
  const LimbNumber &A = M.Operands.front(), &B = M.Operands.back();
  unsigned Bytes = M.resultBytes(), Long = std::max(A.bytes(), B.bytes()),
           Short = std::min(A.bytes(), B.bytes());
  bool SumsSafely = M.Addends.empty() || Bytes == safeSumBytes(Bytes);
  if (!S.takesLength() && SumsSafely && Long <= ScalarBytes &&
      Bytes <= 2 * ScalarBytes + 1 &&
      !(M.isPlain() && S.Direct && Bytes > ScalarBytes)) {
    S.Direct = nullptr;
    return Error::success();
  }
  // On four-byte limbs the byte loop is no faster, so it has to be smaller.
  if (Pool.aimOf(F) == Goal::Smallest && A.Parts.front().Bits >= 32 &&
      (S.takesLength() || !S.model().Aliasing.MustBeApart.empty()))
    return createStringError("at -Oz a kernel would only add flash, since the "
                             "loop must stay for other lengths or for overlap");

  auto Rank = [](const LimbNumber &N) {
    return passingOrder(N.bytes(), N.Home ? N.Home->At.Base : nullptr);
  };
  S.Arguments = {&A, &B};
  if (Rank(B) < Rank(A))
    std::swap(S.Arguments[0], S.Arguments[1]);
  std::optional<ProductOp::Kind> Kind = kindOf(M);
  bool Squares = &A == &B && Kind != ProductOp::Kind::LowHalf;
  S.Spec = Squares ? Contract::square(Bytes, Long)
                   : Contract::product(Bytes, Long, Short);
  if (Squares)
    S.Arguments.pop_back();
  if (S.takesLength()) {
    S.Spec = ProductOp{*Kind}.contract();
    S.Description = Squares                            ? "square"
                    : Kind == ProductOp::Kind::LowHalf ? "low half"
                                                       : "product";
    S.Description += " of run-time length";
    return Error::success();
  }

  // A long product is best left to the kernel that others share.
  bool MayUnroll = Pool.mayUnroll(*S.Spec, F);
  bool Fused = MayUnroll && Short <= ScalarBytes && !M.Addends.empty();
  if (Fused)
    S.fuseAddends();
  // The scalar kernels do well on limbs of two to four bytes.
  if (!S.Direct && Long > ScalarBytes && Short >= 2 && Short <= 4)
    return createStringError(
        "its result would go through a copy, which costs what a kernel saves");
  if (Fused)
    return Error::success();
  if (!MayUnroll && Short != Long) {
    // Padding pays unless most of it is zeros.
    if (3 * Short < 2 * Long)
      return createStringError("flash is too short for a kernel with factors "
                               "of such unequal lengths");
    Short = S.PaddedBytes = Long;
    S.Spec = Contract::product(Bytes, Long, Long);
  }
  if (Bytes > Long + Short || (!MayUnroll && !Kind))
    S.Spec->Result.Bits = 8 * (Long + Short);
  if (S.Spec->Result.bytes() > Bytes)
    S.Direct = nullptr;
  S.addLater();
  return Error::success();
}

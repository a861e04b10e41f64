// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arbitrary-degree Karatsuba on m limbs of Split bytes each. With x = 256^Split
// and T the sum of x^i Ai Bi,
//
//     A B = (1 + x + ... + x^(m-1)) T
//           + the sum over i > j of x^(i+j) (Ai - Aj)(Bj - Bi).
//
// The first part is (1 - x^m) S for the running sum S = T + x S. Chains drop
// their carries at the top; the claim that multiply() makes covers them.

#include "Unrolled/Difference.h"
#include "Unrolled/RowAdder.h"
#include "Unrolled/Strategy.h"

using namespace karat;
using namespace llvm;

bool karat::fitsAdk(const Builder &B, const Plan &Node, const Job &J) {
  // The claim of a difference cannot name a constant byte.
  auto IsConstant = [&](ValueId V) { return B.isConstant(V); };
  return fitsHybrid(B, Node, J) && none_of(J.A, IsConstant) &&
         none_of(J.B, IsConstant);
}

Number karat::multiplyAdk(Context &C, Plan &Node, Job &J) {
  Builder &B = C.B;
  unsigned K = Node.Split, M = divideCeil(std::max(J.A.size(), J.B.size()), K),
           N = J.N;
  Node.Children.resize(M * (M + 1) / 2);
  Plan *Child = Node.Children.data();
  ColumnSum Diagonal;
  for (unsigned I = 0; I < M; ++I, ++Child)
    if (I * K < N)
      Diagonal.add(I * K, multiply(C, *Child,
                                   {limb(J.A, I, K), limb(J.B, I, K),
                                    Diagonal.take(I * K, N), N - I * K},
                                   "diagonal"));

  B.heading(C.Path + ": running sum of the diagonal");
  Number Running = Diagonal.number(N);
  Running.resize(N, Zero);
  for (unsigned I = K; I < N; ++I)
    Running[I] = B.add(Running[I], Running[I - K], I > K);
  ColumnSum Total = J.Addend;
  Total.add(0, Running);
  sumRows(B, Total, N, {{SignedRow::Kind::Subtract, M * K, Running}});

  for (unsigned I = 1; I < M; ++I)
    for (unsigned Lower = 0; Lower < I; ++Lower, ++Child) {
      unsigned Offset = (I + Lower) * K;
      if (Offset >= N)
        continue;
      B.heading(C.Path + ": differences of limbs " + Twine(I) + " and " +
                Twine(Lower));
      Difference D = subtractNumbers(B, limb(J.A, I, K), limb(J.A, Lower, K),
                                     /*Absolute=*/true);
      Difference E = subtractNumbers(B, limb(J.B, Lower, K), limb(J.B, I, K),
                                     /*Absolute=*/true);
      ValueId Sign = B.apply(Opcode::Eor, D.Mask, E.Mask);
      Number Middle = multiply(C, *Child, {D.Bytes, E.Bytes, {}, N - Offset},
                               "differences");
      sumRows(B, Total, N, {{SignedRow::Kind::NegateIf, Offset, Middle, Sign}});
    }
  return Total.number(N);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Hybrid scanning: columns of limbs of Split bytes each, with each product
// added onto the last.

#include "Unrolled/RowAdder.h"
#include "Unrolled/Strategy.h"

using namespace llvm;
using namespace karat;

bool karat::fitsHybrid(const Builder &, const Plan &Node, const Job &J) {
  return Node.Split < std::min(J.A.size(), J.B.size()) &&
         Node.Split * MaxLimbs >= J.longer();
}

Number karat::multiplyHybrid(Context &C, Plan &Node, Job &J) {
  unsigned K = Node.Split, LimbsA = divideCeil(J.A.size(), K),
           LimbsB = divideCeil(J.B.size(), K);
  Node.Children.resize(size_t{LimbsA} * LimbsB);
  ColumnSum Total = J.Addend;
  for (unsigned Column = 0; Column * K < J.N; ++Column)
    for (unsigned I = 0; I < LimbsA && I <= Column; ++I) {
      if (Column - I >= LimbsB)
        continue;
      unsigned Offset = Column * K;
      Job Part{limb(J.A, I, K), limb(J.B, Column - I, K),
               Total.take(Offset, Offset + 2 * K + 1), J.N - Offset};
      Total.add(Offset, multiply(C, Node.Children[I * LimbsB + Column - I],
                                 Part, "limbs"));
    }
  return sumRows(C.B, Total, J.N);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Schoolbook multiplication over two parts, x being 256^Split. Nested, it gives
// strips, blocks and the triangles of a truncated product.

#include "Unrolled/RowAdder.h"
#include "Unrolled/Strategy.h"

using namespace karat;
using namespace llvm;

/// Adds X * Y at \p Offset to the columns of \p Total below \p Reach.
static void accumulate(Context &C, Plan &Node, ColumnSum &Total,
                       unsigned Offset, unsigned Reach, unsigned N, NumberRef X,
                       NumberRef Y, StringRef Role) {
  if (Offset < N)
    Total.add(Offset, multiply(C, Node,
                               {Number(X), Number(Y), Total.take(Offset, Reach),
                                N - Offset},
                               Role));
  else
    Node = Plan();
}

bool karat::fitsSplit(const Builder &, const Plan &Node, const Job &J) {
  return Node.Split < (Node[Knob::Swap] ? J.B : J.A).size();
}

Number karat::multiplySplit(Context &C, Plan &Node, Job &J) {
  unsigned K = Node.Split;

  NumberRef Low = NumberRef(J.A).take_front(K),
            High = NumberRef(J.A).drop_front(K);
  ColumnSum Total = J.Addend;
  if (J.isSquare()) {
    // Low^2 + 2 x Low High + x^2 High^2.
    Node.Children.resize(3);
    Number Cross = multiply(C, Node.Children[2],
                            {Number(Low), Number(High), {}, J.N - K}, "cross");
    Total.add(K, doubled(C.B, Cross, J.N - K));
    accumulate(C, Node.Children[0], Total, 0, 2 * K, J.N, Low, Low, "low");
    accumulate(C, Node.Children[1], Total, 2 * K, J.N, J.N, High, High, "high");
  } else {
    // Low B + x High B.
    Node.Children.resize(2);
    unsigned Reach =
        Node[Knob::Defer] ? std::max<unsigned>(K, J.B.size()) : K + J.B.size();
    accumulate(C, Node.Children[0], Total, 0, Reach, J.N, Low, J.B,
               "first part");
    accumulate(C, Node.Children[1], Total, K, J.N, J.N, High, J.B,
               "second part");
  }
  return Total.number(J.N);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/ColumnIdiom.h"

using namespace llvm;
using namespace karat::limbs;

Expected<SmallVector<Limbs, 2>>
ColumnIdiom::findOperands(const WordGraph &G, ArrayRef<WordId> Steps,
                          int64_t &Budget) const {
  Expected<SmallVector<Limbs, 2>> Found =
      ProductIdiom.findOperands(G, Steps, Budget);
  if (!Found)
    return Found;
  const Limbs &First = Found->front();
  for (const Limbs &Each : *Found)
    if (Each.size() != First.size() || any_of(Each, [&](const Slice &S) {
          return S.Low || S.Bits != First[0].Bits || S.Bits % 8;
        }))
      return createStringError("its factors differ in the number or the size "
                               "of their limbs");
  return Found;
}

SmallVector<int, 4> ColumnIdiom::findFactor(const WordGraph &G) {
  for (WordId W = 0; W < G.size(); ++W)
    if (const APInt *K =
            G[W].What == Word::Op::Mul ? G.constantOf(G[W].B) : nullptr;
        K && K->isIntN(8))
      return {int(K->getZExtValue())};
  return {};
}

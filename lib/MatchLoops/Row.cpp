// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Row.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace karat::limbs;

std::optional<Row> karat::limbs::matchRow(Round &R) {
  Row Roles;
  for (auto [Index, S] : enumerate(R.Streams)) {
    if (S.Before != NoWord)
      Roles.Operands.push_back(Index);
    if (S.After != NoWord)
      Roles.Result = Index;
  }
  if (Roles.Operands.empty() || Roles.Operands.size() > 2)
    return std::nullopt;
  Value *FirstCarry = R.Carry->getIncomingValue(R.Carry->getIncomingBlock(0) ==
                                                R.Carry->getParent());
#define KARAT_ROW_IDIOM(Name, ...)                                             \
  Roles.What = Row::Kind::Name;                                                \
  if (std::optional<Row> Found = match##Name(R, Roles, FirstCarry))            \
    return Found;
#include "MatchLoops/RowIdioms.def"
  return std::nullopt;
}

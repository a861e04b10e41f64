// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The order of the optimizer's steps.

#include "ByteOpt/Dataflow.h"

using namespace karat;
using namespace karat::bytes;

static void splitPairs(Routine &F) {
  for (Block &B : F.Blocks) {
    std::vector<Insn> Code;
    for (const Insn &I : B.Code) {
      Code.push_back(I);
      if (!I.is(Op::Movw))
        continue;
      become(Code.back(), Op::Mov, I.D, I.S);
      become(Code.emplace_back(I), Op::Mov, I.D2, I.S2);
    }
    B.Code = std::move(Code);
  }
}

bool bytes::optimize(Routine &F) {
  constexpr unsigned MaxRounds = 3;
  if (F.HasFrame && !flattenFrame(F))
    return false;
  splitPairs(F);
  auto Then = [&](auto Step, auto... Options) {
    Step(F, Options...);
    removeDeadCode(F);
  };
  removeDeadCode(F);
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    Then(propagateValues, /*Last=*/false);
    Then(foldPointerMoves);
    Then(Round ? commuteIntoCopies : commuteFromCopies);
    if (Round == 1) {
      Then(moveConstantsOutOfLoops);
      Then(reverseCopies);
    }
    if (renameRegisters(F))
      removeDeadCode(F);
    else if (Round)
      break;
  }
  Then(foldPointerMoves);
  Then(propagateValues, /*Last=*/true);
  Then(joinPairs);
  return !F.HasFrame || placeFrameWindow(F);
}

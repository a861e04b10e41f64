// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where a value is copied away and its register is then changed, it may be
// better to change the copy. This gives renaming that choice:
//
//     mov r24, r28                  mov r24, r28
//     add r28, r14       becomes    mov r28, r24
//                                   add r28, r14
//
// If renaming does not remove the first copy, propagation removes the second.

#include "ByteOpt/Dataflow.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

static bool isSourceChangedNext(ArrayRef<Insn> Code) {
  constexpr size_t MaxDistance = 8;
  const Insn &Copy = Code.front();
  if (!isCopy(Copy) || isSlot(Copy.D) || isSlot(Copy.S) || Copy.S < 2)
    return false;
  for (const Insn &I : Code.drop_front().take_front(MaxDistance))
    if (writes(I) & only(Copy.S))
      return useOfD(I) == Changed;
  return false;
}

void bytes::reverseCopies(Routine &F) {
  for (Block &B : F.Blocks) {
    std::vector<Insn> Code, Back;
    for (ArrayRef<Insn> Rest = B.Code; !Rest.empty();
         Rest = Rest.drop_front()) {
      const Insn &I = Code.emplace_back(Rest.front());
      if (isSourceChangedNext(Rest))
        become(Back.emplace_back(I), Op::Mov, I.S, I.D);
      // The halves of a pair stay together.
      if (Back.size() != 1 || Rest.size() == 1 || !isCopy(Rest[1]) ||
          Rest[1].D != (I.D ^ 1) || Rest[1].S != (I.S ^ 1))
        append_range(Code, std::exchange(Back, {}));
    }
    B.Code = std::move(Code);
  }
}

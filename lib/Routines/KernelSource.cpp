// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Routines/KernelSource.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

Error karat::requirePlainCode(const Kernel &K) {
  for (const Instr &I : drop_end(K.Code))
    if (is_contained({Opcode::Bst, Opcode::Set, Opcode::Clt, Opcode::Ret},
                     I.Op) ||
        is_contained(
            {OperandForm::Label, OperandForm::Callee, OperandForm::PortOut},
            operandForm(I.Op)))
      return createStringError("the kernel for '" + K.Spec.str() +
                               "' branches or changes the T flag");
  return Error::success();
}

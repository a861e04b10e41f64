// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Select/RAMCheck.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace karat;
using namespace llvm;

/// The least RAM that the result and the operands of \p Spec take.
static unsigned operandBytes(const Contract &Spec) {
  std::array<unsigned, NumRegs> Objects{};
  auto Cover = [&](const Operand &O) {
    if (O.Where == Operand::Kind::Memory && !O.Scaled)
      Objects[O.Reg] = std::max(Objects[O.Reg], O.Offset + O.bytes());
  };
  Cover(Spec.Result);
  for (const Term &T : Spec.Terms) {
    Cover(T.A);
    Cover(T.B.value_or(T.A));
  }
  return Spec.MayOverlap ? *max_element(Objects)
                         : std::accumulate(Objects.begin(), Objects.end(), 0U);
}

Error karat::checkRAM(const Kernel &K, const Device &Target,
                      StringRef DeviceName) {
  unsigned Stack = K.Price.Stack + K.Spec.Target.returnAddressBytes();
  unsigned Operands = operandBytes(K.Spec);
  if (!Target.RAMBytes || Stack + Operands <= Target.RAMBytes)
    return Error::success();
  return createStringError(formatv(
      "the kernel for '{0}' needs {1} bytes of stack beside {2} of operands "
      "and result, but {3} has no more than {4} bytes of RAM",
      K.Spec.str(), Stack, Operands, DeviceName, Target.RAMBytes));
}

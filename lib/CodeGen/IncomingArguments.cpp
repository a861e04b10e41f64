// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end looks for a function's stack arguments above a return address of
// two bytes, even where the program counter has three.

#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace karat;
using namespace llvm;

void karat::repairIncomingArguments(MachineFunction &MF, const BackEnd &AVR) {
  int Assumed = -MF.getSubtarget().getFrameLowering()->getOffsetOfLocalArea();
  int Missing = int(AVR.Chip.Processor.returnAddressBytes()) - Assumed;
  MachineFrameInfo &Frame = MF.getFrameInfo();
  // The fixed objects, which are the arguments, have negative indices.
  for (int Index = Frame.getObjectIndexBegin(); Index < 0; ++Index)
    Frame.setObjectOffset(Index, Frame.getObjectOffset(Index) + Missing);
}

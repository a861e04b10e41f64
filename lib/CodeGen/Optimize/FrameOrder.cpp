// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lays out a frame that is larger than the 64 bytes which `ldd` and `std` reach
// from Y. Objects that are used together come to lie together, so that Y seldom
// has to move; those used near calls and branches, where Y is at the bottom of
// the frame, come first.

#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include <cmath>

using namespace llvm;
using namespace karat;

constexpr int WindowBytes = 63;

/// For each object, what it is worth to share a window with each other one. The
/// last entry stands for the bottom of the frame.
using Affinities = std::vector<SmallDenseMap<int, float, 8>>;

static Affinities findAffinities(MachineFunction &MF) {
  constexpr size_t Reach = 6;
  const int Bottom = MF.getFrameInfo().getObjectIndexEnd();
  MachineDominatorTree Dominators(MF);
  MachineLoopInfo Loops(Dominators);
  Affinities Found(Bottom + 1);
  for (MachineBasicBlock &Block : MF) {
    const float Weight = std::pow(MF.getFunction().hasOptSize() ? 2.F : 8.F,
                                  float(Loops.getLoopDepth(&Block)));
    SmallVector<int, 64> Used{Bottom};
    auto Use = [&](int Object) {
      if (Object == Used.back())
        return;
      for (auto [Age, Earlier] :
           enumerate(reverse(ArrayRef(Used).take_back(Reach))))
        for (auto [A, B] : {std::pair(Object, Earlier), {Earlier, Object}})
          Found[A][B] += Weight / float(Age + 1);
      Used.push_back(Object);
    };
    for (MachineInstr &I : Block) {
      if (I.isCall())
        Use(Bottom);
      for (MachineOperand &O : I.operands())
        if (O.isFI() && O.getIndex() >= 0 && !I.isDebugInstr())
          Use(O.getIndex());
    }
    Use(Bottom);
  }
  return Found;
}

/// From the bottom up, takes the object that is most drawn to the last window.
static std::vector<int> chooseOrder(const MachineFrameInfo &Frame,
                                    std::vector<int> Left,
                                    const Affinities &Between) {
  std::vector<int> Order;
  std::vector<float> Pull(Between.size());
  auto Draw = [&](int Object, float Sign) {
    for (auto [Other, Worth] : Between[Object])
      Pull[Other] += Sign * Worth;
  };
  auto SizeOf = [&](int Object) {
    return std::max<int64_t>(1, Frame.getObjectSize(Object));
  };
  const int Bottom = int(Between.size() - 1);
  Draw(Bottom, 1);
  size_t Oldest = 0;
  for (int64_t InWindow = 0; !Left.empty();) {
    auto Best = max_element(Left, [&](int A, int B) {
      return (Pull[A] + 1) * float(SizeOf(B)) <
             (Pull[B] + 1) * float(SizeOf(A));
    });
    Draw(*Best, 1);
    Order.push_back(*Best);
    for (InWindow += SizeOf(*Best); InWindow > WindowBytes;
         InWindow -= SizeOf(Order[Oldest++])) {
      if (!Oldest)
        Draw(Bottom, -1);
      Draw(Order[Oldest], -1);
    }
    Left.erase(Best);
  }
  return Order;
}

void karat::orderFrame(MachineFunction &MF, const BackEnd &AVR) {
  constexpr size_t MaxObjects = 4096;
  MachineFrameInfo &Frame = MF.getFrameInfo();
  std::vector<int> Objects;
  int64_t Size = 0;
  for (int Index = 0; Index < Frame.getObjectIndexEnd(); ++Index)
    if (!Frame.isDeadObjectIndex(Index)) {
      Objects.push_back(Index);
      Size += Frame.getObjectSize(Index);
    }
  if (Size <= WindowBytes || Objects.size() > MaxObjects ||
      Frame.hasVarSizedObjects() || Frame.hasStackProtectorIndex() ||
      !mayOptimize(MF.getFunction(), AVR, "frame-order"))
    return;

  // The back end puts the object with the highest number nearest to Y.
  DenseMap<int, int> Renamed;
  Objects = chooseOrder(Frame, Objects, findAffinities(MF));
  for (int Old : reverse(Objects)) {
    Renamed[Old] = Frame.CreateStackObject(
        Frame.getObjectSize(Old), Frame.getObjectAlign(Old),
        Frame.isSpillSlotObjectIndex(Old), Frame.getObjectAllocation(Old));
    Frame.RemoveStackObject(Old);
  }
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block)
      for (MachineOperand &O : I.operands())
        if (O.isFI())
          O.setIndex(Renamed.lookup_or(O.getIndex(), O.getIndex()));
  for (MachineFunction::VariableDbgInfo &Variable :
       MF.getInStackSlotVariableDbgInfo())
    Variable.updateStackSlot(
        Renamed.lookup_or(Variable.getStackSlot(), Variable.getStackSlot()));
}

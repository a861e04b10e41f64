// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Builds a kernel that has loops or calls, an instruction at a time.

#ifndef KARAT_LOOPED_ASSEMBLER_H
#define KARAT_LOOPED_ASSEMBLER_H

#include "Kernel/Kernel.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

namespace karat {

struct Landmark;
using KernelRef = std::shared_ptr<const Kernel>;

/// Makes the straight-line code inside a loop; see Contract::BlockZero.
using BlockSource = llvm::function_ref<llvm::ArrayRef<Instr>(const Contract &)>;

class Assembler {
public:
  Assembler(const Contract &Spec, std::string Algorithm);

  const Contract &contract() const { return K.Spec; }

  void emit(Instr I);
  void emit(llvm::ArrayRef<Instr> Code);
  void op(Opcode Op, unsigned Rd = 0, unsigned Rr = 0) {
    emit({Op, uint8_t(Rd), uint8_t(Rr)});
  }
  void imm(Opcode Op, unsigned Rd, int Imm) { emit({Op, uint8_t(Rd), 0, Imm}); }

  /// Clears \p Count registers from \p First.
  void clear(unsigned First, unsigned Count = 1);
  void copyPair(unsigned To, unsigned From);
  /// These take an upper pair. Adding changes the carry.
  void setPair(unsigned Pair, unsigned Value);
  void addToPair(unsigned Pair, int Amount);
  void pointAt(unsigned Pair, unsigned Base, int Offset);
  void addPair(unsigned To, unsigned From);
  void subtractPair(unsigned To, unsigned From);
  /// \p Op for \p Count registers from \p First, at rising addresses; for
  /// pre-decrement, from the last register down.
  void transfer(Opcode Op, unsigned First, unsigned Count, unsigned Pointer,
                unsigned Displacement = 0);
  void push(std::initializer_list<unsigned> Regs);
  /// Takes the registers in the order that push() did.
  void pop(std::initializer_list<unsigned> Regs);

  int newLabel() { return Labels++; }
  void place(int Label) { emit({Opcode::Label, 0, 0, Label}); }
  int here();
  /// A branch may be of any length.
  void jump(Opcode Op, int Label) { emit({Op, 0, 0, Label}); }
  /// Keeps the registers in \p Live, if \p Callee does not.
  void call(const KernelRef &Callee, RegMask Live = 0);

  /// \p Body is expected to run \p Times for each run of the code around it.
  void weighted(double Times, llvm::function_ref<void()> Body);
  /// Runs \p Body until \p Counter, which keeps the carry, is down to zero.
  void countDown(unsigned Counter, double Times,
                 llvm::function_ref<void()> Body);
  /// Works through \p Bytes bytes, \p Stride at a time and then the rest.
  /// \p Counter is an upper register. The carry passes from block to block.
  void overBytes(unsigned Bytes, unsigned Stride, unsigned Counter,
                 llvm::function_ref<void(unsigned)> Block);

  /// Surrounds \p Body with the saving of what it writes and a C function must
  /// keep, and the clearing of r1. It is called twice, first as a trial.
  void saving(llvm::function_ref<void()> Body);
  /// Grows the stack by \p Bytes, or shrinks it. It destroys Z and r0.
  void moveStack(int Bytes);
  /// The same by what \p Move does to Z, which the Price knows nothing of.
  void moveStack(llvm::function_ref<void()> Move);
  /// Points an upper pair \p Offset bytes into the newest frame.
  void pointAtFrame(unsigned Pair, unsigned Offset);
  /// Points it just below that frame.
  void readStackPointer(unsigned Pair);

  void heading(const llvm::Twine &Title);
  NamedNumber name(Binding::Kind Where, unsigned Reg, int Offset,
                   unsigned Count);
  /// Names bytes of the newest frame.
  NamedNumber nameFrame(unsigned Offset, unsigned Count);
  void hint(HintKind What);
  /// Says what holds at the label that was just placed, which begins a loop.
  /// Only a kernel with a run-time length keeps it.
  void invariant(Invariant Holds);
  /// The same for a landmark, which gets a label of its own.
  void landmark(const Landmark &Here);

  /// The cycles in its Price are an estimate; the prover counts them exactly.
  Kernel finish();

private:
  void pushAll(RegMask Regs);
  void popAll(RegMask Regs);
  void relaxBranches();

  Kernel K;
  int Labels = 0;
  ByteName LastName = 0;
  double Weight = 1, Cycles = 0;
  unsigned Depth = 0;
  RegMask CalleesScratch = 0;
};

/// \p K for other kernels to call: it leaves saving registers to them.
Kernel withoutSaves(Kernel K);

/// The flash that \p Kernels take together with all that they call.
unsigned totalBytes(llvm::ArrayRef<const Kernel *> Kernels);

} // namespace karat

#endif // KARAT_LOOPED_ASSEMBLER_H

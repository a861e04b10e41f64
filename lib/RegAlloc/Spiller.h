// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The allocator's first pass; private to Spiller.cpp, which keeps values in
// registers, and SpillerMemory.cpp, which keeps pointers and spill slots.
//
// The whole future is known, so it evicts what is needed last, weighted by what
// that costs. Inputs and stored result bytes are reloaded from where they are.
// Other values go to result bytes not yet written, or to the stack. Pointers
// compete for registers like any other value.

#ifndef KARAT_REGALLOC_SPILLER_H
#define KARAT_REGALLOC_SPILLER_H

#include "RegAlloc/Allocator.h"

#include "llvm/ADT/BitVector.h"

namespace karat {

class Spiller {
public:
  Spiller(const Program &P, const Resources &R);
  std::optional<WebCode> run();

private:
  static constexpr unsigned Never = ~0U;
  static constexpr int NoRegion = -1, StackRegion = 0;

  /// A byte of memory. Stack slot N, counting pushes from 0, is at offset -N.
  struct Home {
    int Region = NoRegion;
    int Offset = 0;
    /// It is a spill slot, to be given back.
    bool Slot = false;

    explicit operator bool() const { return Region != NoRegion; }
  };

  struct ValueState {
    WebId Web = NoWeb;
    Home At;
    unsigned NextUse = Never, LastUse = 0;
    /// It lies in a register that is not ours to write or count.
    bool Pinned = false;
  };

  /// An object in memory, with the pointer to it.
  struct Region {
    /// The pair that points to it on entry.
    uint8_t Entry = 0;
    WebId Low = NoWeb, High = NoWeb;
    /// X, Y or Z if the pointer is in one of them, else 0.
    uint8_t Reg = 0;
    /// Where in the object it points.
    int Current = 0;
    Home SavedLow, SavedHigh;
    int SavedCurrent = 0;
    bool Locked = false, Pinned = false;
    unsigned LastUse = 0;
    /// The operations that are known to need it.
    llvm::BitVector Needed;

    bool inRegisters() const { return Low != NoWeb; }
  };

  struct OpState {
    /// The next uses of A and B.
    unsigned NextA = Never, NextB = Never;
    /// The carry flag is awaited just before the operation.
    bool CarryLive = false;
    /// It is a product, or only loads lie between it and one.
    bool BeforeProduct = false;
  };

  // Spiller.cpp
  void analyze();
  void placeInputs();
  void step(const ByteOp &Op);
  void twoAddress(const ByteOp &Op);
  bool prefersOther(const ByteOp &Op, unsigned Index) const;
  WebId overwritable(ValueId V, unsigned NextUse);
  bool copyWithNext(ValueId V, WebId Copy);
  void finishOutputs();
  WebId use(ValueId V);
  bool zeroGoesToR1() const;
  void materialize(ValueId V, WebId Into);
  void define(ValueId V, WebId W);
  void release(ValueId V, unsigned NextUse);
  void leaveRegister(ValueId V);

  struct Victim {
    ValueId Value = NoValue;
    int Region = NoRegion;
  };
  Victim chooseVictim() const;
  void evict(Victim V);
  void evictValue(ValueId V);
  void makeRoom(unsigned Count);
  WebId newWeb(Web W = Web());
  WebId takeRegister();
  WebInstr &emit(Opcode Op, WebId D, WebId S = NoWeb, int Imm = 0);
  const Policy &policy() const {
    return P.Policies[Now < P.Ops.size() ? P.Ops[Now].Policy : 0];
  }

  // SpillerMemory.cpp
  int regionAt(uint8_t Entry);
  unsigned nextNeed(int Index) const;
  bool reaches(int Index, int Offset) const;
  void pointAt(Home At);
  uint8_t choosePointerRegister(int Index, int Offset) const;
  void activate(int Index, uint8_t Reg);
  void vacate(uint8_t Reg);
  void evictPointer(int Index);
  void movePointer(int Index, int To);
  void access(Opcode Op, WebId Data, Home At);
  bool load(WebId Into, Home At, bool LastTime);
  Home stash(WebId Data, unsigned LastUse, int Avoid = NoRegion);
  Home freeResultSlot(unsigned LastUse) const;
  Home freeStackSlot() const;
  void giveBack(Home &At);
  void storeResult(const ByteOp &Op);
  void resizeStack(unsigned Depth);

  const Program &P;
  const Resources &R;
  WebCode Out;
  std::vector<ValueState> Values;
  std::vector<OpState> Ops;
  llvm::SmallVector<Region, 4> Regions;
  int ResultRegion = NoRegion;

  unsigned Now = 0, LastProduct = 0;
  /// The values in registers of ours, and the current operation's operands.
  llvm::SmallVector<ValueId, NumRegs> Resident;
  llvm::SmallVector<ValueId, 16> Locked;
  unsigned Used = 0, Capacity = 0;
  bool Failed = false;
  /// A copy that was made ahead for the next operation.
  WebId CopiedAhead = NoWeb;
  ValueId CopiedValue = NoValue;

  /// Which slots are taken, and when each result byte gets its final value.
  llvm::SmallVector<bool, 128> StackSlots, ResultSlots;
  llvm::SmallVector<unsigned, 128> StoredAt;
};

} // namespace karat

#endif // KARAT_REGALLOC_SPILLER_H

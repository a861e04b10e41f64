// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The allocator's second pass gives each web a register. The first pass has
// made sure that there are enough, so the only costs left are moves: to clear a
// register that an instruction insists on, for a copy that could have been in
// place, and for a `movw` whose ends are no aligned pairs.
//
// It goes forward and takes the best fit, guided by how long the neighbours
// live. A beam of the cheapest partial assignments covers for bad guesses.
//
// Private to ColorerChoice.cpp, which chooses, and Colorer.cpp, which writes
// the code.

#ifndef KARAT_REGALLOC_COLORER_H
#define KARAT_REGALLOC_COLORER_H

#include "RegAlloc/Allocator.h"

#include "llvm/ADT/STLExtras.h"

namespace karat::coloring {

/// A move, in the units of a fit.
constexpr int MoveCost = 100;
constexpr int AtEntry = -1;

constexpr uint8_t Nowhere = 0xff;
/// An instruction may name two new webs while every register is taken.
constexpr unsigned NumSlots = NumRegs + 4;

/// What is known of a web ahead of time.
struct Outlook {
  int First = INT_MAX, Last = AtEntry;
  /// The registers in which all its instructions can take it.
  RegMask Class = ~0U;
  /// The register that it should end in.
  uint8_t Target = Nowhere;
  /// The other half of a pair that it will be moved in, and its own half.
  WebId Partner = NoWeb;
  uint8_t Half = 0;
  /// A small number that no web alive at the same time has.
  uint8_t Slot = 0;
};

/// One partial assignment.
struct State {
  std::array<WebId, NumRegs> Holder;
  /// The register that each slot was last put in.
  std::array<uint8_t, NumSlots> Place{};
  RegMask Free = 0, Touched = 0;
  /// Moves and saves so far.
  int Spent = 0;
  /// Its newest decision.
  int Trail = -1;
};

struct Option {
  int Fit;
  uint8_t Reg, Reg2;
  bool operator<(const Option &O) const {
    return std::tie(Fit, Reg, Reg2) < std::tie(O.Fit, O.Reg, O.Reg2);
  }
};

/// The few best of the options offered, the best first.
class Shortlist {
public:
  void offer(Option New) {
    unsigned At = Size;
    Size = std::min<unsigned>(Size + 1, Kept.size() - 1);
    for (; At && New < Kept[At - 1]; --At)
      Kept[At] = Kept[At - 1];
    Kept[At] = New;
  }
  const Option *begin() const { return Kept.data(); }
  const Option *end() const { return Kept.data() + Size; }

private:
  /// Three, and room for the one that drops out.
  std::array<Option, 4> Kept;
  unsigned Size = 0;
};

class Colorer {
public:
  Colorer(const WebCode &W, const Resources &R);
  std::vector<PlacedInstr> run(unsigned Width);

private:
  void survey();
  void assignSlots();
  State entryState() const;
  uint8_t regOf(const State &S, WebId Id) const {
    uint8_t Reg = S.Place[Ahead[Id].Slot];
    return S.Holder[Reg] == Id ? Reg : Nowhere;
  }
  bool isNew(WebId Id) const { return Id != NoWeb && Ahead[Id].First == Now; }
  bool commutes(const WebInstr &I) const;
  bool chooses(const WebInstr &I) const {
    return (isNew(I.D) && W.Webs[I.D].Start == Web::Anywhere) || commutes(I);
  }

  int fit(const State &S, WebId Id, uint8_t Reg, bool Alone) const;
  int fear(WebId Id, uint8_t Reg) const;
  int disorder(const State &S, uint8_t Reg) const;
  void resetClaims();
  void noteClaims(const WebInstr &I);
  Option bestSingle(const State &S, WebId Id, RegMask Among) const;
  Shortlist options(State S, const WebInstr &I) const;
  void dropDyingSources(State &S, const WebInstr &I) const;

  void put(State &S, WebId Id, uint8_t Reg) const;
  void drop(State &S, uint8_t Reg) const;
  void emit(State &S, Instr I, const ByteOp *From = nullptr);
  void relocate(State &S, uint8_t From, RegMask Among);
  void clear(State &S, RegMask Regs, const WebInstr &I);
  void enforceClass(State &S, WebId Id, RegMask Class, const WebInstr &I);
  void copy(State &S, const WebInstr &I, uint8_t From, uint8_t From2,
            Option To);
  void apply(State &S, const WebInstr &I, Option Chosen);
  void finish(State &S);
  std::vector<Option> search(unsigned Width);

  const WebCode &W;
  const Resources &R;
  std::vector<Outlook> Ahead;
  /// For each register, the instructions that insist on it, and the next one.
  std::array<std::vector<int>, NumRegs> Claims;
  std::array<int, NumRegs> NextClaim{};
  /// The web that should end in each register.
  std::array<WebId, NumRegs> Heir;
  int Now = AtEntry;
  /// Set during the last pass, which writes the code.
  std::vector<PlacedInstr> *Code = nullptr;
};

inline bool isCopy(const WebInstr &I) {
  return I.Op == Opcode::Mov || I.Op == Opcode::Movw;
}

inline RegMask operandClass(Opcode Op) {
  return Op == Opcode::Mulsu  ? regMask(16, 8)
         : Op == Opcode::Muls ? UpperRegs
                              : ~0U;
}

} // namespace karat::coloring

#endif // KARAT_REGALLOC_COLORER_H

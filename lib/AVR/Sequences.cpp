// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "AVR/Sequences.h"

#include <array>

using namespace karat;
using namespace llvm;

std::vector<Instr>
karat::parallelMove(ArrayRef<std::pair<uint8_t, uint8_t>> Moves, RegMask Free) {
  std::array<uint8_t, NumRegs> Source{};
  RegMask Pending = 0;
  for (auto [To, From] : Moves) {
    Source[To] = From;
    Pending |= To == From ? 0 : regMask(To);
    Free &= ~regMask(To);
  }
  std::vector<Instr> Code;
  while (Pending) {
    RegMask Read = 0;
    for (unsigned To = 0; To < NumRegs; ++To)
      Read |= Pending & regMask(To) ? regMask(Source[To]) : 0;
    RegMask Ready = Pending & ~Read, Paired = 0;
    for (unsigned To = 0; To < NumRegs; To += 2)
      if ((Pending >> To & 3) == 3 && Source[To] % 2 == 0 &&
          Source[To + 1] == Source[To] + 1)
        Paired |= regMask(To, 2);
    RegMask ReadyPairs = Ready & Paired & (Ready >> 1) & 0x55555555;
    if (ReadyPairs) {
      uint8_t To = countr_zero(ReadyPairs);
      Code.push_back({Opcode::Movw, To, Source[To]});
      Pending &= ~regMask(To, 2);
      continue;
    }
    if (Ready) {
      uint8_t To = countr_zero(Ready & ~Paired ? Ready & ~Paired : Ready);
      Code.push_back({Opcode::Mov, To, Source[To]});
      Pending &= ~regMask(To);
      continue;
    }

    // Only cycles are left. Move one link aside, or else exchange two.
    uint8_t To = countr_zero(Paired ? Paired : Pending), From = Source[To];
    RegMask Spare = Free & ~Read,
            SparePairs = Spare & (Spare >> 1) & 0x55555555;
    if (Paired && SparePairs) {
      Source[To] = countr_zero(SparePairs);
      Source[To + 1] = Source[To] + 1;
      Code.push_back({Opcode::Movw, Source[To], From});
    } else if (Spare) {
      Source[To] = countr_zero(Spare);
      Code.push_back({Opcode::Mov, Source[To], From});
    } else {
      Code.insert(Code.end(), {{Opcode::Eor, To, From},
                               {Opcode::Eor, From, To},
                               {Opcode::Eor, To, From}});
      Pending &= ~regMask(To);
      for (unsigned Other = 0; Other < NumRegs; ++Other) {
        if (!(Pending & regMask(Other)) || Source[Other] != To)
          continue;
        Source[Other] = From;
        if (Other == From)
          Pending &= ~regMask(Other);
      }
    }
  }
  return Code;
}

SmallVector<Instr, 5> karat::setStackPointer(uint8_t From, uint8_t Temporary,
                                             const Core &Target) {
  Instr Low{Opcode::Out, From, 0, PortSPL},
      High{Opcode::Out, uint8_t(From + 1), 0, PortSPH};
  // Newer cores hold interrupts off between the two writes by themselves.
  if (Target.Family != CoreFamily::Classic)
    return {Low, High};
  // One more instruction runs after interrupts are enabled again.
  return {{Opcode::In, Temporary, 0, PortSREG},
          {Opcode::Cli},
          High,
          {Opcode::Out, Temporary, 0, PortSREG},
          Low};
}

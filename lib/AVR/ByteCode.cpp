// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "AVR/ByteCode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace karat::bytes;

raw_ostream &karat::bytes::operator<<(raw_ostream &OS, const Insn &I) {
  static constexpr StringLiteral Names[] = {
#define KARAT_BYTE_OP(Name, ...) #Name,
#include "AVR/ByteCode.def"
  };
  OS << Names[size_t(I.Code)].lower();
  for (Place P : {I.D, I.S})
    if (P != Nowhere)
      OS << (P < FirstSlot ? " r" : " slot")
         << (P < FirstSlot ? P : P - FirstSlot);
  if (I.Imm || I.Symbolic)
    OS << (I.Symbolic ? " symbol" : " ") << I.Imm;
  if (I.Reads | I.Writes)
    OS << " reads " << utohexstr(I.Reads) << " writes " << utohexstr(I.Writes);
  return OS << (I.Volatile ? " volatile" : "");
}

raw_ostream &karat::bytes::operator<<(raw_ostream &OS, const Routine &F) {
  for (auto [Index, B] : enumerate(F.Blocks)) {
    OS << "block " << Index << ", then ";
    interleaveComma(B.Successors, OS);
    for (const Insn &I : B.Code)
      OS << "\n  " << I;
    OS << '\n';
  }
  return OS;
}

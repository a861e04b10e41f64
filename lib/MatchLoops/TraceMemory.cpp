// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/TraceMemory.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Op = Word::Op;

static TraceMemory::Key keyOf(Address At) { return {At.Base, At.Offset}; }

WordId limbs::shortened(WordGraph &G, WordId W, Radix Limb) {
  const APInt Sign = APInt::getOneBitSet(G.bits(W), Limb.Bits);
  const WordId Digit = G.binary(Op::And, W, G.constant(Sign - 1));
  return Limb.IsSigned
             ? G.binary(Op::Sub, Digit, G.binary(Op::And, W, G.constant(Sign)))
             : Digit;
}

WordId TraceMemory::join(ArrayRef<Cell> Bytes) {
  WordGraph &G = T.Graph;
  unsigned Bits = 8 * Bytes.size();
  WordId Result = G.constant(Bits, 0);
  for (unsigned First = 0, End; First < Bytes.size(); First = End) {
    const Cell &Lowest = Bytes[First];
    for (End = First + 1; End < Bytes.size(); ++End)
      if (Bytes[End].Word != Lowest.Word ||
          Bytes[End].Byte != Lowest.Byte + End - First)
        break;
    WordId Part = G.extract(Lowest.Word, 8 * Lowest.Byte, 8 * (End - First));
    Result = G.binary(Op::Add, Result,
                      G.shift(Op::Shl, G.resize(Part, Bits), 8 * First));
  }
  return Result;
}

WordId TraceMemory::read(Address At, unsigned Bytes) {
  SmallVector<Cell, 8> Found;
  while (Found.size() < Bytes) {
    Address Next = At + Found.size();
    if (auto It = Cells.find(keyOf(Next)); It != Cells.end()) {
      Found.push_back(It->second);
      continue;
    }
    unsigned Size = 1;
    while (Found.size() + Size < Bytes && !Cells.contains(keyOf(Next + Size)))
      ++Size;
    WordId W = T.Graph.input(8 * Size);
    T.Sources[W].At = Next;
    if (T.Limb.isShort() && Size == T.Limb.Bytes) {
      T.ShortLimbs.push_back(W);
      W = shortened(T.Graph, W, T.Limb);
    }
    Inputs += Size;
    for (unsigned I = 0; I < Size; ++I)
      Found.push_back(Cells[keyOf(Next + I)] = {W, I, false});
  }
  T.Events.push_back({Event::Kind::Read, At, Bytes});
  return join(Found);
}

void TraceMemory::assume(Address At, WordId W) {
  for (unsigned I = 0; I < T.Graph.bits(W) / 8; ++I)
    Cells[keyOf(At + I)] = {W, I, false};
}

void TraceMemory::write(Address At, unsigned Bytes, WordId W) {
  bool Fills = T.Graph.bits(W) == 8;
  for (unsigned I = 0; I < Bytes; ++I) {
    Cell &Held = Cells[keyOf(At + I)];
    if (Before)
      Before->try_emplace(keyOf(At + I), Held);
    Held = {W, Fills ? 0 : I, true};
  }
  T.Events.push_back({Event::Kind::Write, At, Bytes, W});
}

void TraceMemory::copy(Address To, Address From, unsigned Bytes) {
  auto BytesOf = [&](WordId W) { return T.Graph.bits(W) / 8; };
  // Limbs that are known stay whole.
  SmallVector<WordId> Parts;
  for (unsigned Done = 0; Done < Bytes; Done += BytesOf(Parts.back())) {
    Cell Held = Cells.lookup(keyOf(From + Done));
    unsigned Size = Held.Word == NoWord ? 1 : BytesOf(Held.Word) - Held.Byte;
    Parts.push_back(read(From + Done, std::min(Size, Bytes - Done)));
  }
  for (WordId Part : Parts) {
    write(To, BytesOf(Part), Part);
    To = To + BytesOf(Part);
  }
}

TraceMemory::Changes TraceMemory::tryOut(function_ref<void()> Arm) {
  Changes Made;
  Changes *Outer = std::exchange(Before, &Made);
  Arm();
  Before = Outer;
  for (auto &[Where, Held] : Made) {
    auto It = Cells.find(Where);
    std::swap(It->second, Held);
    if (It->second.Word == NoWord)
      Cells.erase(It);
  }
  return Made;
}

WordId TraceMemory::writtenAfter(const Changes &Made, Address At,
                                 unsigned Bytes) {
  SmallVector<Cell, 8> Found;
  for (unsigned I = 0; I < Bytes; ++I) {
    Key Where = keyOf(At + I);
    Found.push_back(Made.lookup_or(Where, Cells.lookup(Where)));
    if (!Found.back().Written)
      return NoWord;
  }
  return join(Found);
}

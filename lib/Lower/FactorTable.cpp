// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/FactorTable.h"
#include "Lower/Values.h"

#include "llvm/ADT/MapVector.h"

using namespace karat;
using namespace llvm;

/// The first place where \p V is available, or null if there is no one place.
static Instruction *afterDefinition(Value *V, Function &F) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  if (I->isTerminator())
    return nullptr;
  std::optional<BasicBlock::iterator> Next = I->getInsertionPointAfterDef();
  return Next ? &**Next : nullptr;
}

unsigned FactorTable::request(const IRNumber &N, unsigned Bytes,
                              Instruction &At) {
  Instruction *Start = afterDefinition(originOf(N, Bytes), *At.getFunction());
  unsigned Handle = Entries.size();
  if (Start)
    Handle =
        Handles.try_emplace({N.V, 2 * Bytes + N.Signed}, Handle).first->second;
  if (Handle == Entries.size())
    Entries.push_back({N, Bytes, Start ? Start : &At, &At, true});
  Entry &E = Entries[Handle];
  E.End = &At;
  E.Local &= E.Start->getParent() == At.getParent();
  return Handle;
}

/// Local entries reuse the places of dead ones. Returns the table's size.
unsigned FactorTable::assignOffsets() {
  unsigned Lasting = 0;
  MapVector<BasicBlock *, SmallVector<Entry *>> Locals;
  for (Entry &E : Entries) {
    if (E.Local)
      Locals[E.Start->getParent()].push_back(&E);
    else
      E.Offset = std::exchange(Lasting, Lasting + alignTo(E.Bytes, 2));
  }

  unsigned Size = Lasting;
  for (auto &[Block, InBlock] : Locals) {
    sort(InBlock, [](const Entry *L, const Entry *R) {
      return L->Start == R->Start ? L < R : L->Start->comesBefore(R->Start);
    });
    unsigned Top = Lasting;
    SmallVector<Entry *> Holders;
    for (Entry *E : InBlock) {
      Entry **Dead = find_if(Holders, [&](const Entry *Old) {
        return Old->Bytes == E->Bytes && Old->End->comesBefore(E->Start);
      });
      if (Dead != Holders.end()) {
        E->Offset = std::exchange(*Dead, E)->Offset;
        continue;
      }
      E->Offset = std::exchange(Top, Top + alignTo(E->Bytes, 2));
      Holders.push_back(E);
    }
    Size = std::max(Size, Top);
  }
  return Size;
}

void FactorTable::build() {
  BasicBlock &First = Entries.front().End->getFunction()->getEntryBlock();
  IRBuilder<> B(&First, First.begin());
  Base = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), assignOffsets()), nullptr,
                        "karat.factors");
  for (const Entry &E : Entries) {
    B.SetInsertPoint(E.Start);
    Value *Factor = emitNumber(B, E.What, E.Bytes);
    // The back end would build a pointer for the upper pairs of a wider store.
    for (unsigned At = 0; At < E.Bytes; At += 2) {
      Value *Piece = At ? B.CreateLShr(Factor, uint64_t{8} * At) : Factor;
      if (!Piece->getType()->isIntegerTy(8))
        Piece = B.CreateTrunc(Piece, B.getInt16Ty());
      B.CreateAlignedStore(
          Piece,
          B.CreateConstInBoundsGEP1_32(B.getInt8Ty(), Base, E.Offset + At),
          Align(1));
    }
  }
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Simulate/FlashMap.h"
#include "Support/Names.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

#include <map>

using namespace karat;
using namespace llvm;

/// The plugin's kernels have the first prefix, as does a label on a function
/// that became one. Those of `karat gen` have the second.
static bool isKernel(const Symbol &S) {
  StringRef Name = S.Name;
  return Name.starts_with("__karat_") ||
         (Name.starts_with("karat_") && !S.IsLocal);
}

/// libgcc's names end in the width of their operands, such as `si` for 32 bits.
static bool isHelper(const Symbol &S) {
  static const Regex Names(
      "^__([a-z]+([qhsdt]i|[sd]f|[qhsd]q|[hsdt]a)[0-9]?(x|_.*)?|fp_.*|"
      "udivmod64|tablejump.*|prologue_saves__|epilogue_restores__)$|"
      "compiler_builtins");
  return Names.match(S.Name);
}

/// Of several names for one address, the one with the highest preference is
/// shown.
static auto preference(const Symbol &S) {
  StringRef Name = S.Name;
  bool Boundary = Name.ends_with("_start") || Name.ends_with("_end");
  return std::tuple(S.Size != 0, !Boundary, !S.IsLocal,
                    !Name.starts_with("__vector_"));
}

/// The symbols that start a piece. One with no size inside another is a label.
static std::map<uint32_t, const Symbol *> findStarts(const Firmware &P) {
  std::map<uint32_t, const Symbol *> Starts;
  for (const Symbol &S : P.Symbols) {
    if (S.Address >= std::min<size_t>(P.CodeEnd, P.Flash.size()) ||
        (S.IsLocal && S.Size == 0))
      continue;
    const Symbol *&Best = Starts[S.Address];
    if (!Best || preference(S) > preference(*Best))
      Best = &S;
  }
  uint64_t Covered = 0;
  for (auto [Address, S] : std::map(Starts)) {
    if (S->Size == 0 && Address < Covered)
      Starts.erase(Address);
    Covered = std::max(Covered, uint64_t{Address} + S->Size);
  }
  return Starts;
}

FlashMap::FlashMap(const Firmware &P) : Owner(P.Flash.size()) {
  Pieces = {{"(no symbol)", ""}, {"(initial values of data)", ""}};
  auto Give = [&](uint64_t From, uint64_t To) {
    for (; From < std::min<uint64_t>(To, Owner.size()); ++From)
      Owner[From] = Pieces.size() - 1;
  };
  Give(P.CodeEnd, Owner.size());

  const std::map<uint32_t, const Symbol *> Starts = findStarts(P);
  StringMap<SmallVector<const Symbol *, 1>> Namesakes;
  for (const Symbol *S : make_second_range(Starts))
    Namesakes[readableName(S->Name)].push_back(S);
  for (auto It = Starts.begin(); It != Starts.end();) {
    const Symbol &S = *(It++)->second;
    uint32_t Next = It == Starts.end() ? P.CodeEnd : It->first;
    Pieces.push_back({distinctName(S, Namesakes[readableName(S.Name)]), S.Name,
                      isHelper(S) ? Piece::Kind::Helper : Piece::Kind::Program,
                      S.Address});
    Give(S.Address, S.Size ? uint64_t{S.Address} + S.Size : Next);
  }
  for (const Symbol &S : P.Symbols)
    if (isKernel(S) && Starts.count(S.Address))
      Pieces[Owner[S.Address]].What = Piece::Kind::Kernel;
  for (uint32_t Index : Owner)
    ++Pieces[Index].Bytes;
}

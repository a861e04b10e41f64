// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds a program's functions by the names that users give.

#include "Simulate/Firmware.h"
#include "Support/Names.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

static std::string withoutSpaces(StringRef Text) {
  std::string Result = Text.str();
  erase(Result, ' ');
  return Result;
}

static std::string addressSuffix(const Symbol &S) {
  return "@0x" + utohexstr(S.Address, /*LowerCase=*/true);
}

Expected<std::vector<const Symbol *>> Firmware::find(StringRef Name) const {
  using Spelling = std::string (*)(StringRef);
  const Spelling Exact = [](StringRef Text) { return Text.str(); };
  const std::string Wanted = withoutSpaces(Name);
  for (Spelling Spell : {Exact, &readableName, &shortName}) {
    std::vector<const Symbol *> Found;
    for (const Symbol &S : Symbols) {
      StringRef Rest = Wanted;
      Rest.consume_front(withoutSpaces(S.File) + ':');
      Rest.consume_back(addressSuffix(S));
      if (Rest == withoutSpaces(Spell(S.Name)) &&
          none_of(Found,
                  [&](const Symbol *F) { return F->Address == S.Address; }))
        Found.push_back(&S);
    }
    if (!Found.empty())
      return Found;
  }
  return createStringError("the program has no function '" + Name +
                           "'; was it inlined?");
}

std::string karat::distinctName(const Symbol &One,
                                ArrayRef<const Symbol *> Others) {
  std::string Name = readableName(One.Name);
  bool SameName = false, SameFile = false;
  for (const Symbol *S : Others)
    if (S != &One && readableName(S->Name) == Name) {
      SameName = true;
      SameFile |= S->File == One.File;
    }
  if (!SameName)
    return Name;
  return SameFile || One.File.empty() ? Name + addressSuffix(One)
                                      : One.File + ':' + Name;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Spellings in inline assembly that avr-gcc and GNU as take, and LLVM does not.
// This writes each in a way that means the same.

#include "CodeGen/AsmStatement.h"
#include "CodeGen/Passes.h"

#include "llvm/Support/Regex.h"

using namespace karat;
using namespace llvm;

/// `%i0` is the I/O port at a constant address, and `%x0` the name of a
/// function.
static void resolveModifiers(AsmStatement &S, const Device &Chip) {
  S.rewriteReferences([&](unsigned Index, StringRef Modifier) {
    if (Modifier == "i")
      return "(" + AsmStatement::reference(Index) + "-" +
             std::to_string(Chip.PortsAddress) + ")";
    return AsmStatement::reference(Index, Modifier == "x" ? "" : Modifier);
  });
}

void karat::respellAsm(Module &M, const BackEnd &AVR) {
  // The first pattern spares lines with a string.
  const std::pair<Regex, StringRef> Spellings[] = {
      {Regex("^([^\"]*,[ \t]*)~", Regex::Newline), "\\1 0+~"},
      {Regex("(lo8|hi8)\\([ \t]*pm[ \t]*\\("), "pm_\\1(("}};
  for (CallBase *Call : AsmStatement::findAll(M)) {
    AsmStatement S(*Call);
    std::string Original = S.Text;
    if (StringRef(S.Text).contains(":i}") || StringRef(S.Text).contains(":x}"))
      resolveModifiers(S, AVR.Chip);
    for (const auto &[Pattern, Replacement] : Spellings)
      while (Pattern.match(S.Text))
        S.Text = Pattern.sub(Replacement, S.Text);
    if (S.Text != Original)
      S.commit();
  }
}

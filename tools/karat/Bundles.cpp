// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bundles.h"

#include "Kernel/KernelFile.h"
#include "Kernel/SourceLines.h"
#include "Routines/GccRuntime.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace karat;
using namespace llvm;

/// The cores that need different instructions. AVRxt can run those of an XMEGA.
constexpr std::pair<Core, StringLiteral> Cores[] = {
    {{CoreFamily::Classic, false, true},
     "__AVR_ARCH__ == 5 || __AVR_ARCH__ == 51"},
    {{CoreFamily::Classic, false, false}, "__AVR_ARCH__ == 4"},
    {{CoreFamily::Classic, true, true}, "__AVR_ARCH__ == 6"},
    {{CoreFamily::XMega, false, true},
     "(__AVR_ARCH__ >= 102 && __AVR_ARCH__ <= 105 && defined "
     "__AVR_HAVE_JMP_CALL__)"},
    {{CoreFamily::XT, false, false},
     "(__AVR_ARCH__ == 103 && !defined __AVR_HAVE_JMP_CALL__)"},
    {{CoreFamily::XMega, true, true}, "__AVR_ARCH__ >= 106"}};

/// What the assembler sees of \p Text.
static std::string withoutComments(StringRef Text) {
  std::string Code;
  for (const SourceLine &Line : cantFail(splitSource(Text, "")))
    Code += Line.IsAnnotation ? "" : Line.Text + "\n";
  return Code;
}

Expected<std::string> karat::bundleForEveryCore(BundleParts Parts) {
  struct Shared {
    std::string Text;
    SmallVector<StringRef> Conditions;
  };
  MapVector<std::string, Shared, std::map<std::string, unsigned>> ByCode;
  for (const auto &[Target, Condition] : Cores) {
    Expected<std::vector<std::string>> Texts = Parts(Target);
    if (!Texts)
      return Texts.takeError();
    for (const std::string &Text : *Texts)
      ByCode.try_emplace(withoutComments(Text), Shared{Text, {}})
          .first->second.Conditions.push_back(Condition);
  }
  std::string Bundle =
      "// Written by karat gen. Each part below was proved for all the cores "
      "that it\n// serves, and states its cycles for the first of them.\n";
  for (const Shared &Part : make_second_range(ByCode))
    Bundle += "\n#if " + join(Part.Conditions, " || ") + "\n" + Part.Text +
              "#endif\n";
  return Bundle;
}

Expected<std::string> karat::runtimeBundle(const KernelOptions &Wanted) {
  return bundleForEveryCore(
      [&](const Core &Target) -> Expected<std::vector<std::string>> {
        auto Source = [&](const Contract &Spec) { return Wanted.select(Spec); };
        std::vector<std::string> Parts;
        for (const GccHelper &Helper : gccHelpers(Target)) {
          Expected<Kernel> K = Source(Helper.Spec);
          if (!K)
            return K.takeError();
          // libgcc's own callers keep a sign in T.
          if (Error E = requirePlainCode(*K))
            return E;
          raw_string_ostream OS(Parts.emplace_back());
          writeKernelFile(OS, *K, Helper.Symbol, "", SymbolBinding::Weak);
        }
        Expected<FloatRoutine> Float = floatProduct(Target, Source);
        if (!Float)
          return Float.takeError();
        raw_string_ostream OS(Parts.emplace_back());
        writeRoutine(OS, *Float->Body, GccFloatHelper);
        return Parts;
      });
}

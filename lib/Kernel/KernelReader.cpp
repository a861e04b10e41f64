// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What is proved must be what an assembler makes of the file, so the reader
// refuses every construct whose meaning it does not know.

#include "AVR/Syntax.h"
#include "Kernel/HintText.h"
#include "Kernel/KernelFile.h"
#include "Kernel/SourceLines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace karat;
using namespace llvm;

namespace {

/// A function whose symbols are not resolved yet.
struct Draft {
  std::shared_ptr<Kernel> Body = std::make_shared<Kernel>();
  std::string Name;
  unsigned ContractLine = 0;
  /// For each instruction.
  std::vector<unsigned> Lines;
  std::vector<StringRef> Symbols;
};

class Reader {
public:
  explicit Reader(StringRef FileName) : FileName(FileName) {}
  Expected<KernelFile> read(ArrayRef<SourceLine> Lines);

private:
  Error readAnnotation(StringRef Text);
  Error readCore(StringRef Text);
  Error readStatement(StringRef Text);
  Error readDirective(StringRef Text);
  Error defineLabel(StringRef Name);
  void append(Instr I, StringRef Symbol);
  Error resolve(size_t Function);

  StringRef FileName;
  unsigned Line = 0;
  bool HasVersion = false;
  std::optional<Core> Target;
  std::string Device;
  std::vector<Draft> Drafts;
  /// The line that defines each symbol.
  StringMap<unsigned> Defined;
  std::vector<std::pair<StringRef, unsigned>> Globals;
};

} // namespace

static bool isNumeral(StringRef Name) {
  return !Name.empty() && all_of(Name, isDigit) &&
         (Name.size() == 1 || Name[0] != '0') && Name.size() < 10;
}

static bool isSymbol(StringRef Name) {
  auto Allowed = [](char C) { return isAlnum(C) || C == '_' || C == '.'; };
  return !Name.empty() && Name != "." && !isDigit(Name[0]) &&
         all_of(Name, Allowed) && none_of(split(Name, '.'), isPredefined);
}

static std::string packed(StringRef Text) {
  std::string Result = Text.lower();
  erase_if(Result, isSpace);
  return Result;
}

Error Reader::readCore(StringRef Text) {
  if (Target)
    return createStringError("the core is stated twice");
  std::string Packed = packed(Text);
  StringRef S = Packed;
  Core &C = Target.emplace();
  bool Known = true;
  if (S.consume_front("xmega"))
    C.Family = CoreFamily::XMega;
  else if (S.consume_front("xt"))
    C.Family = CoreFamily::XT;
  else
    Known = S.consume_front("classic");
  C.LongPC = S.consume_front("long-pc");
  C.HasCall = !S.consume_front("no-call");
  if (!Known || !S.empty())
    return createStringError(
        "a core is classic, xmega or xt, then perhaps long-pc and no-call");
  return Error::success();
}

static Error readCost(StringRef Text, Cost &Price) {
  std::string Packed = packed(Text);
  StringRef S = Packed;
  if (S.consumeInteger(10, Price.Cycles) || !S.consume_front("cycles,") ||
      S.consumeInteger(10, Price.Bytes) || !S.consume_front("bytesofflash,") ||
      S.consumeInteger(10, Price.Stack) || S != "bytesofstack")
    return createStringError("cannot read the cost");
  return Error::success();
}

Error Reader::readAnnotation(StringRef Text) {
  std::string Key =
      Text.take_while([](char C) { return isAlpha(C) || C == '-'; }).lower();
  StringRef Rest = Text.drop_front(Key.size()).trim();
  if (!std::exchange(HasVersion, true)) {
    unsigned Version = 0;
    if (Key != "karat-kernel" || Rest.getAsInteger(10, Version))
      return createStringError("expected ';@ karat-kernel' and a version");
    if (Version != KernelFileVersion)
      return createStringError("the file has format %u, and this Karat reads "
                               "format %u",
                               Version, KernelFileVersion);
    return Error::success();
  }
  if (Key == "device") {
    Device = Rest.lower();
    return Error::success();
  }
  if (Key == "core")
    return readCore(Rest);
  if (Key == "contract") {
    if (!Target)
      return createStringError("';@ core' must come before the contract");
    // The prover recurses into callees.
    constexpr unsigned MaxFunctions = 128;
    if (Drafts.size() == MaxFunctions)
      return createStringError("a file may have at most %u functions",
                               MaxFunctions);
    Draft &D = Drafts.emplace_back();
    D.ContractLine = Line;
    Error E = Contract::parse(Rest).moveInto(D.Body->Spec);
    D.Body->Spec.Target = *Target;
    return E;
  }
  if (Drafts.empty())
    return createStringError("expected ';@ contract' before this line");

  Kernel &K = *Drafts.back().Body;
  if (Key == "algorithm") {
    K.Algorithm = Rest;
    return Error::success();
  }
  if (Key == "cost")
    return readCost(Rest, K.Price);
  if (Key == "timing") {
    bool Balanced = Rest.equals_insensitive("balanced");
    if (!Balanced && !Rest.equals_insensitive("branch-free"))
      return createStringError("the timing is branch-free or balanced");
    K.Spec.Time = Balanced ? Timing::Balanced : Timing::BranchFree;
    return Error::success();
  }
  if (Error E = parseHint(Text).moveInto(K.Hints.emplace_back()))
    return E;
  K.Hints.back().Position = K.Code.size();
  return Error::success();
}

Error Reader::readDirective(StringRef Text) {
  std::string Key = Text.take_until(isSpace).lower();
  StringRef Rest = Text.drop_front(Key.size()).trim();
  StringRef Name = Rest.split(',').first.trim();
  std::string Tail = packed(Rest.split(',').second);
  bool BeforeCode = Drafts.empty() || Drafts.front().Name.empty();

  bool Known = false;
  if (Key == ".global" || Key == ".globl" || Key == ".weak") {
    Known = isSymbol(Rest);
    Globals.emplace_back(Rest, Line);
  } else if (Key == ".type") {
    Known = isSymbol(Name) && Tail == "@function";
  } else if (Key == ".size") {
    Known = isSymbol(Name) && Tail == ".-" + Name.lower();
  } else if (Key == ".p2align") {
    Known = Rest == "1";
  } else if (Key == ".text") {
    Known = BeforeCode && Rest.empty();
  } else if (Key == ".section") {
    Known = BeforeCode && isSymbol(Name) &&
            Name.starts_with_insensitive(".text") && Tail == "\"ax\",@progbits";
  }
  if (Known)
    return Error::success();
  return createStringError("the directive '" + Text.take_front(40) +
                           "' is not one that the prover understands here");
}

void Reader::append(Instr I, StringRef Symbol) {
  Draft &D = Drafts.back();
  D.Body->Code.push_back(I);
  D.Lines.push_back(Line);
  D.Symbols.push_back(Symbol);
}

Error Reader::defineLabel(StringRef Name) {
  if (Drafts.empty())
    return createStringError("expected ';@ contract' before this label");
  Draft &D = Drafts.back();
  if (!isNumeral(Name) || D.Name.empty()) {
    if (!isSymbol(Name))
      return createStringError("'" + Name.take_front(40) +
                               "' cannot be a label");
    if (auto [It, IsNew] = Defined.try_emplace(Name, Line); !IsNew)
      return createStringError("'" + Name + "' is already defined on line " +
                               Twine(It->second));
  }
  if (D.Name.empty())
    D.Name = Name;
  else
    append({Opcode::Label, 0, 0, static_cast<int32_t>(D.Lines.size())}, Name);
  return Error::success();
}

Error Reader::readStatement(StringRef Text) {
  if (Text.starts_with("#"))
    return createStringError("preprocessor directives are not supported");
  while (Text.contains(':')) {
    auto [Name, Rest] = Text.split(':');
    if (Error E = defineLabel(Name.trim()))
      return E;
    Text = Rest.trim();
  }
  if (Text.empty())
    return Error::success();
  if (Text.starts_with("."))
    return readDirective(Text);
  Expected<ParsedInstr> P = parseInstr(Text);
  if (!P)
    return P.takeError();
  if (Drafts.empty() || Drafts.back().Name.empty())
    return createStringError(
        "expected ';@ contract' and the function's label before this line");
  append(P->I, P->Symbol);
  return Error::success();
}

/// The index of the label that the instruction at \p From names.
static std::optional<int32_t> findLabel(const Draft &D, int32_t From) {
  StringRef Name = D.Symbols[From];
  int32_t Start = 0, Step = 1;
  if (isDigit(Name[0])) {
    if (!Name.ends_with("f") && !Name.ends_with("b"))
      return std::nullopt;
    Start = From;
    Step = Name.ends_with("f") ? 1 : -1;
    Name = Name.drop_back();
  }
  for (int32_t I = Start; static_cast<size_t>(I) < D.Lines.size(); I += Step)
    if (D.Body->Code[I].Op == Opcode::Label && D.Symbols[I] == Name)
      return I;
  return std::nullopt;
}

static bool reaches(const Kernel &From, const Kernel &To) {
  return &From == &To || any_of(From.Callees, [&](const auto &Callee) {
    return reaches(*Callee, To);
  });
}

Error Reader::resolve(size_t Function) {
  Draft &D = Drafts[Function];
  Kernel &K = *D.Body;
  if (K.Code.empty())
    return errorAt(FileName, D.ContractLine, "the contract has no code");
  for (auto [Index, I] : enumerate(K.Code)) {
    StringRef Symbol = D.Symbols[Index];
    if (Symbol.empty() || I.Op == Opcode::Label)
      continue;
    std::optional<int32_t> Label = findLabel(D, static_cast<int32_t>(Index));
    if (Label && I.Op != Opcode::Call) {
      I.Op = I.Op == Opcode::Rcall ? Opcode::CallLabel : I.Op;
      I.Imm = *Label;
      continue;
    }
    auto Callee =
        find_if(Drafts, [&](const Draft &C) { return C.Name == Symbol; });
    if (operandForm(I.Op) != OperandForm::Callee || Callee == Drafts.end())
      return errorAt(FileName, D.Lines[Index],
                     "'" + Symbol.take_front(40) +
                         "' is not a place that this instruction may go to");
    if (reaches(*Callee->Body, K))
      return errorAt(FileName, D.Lines[Index], "the call is recursive");
    I.Imm =
        static_cast<int32_t>(find(K.Callees, Callee->Body) - K.Callees.begin());
    if (static_cast<size_t>(I.Imm) == K.Callees.size())
      K.Callees.push_back(Callee->Body);
  }
  return Error::success();
}

Expected<KernelFile> Reader::read(ArrayRef<SourceLine> Lines) {
  if (none_of(Lines, [](const SourceLine &L) { return L.IsAnnotation; }))
    return errorAt(FileName, 1,
                   "not a kernel file: it has no ';@ karat-kernel' comment");
  for (const SourceLine &L : Lines) {
    Line = L.Number;
    if (Error E =
            L.IsAnnotation ? readAnnotation(L.Text) : readStatement(L.Text))
      return errorAt(FileName, Line, toString(std::move(E)));
  }
  if (Drafts.empty())
    return errorAt(FileName, Line, "the file has no ';@ contract'");
  for (size_t Function = 0; Function != Drafts.size(); ++Function)
    if (Error E = resolve(Function))
      return E;

  // Nothing but the proved entry point may be visible to a linker.
  KernelFile File;
  File.Name = Drafts[0].Name;
  File.Device = Device;
  File.Main = Drafts[0].Body;
  for (auto [Name, At] : Globals)
    if (Name != File.Name)
      return errorAt(FileName, At, "only '" + File.Name + "' may be global");
  for (Draft &D : Drafts)
    File.Lines[D.Body.get()] = std::move(D.Lines);
  return File;
}

Expected<KernelFile> karat::readKernelFile(StringRef Text, StringRef FileName) {
  Expected<std::vector<SourceLine>> Lines = splitSource(Text, FileName);
  if (!Lines)
    return Lines.takeError();
  return Reader(FileName).read(*Lines);
}

static bool isCondition(const SourceLine &L) {
  return !L.IsAnnotation &&
         (L.Text == "#endif" || StringRef(L.Text).starts_with("#if "));
}

Expected<KernelBundle> karat::readKernelBundle(StringRef Text,
                                               StringRef FileName) {
  Expected<std::vector<SourceLine>> Lines = splitSource(Text, FileName);
  if (!Lines)
    return Lines.takeError();
  // A file that begins otherwise is one kernel, in which a condition is
  // refused.
  const bool IsBundle = !Lines->empty() && isCondition(Lines->front());
  KernelBundle Bundle;
  ArrayRef<SourceLine> Rest = *Lines;
  do {
    Rest = Rest.drop_while(isCondition);
    ArrayRef<SourceLine> Part = IsBundle ? Rest.take_until(isCondition) : Rest;
    Rest = Rest.drop_front(Part.size()).drop_while(isCondition);
    if (StringRef First = Part.empty() ? StringRef() : Part.front().Text;
        IsBundle && First.consume_front("karat-routine ") &&
        Part.front().IsAnnotation)
      Bundle.Routines.push_back(First.str());
    else if (Error E = Reader(FileName).read(Part).moveInto(
                 Bundle.Kernels.emplace_back()))
      return E;
  } while (!Rest.empty());
  return Bundle;
}

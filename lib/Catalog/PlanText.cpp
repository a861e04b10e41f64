// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Catalog/PlanText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

constexpr StringLiteral FormNames[] = {
    "open",
    "sum",
#define KARAT_FORM(Name, Text, ...) Text,
#include "Unrolled/Forms.def"
};
constexpr StringLiteral TimingNames[] = {"branch-free", "balanced"};
constexpr StringLiteral FamilyNames[] = {"classic", "xmega", "xt"};
/// One for each of Step's flags, lowest first.
constexpr StringLiteral FlagLetters = "prtmlhf";
constexpr unsigned MaxChildren = MaxLimbs * MaxLimbs;

template <typename Enum>
static bool parseName(ArrayRef<StringLiteral> Names, StringRef Word,
                      Enum &Value) {
  const auto *At = find(Names, Word);
  Value = Enum(At - Names.begin());
  return At != Names.end();
}

std::string karat::targetText(const Contract &Spec) {
  return (TimingNames[unsigned(Spec.Time)] + " " +
          FamilyNames[unsigned(Spec.Target.Family)] +
          (Spec.Target.LongPC ? " long-pc" : ""))
      .str();
}

bool karat::parseTarget(ArrayRef<StringRef> Words, Contract &Spec) {
  Spec.Target.LongPC = Words.size() == 3 && Words[2] == "long-pc";
  return Words.size() == 2U + Spec.Target.LongPC &&
         parseName(TimingNames, Words[0], Spec.Time) &&
         parseName(FamilyNames, Words[1], Spec.Target.Family);
}

void karat::printPlan(raw_ostream &OS, const Plan &Node, unsigned Depth) {
  OS.indent(2 * Depth) << FormNames[unsigned(Node.Kind)];
  if (const Shape &S = Node.Met; Node.is(OnProducts))
    OS << ' ' << S.A << (S.Square ? "^" : "x") << S.B << '+' << S.Addend << ':'
       << S.N;
  if (Node.is(OnComposite))
    OS << " at=" << Node.Split;
  if (!Node.Children.empty())
    OS << " parts=" << Node.Children.size();
  for (const KnobInfo &Each : AllKnobs)
    if (Node[Each.Id] && Node.is(Each.Forms))
      OS << ' ' << Each.Name << '=' << unsigned(Node[Each.Id]);
  for (const Step &S : Node.Steps) {
    OS << ' ' << unsigned(S.I) << '.' << unsigned(S.J);
    for (auto [Bit, Letter] : enumerate(FlagLetters))
      if (S.Flags >> Bit & 1)
        OS << Letter;
  }
  OS << '\n';
  for (const Plan &Child : Node.Children)
    printPlan(OS, Child, Depth + 1);
}

static bool parseShape(StringRef Word, Shape &S) {
  if (Word.consumeInteger(10, S.A))
    return false;
  S.Square = Word.consume_front("^");
  return (S.Square || Word.consume_front("x")) &&
         !Word.consumeInteger(10, S.B) && Word.consume_front("+") &&
         !Word.consumeInteger(10, S.Addend) && Word.consume_front(":") &&
         !Word.getAsInteger(10, S.N);
}

static bool parseStep(StringRef Word, Step &S) {
  if (Word.consumeInteger(10, S.I) || !Word.consume_front(".") ||
      Word.consumeInteger(10, S.J))
    return false;
  for (auto [Bit, Letter] : enumerate(FlagLetters))
    if (Word.consume_front(StringRef(&Letter, 1)))
      S.Flags |= 1U << Bit;
  return Word.empty();
}

static Error parseSetting(StringRef Name, StringRef Text, Plan &Node) {
  const auto *Known = find_if(AllKnobs, [&](const KnobInfo &K) {
    return K.Name == Name && Node.is(K.Forms);
  });
  unsigned Limit = Name == "at"                  ? MaxOperandBits / 8
                   : Name == "parts"             ? MaxChildren
                   : Known != std::end(AllKnobs) ? Known->Values - 1
                                                 : 0;
  if (!Limit)
    return createStringError("'" + Name + "' is no setting of a " +
                             FormNames[unsigned(Node.Kind)] + " node");
  unsigned Value = 0;
  if (Text.getAsInteger(10, Value) || Value > Limit)
    return createStringError("'" + Name + "' takes a number up to " +
                             Twine(Limit) + ", not '" + Text + "'");
  if (Name == "at")
    Node.Split = Value;
  else if (Name == "parts")
    Node.Children.resize(Value);
  else
    Node[Known->Id] = Value;
  return Error::success();
}

Error karat::parseNode(ArrayRef<StringRef> Words, Plan &Node) {
  if (!parseName(FormNames, Words.front(), Node.Kind))
    return createStringError("expected a node of a plan, found '" +
                             Words.front() + "'");
  Words = Words.drop_front();
  if (Node.is(OnProducts) &&
      (Words.empty() || !parseShape(Words.consume_front(), Node.Met)))
    return createStringError("expected a shape such as 4x4+0:8");
  for (StringRef Word : Words) {
    if (auto [Name, Text] = Word.split('='); Name != Word) {
      if (Error E = parseSetting(Name, Text, Node))
        return E;
    } else if (!Node.is(OnLeaf) ||
               !parseStep(Word, Node.Steps.emplace_back())) {
      return createStringError("'" + Word +
                               "' is neither a setting nor a step of a leaf");
    }
  }
  return Error::success();
}

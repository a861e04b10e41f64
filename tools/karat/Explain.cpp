// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat explain`: shows where a kernel's cycles go.

#include "Kernel/CallGraph.h"
#include "KernelOptions.h"
#include "RegisterChart.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <list>
#include <map>

using namespace karat;
using namespace llvm;

static Expected<int> explain();
static Command Explain("explain", "Show a kernel's plan, with cycles per step",
                       explain);

static KernelOptions Wanted(Explain);
static cl::opt<std::string>
    ChartPath("svg", cl::value_desc("file"),
              cl::desc("Draw the use of registers over time"), Explain);

namespace {

/// A part of a function, with the cycles of all that is below it.
struct Node {
  std::string Name, Description;
  uint64_t Total = 0, Multiply = 0, Memory = 0;
  /// A list, so that pointers to nodes last.
  std::list<Node> Children;

  Node &addChild(StringRef Title) {
    Children.emplace_back().Name = Title;
    return Children.back();
  }
  void count(const Executed &Step);
  void print(const Twine &Branch, const std::string &Indent) const;
};

/// The parts of one function, and the cycles of its first call.
struct Outline {
  Node Root;
  /// For each instruction, the way down from the root.
  std::vector<SmallVector<Node *>> Paths;
  bool Called = false;
};

using Outlines = std::map<const Kernel *, Outline>;

} // namespace

void Node::count(const Executed &Step) {
  Opcode Op = Step.instr().Op;
  Total += Step.Cycles;
  if (is_contained({Opcode::Mul, Opcode::Muls, Opcode::Mulsu}, Op))
    Multiply += Step.Cycles;
  if (is_contained({OperandForm::Load, OperandForm::Store}, operandForm(Op)) ||
      Op == Opcode::Push || Op == Opcode::Pop)
    Memory += Step.Cycles;
}

void Node::print(const Twine &Branch, const std::string &Indent) const {
  outs() << formatv("{0,8} {1,7} {2,7} {3,7}  ", Total, Multiply, Memory,
                    Total - Multiply - Memory)
         << Branch << Name << (Description.empty() ? "" : ": ") << Description
         << '\n';
  auto Shown = to_vector(make_pointer_range(
      make_filter_range(Children, [](const Node &N) { return N.Total != 0; })));
  for (const Node *Child : Shown) {
    bool Last = Child == Shown.back();
    Child->print(Indent + (Last ? "`- " : "|- "),
                 Indent + (Last ? "   " : "|  "));
  }
}

/// A title such as "product > low: 8 x 8 bytes" opens a node of the plan, and
/// one such as "product > low: sum" is a step of the node that is open there.
static void enterPhase(SmallVectorImpl<Node *> &Path, StringRef Title) {
  auto [Place, What] =
      Title.contains(": ") ? Title.split(": ") : std::pair(StringRef(), Title);
  size_t Depth = Place.empty() ? 0 : Place.count(" > ") + 1;
  bool Opens = Depth != 0 && !What.empty() && isDigit(What.front());
  Path.truncate(std::min(Path.size(), Opens ? Depth : Depth + 1));
  StringRef Role = Place.contains(" > ") ? Place.rsplit(" > ").second : Place;
  Path.push_back(&Path.back()->addChild(Opens ? Role : What));
  if (Opens)
    Path.back()->Description = What;
}

static void outline(const Kernel &K, Outlines &All) {
  Outline &O = All[&K];
  size_t Exit = K.Code.size();
  while (Exit && is_contained({Opcode::Pop, Opcode::Ret}, K.Code[Exit - 1].Op))
    --Exit;
  SmallVector<Node *> Path{&O.Root};
  enterPhase(Path, K.Phases.empty() ? "body" : "entry");
  ArrayRef<Phase> Phases = K.Phases;
  for (auto [Index, I] : enumerate(K.Code)) {
    while (!Phases.empty() && Phases.front().Position <= Index)
      enterPhase(Path, Phases.consume_front().Title);
    if (Index == Exit)
      enterPhase(Path, "return");
    O.Paths.push_back(Path);
    if (operandForm(I.Op) == OperandForm::Callee)
      O.Paths.back().push_back(&Path.back()->addChild(
          "call " + All[K.Callees[I.Imm].get()].Root.Name));
  }
}

/// Counts the call that \p Steps starts with, and consumes it. Each step also
/// counts in the callers' nodes \p Outer. A local subroutine's cycles go to the
/// part that called it.
static void countCall(ArrayRef<Executed> &Steps, Outlines &All,
                      ArrayRef<Node *> Outer, std::vector<Section> *Sections) {
  Outline &O = All[Steps.front().Owner];
  bool First = !std::exchange(O.Called, true);
  SmallVector<Node *> Open;
  for (int Depth = 0; Depth >= 0;) {
    const Executed &Step = Steps.consume_front();
    if (Depth == 0) {
      ArrayRef<Node *> Path = O.Paths[Step.Index];
      Open.assign(Outer);
      if (First)
        append_range(Open, Path);
      // The chart shows the parts of a product, not the product as one.
      const Node *Part =
          Path[Path.size() > 2 && !Path[1]->Description.empty() ? 2 : 1];
      if (Sections &&
          (Sections->empty() || Sections->back().Name != Part->Name))
        Sections->push_back({Part->Name, O.Root.Total});
    }
    for (Node *N : Open)
      N->count(Step);
    Opcode Op = Step.instr().Op;
    Depth += (Op == Opcode::CallLabel) - (Op == Opcode::Ret);
    if (operandForm(Op) == OperandForm::Callee)
      countCall(Steps, All, Open, nullptr);
  }
}

static Expected<int> explain() {
  Expected<Kernel> K = Wanted.kernel();
  if (!K)
    return K.takeError();
  if (K->Spec.LengthReg)
    return createStringError("the cycles depend on the length; give --bits");
  Expected<std::vector<Executed>> Steps = trace(*K);
  if (!Steps)
    return Steps.takeError();

  std::vector<const Kernel *> Functions = functionsOf(*K);
  Outlines All;
  for (auto [Index, F] : enumerate(Functions)) {
    All[F].Root.Name = Index ? "part " + utostr(Index) : Wanted.defaultName();
    All[F].Root.Description = F->Algorithm;
  }
  for (const Kernel *F : Functions)
    outline(*F, All);
  std::vector<Section> Sections;
  ArrayRef<Executed> Rest = *Steps;
  countCall(Rest, All, {}, &Sections);

  std::string Summary =
      formatv("{0} cycles, {1} bytes of flash, {2} bytes of stack",
              K->Price.Cycles, K->Price.Bytes, K->Price.Stack);
  outs() << Summary << ", proved\n";
  for (const Kernel *F : Functions) {
    outs() << "\n  cycles     mul  memory   other  " << F->Spec.str() << '\n';
    All[F].Root.print("", "");
  }
  if (ChartPath.getNumOccurrences())
    if (Error E = writeFile(ChartPath,
                            drawRegisters(Wanted.defaultName() + ": " + Summary,
                                          K->Spec, *Steps, Sections)))
      return E;
  return 0;
}

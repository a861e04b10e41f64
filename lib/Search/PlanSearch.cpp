// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Search/PlanSearch.h"
#include "Select/SelectUnrolled.h"

#include "Search/Moves.h"
#include "Verify/Prover.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

constexpr unsigned CheckpointVersion = 1;
constexpr StringLiteral Separator = "---\n";
/// Knob::Beam for the narrow beam that the walks use.
constexpr uint8_t WalkingBeam = 3;
/// The most iterations that go into one order of the leaf library.
constexpr uint64_t MaxLeafEffort = 15000;

namespace {

/// Fills gaps with the leaves that a plan already has, or else by rule.
class Imitator : public Planner {
public:
  Imitator(const Plan &Model, const Planner &Rules)
      : Model(Model), Rules(Rules) {}

  Plan plan(const Shape &S) const override {
    const Plan *Like = findNode(Model, [&](const Plan &Node) {
      return Node.Met == S && Node.is(OnProducts);
    });
    return Like ? *Like : Rules.plan(S);
  }
  std::vector<LeafOrder> leafOrders(const Shape &S) const override {
    const Plan *Like = findNode(Model, [&](const Plan &Node) {
      return Node.is(OnLeaf) && Node.Met.A == S.A && Node.Met.B == S.B &&
             Node.Met.Square == S.Square;
    });
    return Like ? std::vector<LeafOrder>{Like->Steps}
                : std::vector<LeafOrder>();
  }

private:
  static const Plan *findNode(const Plan &Node,
                              function_ref<bool(const Plan &)> Matches) {
    if (Matches(Node))
      return &Node;
    for (const Plan &Child : Node.Children)
      if (const Plan *Found = findNode(Child, Matches))
        return Found;
    return nullptr;
  }

  const Plan &Model;
  const Planner &Rules;
};

} // namespace

Search::Search(const SearchSettings &Settings)
    : Settings(Settings),
      Leaves(Settings.Seed, std::min(Settings.Iterations / 2, MaxLeafEffort)),
      Now(stageAt(Settings.Spec, 0, Settings.Iterations)) {}

Search::Candidate Search::judge(Plan Root, const Planner &Defaults,
                                AppraisalOptions Options) const {
  Options.Exact = Now.Exact;
  std::optional<Appraisal> Worth =
      appraise(Settings.Spec, Root, Defaults, Options);
  if (!Worth)
    return {};
  // A byte of stack counts for a tenth of a cycle, and so that plans stay
  // plain, a node or a setting for a little too.
  unsigned Clutter = 0;
  Root.forEach([&](const Plan &Node) {
    Clutter += 3 + Node.Knobs.size() - count(Node.Knobs, 0);
  });
  const Cost &Price = Worth->Price;
  int64_t Score =
      int64_t(100 * Worth->Bare + uint64_t{Settings.FlashPrice} * Price.Bytes +
              10ULL * Price.Stack + 8ULL * Clutter) +
      Now.MovePrice * Worth->Moves / 10;
  return {std::move(Root), *Worth, Score};
}

Expected<Search> Search::start(const SearchSettings &Settings) {
  if (Settings.Spec.LengthReg)
    return createStringError(
        "only straight-line code is searched, which has no run-time length");
  if (!canUnroll(Settings.Spec))
    return createStringError(
        "only products and modular operations have a plan to search");
  Expected<PlannedKernel> Default = planToSearchFrom(Settings.Spec);
  if (!Default)
    return Default.takeError();
  Search S(Settings);
  Default->Root[Knob::Beam] = WalkingBeam;
  // The most promising of many random trees, each of a different kind.
  constexpr unsigned Tries = 200;
  std::vector<Candidate> Trees{S.judge(Default->Root, S.Rules)};
  auto Outline = [](Plan &Root) {
    std::vector<std::pair<Form, unsigned>> Nodes;
    Root.forEach(
        [&](Plan &Node) { Nodes.emplace_back(Node.Kind, Node.Split); });
    Nodes.resize(3);
    return Nodes;
  };
  for (unsigned Try = 0; Try < Tries; ++Try) {
    Random Dice{Settings.Seed, ~uint64_t{Try}};
    Plan Root = Dice.pick(Trees).Root;
    Root[Knob::SignedMul] = Dice.below(2);
    unsigned Changes = Root.Children.size() + Dice.below(3);
    Root.forEach([&](Plan &Node) {
      if (Node.is(OnProducts) && Changes && Dice.percent(50)) {
        Node = randomNode(Node.Met, Dice);
        --Changes;
      }
    });
    Candidate New = S.judge(std::move(Root), S.Rules);
    auto Same = find_if(Trees, [&](Candidate &C) {
      return Outline(C.Root) == Outline(New.Root);
    });
    if (Same != Trees.end() && New.Score < Same->Score)
      *Same = std::move(New);
    else if (Same == Trees.end() && New.Score != INT64_MAX)
      Trees.push_back(std::move(New));
  }
  for (unsigned Walk = 0; Walk < MaxWalks; ++Walk) {
    auto Next = min_element(Trees, [](const Candidate &A, const Candidate &B) {
      return A.Score < B.Score;
    });
    Candidate Plain = *Next;
    Next->Score += 300 + Next->Score / 25;
    Plan Polished = Plain.Root;
    polishLeaves(Polished, S.Leaves);
    Candidate Tuned = S.judge(std::move(Polished), S.Rules);
    S.Current.push_back(Tuned.Score != INT64_MAX
                            ? std::move(Tuned)
                            : S.judge(std::move(Plain.Root), S.Rules));
  }
  // This start was searched already, and no new tree is likely to catch up.
  if (Settings.Spec.as<Residue>())
    fill(S.Current, S.judge(Default->Root, S.Rules));
  S.Best = S.Current;
  S.changeStage();
  return S;
}

CatalogEntry Search::entry(const Candidate &C) const {
  return {Settings.Spec,       C.Worth.Price,       Settings.Seed,
          Settings.Iterations, Settings.FlashPrice, C.Root};
}

void Search::record(const Candidate &C) {
  const Cost &Price = C.Worth.Price;
  if (Now.Exact && C.Score != INT64_MAX &&
      none_of(Front.entries(), [&](const CatalogEntry &E) {
        return E.Price.Cycles <= Price.Cycles && E.Price.Bytes <= Price.Bytes;
      }))
    Front.add(entry(C));
}

/// Drops the walks that end here. Under new prices, a walk goes on from its
/// best plan.
void Search::changeStage() {
  Stage Before =
      std::exchange(Now, stageAt(Settings.Spec, Done, Settings.Iterations));
  while (Best.size() > Now.Walks) {
    auto Worst = max_element(Best, [](const Candidate &A, const Candidate &B) {
      return A.Score < B.Score;
    });
    Current.erase(Current.begin() + (Worst - Best.begin()));
    Best.erase(Worst);
  }
  if (!Now.scoresAs(Before) || Done == 0)
    for (auto [Here, Seen] : zip(Current, Best))
      record(Here = Seen = judge(Seen.Root, Rules));
}

void Search::step() {
  Random Dice{Settings.Seed, Done};
  size_t Walk = Done % Current.size();
  Candidate &Here = Current[Walk];
  Plan Root = Here.Root;
  mutate(Root, Leaves, Dice, Now.Exact);
  int64_t Tolerance = Dice.tolerance(Now.Temperature);
  AppraisalOptions Options;
  if (Now.Exact) {
    // More than a spill is seldom won back by fewer moves.
    constexpr uint64_t SpillCycles = 4;
    Options.Cutoff =
        std::min(Here.Worth.Price.Cycles, Here.Worth.Bare + SpillCycles) +
        Tolerance / 100;
    Options.Earlier = &Here.Worth;
  }
  Candidate Next = judge(std::move(Root), Imitator(Here.Root, Rules), Options);
  record(Next);
  if (Next.Score <= Here.Score + Tolerance) {
    Here = std::move(Next);
    if (Here.Score <= Best[Walk].Score)
      Best[Walk] = Here;
  }
  ++Done;
  changeStage();
}

uint64_t Search::bestCycles() const {
  return min_element(Best, [](const Candidate &A,
                              const Candidate &B) { return A.Score < B.Score; })
      ->Worth.Price.Cycles;
}

/// Drops the settings that do nothing, and tries the wider beams.
Search::Candidate Search::tidy(Candidate C) const {
  auto Try = [&](size_t Index, Knob K, uint8_t Value) {
    Plan Root = C.Root;
    bool Changed = false;
    Root.forEach([&](Plan &Node) {
      Changed |= Index-- == 0 && std::exchange(Node[K], Value) != Value;
    });
    if (Candidate Next = Changed ? judge(std::move(Root), Rules) : Candidate();
        Next.Score < C.Score)
      C = std::move(Next);
  };
  size_t Nodes = 0;
  C.Root.forEach([&](const Plan &) { ++Nodes; });
  for (size_t Index = Nodes; Index-- > 0;)
    for (const KnobInfo &Each : AllKnobs)
      if (Each.Id != Knob::Beam)
        Try(Index, Each.Id, 0);
  for (uint8_t Beam = 0; Beam < AllKnobs[unsigned(Knob::Beam)].Values; ++Beam)
    Try(0, Knob::Beam, Beam);
  return C;
}

Expected<Catalog> Search::winners() const {
  Catalog Tuned;
  for (const CatalogEntry &Found : Front.entries())
    Tuned.add(entry(tidy(judge(Found.Root, Rules))));
  Catalog Proved;
  unsigned LastBytes = ~0U;
  for (CatalogEntry E : Tuned.entries()) {
    // A slower plan has to save flash that is worth the name.
    if (uint64_t{E.Price.Bytes} * 100 > uint64_t{LastBytes} * 97)
      continue;
    LastBytes = E.Price.Bytes;
    std::optional<Kernel> K = schedule(Settings.Spec, E.Root, Rules);
    if (!K)
      return createStringError("a winning plan gives no kernel");
    // A block is proved with each loop that uses it.
    if (Error Failure =
            Settings.Spec.BlockZero ? Error::success() : prove(*K).takeError())
      return createStringError("a winning plan is not proved: " +
                               toString(std::move(Failure)));
    Proved.add(std::move(E));
  }
  return Proved;
}

std::string Search::heading() const {
  return ("karat-checkpoint " + Twine(CheckpointVersion) + " seed=" +
          Twine(Settings.Seed) + " iterations=" + Twine(Settings.Iterations) +
          " flash-price=" + Twine(Settings.FlashPrice) + " done=")
      .str();
}

/// A heading, the front, then two catalogs of one plan for each walk.
std::string Search::checkpoint() const {
  SmallVector<std::string> Parts{heading() + utostr(Done) + "\n", Front.str()};
  for (auto [Here, Seen] : zip(Current, Best))
    for (const Candidate *C : {&Here, &Seen}) {
      Catalog One;
      One.add(entry(*C));
      Parts.push_back(One.str());
    }
  return join(Parts, Separator);
}

Expected<Search> Search::resume(const SearchSettings &Settings, StringRef Text,
                                StringRef Name) {
  Search S(Settings);
  auto Foreign = [&] {
    return createStringError(Name + " is damaged, or the checkpoint of another "
                                    "search; remove it to start anew");
  };
  SmallVector<StringRef> Parts;
  Text.split(Parts, Separator);
  if (Parts.size() < 4 || Parts.size() % 2 ||
      !Parts[0].consume_front(S.heading()) ||
      Parts[0].trim().getAsInteger(10, S.Done) || S.Done > Settings.Iterations)
    return Foreign();
  S.Now = stageAt(Settings.Spec, S.Done, Settings.Iterations);
  for (auto [Index, Part] : enumerate(drop_begin(Parts))) {
    Expected<Catalog> Plans = Catalog::parse(Part, Name);
    if (!Plans) {
      consumeError(Plans.takeError());
      return Foreign();
    }
    if (any_of(Plans->entries(), [&](const CatalogEntry &E) {
          return frontKey(E.Spec) != frontKey(Settings.Spec);
        }))
      return Foreign();
    if (Index == 0) {
      S.Front = std::move(*Plans);
      continue;
    }
    Candidate C = Plans->entries().size() == 1
                      ? S.judge(Plans->entries()[0].Root, S.Rules)
                      : Candidate();
    if (C.Score == INT64_MAX)
      return Foreign();
    (Index % 2 ? S.Current : S.Best).push_back(std::move(C));
  }
  return S;
}

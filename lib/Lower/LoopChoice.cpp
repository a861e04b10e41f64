// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/LoopChoice.h"
#include "MatchLoops/LoopIdiom.h"
#include "Support/Tuning.h"

#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

namespace {

/// A row of Idioms.def.
struct IdiomLowering {
  const LoopIdiom &Idiom;
  Rewrite Kind;
  Error (*Plan)(FastPath &, const Function &, KernelPool &);
};

} // namespace

static const IdiomLowering &loweringOf(const LoopIdiom *Idiom) {
  static const IdiomLowering Table[] = {
#define KARAT_LOOP_IDIOM(Name, ...)                                            \
  {Name##Idiom, Rewrite::Name##Loop, plan##Name},
#include "MatchLoops/Idioms.def"
  };
  return *find_if(
      Table, [&](const IdiomLowering &Row) { return &Row.Idiom == Idiom; });
}

using Effects = SmallVector<const Effect *>;

/// The most of \p All, which are sorted by length, that can be joined.
static Effects findJoinable(ArrayRef<const Effect *> All) {
  Effects Best;
  for (; All.size() > Best.size(); All = All.drop_back()) {
    Effects Group{All.back()};
    for (const Effect *Shorter : reverse(All.drop_back())) {
      Group.insert(Group.begin(), Shorter);
      if (!Effect::join(Group))
        Group.erase(Group.begin());
    }
    if (Group.size() > Best.size())
      Best = Group;
  }
  return Best;
}

namespace {

/// The fast paths of one region.
class PathChoice {
public:
  PathChoice(const Region &R, KernelPool &Pool)
      : R(R), F(*R.Start->getFunction()), Pool(Pool) {}

  Expected<std::vector<FastPath>> run();

private:
  std::optional<FastPath> plan(Effect What);
  std::optional<FastPath> planEveryLength();
  bool add(ArrayRef<const Effect *> Parts);

  const Region &R;
  Function &F;
  KernelPool &Pool;
  std::vector<FastPath> Plans;
  std::string Failure = "what it does differs too much from length to length; "
                        "a constant length would get a kernel";
};

} // namespace

std::optional<FastPath> PathChoice::plan(Effect What) {
  FastPath S{std::move(What)};
  S.Description = S.What.Description;
  Error E = loweringOf(S.What.Idiom).Plan(S, F, Pool);
  if (!E)
    return S;
  Failure = "it computes " + S.Description + ", but " + toString(std::move(E));
  return std::nullopt;
}

/// The greatest lengths may take too much stack.
std::optional<FastPath> PathChoice::planEveryLength() {
  const Effect &E = *R.Every;
  auto UpTo = [&](int64_t Most) { return E.between(E.leastLength(), Most); };
  auto Suits = [&](int64_t Most) {
    Effect Part = UpTo(Most);
    // Short numbers may be refused too, but only if there are no longer ones.
    return Part.Operands.back().bytes() < 2 * tuning::MinBufferedBytes ||
           plan(std::move(Part));
  };
  const auto Ends = seq_inclusive(E.leastLength() + 1, E.Lengths[0].Value);
  const int64_t Count = partition_point(Ends, Suits) - Ends.begin();
  return Count ? plan(UpTo(E.leastLength() + Count)) : std::nullopt;
}

bool PathChoice::add(ArrayRef<const Effect *> Parts) {
  std::optional<FastPath> S = plan(*Effect::join(Parts));
  if (!S)
    return false;
  for (const Effect *Part : Parts)
    if (!R.Lengths.empty())
      S->Lengths.push_back(Part->Lengths[0].Value);
  Plans.push_back(std::move(*S));
  return true;
}

Expected<std::vector<FastPath>> PathChoice::run() {
  std::optional<FastPath> Every = R.Every ? planEveryLength() : std::nullopt;
  Effects Passed, Shared;
  for (const Instance &I : R.Instances) {
    if (I.Passed)
      Passed.push_back(&I.What);
    if (Every ? Every->What.covers(I.What) : I.Passed || !R.OnlyPassed)
      Shared.push_back(&I.What);
  }
  if (!Every)
    Shared = findJoinable(Shared);
  const bool WantsOwn =
      Pool.aimOf(F) == Goal::Speed || (!Every && Shared.size() < 2);
  for (const Effect *E :
       reverse(ArrayRef(Passed).take_back(tuning::MaxOwnKernels)))
    if ((WantsOwn || !is_contained(Shared, E)) && add(E))
      erase(Shared, E);
  if (Every)
    Plans.push_back(std::move(*Every));
  while (!R.Every && Shared.size() > !R.OnlyPassed && !add(Shared))
    Shared.pop_back();
  if (Plans.empty())
    return createStringError(Failure);
  return std::move(Plans);
}

Rewrite limbs::rewriteFor(const LoopIdiom &Idiom) {
  return loweringOf(&Idiom).Kind;
}

Expected<std::vector<FastPath>> limbs::chooseFastPaths(const Region &R,
                                                       KernelPool &Pool) {
  return PathChoice(R, Pool).run();
}

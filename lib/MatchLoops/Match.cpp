// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Match.h"
#include "MatchLoops/LoopIdiom.h"
#include "MatchLoops/Outputs.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

/// The most that a fast path repeats beside its kernel: operations, runs of
/// stores, and limbs that it gathers from variables.
constexpr unsigned MaxOtherWords = 32, MaxOutputs = 16, MaxLooseLimbs = 32;

unsigned LimbNumber::bits() const {
  unsigned Bits = 0;
  for (const Slice &S : Parts)
    Bits += S.Bits;
  return Bits;
}

unsigned Match::resultBits() const {
  unsigned End = 0;
  for (const Window &W : Windows)
    End = std::max(End, W.end());
  return End;
}

const Output *Match::plainResult() const {
  const Output *Whole = wholeResult();
  return Whole && !Whole->To.ReversedLimb ? Whole : nullptr;
}

const Output *Match::wholeResult() const {
  unsigned Bits = resultBits();
  auto It = find_if(Outputs, [&](const Output &O) {
    return O.Word == NoWord && Limb.bitsIn(O.To.Bytes) == Bits;
  });
  return It == Outputs.end() ? nullptr : &*It;
}

bool Match::isPlain() const {
  return all_of(Operands, std::mem_fn(&LimbNumber::isPlain)) &&
         Addends.empty() && Outputs.size() == 1 && plainResult() &&
         OtherWords == 0;
}

std::string Match::formula() const {
  auto Name = [&](const LimbNumber &N) {
    return (Limb.IsSigned ? "s" : "u") + std::to_string(N.bits()) +
           (N.Home && N.Home->ReversedLimb ? " (big-endian)" : "");
  };
  std::string Text =
      Idiom->describe(*this, to_vector(map_range(Operands, Name)));
  for (const LimbNumber &Addend : Addends)
    Text += " + " + Name(Addend);
  return Text;
}

std::string Match::str() const {
  unsigned Shift = Windows.front().Low;
  return (Limb.IsSigned ? "s" : "u") + std::to_string(resultBits() - Shift) +
         " = " + formula() + (Shift ? " >> " + std::to_string(Shift) : "") +
         (Limb.isShort() ? " in limbs of " + std::to_string(Limb.Bits) + " bits"
                         : "");
}

void limbs::cover(MapVector<WordId, Slice> &Used, const Slice &S) {
  unsigned Low = S.Low, High = S.Low + S.Bits;
  if (auto *Old = Used.find(S.Of); Old != Used.end()) {
    High = std::max(High, Old->second.Low + Old->second.Bits);
    Low = std::min(Low, Old->second.Low);
  }
  Used[S.Of] = {S.Of, Low, High - Low};
}

/// Where an input is in memory, or was loaded from before the region.
static Address addressOf(const Source &S) {
  auto *Load = dyn_cast_or_null<LoadInst>(S.Outside);
  return Load ? placeOf(*Load) : S.At;
}

static std::optional<Span> homeOf(const Trace &T, const Limbs &Parts) {
  auto At = [&](const Slice &S) { return T.Sources.at(S.Of).At + S.Low / 8; };
  Span Up{At(Parts.front())}, Down{At(Parts.back()), 0, Parts.front().Bits / 8};
  bool Rises = Up.At.Base, Falls = Down.At.Base;
  for (auto [Lower, Upper] : zip_equal(Parts, reverse(Parts))) {
    Rises &= At(Lower) == Up.At + Up.Bytes;
    Falls &=
        At(Upper) == Down.At + Down.Bytes && Upper.Bits == Parts.front().Bits;
    Up.Bytes += Lower.Bits / T.Limb.Bits * T.Limb.Bytes;
    Down.Bytes += Upper.Bits / 8;
  }
  if (Rises)
    return Up;
  return Falls && !T.Limb.isShort() ? std::optional(Down) : std::nullopt;
}

/// Limbs go by their addresses, or else by their first use, up or down.
SmallVector<LimbNumber, 2> Matcher::orders(Limbs Parts) const {
  if (T.Graph[Parts.front().Of].IsStep)
    return {{Parts, std::nullopt}};
  for (Slice &S : Parts)
    if (!T.Limb.isShort())
      S = {S.Of, unsigned(alignDown(S.Low, 8)),
           unsigned(alignTo(S.Low % 8 + S.Bits, 8))};
    else if (binary_search(T.ShortLimbs, S.Of))
      S = {S.Of, 0, T.Limb.Bits, T.Limb.IsSigned};
    else
      return {};
  auto At = [&](const Slice &S) { return addressOf(T.Sources.at(S.Of)); };
  Value *Base = At(Parts.front()).Base;
  if (Base && all_of(Parts, [&](const Slice &S) { return At(S).Base == Base; }))
    sort(Parts, [&](const Slice &X, const Slice &Y) {
      return std::pair(At(X).Offset, X.Of) < std::pair(At(Y).Offset, Y.Of);
    });
  SmallVector<LimbNumber, 2> Ways;
  for (size_t I = 0; I < std::min<size_t>(2, Parts.size()); ++I) {
    std::optional<Span> Home = homeOf(T, Parts);
    if (Home || (Parts.size() <= MaxLooseLimbs && !T.Limb.isShort()))
      Ways.push_back({Parts, Home});
    std::reverse(Parts.begin(), Parts.end());
  }
  return Ways;
}

Error Matcher::findOperands(unsigned Steps) {
  Expected<SmallVector<Limbs, 2>> Found =
      Idiom.findOperands(T.Graph, ArrayRef(T.Steps).take_front(Steps), Budget);
  if (!Found)
    return Found.takeError();
  Variants = Idiom.variants(T.Graph);
  Orders.clear();
  for (const Limbs &Parts : *Found)
    if (Orders.emplace_back(orders(Parts)).empty())
      return createStringError(
          "the limbs of an operand are not adjacent in memory");
  return Error::success();
}

/// The other inputs that are mixed with steps: one number for each array.
SmallVector<Limbs, 2> Matcher::findAddends(ArrayRef<WordId> Sinks) {
  const WordGraph &G = T.Graph;
  Budget -= G.size();
  std::vector<bool> Reached(G.size());
  for (WordId W : Sinks)
    Reached[W] = G[W].On == Word::Steps;
  MapVector<WordId, Slice> Used;
  for (WordId W = G.size(); W-- > 0;) {
    if (!Reached[W] || G[W].IsStep)
      continue;
    if (std::optional<Slice> S = G.sliceOf(W); S && G.bits(S->Of) % 8 == 0)
      cover(Used, *S);
    else
      for (WordId Operand : G[W].operands())
        if (Operand != NoWord)
          Reached[Operand] = true;
  }
  MapVector<Value *, Limbs> Arrays;
  for (const auto &[Input, S] : reverse(Used)) {
    const Source &From = T.Sources.at(Input);
    Value *Base = addressOf(From).Base;
    Arrays[Base ? Base : From.Outside].push_back(S);
  }
  return SmallVector<Limbs, 2>(make_second_range(Arrays));
}

/// The sample after the last is the greatest value.
static APInt sampleOf(const WordGraph &G, const Limbs &Parts, unsigned Sample,
                      unsigned Bits) {
  APInt Value(Bits, 0), Signs(Bits, 0);
  unsigned Low = 0;
  for (const Slice &S : Parts) {
    Value.insertBits(Sample == SampleCount
                         ? APInt::getAllOnes(S.Bits)
                         : G[S.Of].Values[Sample].extractBits(S.Bits, S.Low),
                     Low);
    Low += S.Bits;
    if (S.IsSigned && Sample < SampleCount &&
        G[S.Of].Values[Sample][S.Low + S.Bits])
      Signs.setBit(Low);
  }
  return Value - Signs;
}

static bool isMasked(const WordGraph &G, WordId W) {
  return G[W].What == Word::Op::Trunc || G[W].What == Word::Op::ZExt
             ? isMasked(G, G[W].A)
             : G[W].What == Word::Op::And;
}

/// Where \p W is in \p Total, at a multiple of \p Grain bits.
static std::optional<Window> locate(const WordGraph &G, WordId W,
                                    const Samples &Total, unsigned Grain,
                                    Radix Limb) {
  // The top limb of a signed number has a sign, which no sample need show.
  unsigned Bits = Limb.IsSigned && !isMasked(G, W) ? G.bits(W) : 0;
  for (const APInt &Value : G[W].Values)
    Bits = std::max<unsigned>(Bits, alignTo(Value.getActiveBits(), Grain));
  if (Bits == 0 || (!Limb.isShort() && G.bits(W) % Grain))
    return std::nullopt;
  Bits = std::min(Bits, G.bits(W));
  for (unsigned Low = 0; Low + Bits <= Total[0].getBitWidth(); Low += Grain)
    if (all_of_zip(G[W].Values, Total,
                   [&](const APInt &Value, const APInt &Whole) {
                     return Value.trunc(Bits) == Whole.extractBits(Bits, Low);
                   }))
      return Window{W, Low, Bits};
  return std::nullopt;
}

/// Finds the windows of the result of \p M from which \p Sinks follow cheaply.
bool Matcher::explain(Match &M, ArrayRef<WordId> Sinks) {
  const WordGraph &G = T.Graph;
  unsigned Bytes = Idiom.resultBytes(M.Operands);
  for (const LimbNumber &Addend : M.Addends)
    Bytes = std::max(Bytes, Addend.bytes());
  const bool IsShort = T.Limb.isShort();
  const unsigned Grain = IsShort ? T.Limb.Bits : Idiom.grain(M);
  Bytes += !M.Addends.empty() + (IsShort ? T.Limb.Bytes : 0);
  Budget -= Bytes * Bytes / 16;
  Samples Total;
  APInt Greatest;
  SmallVector<Limbs, 4> Numbers;
  const size_t Own = Idiom.listNumbers(M, Numbers);
  Budget -= Own * Own;
  for (unsigned I = 0; I <= SampleCount; ++I) {
    SmallVector<APInt, 4> Values;
    for (const Limbs &Parts : Numbers)
      Values.push_back(sampleOf(G, Parts, I, 8 * Bytes));
    APInt &Sum = I < SampleCount ? Total[I] : Greatest;
    Sum = Idiom.sample(M, ArrayRef(Values).take_front(Own));
    for (const APInt &Addend : drop_begin(Values, Own))
      Sum += Addend;
  }
  // A word with the top of the result may hold a carry that no sample has.
  auto Widened = [&](Window W) {
    if (W.end() < Greatest.getActiveBits() && W.Bits + Grain <= G.bits(W.Is) &&
        all_of(Total,
               [&](const APInt &X) { return X.getActiveBits() <= W.end(); }))
      W.Bits += Grain;
    return W;
  };

  M.Windows.clear();
  M.OtherWords = 0;
  unsigned Explained = 0;
  DenseSet<WordId> Seen;
  SmallVector<WordId> Work(reverse(Sinks));
  while (!Work.empty()) {
    WordId W = Work.pop_back_val();
    if (W == NoWord || G[W].On == Word::Nothing || !Seen.insert(W).second)
      continue;
    if (auto Found = G[W].On == Word::Steps ? locate(G, W, Total, Grain, T.Limb)
                                            : std::nullopt) {
      M.Windows.push_back(Widened(*Found));
      Explained += Found->Bits / 8;
      continue;
    }
    if (G[W].IsStep || ++M.OtherWords > MaxOtherWords) {
      MostExplained = std::max(MostExplained, Explained);
      return false;
    }
    append_range(Work, G[W].operands());
  }
  sort(M.Windows, [](const Window &X, const Window &Y) {
    return std::tie(X.Low, Y.Bits, X.Is) < std::tie(Y.Low, X.Bits, Y.Is);
  });
  // Less than an operand's length is a by-product of something else.
  return !M.Windows.empty() && all_of(M.Operands, [&](const LimbNumber &N) {
    return N.bytes() <= M.resultBytes();
  });
}

/// Tries each order of the limbs of the operands from number \p From on.
bool Matcher::explainInAnyOrder(Match &M, ArrayRef<WordId> Sinks,
                                unsigned From) {
  if (From == Orders.size())
    return any_of(Variants, [&](int Variant) {
      M.Variant = Variant;
      return explain(M, Sinks);
    });
  return any_of(Orders[From], [&](const LimbNumber &N) {
    M.Operands[From] = N;
    return explainInAnyOrder(M, Sinks, From + 1);
  });
}

Expected<Match> Matcher::match(const Stop &End, ArrayRef<Instruction *> Live) {
  constexpr unsigned MaxAddends = 2;
  Budget -= End.Events;
  Match M;
  M.End = End;
  M.Idiom = &Idiom;
  M.Limb = T.Limb;
  M.Operands.resize(Orders.size());
  M.Outputs = findOutputs(T, End.Events);
  SmallVector<WordId> Sinks;
  for (const Output &O : M.Outputs)
    Sinks.push_back(O.Word);
  for (Instruction *I : Live) {
    Content C = T.Values.lookup(I);
    if (I->getType()->isPointerTy()
            ? !C || C.IsLimit
            : !I->getType()->isIntegerTy() || C.Word == NoWord)
      return createStringError(
          "the analysis cannot follow a value that is used after it");
    M.LiveOuts.emplace_back(I, C);
    if (C.Word != NoWord)
      Sinks.push_back(C.Word);
  }

  auto TryAddends = [&] {
    SmallVector<Limbs, 2> Addends = findAddends(Sinks);
    if (Addends.empty() || Addends.size() > MaxAddends)
      return false;
    for (bool Reversed : {false, true}) {
      M.Addends.clear();
      for (const Limbs &Parts : Addends) {
        SmallVector<LimbNumber, 2> Ways = orders(Parts);
        if (Ways.empty())
          return false;
        M.Addends.push_back(Reversed ? Ways.back() : Ways.front());
      }
      if (explainInAnyOrder(M, Sinks))
        return true;
    }
    return false;
  };
  if (!explainInAnyOrder(M, Sinks) && !TryAddends()) {
    transform(Orders, M.Operands.begin(),
              [](auto &Ways) { return Ways.front(); });
    M.Addends.clear();
    M.Variant = Variants.empty() ? 0 : Variants.front();
    return createStringError("it looks like " + M.formula() + ", but only " +
                             Twine(MostExplained) +
                             " bytes of its output agree with that");
  }
  joinCopies(M.Outputs, M.Windows, T);
  if (M.Outputs.size() > MaxOutputs)
    return createStringError(
        "it computes " + M.str() +
        ", but makes too many other stores to repeat beside a kernel");
  return M;
}

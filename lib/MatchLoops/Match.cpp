// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Match.h"
#include "MatchLoops/Outputs.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

/// Beyond these, what is left of a region is no longer small.
constexpr unsigned MaxOtherWords = 32, MaxOutputs = 16, MaxLooseLimbs = 32;

unsigned Multiplicand::bytes() const {
  unsigned Bits = 0;
  for (const Slice &S : Parts)
    Bits += S.Bits;
  return Bits / 8;
}

unsigned Match::resultBytes() const {
  unsigned End = 0;
  for (const Window &W : Windows)
    End = std::max(End, W.Position + W.Bytes);
  return End;
}

unsigned Match::topBytes(WordId W) const {
  for (const Window &Each : Windows)
    if (Each.Is == W && Each.Position + Each.Bytes == resultBytes())
      return Each.Bytes;
  return 0;
}

const Output *Match::plainResult() const {
  unsigned Bytes = resultBytes();
  auto It = find_if(Outputs, [&](const Output &O) {
    return O.Word == NoWord && O.To.Bytes == Bytes && !O.To.ReversedLimb;
  });
  return It == Outputs.end() ? nullptr : &*It;
}

bool Match::isPlain() const {
  return A.isPlain() && B.isPlain() && Addends.empty() && Outputs.size() == 1 &&
         plainResult() && OtherWords == 0;
}

std::string Match::str() const {
  auto Type = [](unsigned Bytes) { return "u" + std::to_string(8 * Bytes); };
  auto Name = [&](const Multiplicand &N) {
    return Type(N.bytes()) +
           (N.Home && N.Home->ReversedLimb ? " (big-endian)" : "");
  };
  unsigned Shift = Windows.front().Position;
  std::string Text = Type(resultBytes() - Shift) + " = " + Name(A) +
                     (Square ? " squared" : " * " + Name(B));
  for (const Multiplicand &Addend : Addends)
    Text += " + " + Name(Addend);
  return Shift ? Text + " >> " + std::to_string(8 * Shift) : Text;
}

/// Widens the entry for the input of \p S to whole bytes that include \p S.
static void include(MapVector<WordId, Slice> &Used, const Slice &S) {
  unsigned Low = alignDown(S.Low, 8), High = alignTo(S.Low + S.Bits, 8);
  if (auto *Old = Used.find(S.Of); Old != Used.end()) {
    High = std::max(High, Old->second.Low + Old->second.Bits);
    Low = std::min(Low, Old->second.Low);
  }
  Used[S.Of] = {S.Of, Low, High - Low};
}

/// The few slices that \p W is made from, or false.
static bool gatherSlices(const WordGraph &G, WordId W, Limbs &Found,
                         unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8, MaxSlices = 8;
  if (W == NoWord || G[W].Degree == 0)
    return true;
  if (std::optional<Slice> S = G.sliceOf(W)) {
    Found.push_back(*S);
    return Found.size() <= MaxSlices && G.bits(S->Of) % 8 == 0;
  }
  return Depth < MaxDepth &&
         all_of(
             G[W].operands(),
             [&](WordId Operand) {
               return gatherSlices(G, Operand, Found, Depth + 1);
             });
}

/// Where an input is in memory, or was loaded from before the region.
static Address addressOf(const Source &S) {
  auto *Load = dyn_cast_or_null<LoadInst>(S.Outside);
  if (!Load)
    return S.At;
  Value *Pointer = Load->getPointerOperand();
  const DataLayout &Layout = Load->getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Value *Base =
      Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true);
  return {Base, int(Offset.getSExtValue())};
}

static std::optional<Span> homeOf(const Trace &T, const Limbs &Parts) {
  auto At = [&](const Slice &S) { return T.Sources.at(S.Of).At + S.Low / 8; };
  Span Up{At(Parts.front())}, Down{At(Parts.back()), 0, Parts.front().Bits / 8};
  bool Rises = Up.At.Base, Falls = Down.At.Base;
  for (auto [Lower, Upper] : zip_equal(Parts, reverse(Parts))) {
    Rises &= At(Lower) == Up.At + Up.Bytes;
    Falls &=
        At(Upper) == Down.At + Down.Bytes && Upper.Bits == Parts.front().Bits;
    Up.Bytes += Lower.Bits / 8;
    Down.Bytes += Upper.Bits / 8;
  }
  return Rises ? std::optional(Up) : Falls ? std::optional(Down) : std::nullopt;
}

/// Limbs go by their addresses, or else by their first use, up or down.
SmallVector<Multiplicand, 2> Matcher::orders(Limbs Parts) const {
  auto At = [&](const Slice &S) { return addressOf(T.Sources.at(S.Of)); };
  Value *Base = At(Parts.front()).Base;
  if (Base && all_of(Parts, [&](const Slice &S) { return At(S).Base == Base; }))
    sort(Parts, [&](const Slice &X, const Slice &Y) {
      return std::pair(At(X).Offset, X.Of) < std::pair(At(Y).Offset, Y.Of);
    });
  SmallVector<Multiplicand, 2> Orders;
  for (size_t I = 0; I < std::min<size_t>(2, Parts.size()); ++I) {
    std::optional<Span> Home = homeOf(T, Parts);
    if (Home || Parts.size() <= MaxLooseLimbs)
      Orders.push_back({Parts, Home});
    std::reverse(Parts.begin(), Parts.end());
  }
  return Orders;
}

Error Matcher::findFactors(unsigned Products) {
  const WordGraph &G = T.Graph;
  Budget -= 4 * Products;
  MapVector<WordId, Slice> Used;
  std::vector<std::array<Limbs, 2>> Pairs(Products);
  for (auto [Pair, P] : zip_first(Pairs, T.Products)) {
    if (!gatherSlices(G, G[P].A, Pair[0]) || !gatherSlices(G, G[P].B, Pair[1]))
      return createStringError("it multiplies something other than limbs");
    for (const Slice &S : concat<const Slice>(Pair[0], Pair[1]))
      include(Used, S);
  }

  // Limbs that are multiplied together are in different factors, if they can
  // be.
  DenseMap<WordId, bool> IsRight = {{Pairs[0][0][0].Of, false}};
  bool Square = false;
  for (size_t Known = 0; Known != IsRight.size();) {
    Known = IsRight.size();
    Budget -= Products;
    for (const auto &Pair : Pairs) {
      std::optional<bool> Swapped;
      for (bool Side : {false, true})
        for (const Slice &S : Pair[Side])
          if (auto It = IsRight.find(S.Of); It != IsRight.end())
            Swapped = It->second != Side;
      for (bool Side : {false, true})
        for (const Slice &S :
             Swapped ? ArrayRef(Pair[Side]) : ArrayRef<Slice>())
          Square |= IsRight.try_emplace(S.Of, Side != *Swapped).first->second !=
                    (Side != *Swapped);
    }
  }
  if (IsRight.size() != Used.size())
    return createStringError("its limbs do not form two factors");

  Limbs Sides[2];
  for (const auto &[Input, S] : Used)
    Sides[!Square && IsRight[Input]].push_back(S);
  Left = orders(Sides[0]);
  Right = Square ? decltype(Right)() : orders(Sides[1]);
  if (Left.empty() || (!Square && Right.empty()))
    return createStringError("the limbs of a factor are not adjacent");
  return Error::success();
}

/// The other inputs that are mixed with products: one number for each array.
SmallVector<Limbs, 2> Matcher::findAddends(ArrayRef<WordId> Sinks) {
  const WordGraph &G = T.Graph;
  Budget -= G.size();
  std::vector<bool> Reached(G.size());
  for (WordId W : Sinks)
    Reached[W] = G[W].Degree > 1;
  MapVector<WordId, Slice> Used;
  for (WordId W = G.size(); W-- > 0;) {
    if (!Reached[W] || G.isProduct(W))
      continue;
    if (std::optional<Slice> S = G.sliceOf(W); S && G.bits(S->Of) % 8 == 0)
      include(Used, *S);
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

static Samples samplesOf(const WordGraph &G, const Multiplicand &N,
                         unsigned Bits) {
  Samples Values;
  for (auto [I, Value] : enumerate(Values)) {
    Value = APInt(Bits, 0);
    unsigned Low = 0;
    for (const Slice &S : N.Parts) {
      Value.insertBits(G[S.Of].Values[I].extractBits(S.Bits, S.Low), Low);
      Low += S.Bits;
    }
  }
  return Values;
}

/// Where \p W is in \p Total, a number of \p Bytes bytes with zeros above.
static std::optional<Window> locate(const WordGraph &G, WordId W,
                                    const Samples &Total, unsigned Bytes) {
  unsigned Active = 0;
  for (const APInt &Value : G[W].Values)
    Active = std::max(Active, Value.getActiveBits());
  if (Active == 0 || G.bits(W) % 8)
    return std::nullopt;
  unsigned Length = divideCeil(Active, 8);
  for (unsigned Position = 0; Position + Length <= Bytes; ++Position) {
    auto Agrees = [&](unsigned Size) {
      for (unsigned I = 0; I < Size; ++I)
        for (auto [Value, Whole] : zip_equal(G[W].Values, Total))
          if (Value.extractBitsAsZExtValue(8, 8 * I) !=
              Whole.extractBitsAsZExtValue(8, 8 * (Position + I)))
            return false;
      return true;
    };
    if (Agrees(Length))
      return Window{W, Position, Length, 8 * Length == G.bits(W)};
  }
  return std::nullopt;
}

/// Finds the windows of the result of \p M from which \p Sinks follow cheaply.
bool Matcher::explain(Match &M, ArrayRef<WordId> Sinks) {
  const WordGraph &G = T.Graph;
  unsigned Bytes = M.A.bytes() + M.B.bytes();
  for (const Multiplicand &Addend : M.Addends)
    Bytes = std::max(Bytes, Addend.bytes());
  Bytes += !M.Addends.empty();
  Budget -= Bytes * Bytes / 16;
  Samples Total = samplesOf(G, M.A, 8 * Bytes),
          Other = samplesOf(G, M.B, 8 * Bytes);
  for (auto [X, Y] : zip_equal(Total, Other))
    X *= Y;
  for (const Multiplicand &Addend : M.Addends) {
    Other = samplesOf(G, Addend, 8 * Bytes);
    for (auto [X, Y] : zip_equal(Total, Other))
      X += Y;
  }

  M.Windows.clear();
  M.OtherWords = 0;
  unsigned Explained = 0;
  DenseSet<WordId> Seen;
  SmallVector<WordId> Work(reverse(Sinks));
  while (!Work.empty()) {
    WordId W = Work.pop_back_val();
    if (W == NoWord || G[W].Degree == 0 || !Seen.insert(W).second)
      continue;
    if (auto Found =
            G[W].Degree > 1 ? locate(G, W, Total, Bytes) : std::nullopt) {
      M.Windows.push_back(*Found);
      Explained += Found->Bytes;
      continue;
    }
    if (G.isProduct(W) || ++M.OtherWords > MaxOtherWords) {
      MostExplained = std::max(MostExplained, Explained);
      return false;
    }
    append_range(Work, G[W].operands());
  }
  sort(M.Windows, [](const Window &X, const Window &Y) {
    return std::tie(X.Position, Y.Bytes, X.Is) <
           std::tie(Y.Position, X.Bytes, Y.Is);
  });
  // Less than a factor's length is a by-product of something else.
  return !M.Windows.empty() &&
         M.resultBytes() >= std::max(M.A.bytes(), M.B.bytes());
}

Expected<Match> Matcher::match(const Stop &End, ArrayRef<Instruction *> Live) {
  constexpr unsigned MaxAddends = 2;
  Budget -= End.Events;
  Match M;
  M.End = End;
  M.Square = Right.empty();
  M.Outputs = findOutputs(T, End.Events);
  SmallVector<WordId> Sinks;
  for (const Output &O : M.Outputs)
    Sinks.push_back(O.Word);
  for (Instruction *I : Live) {
    Content C = T.Values.lookup(I);
    if (!C || !I->getType()->isIntOrPtrTy())
      return createStringError(
          "a value that is used after it is not understood");
    M.LiveOuts.emplace_back(I, C);
    if (C.Word != NoWord)
      Sinks.push_back(C.Word);
  }

  auto TryOrders = [&] {
    for (const Multiplicand &A : Left)
      for (const Multiplicand &B : M.Square ? ArrayRef(A) : ArrayRef(Right)) {
        M.A = A;
        M.B = B;
        if (explain(M, Sinks))
          return true;
      }
    return false;
  };
  auto TryAddends = [&] {
    SmallVector<Limbs, 2> Addends = findAddends(Sinks);
    if (Addends.empty() || Addends.size() > MaxAddends)
      return false;
    for (bool Reversed : {false, true}) {
      M.Addends.clear();
      for (const Limbs &Parts : Addends) {
        SmallVector<Multiplicand, 2> Orders = orders(Parts);
        if (Orders.empty())
          return false;
        M.Addends.push_back(Reversed ? Orders.back() : Orders.front());
      }
      if (TryOrders())
        return true;
    }
    return false;
  };
  if (!TryOrders() && !TryAddends())
    return createStringError("it multiplies u%u by u%u, but only %u bytes of "
                             "its output are that product",
                             8 * M.A.bytes(), 8 * M.B.bytes(), MostExplained);
  joinCopies(M.Outputs, M.Windows);
  if (M.Outputs.size() > MaxOutputs)
    return createStringError("it computes " + M.str() +
                             ", but stores too much else");
  return M;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Effect.h"
#include "MatchLoops/LoopIdiom.h"
#include "MatchLoops/Outputs.h"
#include "MatchLoops/TraceMemory.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace karat::limbs;
using Kind = Effect::Scalar::Kind;

static Effect::Place toPlace(Address At) { return {At.Base, At.Offset}; }

static Effect::Array toArray(const Span &S) {
  return {toPlace(S.At), S.Bytes, S.ReversedLimb};
}

namespace {

/// Copies words of a trace into an effect.
class Copier {
public:
  Copier(Effect &E, const Match &M, Trace &T) : E(E), M(M), T(T) {
    for (const Window &W : M.Windows)
      Windows[W.Is] = &W;
  }

  Effect::ScalarId scalar(WordId W);
  Effect::Input input(const LimbNumber &N, const Output *Direct);

private:
  Effect &E;
  const Match &M;
  Trace &T;
  DenseMap<WordId, const Window *> Windows;
  DenseMap<WordId, Effect::ScalarId> Copied;
};

} // namespace

Effect::ScalarId Copier::scalar(WordId W) {
  constexpr unsigned MaxNumberBits = 32;
  const Word &N = T.Graph[W];
  // Two constants may be equal for one length only, so each use has its own.
  if (Copied.contains(W) && N.What != Word::Op::Constant)
    return Copied[W];
  Effect::Scalar S;
  S.Bits = N.bits();
  if (const Window *Part = Windows.lookup(W)) {
    S.From = Kind::Result;
    S.Number = Part->Low;
    S.ResultBits = Part->Bits;
  } else if (const APInt *Value = T.Graph.constantOf(W)) {
    S.From = Kind::Constant;
    if (Value->isIntN(MaxNumberBits))
      S.Number = int64_t(Value->getZExtValue());
    else
      S.Wide = *Value;
  } else if (N.What == Word::Op::Input) {
    const Source &From = T.Sources.at(W);
    S.From = From.Outside ? Kind::Outside : Kind::Memory;
    S.Outside = From.Outside;
    S.At = toPlace(From.At);
  } else {
    S.What = N.What;
    for (WordId Operand : N.operands())
      if (Operand != NoWord)
        S.Operands.push_back(scalar(Operand));
  }
  E.Scalars.push_back(std::move(S));
  return Copied[W] = E.Scalars.size() - 1;
}

Effect::Input Copier::input(const LimbNumber &N, const Output *Direct) {
  Effect::Input In;
  In.Bits = N.bits();
  In.IsPlain = N.isPlain() && !T.Limb.isShort();
  if (N.Home)
    In.Home = toArray(*N.Home);
  else if (T.Sources.contains(N.Parts.front().Of))
    for (const Slice &Part : N.Parts)
      In.Pieces.push_back(
          scalar(T.Graph.extract(Part.Of, Part.Low, Part.Bits)));
  In.Overwritten = Direct && N.Home && N.Home->overlaps(Direct->To);
  In.Accumulated = In.Overwritten && N.isPlain() &&
                   N.Home->At == Direct->To.At && N.bytes() <= M.resultBytes();
  return In;
}

/// For each short limb that is read and is in no number, whether it is short.
static SmallVector<WordId> testStrayLimbs(const Match &M, Trace &T) {
  DenseSet<WordId> InNumbers;
  for (const LimbNumber &N : concat<const LimbNumber>(M.Operands, M.Addends))
    for (const Slice &Part : N.Parts)
      InNumbers.insert(Part.Of);
  WordGraph &G = T.Graph;
  SmallVector<WordId> Tests;
  for (WordId W : ArrayRef(T.ShortLimbs).take_front(M.End.ShortLimbs))
    if (!InNumbers.contains(W))
      Tests.push_back(G.binary(Word::Op::Equal, W, shortened(G, W, T.Limb)));
  return Tests;
}

Effect Effect::of(const Match &M, Trace &T, const LengthValues &Lengths,
                  function_ref<bool(Value *, Value *)> Alias) {
  Effect E;
  E.Idiom = M.Idiom;
  E.Variant = M.Variant;
  E.Limb = T.Limb;
  E.FirstLimbBits = M.Operands.front().Parts.front().Bits;
  for (uint64_t Length : Lengths)
    E.Lengths.emplace_back(Length);
  E.FirstBit = M.Windows.front().Low;
  E.EndBit = M.resultBits();
  E.Hoistable = M.Hoistable;
  E.IsPlain = M.isPlain() && !T.Limb.isShort();
  E.Description = M.str();
  E.OtherWords = M.OtherWords;

  Overlaps Aliasing = findOverlaps(T, M.End.Events, Alias);
  for (const auto &[X, Y] : Aliasing.MustBeApart)
    E.MustBeApart.emplace_back(toArray(X), toArray(Y));
  for (const Event &Marker :
       findLifetimes(ArrayRef(T.Events).take_front(M.End.Events)))
    (Marker.What == Event::Kind::LifetimeStart ? E.Born : E.Dead)
        .push_back(Marker.At.Base);

  Copier Copy(E, M, T);
  const Output *Direct = M.wholeResult();
  for (const LimbNumber &N : M.Operands)
    E.Operands.push_back(Copy.input(N, Direct));
  for (const LimbNumber &N : M.Addends)
    E.Addends.push_back(Copy.input(N, Direct));
  if (Direct && !Aliasing.NeedsOrder && !T.Limb.isShort() &&
      none_of(E.Operands, std::mem_fn(&Input::Overwritten)))
    E.Direct = Direct - M.Outputs.data();

  for (const Output &O : M.Outputs) {
    Store &S = E.Stores.emplace_back();
    S.To = toArray(O.To);
    S.Position = O.Position;
    if (O.Word == NoWord)
      continue;
    S.Stored = Copy.scalar(O.Word);
    S.Fills = T.Graph.bits(O.Word) != 8 * O.To.Bytes;
  }
  for (const auto &[Old, Held] : M.LiveOuts)
    E.LiveOuts.push_back({Old,
                          Held.Pointer.Base
                              ? std::nullopt
                              : std::optional(Copy.scalar(Held.Word)),
                          toPlace(Held.Pointer)});
  for (WordId W : M.Parameters)
    E.Parameters.push_back(Copy.scalar(W));
  SmallVector<WordId> Tests = testStrayLimbs(M, T);
  append_range(Tests, M.Conditions);
  for (WordId Test : Tests)
    E.Conditions.push_back(Copy.scalar(Test));
  return E;
}

void Effect::list(FoldingSetNodeID &Shape, SmallVectorImpl<Affine *> &Numbers,
                  SmallVectorImpl<Value *> &Bases) {
  auto Note = [&](auto... Facts) { (Shape.AddInteger(uint64_t(Facts)), ...); };
  auto NoteAll = [&](const auto &Facts) {
    Note(Facts.size());
    for (auto Fact : Facts)
      Note(Fact);
  };
  auto NotePlace = [&](Place &P) {
    Note(P.Base);
    Bases.push_back(P.Base);
    Numbers.push_back(&P.Offset);
  };
  auto NoteArray = [&](Array &A) {
    NotePlace(A.At);
    Note(A.ReversedLimb);
    Numbers.push_back(&A.Bytes);
  };
  Note(Idiom, Variant, FirstLimbBits, Limb.Bytes, Limb.Bits, IsPlain,
       Direct.value_or(~0U), Operands.size(), Addends.size(), Scalars.size(),
       Stores.size(), LiveOuts.size(), MustBeApart.size());
  append_range(Numbers, make_pointer_range(Lengths));
  Numbers.append({&FirstBit, &EndBit});
  for (Input &In : concat<Input>(Operands, Addends)) {
    Note(In.Home.has_value(), In.IsPlain, In.Overwritten, In.Accumulated);
    NoteAll(In.Pieces);
    Numbers.push_back(&In.Bits);
    if (In.Home)
      NoteArray(*In.Home);
  }
  for (Scalar &S : Scalars) {
    Note(S.From, S.Bits, S.What, S.Outside, S.ResultBits);
    S.Wide.value_or(APInt()).Profile(Shape);
    NoteAll(S.Operands);
    Numbers.push_back(&S.Number);
    NotePlace(S.At);
  }
  for (Store &S : Stores) {
    Note(S.Stored.value_or(~0U), S.Fills);
    Numbers.push_back(&S.Position);
    NoteArray(S.To);
  }
  for (LiveOut &Out : LiveOuts) {
    Note(Out.Old, Out.Integer.value_or(~0U));
    NotePlace(Out.Pointer);
  }
  for (auto &[X, Y] : MustBeApart) {
    NoteArray(X);
    NoteArray(Y);
  }
  NoteAll(Parameters);
  NoteAll(Conditions);
  NoteAll(Born);
  NoteAll(Dead);
}

std::optional<Effect> Effect::join(ArrayRef<const Effect *> Parts) {
  Effect Joined = *Parts.back();
  FoldingSetNodeID Shape;
  SmallVector<Affine *> Numbers;
  SmallVector<Value *> Bases;
  Joined.list(Shape, Numbers, Bases);
  for (Effect Part : make_pointee_range(Parts.drop_back())) {
    FoldingSetNodeID OwnShape;
    SmallVector<Affine *> Own;
    Part.list(OwnShape, Own, Bases);
    const int64_t Less = Joined.Lengths[0].Value - Part.Lengths[0].Value;
    if (OwnShape != Shape || Less <= 0)
      return std::nullopt;
    for (auto [Number, Here] : zip_equal(Numbers, Own)) {
      if (!Joined.Reach)
        Number->Slope = (Number->Value - Here->Value) / Less;
      if (Number->Value - Number->Slope * Less != Here->Value)
        return std::nullopt;
    }
    Joined.Reach = std::max(Joined.Reach, Less);
    append_range(Joined.Hoistable, Part.Hoistable);
  }
  return Joined;
}

Effect Effect::between(int64_t Least, int64_t Most) const {
  Effect Stretched = *this;
  FoldingSetNodeID Shape;
  SmallVector<Affine *> Numbers;
  SmallVector<Value *> Bases;
  Stretched.list(Shape, Numbers, Bases);
  for (Affine *Number : Numbers)
    Number->Value += Number->Slope * (Most - Lengths[0].Value);
  Stretched.Reach = Most - Least;
  return Stretched;
}

SmallVector<Value *> Effect::bases() const {
  FoldingSetNodeID Shape;
  SmallVector<Affine *> Numbers;
  SmallVector<Value *> Bases;
  Effect(*this).list(Shape, Numbers, Bases);
  return Bases;
}

std::optional<Effect> Effect::skewedTo(Effect Other) const {
  Effect Plane = *this;
  FoldingSetNodeID Shape, OtherShape;
  SmallVector<Affine *> Numbers, OtherNumbers;
  SmallVector<Value *> Bases;
  Plane.list(Shape, Numbers, Bases);
  Other.list(OtherShape, OtherNumbers, Bases);
  if (Shape != OtherShape)
    return std::nullopt;
  const int64_t Less = Lengths[0].Value - Other.Lengths[0].Value;
  for (auto [Number, There] : zip_equal(Numbers, OtherNumbers))
    Number->Skew = There->Value - (Number->Value - Number->Slope * Less);
  return Plane;
}

bool Effect::covers(const Effect &Other) const {
  const int64_t First = Other.Lengths.front().Value,
                Last = Other.Lengths.back().Value,
                Less = Lengths[0].Value - First;
  if (LeastUnequal && First != Last)
    return std::min(First, Last) >= LeastUnequal &&
           std::max(First, Last) <= Lengths[0].Value;
  return Less >= 0 && Less <= Reach &&
         all_of_zip(Lengths, Other.Lengths, [&](Affine Own, Affine Given) {
           return Own.Value - Own.Slope * Less == Given.Value;
         });
}

bool Effect::isWholeProduct() const {
  return Idiom == &ProductIdiom && Operands.size() == 2 && Addends.empty() &&
         all_of(Operands, std::mem_fn(&Input::IsPlain)) &&
         EndBit == Operands[0].Bits + Operands[1].Bits &&
         is_contained({8U, 16U, 32U}, FirstLimbBits);
}

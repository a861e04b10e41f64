// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Outputs.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

std::vector<Output> limbs::findOutputs(Trace &T, unsigned Events) {
  std::vector<Output> Outputs;
  SmallPtrSet<Value *, 4> Dead;
  DenseSet<std::pair<Value *, int>> Overwritten;
  for (const Event &E : reverse(ArrayRef(T.Events).take_front(Events))) {
    if (E.What == Event::Kind::LifetimeEnd)
      Dead.insert(E.At.Base);
    if (E.What != Event::Kind::Write || Dead.contains(E.At.Base))
      continue;
    for (int End = E.Bytes, First; End > 0; End = First - 1) {
      for (First = End;
           First > 0 &&
           Overwritten.insert({E.At.Base, E.At.Offset + First - 1}).second;)
        --First;
      if (First == End)
        continue;
      WordId W = T.Graph.bits(E.Word) == 8
                     ? E.Word
                     : T.Graph.extract(E.Word, 8 * First, 8 * (End - First));
      Outputs.push_back({{E.At + First, unsigned(End - First)}, W});
    }
  }
  std::reverse(Outputs.begin(), Outputs.end());
  return Outputs;
}

SmallVector<Event> limbs::findLifetimes(ArrayRef<Event> Events) {
  MapVector<Value *, std::pair<Event, Event>> Slots;
  for (const Event &E : Events)
    if (E.Bytes == 0)
      Slots.try_emplace(E.At.Base, E, E).first->second.second = E;
  SmallVector<Event> Markers;
  for (const auto &[First, Last] : make_second_range(Slots)) {
    if (First.What == Event::Kind::LifetimeStart)
      Markers.push_back(First);
    if (Last.What == Event::Kind::LifetimeEnd)
      Markers.push_back(Last);
  }
  return Markers;
}

/// Extends \p Lower by \p Upper, which follows it in memory, if one copy will
/// do.
static bool join(Output &Lower, const Output &Upper, Radix R) {
  Span &To = Lower.To;
  if (Lower.Word != NoWord || Upper.Word != NoWord || Upper.To.ReversedLimb)
    return false;
  unsigned Limb = To.ReversedLimb ? To.ReversedLimb : To.Bytes;
  if (!R.isShort() && Upper.To.Bytes == Limb &&
      Upper.Position + 8 * Limb == Lower.Position) {
    To.ReversedLimb = Limb;
    Lower.Position = Upper.Position;
  } else if (To.ReversedLimb ||
             Upper.Position != Lower.Position + R.bitsIn(To.Bytes)) {
    return false;
  }
  To.Bytes += Upper.To.Bytes;
  return true;
}

void limbs::joinCopies(std::vector<Output> &Outputs, ArrayRef<Window> Windows,
                       const Trace &T) {
  const Radix R = T.Limb;
  DenseMap<WordId, const Window *> WindowOf;
  for (const Window &W : Windows)
    WindowOf[W.Is] = &W;
  DenseMap<std::pair<Value *, int>, Output *> Starting;
  std::vector<Output *> ByOffset;
  for (Output &O : Outputs) {
    if (const Window *W = WindowOf.lookup(O.Word);
        W && W->Low % R.Bits == 0 && W->Bits == R.bitsIn(O.To.Bytes) &&
        T.Graph.bits(O.Word) == 8 * O.To.Bytes &&
        (!R.isShort() || O.To.Bytes == R.Bytes))
      O = {O.To, NoWord, W->Low};
    Starting[{O.To.At.Base, O.To.At.Offset}] = &O;
    ByOffset.push_back(&O);
  }
  sort(ByOffset, [](const Output *X, const Output *Y) {
    return X->To.At.Offset < Y->To.At.Offset;
  });
  for (Output *O : ByOffset)
    while (O->To.Bytes) {
      Output *Next =
          Starting.lookup({O->To.At.Base, O->To.At.Offset + int(O->To.Bytes)});
      if (!Next || !join(*O, *Next, R))
        break;
      Next->To.Bytes = 0;
    }
  erase_if(Outputs, [](const Output &O) { return O.To.Bytes == 0; });
}

namespace {

/// The bytes that the reads or the writes of one base cover, and when.
struct Extent {
  int Low = INT_MAX, High = INT_MIN;
  size_t First = SIZE_MAX, Last = 0;

  explicit operator bool() const { return Low < High; }
  Extent unite(const Extent &Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High),
            std::min(First, Other.First), std::max(Last, Other.Last)};
  }
};

struct Usage {
  Extent Reads, Writes;

  Span span(Value *Base) const {
    Extent All = Reads.unite(Writes);
    return {{Base, All.Low}, unsigned(All.High - All.Low)};
  }
  bool readsAfter(const Usage &Other) const {
    return Reads && Other.Writes && Reads.Last > Other.Writes.First;
  }
};

} // namespace

Overlaps limbs::findOverlaps(const Trace &T, unsigned Events,
                             function_ref<bool(Value *, Value *)> MayAlias) {
  MapVector<Value *, Usage> Bases;
  for (auto [Time, E] : enumerate(ArrayRef(T.Events).take_front(Events))) {
    if (E.Bytes == 0)
      continue;
    Usage &U = Bases[E.At.Base];
    Extent &Old = E.What == Event::Kind::Read ? U.Reads : U.Writes;
    Old = Old.unite({E.At.Offset, E.At.Offset + int(E.Bytes), Time, Time});
  }
  Overlaps Found;
  for (auto *X = Bases.begin(); X != Bases.end(); ++X)
    for (auto *Y = std::next(X); Y != Bases.end(); ++Y) {
      const Usage &U = X->second, &V = Y->second;
      if ((!U.Writes && !V.Writes) || !MayAlias(X->first, Y->first))
        continue;
      bool Interleaved = U.Writes && V.Writes &&
                         U.Writes.First < V.Writes.Last &&
                         V.Writes.First < U.Writes.Last;
      if (Interleaved || U.readsAfter(V) || V.readsAfter(U))
        Found.MustBeApart.emplace_back(U.span(X->first), V.span(Y->first));
      else
        Found.NeedsOrder = true;
    }
  return Found;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unrolled/Markers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;

namespace {

/// Names the values that hints speak of. It waits as long as they stay in their
/// registers, so that a listing has a few long bindings, not many short ones.
class Namer {
public:
  Namer(Kernel &K, const Program &P);

  void define(ValueId V, uint8_t Reg);
  void beforeWriting(RegMask Regs) {
    if (Regs & Waiting)
      flush();
  }
  void flush();
  void hint(HintKind What);
  NamedNumber named(NumberRef Bytes);

private:
  void bind(ValueId V, Binding::Kind Where, uint8_t Reg, int Offset);

  Kernel &K;
  std::vector<bool> Wanted;
  std::vector<ByteName> Names;
  ByteName Last = 0;
  RegMask Waiting = 0;
  std::array<ValueId, NumRegs> Holder{};
};

} // namespace

static void forEachNumber(HintKind &What,
                          function_ref<void(NamedNumber &)> Visit) {
  auto VisitSum = [&](Sum &Form) {
    for (Summand &Part : Form)
      for (Factor &Each : Part.Factors)
        Visit(Each.Bytes);
  };
  if (auto *C = std::get_if<Claim>(&What)) {
    Visit(C->Bytes);
    for_each(C->Forms, VisitSum);
  } else if (auto *M = std::get_if<Congruence>(&What)) {
    VisitSum(M->Quotient);
    if (M->Rest)
      VisitSum(*M->Rest);
  } else if (auto *E = std::get_if<Estimate>(&What)) {
    Visit(E->Bytes);
    VisitSum(E->Form);
  } else if (auto *Z = std::get_if<Cancellation>(&What)) {
    for (NamedNumber *Bytes : {&Z->Low, &Z->Before, &Z->Quotient})
      Visit(*Bytes);
  } else if (auto *D = std::get_if<Subtraction>(&What)) {
    Visit(D->Difference);
  }
}

Namer::Namer(Kernel &K, const Program &P)
    : K(K), Wanted(P.Values.size()), Names(P.Values.size()) {
  auto Want = [&](NumberRef Bytes) {
    for (ValueId V : Bytes)
      Wanted[V] = true;
  };
  Want(P.Remainder);
  for (HintKind What : P.Hints)
    forEachNumber(What, Want);
  for (auto [V, Input] : enumerate(P.Values))
    if (Wanted[V] && Input.Origin == ByteValue::Kind::Memory)
      bind(V, Binding::Kind::Memory, Input.Reg, int(Input.Offset));
    else if (Wanted[V] && Input.Origin == ByteValue::Kind::Register)
      bind(V, Binding::Kind::Registers, Input.Reg, 0);
}

void Namer::bind(ValueId V, Binding::Kind Where, uint8_t Reg, int Offset) {
  // The second arm of a branch binds the names of the first again.
  ByteName Name = Names[V] ? Names[V] : Names[V] = ++Last;
  unsigned Position = K.Code.size();
  if (!K.Hints.empty() && K.Hints.back().Position == Position)
    if (auto *Run = std::get_if<Binding>(&K.Hints.back().What);
        Run && Run->Where == Where) {
      bool Adjacent =
          Where == Binding::Kind::Registers
              ? Run->Reg + Run->Count == Reg
              : Run->Reg == Reg && Run->Offset + int(Run->Count) == Offset;
      if (Adjacent && Run->First + Run->Count == Name) {
        ++Run->Count;
        return;
      }
    }
  K.Hints.push_back({Position, Binding{Name, 1, Where, Reg, Offset}});
}

void Namer::define(ValueId V, uint8_t Reg) {
  if (V == NoValue || !Wanted[V])
    return;
  // A copy that was made in place shares the register with its source.
  beforeWriting(regMask(Reg));
  Holder[Reg] = V;
  Waiting |= regMask(Reg);
}

void Namer::flush() {
  for (; Waiting; Waiting &= Waiting - 1)
    bind(Holder[countr_zero(Waiting)], Binding::Kind::Registers,
         countr_zero(Waiting), 0);
}

NamedNumber Namer::named(NumberRef Bytes) {
  flush();
  NamedNumber Result;
  for (ValueId V : Bytes)
    Result.push_back(Names[V]);
  return Result;
}

void Namer::hint(HintKind What) {
  forEachNumber(What, [&](NamedNumber &Bytes) { Bytes = named(Bytes); });
  K.Hints.push_back({unsigned(K.Code.size()), std::move(What)});
}

void karat::writeCode(Kernel &K, ArrayRef<PlacedInstr> Code, const Program &P,
                      bool Annotate) {
  K.Code.reserve(Code.size());
  auto IsMarker = [](const PlacedInstr &Each) {
    return Each.From && Each.I.Op == Opcode::Label;
  };
  if (!Annotate) {
    for (const PlacedInstr &Each : Code)
      if (!IsMarker(Each))
        K.Code.push_back(Each.I);
    return;
  }

  Namer Names(K, P);
  for (const PlacedInstr &Each : Code) {
    const auto &[I, From] = Each;
    if (!IsMarker(Each)) {
      bool Jumps = operandForm(I.Op) == OperandForm::Label ||
                   I.Op == Opcode::Sbrc || I.Op == Opcode::Nop;
      Names.beforeWriting(Jumps ? ~0U : writtenRegs(I));
      if (I.Op == Opcode::Ret && !P.Remainder.empty()) {
        Remainder Below{Names.named(P.Remainder)};
        K.Hints.push_back({unsigned(K.Code.size()), Below});
      }
      K.Code.push_back(I);
    }
    if (!From)
      continue;
    if (From->What == ByteOp::Kind::Heading) {
      K.Phases.push_back({unsigned(K.Code.size()), P.Headings[From->Imm]});
    } else if (From->What == ByteOp::Kind::Hint) {
      Names.hint(P.Hints[From->Imm]);
    } else {
      bool Product = From->Def2 != NoValue && !IsMarker(Each);
      Names.define(From->Def, Product ? 0 : I.Rd);
      Names.define(From->Def2, Product ? 1 : I.Rr);
    }
  }
}
using namespace llvm;

static bool isNote(const ByteOp &Op) {
  return Op.What >= ByteOp::Kind::Heading;
}

std::vector<Marker> karat::takeMarkers(Expansion &E) {
  std::vector<Marker> Markers;
  std::vector<ByteOp> &Ops = E.Ops.Ops;
  for (auto [Index, Op] : enumerate(Ops))
    if (isNote(Op))
      Markers.push_back({Index - Markers.size(), Op});
  E.ScratchFrom -= count_if(ArrayRef(Ops).take_front(E.ScratchFrom), isNote);
  erase_if(Ops, isNote);
  return Markers;
}

std::vector<PlacedInstr> karat::restoreMarkers(ArrayRef<PlacedInstr> Code,
                                               const Program &P,
                                               ArrayRef<Marker> Markers) {
  std::vector<PlacedInstr> Out;
  // The allocator's own instructions belong to the operation that follows them.
  size_t Gap = 0;
  auto PlaceUpTo = [&](size_t Position) {
    for (; !Markers.empty() && Markers[0].Position <= Position;
         Markers = Markers.drop_front())
      Out.insert(Out.begin() + ptrdiff_t(Gap++),
                 {{Opcode::Label}, &Markers[0].What});
  };
  for (const PlacedInstr &Each : Code) {
    if (Each.From)
      PlaceUpTo(Each.From - P.Ops.data());
    Out.push_back(Each);
    if (Each.From)
      Gap = Out.size();
  }
  PlaceUpTo(P.Ops.size());
  return Out;
}

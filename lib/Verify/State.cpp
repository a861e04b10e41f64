// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/State.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

std::optional<Address> Content::address(Content Low, Content High) {
  if (Low.What != Kind::PointerLow || High.What != Kind::PointerHigh ||
      Low.Base != High.Base || Low.Id != High.Id % 256)
    return std::nullopt;
  return Address{High.Base, SignExtend32<16>(High.Id)};
}

NodeId Content::byte(Circuit &Nodes) const {
  return What == Kind::Data ? Id : Nodes.atom(Node::Kind::Opaque);
}

NodeId Content::bit(Circuit &Nodes) const {
  switch (What) {
  case Kind::Data:
    return Id;
  case Kind::ZeroOf:
    return Nodes.isZero(Id);
  case Kind::TopBitOf:
    return Nodes.bit(Id, 7);
  default:
    return Nodes.atom(Node::Kind::Opaque, 1);
  }
}

Memory::Memory(const Contract &Spec)
    : MayOverlap(Spec.MayOverlap), InPlace(Spec.InPlace) {
  for (const Operand &O : Spec.outputs())
    declare(O, Access::Write);
  for (const Operand *O : Spec.inputs())
    declare(*O, Access::Read);
  if (const auto *R = Spec.as<Reduction>(); R && R->Inverse)
    Apart = entryPointer(R->Modulus.Reg)->Base;
}

void Memory::declare(const Operand &O, Access Right) {
  if (O.Where != Operand::Kind::Memory)
    return;
  std::optional<Address> Known = entryPointer(O.Reg);
  if (!Known)
    Objects.push_back({O.Reg, O.Offset, {}, {}, {}});
  Object &Obj = Known ? Objects[Known->Base] : Objects.back();
  size_t End = O.Offset + O.bytes();
  Obj.Begin = std::min(Obj.Begin, O.Offset);
  Obj.Contents.resize(std::max(End, Obj.Contents.size()));
  Obj.Rights.resize(Obj.Contents.size(), Access::None);
  Obj.Written.resize(Obj.Contents.size());
  for (size_t I = O.Offset; I != End; ++I)
    Obj.Rights[I] = std::max(Obj.Rights[I], Right);
}

std::optional<Address> Memory::entryPointer(uint8_t Reg) const {
  for (auto [Base, Obj] : enumerate(Objects))
    if (Obj.Reg == Reg)
      return Address{static_cast<uint8_t>(Base), 0};
  return std::nullopt;
}

Content *Memory::find(Address A) {
  if (A.Base == Address::Stack) {
    size_t Depth = -int64_t{A.Offset};
    return Depth < Frame.size() ? &Frame[Depth] : nullptr;
  }
  Object &Obj = Objects[A.Base];
  size_t At = int64_t{A.Offset};
  bool Exists = At < Obj.Contents.size() && Obj.Rights[At] != Access::None;
  return Exists ? &Obj.Contents[At] : nullptr;
}

std::string Memory::describe(Address A) const {
  if (A.Base != Address::Stack)
    return formatv("byte {0} of [r{1}]", A.Offset,
                   unsigned{Objects[A.Base].Reg});
  return A.Offset > 0 ? "the caller's stack" : "memory below the stack pointer";
}

Expected<Content> Memory::load(Address A) {
  Content *Byte = find(A);
  if (!Byte)
    return createStringError("reads " + describe(A) +
                             ", which the contract does not allow");
  auto Spoils = [&](const Object &Obj) {
    size_t At = A.Offset;
    return mayAlias(&Obj - Objects.begin(), A.Base) &&
           At < Obj.Written.size() && Obj.Written[At];
  };
  if (InPlace ? any_of(Objects, Spoils) : ResultWritten && mayAlias(0, A.Base))
    return createStringError("reads " + describe(A) +
                             " after writing the result, which may overlap it");
  return *Byte;
}

Error Memory::store(Address A, Content Value) {
  Content *Byte = find(A);
  bool OnStack = A.Base == Address::Stack;
  if (!Byte || (!OnStack && Objects[A.Base].Rights[A.Offset] != Access::Write))
    return createStringError("writes " + describe(A) +
                             ", which the contract does not allow");
  ResultWritten |= !OnStack;
  if (!OnStack)
    Objects[A.Base].Written.set(A.Offset);
  *Byte = Value;
  return Error::success();
}

bool Memory::isComparable(Address A) const {
  if (A.Base == Address::Stack)
    return A.Offset >= stackPointer().Offset && A.Offset <= 1;
  const Object &Obj = Objects[A.Base];
  return A.Offset >= static_cast<int>(Obj.Begin) &&
         A.Offset <= static_cast<int>(Obj.Contents.size());
}

Error Memory::setStackPointer(Address A) {
  constexpr int MaxFrame = 1 << 14;
  if (A.Base != Address::Stack || A.Offset > 0 || A.Offset < -MaxFrame)
    return createStringError(
        "moves the stack pointer out of the kernel's stack");
  Frame.resize(-A.Offset);
  return Error::success();
}

Error Memory::push(Content Value) {
  if (Error E = setStackPointer(stackPointer() + -1))
    return E;
  Frame.back() = Value;
  return Error::success();
}

Expected<Content> Memory::pop() {
  if (Frame.empty())
    return createStringError("pops more than was pushed");
  Content Value = Frame.back();
  Frame.pop_back();
  return Value;
}

void Memory::merge(const Memory &Other,
                   function_ref<Content(Content, Content)> Select) {
  for (auto [Mine, Theirs] : zip_equal(Objects, Other.Objects)) {
    Mine.Written |= Theirs.Written;
    for (auto [A, B] : zip_equal(Mine.Contents, Theirs.Contents))
      A = Select(A, B);
  }
  for (auto [A, B] : zip_equal(Frame, Other.Frame))
    A = Select(A, B);
  ResultWritten |= Other.ResultWritten;
}

static Content returnAddress(unsigned Index, unsigned Byte) {
  return {Content::Kind::ReturnAddress, 0, static_cast<uint16_t>(Byte), Index};
}

Error State::callLabel(unsigned Target, unsigned Bytes) {
  for (unsigned Byte = 0; Byte != Bytes; ++Byte)
    if (Error E = Mem.push(returnAddress(Next, Byte)))
      return E;
  ++CallDepth;
  Next = Target;
  return Error::success();
}

Error State::returnFromCall(unsigned Bytes) {
  Address Top = Mem.stackPointer();
  if (Top.Offset == 0) {
    Returned = true;
    return Error::success();
  }
  unsigned Index = Mem.find(Top + 1)->Id;
  for (unsigned Byte = Bytes; Byte-- != 0;) {
    Content Value;
    if (errorToBool(Mem.pop().moveInto(Value)) ||
        !Value.isSame(returnAddress(Index, Byte)))
      return createStringError("returns with %d bytes left on the stack",
                               -Top.Offset);
  }
  CallDepth -= CallDepth != 0;
  Next = Index;
  return Error::success();
}

Expected<RegMask> State::clobbersSince(ArrayRef<Content> Entry, RegMask Scratch,
                                       RegMask Result) const {
  RegMask Clobbers = Result;
  for (unsigned Reg = 0; Reg != NumRegs; ++Reg)
    if (!Regs[Reg].isSame(Entry[Reg]))
      Clobbers |= regMask(Reg);
  if (RegMask Lost = Clobbers & ~(Scratch | Result)) {
    int Reg = countr_zero(Lost);
    return createStringError(Reg == 1 ? "r%d is not zero on return"
                                      : "r%d is not restored on return",
                             Reg);
  }
  return Clobbers;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// avr-gcc passes a struct in consecutive registers, lowest byte first, or else
// wholly on the stack. clang passes each field as an argument of its own, which
// reverses their order and pads them. The back end does follow avr-gcc for one
// argument of struct type, so this joins the fields again:
//
//   %a = load i16, ptr (getelementptr %pair, ptr %p, i32 0, i32 0)
//   %b = load i8, ptr (getelementptr %pair, ptr %p, i32 0, i32 1)
//   call void @f(i16 %a, i8 %b)      ; becomes @f(%pair { %a, %b })
//
// A function stores its parameters through the same addresses. What tells f(s)
// from f(s.a, s.b) is that clang marks scalars `noundef`, and fields not.
//
// Bit-fields may be stored in an integer of three, five or more bytes, which
// the back end would pad. Arguments and results hold an array of bytes instead.

#include "CodeGen/Passes.h"
#include "Dialect/Dialect.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"

using namespace karat;
using namespace llvm;

namespace {

/// The arguments that one parameter of the source became.
struct Group {
  unsigned First;
  /// Null if there is one argument, which stays.
  StructType *Struct;

  unsigned size() const { return Struct ? Struct->getNumElements() : 1; }
};

/// The parameters of a function, or the arguments of a call.
struct Signature {
  FunctionType *Type;
  AttributeList Attributes;
  /// Where each value is loaded from or stored to, or null.
  SmallVector<const Value *> Addresses;

  StructType *structEndingAt(unsigned Last) const;
  SmallVector<Group> groups() const;
  llvm::Type *sourceType(const Group &G) const {
    return G.Struct ? G.Struct : Type->getParamType(G.First);
  }
  FunctionType *joinedType(ArrayRef<Group> Groups) const;
  AttributeList joinedAttributes(ArrayRef<Group> Groups, unsigned Count) const;
};

} // namespace

/// \p T, with an array in place of each integer that the back end would pad.
static Type *withoutOddIntegers(Type *T) {
  if (auto *Array = dyn_cast<ArrayType>(T))
    return ArrayType::get(withoutOddIntegers(Array->getElementType()),
                          Array->getNumElements());
  if (auto *Struct = dyn_cast<StructType>(T)) {
    auto Fields = map_to_vector(Struct->elements(), withoutOddIntegers);
    return ArrayRef(Fields) == Struct->elements()
               ? T
               : StructType::get(T->getContext(), Fields, Struct->isPacked());
  }
  unsigned Bits = T->isIntegerTy() ? T->getIntegerBitWidth() : 0;
  return Bits % 8 == 0 && Bits && !isPowerOf2_32(Bits)
             ? ArrayType::get(Type::getInt8Ty(T->getContext()), Bits / 8)
             : T;
}

/// The bytes of \p V as a \p T. The optimizer removes the detour through
/// memory.
static Value *reinterpret(IRBuilderBase &B, Value *V, Type *T) {
  if (V->getType() == T)
    return V;
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->front();
  Value *Slot = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(T);
  B.CreateAlignedStore(V, Slot, Align(1));
  return B.CreateAlignedLoad(T, Slot, Align(1));
}

StructType *Signature::structEndingAt(unsigned Last) const {
  const auto *Field = dyn_cast_or_null<GEPOperator>(Addresses[Last]);
  auto *Struct =
      Field ? dyn_cast<StructType>(Field->getSourceElementType()) : nullptr;
  unsigned Count = Struct ? Struct->getNumElements() : 0;
  if (Count < 2 || Count > Last + 1 || Field->getNumIndices() != 2 ||
      cast<ConstantInt>(Field->getOperand(2))->getZExtValue() != Count - 1)
    return nullptr;
  for (auto [Index, Element] : enumerate(Struct->elements())) {
    unsigned At = Last + 1 - Count + Index;
    if (!Addresses[At] || Type->getParamType(At) != Element ||
        Attributes.hasParamAttr(At, Attribute::NoUndef))
      return nullptr;
  }
  return Struct;
}

/// Variadic arguments are left out. They lie on the stack in order either way.
SmallVector<Group> Signature::groups() const {
  SmallVector<Group> Groups;
  for (unsigned End = Type->getNumParams(); End; End = Groups.back().First) {
    Groups.push_back({0, structEndingAt(End - 1)});
    Groups.back().First = End - Groups.back().size();
  }
  std::reverse(Groups.begin(), Groups.end());
  return Groups;
}

FunctionType *Signature::joinedType(ArrayRef<Group> Groups) const {
  auto Parameters = map_to_vector(Groups, [&](const Group &G) {
    return withoutOddIntegers(sourceType(G));
  });
  return FunctionType::get(withoutOddIntegers(Type->getReturnType()),
                           Parameters, Type->isVarArg());
}

AttributeList Signature::joinedAttributes(ArrayRef<Group> Groups,
                                          unsigned Count) const {
  auto Parameters = map_to_vector(Groups, [&](const Group &G) {
    return G.Struct ? AttributeSet() : Attributes.getParamAttrs(G.First);
  });
  for (unsigned At = Type->getNumParams(); At < Count; ++At)
    Parameters.push_back(Attributes.getParamAttrs(At));
  return AttributeList::get(Type->getContext(), Attributes.getFnAttrs(),
                            Attributes.getRetAttrs(), Parameters);
}

static void joinArguments(CallInst &Old) {
  Signature S{Old.getFunctionType(), Old.getAttributes(), {}};
  for (const Value *Argument : Old.args())
    S.Addresses.push_back(isa<LoadInst>(Argument)
                              ? getLoadStorePointerOperand(Argument)
                              : nullptr);
  SmallVector<Group> Groups = S.groups();
  if (S.joinedType(Groups) == S.Type && all_of(Old.args(), [](const Value *V) {
        return withoutOddIntegers(V->getType()) == V->getType();
      }))
    return;

  IRBuilder<> B(&Old);
  SmallVector<Value *> Arguments;
  for (const Group &G : Groups) {
    Value *Whole =
        G.Struct ? PoisonValue::get(G.Struct) : Old.getArgOperand(G.First);
    for (unsigned Index = 0; G.Struct && Index < G.size(); ++Index)
      Whole =
          B.CreateInsertValue(Whole, Old.getArgOperand(G.First + Index), Index);
    Arguments.push_back(Whole);
  }
  append_range(Arguments, drop_begin(Old.args(), S.Type->getNumParams()));
  for (Value *&Argument : Arguments)
    Argument =
        reinterpret(B, Argument, withoutOddIntegers(Argument->getType()));
  CallInst *New =
      B.CreateCall(S.joinedType(Groups), Old.getCalledOperand(), Arguments);
  New->setAttributes(S.joinedAttributes(Groups, Old.arg_size()));
  New->setCallingConv(Old.getCallingConv());
  New->setTailCallKind(Old.getTailCallKind());
  New->copyMetadata(Old);
  replace(Old, reinterpret(B, New, Old.getType()));
}

static void joinParameters(Function &Old) {
  Signature S{Old.getFunctionType(), Old.getAttributes(), {}};
  for (const Argument &Parameter : Old.args()) {
    const auto *Store = Parameter.hasOneUse()
                            ? dyn_cast<StoreInst>(Parameter.user_back())
                            : nullptr;
    S.Addresses.push_back(Store ? Store->getPointerOperand() : nullptr);
  }
  SmallVector<Group> Groups = S.groups();
  if (S.joinedType(Groups) == S.Type)
    return;

  Function *New = Function::Create(S.joinedType(Groups), Old.getLinkage(),
                                   Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->setAttributes(S.joinedAttributes(Groups, Old.arg_size()));
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->splice(New->begin(), &Old);
  IRBuilder<> B(&New->front(), New->front().getFirstNonPHIOrDbgOrAlloca());
  for (auto [G, Passed] : zip_equal(Groups, New->args())) {
    Value *Whole = reinterpret(B, &Passed, S.sourceType(G));
    for (unsigned Index = 0; Index < G.size(); ++Index)
      Old.getArg(G.First + Index)
          ->replaceAllUsesWith(G.Struct ? B.CreateExtractValue(Whole, Index)
                                        : Whole);
  }
  for (ReturnInst *Return : instructionsOf<ReturnInst>(*New))
    if (Value *Result = Return->getReturnValue()) {
      B.SetInsertPoint(Return);
      Return->setOperand(0, reinterpret(B, Result, New->getReturnType()));
    }
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

void karat::passStructsWhole(Module &M) {
  for (CallInst *Call : instructionsOf<CallInst>(M))
    if (!Call->isInlineAsm() && !Call->getIntrinsicID())
      joinArguments(*Call);
  for (Function &F : make_early_inc_range(M))
    if (!F.isDeclaration())
      joinParameters(F);
}

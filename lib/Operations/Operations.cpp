// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Operations/Operations.h"

using namespace llvm;
using namespace karat;

AnyOp karat::classify(const Contract &Spec) {
#define KARAT_FAMILY(Type)                                                     \
  if (std::optional<Type> Op = Type::of(Spec))                                 \
    return *Op;
#include "Operations/Operations.def"
  return OtherOp();
}

Expected<AnyOp> Operation::with(std::optional<unsigned> Length,
                                const Constants &Given) const {
  return std::visit(
      [&](auto Sized) -> Expected<AnyOp> {
        Sized.Length = Length;
        if (Error E = complete(Sized, Given))
          return E;
        return AnyOp(Sized);
      },
      Op);
}

ArrayRef<Operation> karat::operations() {
  static const Operation Table[] = {
#define KARAT_OPERATION(...) {__VA_ARGS__},
#include "Operations/Operations.def"
  };
  return Table;
}

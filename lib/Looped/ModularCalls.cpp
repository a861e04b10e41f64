// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Looped/ModularCalls.h"
#include "Looped/Blocks.h"
#include "Looped/LinearKernels.h"

using namespace karat;
using namespace llvm;

/// Where the result's address is kept across calls.
constexpr unsigned KeptResult = 2;

/// \p Reduce starts with the result's address in the first argument, and the
/// product's in the second.
static Kernel afterProduct(const ModularOp &P, const KernelRef &Product,
                           StringRef Method,
                           function_ref<void(Assembler &)> Reduce) {
  int Frame = 2 * int(P.product().nominalLength());
  return makeFunction(P.contract(), Product->Algorithm + " and " + Method.str(),
                      [&](Assembler &A) {
                        A.copyPair(KeptResult, ProductOp::ResultArg);
                        A.moveStack(Frame);
                        A.pointAtFrame(ProductOp::ResultArg, 0);
                        A.call(Product, regMask(KeptResult, 2));
                        A.copyPair(ProductOp::ResultArg, KeptResult);
                        A.pointAtFrame(ProductOp::FirstArg, 0);
                        Reduce(A);
                        A.moveStack(-Frame);
                      });
}

Kernel karat::modularOverCalls(const ModularOp &P, const KernelRef &Product,
                               const KernelRef &Reduce) {
  return afterProduct(P, Product, Reduce->Algorithm,
                      [&](Assembler &A) { A.call(Reduce); });
}

/// With 256^n = q M + c, the product is congruent to L + c H. The top bytes of
/// L and H go first. What they give from bit 7 up is folded once more, into the
/// word that the loop over the other bytes starts with. The seven bits that are
/// left have room for that loop's carry.
std::optional<Kernel> karat::modularWithLoop(const ModularOp &P,
                                             const KernelRef &Product,
                                             unsigned Stride) {
  constexpr unsigned MaxFactor = 126, MinBytes = 4;
  const unsigned N = P.product().nominalLength();
  APInt Multiples, Rest;
  APInt::udivrem(APInt::getOneBitSet(8 * N + 8, 8 * N),
                 P.Modulus.zextOrTrunc(8 * N + 8), Multiples, Rest);
  if (!P.Lazy || N < MinBytes || Rest.isZero() || Rest.ugt(MaxFactor) ||
      Multiples[0] || !Multiples.isIntN(32))
    return std::nullopt;
  const auto C = int64_t(Rest.getZExtValue()),
             Q = int64_t(Multiples.getZExtValue());
  auto Row = std::make_shared<const Kernel>(
      linearKernel({LinearOp::Kind::MulAdd, N - 1, /*WordBits=*/16,
                    /*FactorBytes=*/0, uint32_t(C), P.Target},
                   Stride));

  return afterProduct(P, Product, "fold as a loop", [&](Assembler &A) {
    constexpr unsigned High = pointerArgument(2), Word = pointerArgument(3),
                       Top = 26, Above = 27, Work = Word, Carry = 24;
    A.pointAt(RegZ, ProductOp::FirstArg, int(N) - 1);
    A.op(Opcode::Ld, Top, RegZ);
    A.addToPair(RegZ, int(N));
    A.op(Opcode::Ld, 0, RegZ);
    A.imm(Opcode::Ldi, Work, int(C));
    A.op(Opcode::Mul, 0, Work);
    A.clear(Above);
    A.addPair(Top, 0);
    A.op(Opcode::Mov, 0, Top);
    A.op(Opcode::Add, 0, 0);
    A.op(Opcode::Adc, Above, Above);
    A.imm(Opcode::Andi, Top, 127);
    A.imm(Opcode::Ldi, Work, int(C / 2));
    A.op(Opcode::Mul, Above, Work);
    A.copyPair(Word, 0);
    A.clear(1);

    NamedNumber T = A.nameFrame(0, 2 * N),
                Named = A.name(Binding::Kind::Registers, Top, 0, 2);
    auto Bytes = [&](unsigned First, unsigned Count) {
      return Factor{NamedNumber(ArrayRef(T).slice(First, Count))};
    };
    Factor Seven{{Named[0]}}, Folded{{Named[1]}};
    A.hint(Congruence{{{Q, 0, {Bytes(N, N)}}, {Q / 2, 0, {Folded}}},
                      Sum{{1, 0, {Bytes(0, N - 1)}},
                          {C, 0, {Bytes(N, N - 1)}},
                          {C / 2, 0, {Folded}},
                          {1, N - 1, {Seven}}}});

    A.pointAt(High, ProductOp::FirstArg, int(N));
    A.call(Row, regMask(KeptResult, 2) | regMask(Top));
    A.op(Opcode::Add, Top, Carry);
    A.pointAt(RegZ, KeptResult, int(N) - 1);
    A.op(Opcode::St, Top, RegZ);
  });
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Multiplies polynomials by Karatsuba's method on their coefficients. With
// a = a0 + a1 * x^h, and the same for b,
//
//     a * b = L + (M - L - H) * x^h + H * x^2h,
//
// where L = a0 * b0, H = a1 * b1 and M = (a0 + a1) * (b0 + b1). No carries pass
// between coefficients, so the sums are no longer than the halves. Each level
// is a function in IR, and the scalar lowering gives kernels to the lowest.

#include "Lower/LoopFastPath.h"
#include "Lower/SharedHelper.h"
#include "Support/Tuning.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

namespace {

/// Arrays of coefficients of Size bytes.
struct Coefficients {
  MemoryCall &Memory;
  IRBuilderBase &B;
  KernelPool &Pool;
  const int Size;
  /// Loops over up to this many bytes are written out.
  const int UnrolledBytes;

  Value *at(Value *Array, int Index) const {
    return Memory.offset(Array, Index * Size);
  }
  Value *get(Value *Array, int Index = 0) const {
    return Memory.load(at(Array, Index), Size);
  }
  void set(Value *Array, int Index, Value *V) const {
    Memory.store(V, at(Array, Index));
  }
  void each(int Count, Value *X, Value *Y,
            function_ref<void(Value *, Value *)> Body) const {
    if (Count * Size <= UnrolledBytes) {
      for (int I = 0; I < Count; ++I)
        Body(at(X, I), at(Y, I));
      return;
    }
    Memory.walk(B.getInt16(Count), {{X, Size}, {Y, Size}}, {},
                [&](ArrayRef<Value *> At, auto) { Body(At[0], At[1]); });
  }

  /// Writes 2 * \p N - 1 coefficients. \p N is halved \p Levels times.
  void multiply(Value *R, Value *X, Value *Y, int N, unsigned Levels) const;
  void byColumns(Value *R, Value *X, Value *Y, int N) const;
  void byHalves(Value *R, Value *X, Value *Y, int H, unsigned Levels) const;
};

} // namespace

void Coefficients::byColumns(Value *R, Value *X, Value *Y, int N) const {
  SmallVector<Value *> Held;
  for (int K = 0; K < 2 * N - 1; ++K) {
    if (K < N)
      Held.push_back(get(X, K));
    Value *Sum = nullptr;
    for (int I = std::max(0, K - N + 1); I <= std::min(K, N - 1); ++I) {
      Value *Product = B.CreateMul(Held[I], get(Y, K - I));
      Sum = Sum ? B.CreateAdd(Sum, Product) : Product;
    }
    set(R, K, Sum);
  }
}

void Coefficients::byHalves(Value *R, Value *X, Value *Y, int H,
                            unsigned Levels) const {
  // The sums of the halves wait in the result.
  Value *M = Memory.slot((2 * H - 1) * Size);
  for (auto [From, To] : {std::pair(X, R), std::pair(Y, at(R, H))})
    each(H, From, To, [&](Value *Low, Value *Sum) {
      set(Sum, 0, B.CreateAdd(get(Low), get(Low, H)));
    });
  multiply(M, R, at(R, H), H, Levels);
  multiply(R, X, Y, H, Levels);
  multiply(at(R, 2 * H), at(X, H), at(Y, H), H, Levels);
  // Both halves of the middle term have L1 - H0 in them.
  set(R, 2 * H - 1,
      B.CreateSub(B.CreateSub(get(M, H - 1), get(R, H - 1)),
                  get(R, 3 * H - 1)));
  each(H - 1, R, M, [&](Value *Out, Value *In) {
    Value *Shared = B.CreateSub(get(Out, H), get(Out, 2 * H));
    set(Out, H, B.CreateAdd(B.CreateSub(get(In), get(Out)), Shared));
    set(Out, 2 * H,
        B.CreateSub(B.CreateSub(get(In, H), get(Out, 3 * H)), Shared));
  });
}

void Coefficients::multiply(Value *R, Value *X, Value *Y, int N,
                            unsigned Levels) const {
  const std::string Name =
      ("polynomial_" + Twine(8 * Size) + "x" + Twine(N) + "_" + Twine(Levels))
          .str();
  callSharedHelper(B, Name, B.getVoidTy(), {R, X, Y},
                   [&](IRBuilderBase &Inner, Function &F) {
                     {
                       MemoryCall Own(Inner, Pool);
                       const Coefficients C{Own, Inner, Pool, Size,
                                            UnrolledBytes};
                       if (Levels)
                         C.byHalves(F.getArg(0), F.getArg(1), F.getArg(2),
                                    N / 2, Levels - 1);
                       else
                         C.byColumns(F.getArg(0), F.getArg(1), F.getArg(2), N);
                     }
                     Inner.CreateRetVoid();
                   });
}

/// The factors are padded to \p Padded coefficients.
static Computed multiplyAll(FastPathEmitter &Out, KernelPool &Pool, int Padded,
                            unsigned Levels) {
  IRBuilderBase &B = Out.B;
  const Effect &E = Out.E;
  const Coefficients C{Out, B, Pool, int(E.FirstLimbBits / 8),
                       Pool.aimOf(*B.GetInsertBlock()->getParent()) ==
                               Goal::Speed
                           ? 2 * int(tuning::PolynomialBlockBytes)
                           : 0};
  const int N = int(E.Operands[0].bytes()) / C.Size;
  SmallVector<Value *, 2> Factors;
  for (const Effect::Input &Each : E.Operands)
    Factors.push_back(Out.pointerTo(Out.operand(Each), Padded * C.Size));
  Value *R = E.Direct ? Out.pointer(E.Stores[*E.Direct].To.At)
                      : Out.slot((2 * Padded - 1) * C.Size);
  C.multiply(R, Factors.front(), Factors.back(), Padded, Levels);

  auto Add = [&](Value *From, int Count, int Times) {
    C.each(Count, R, From, [&](Value *To, Value *Term) {
      Value *V = C.get(Term);
      if (std::abs(Times) > 1)
        V = B.CreateMul(V, ConstantInt::get(V->getType(), Times));
      C.set(To, 0,
            B.CreateBinOp(Times < 0 ? Instruction::Sub : Instruction::Add,
                          C.get(To), V));
    });
  };
  if (E.Variant)
    Add(C.at(R, N), N - 1, E.Variant);
  for (const Effect::Input &Addend : E.Addends)
    Add(Out.pointerTo(Out.operand(Addend)),
        std::min(int(Addend.bytes()) / C.Size, 2 * N - 1), 1);
  return {R};
}

Error limbs::planPolynomial(FastPath &S, const Function &F, KernelPool &Pool) {
  Effect &E = S.What;
  const unsigned Size = E.FirstLimbBits / 8, Bytes = E.Operands[0].bytes(),
                 N = Bytes / Size;
  if (E.takesLength() || E.Limb.isShort() || Size < 2 || Size > 8 ||
      N < tuning::MinCoefficients ||
      E.EndBit.Value > (E.Variant ? N : 2 * N - 1) * 8 * Size)
    return createStringError("Karatsuba's method pays for " +
                             Twine(tuning::MinCoefficients) +
                             " or more coefficients of 16 to 64 bits");
  if (Pool.aimOf(F) == Goal::Smallest)
    return createStringError("at -Oz Karatsuba's method would only add flash");
  const unsigned Block = std::max(2U, (Pool.aimOf(F) == Goal::Speed
                                           ? tuning::PolynomialBlockBytes
                                           : tuning::PolynomialBlockBytes / 2) /
                                          Size),
                 Levels = Log2_32_Ceil(divideCeil(N, Block)),
                 Padded = alignTo(N, 1U << Levels);
  if (E.Variant || !E.Addends.empty() || Padded != N ||
      E.EndBit.Value != (2 * N - 1) * 8 * Size ||
      (E.Direct && E.Stores[*E.Direct].To.ReversedLimb))
    E.Direct.reset();
  if (Error Failure = requireStack(
          Padded * Size * (2 + 2 * !E.Direct + 2 * (Padded != N)), F, Pool))
    return Failure;
  S.Method = std::to_string(Levels) + "-level Karatsuba on coefficients";
  S.Compute = [&Pool, Padded, Levels](FastPathEmitter &Out) {
    return multiplyAll(Out, Pool, int(Padded), Levels);
  };
  return Error::success();
}

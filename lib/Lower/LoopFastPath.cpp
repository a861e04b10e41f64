// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the kernel of a fast path.

#include "Lower/LoopFastPath.h"
#include "CodeGen/Quirks.h"
#include "Operations/Linear.h"
#include "Operations/Product.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

SmallVector<Event> limbs::lifetimeMarkers(const Instance &I) {
  return findLifetimes(*I.Run, I.What.End.Events);
}

/// The operation of karat.h that \p M is, apart from its addends.
static std::optional<ProductOp::Kind> kindOf(const Match &M) {
  unsigned N = M.A.bytes();
  if (M.B.bytes() != N)
    return std::nullopt;
  if (M.resultBytes() == N)
    return ProductOp::Kind::LowHalf;
  if (M.resultBytes() == 2 * N)
    return M.Square ? ProductOp::Kind::Square : ProductOp::Kind::Product;
  return std::nullopt;
}

static bool overwrites(const Output &O, const Multiplicand &N) {
  return N.isPlain() && N.Home->overlaps(O.To);
}

/// The output that a kernel can write while it still reads the factors.
static const Output *directOutput(const Instance &I) {
  const Output *O = I.What.plainResult();
  bool Safe = O && !I.Aliasing.NeedsOrder && !overwrites(*O, I.What.A) &&
              !overwrites(*O, I.What.B);
  return Safe ? O : nullptr;
}

bool limbs::fitsRunTimeKernel(const Instance &I) {
  if (I.Lengths.empty() || I.Lengths[0] == 0 || !all_equal(I.Lengths))
    return false;
  auto Scales = [&](unsigned Bytes) { return Bytes % I.Lengths[0] == 0; };
  return I.What.isPlain() && kindOf(I.What) && directOutput(I) &&
         Scales(I.What.A.bytes()) &&
         all_of(I.Aliasing.MustBeApart, [&](const auto &Pair) {
           return Scales(Pair.first.Bytes) && Scales(Pair.second.Bytes);
         });
}

Expected<FastPath> FastPath::plan(ArrayRef<const Instance *> Instances,
                                  const Function &F, KernelPool &Pool) {
  constexpr unsigned ScalarBytes = 8;
  FastPath S;
  S.Instances.assign(Instances.begin(), Instances.end());
  const Match &M = S.model().What;
  unsigned Bytes = M.resultBytes();
  bool Shared = Instances.size() > 1;
  S.Direct = directOutput(S.model());

  bool SumsSafely = M.Addends.empty() || Bytes == safeSumBytes(Bytes);
  if (!Shared && SumsSafely && M.A.bytes() <= ScalarBytes &&
      M.B.bytes() <= ScalarBytes && Bytes <= 2 * ScalarBytes + 1 &&
      !(M.isPlain() && S.Direct && Bytes > ScalarBytes)) {
    S.Direct = nullptr;
    return S;
  }

  // On four-byte limbs the byte loop is no faster, so it has to be smaller.
  if (Pool.aimOf(F) == Goal::Smallest && M.A.Parts.front().Bits >= 32 &&
      (Shared || !S.model().Aliasing.MustBeApart.empty()))
    return createStringError("the loop would stay, and is as fast as a kernel");

  // Longer first shares kernels; the order of the arguments saves moves.
  auto Rank = [](const Multiplicand &N) {
    const auto *Arg = N.Home ? dyn_cast<Argument>(N.Home->At.Base) : nullptr;
    return std::pair(-int(N.bytes()), Arg ? Arg->getArgNo() : 0);
  };
  S.Arguments = {&M.A, &M.B};
  if (Rank(M.B) < Rank(M.A))
    std::swap(S.Arguments[0], S.Arguments[1]);
  std::optional<ProductOp::Kind> Kind = kindOf(M);
  bool Squares = M.Square && Kind != ProductOp::Kind::LowHalf;
  S.Spec = Squares ? Contract::square(Bytes, M.A.bytes())
                   : Contract::product(Bytes, S.Arguments[0]->bytes(),
                                       S.Arguments[1]->bytes());
  if (Squares)
    S.Arguments.pop_back();
  if (Shared) {
    S.Spec = ProductOp{*Kind, std::nullopt, {}}.contract();
    return S;
  }

  // A long product is best left to the kernel that others share.
  bool MayUnroll = Pool.mayUnroll(*S.Spec, F);
  unsigned Long = S.Arguments.front()->bytes(),
           Short = S.Arguments.back()->bytes();
  bool Fused = MayUnroll && Short <= ScalarBytes && S.fuseAddends();
  // The scalar kernels do well on limbs of two to four bytes.
  if (!S.Direct && Long > ScalarBytes && Short >= 2 && Short <= 4)
    return createStringError("copying the row would cost what a kernel saves");
  if (Fused)
    return S;
  if (!MayUnroll && Short != Long) {
    // Padding pays unless most of it is zeros.
    if (3 * Short < 2 * Long)
      return createStringError("there is no room for a kernel of that shape");
    Short = S.PaddedBytes = Long;
    S.Spec = Contract::product(Bytes, Long, Long);
  }
  unsigned Whole = Long + Short;
  if (Bytes > Whole || (!MayUnroll && !Kind))
    S.Spec->Result.Bits = 8 * Whole;
  if (S.Spec->Result.bytes() > Bytes)
    S.Direct = nullptr;
  for (const Multiplicand &Addend : M.Addends) {
    S.addLater(Addend);
    if (S.AddedLater.size() == 1 && S.accumulates(Addend))
      S.ProductApart = true;
    else if (S.Direct && overwrites(*S.Direct, Addend))
      S.Direct = nullptr;
  }
  return S;
}

/// Whether the direct output replaces \p Addend, byte for byte.
bool FastPath::accumulates(const Multiplicand &Addend) const {
  return Direct && Addend.isPlain() && Addend.Home->At == Direct->To.At &&
         Addend.bytes() <= model().What.resultBytes();
}

/// Makes the addends part of the contract, if there are any.
bool FastPath::fuseAddends() {
  const Match &M = model().What;

  for (const Multiplicand &Addend : M.Addends)
    if (Direct && overwrites(*Direct, Addend) && !accumulates(Addend))
      Direct = nullptr;
  for (const Multiplicand &Addend : M.Addends) {
    uint8_t Pointer = Spec->Result.Reg;
    if (!accumulates(Addend)) {
      Arguments.push_back(&Addend);
      Pointer -= 2 * Arguments.size();
    }
    Spec->Terms.push_back(
        {Operand::memory(Pointer, 8 * Addend.bytes()), std::nullopt});
  }
  return !M.Addends.empty();
}

void FastPath::addLater(const Multiplicand &Addend) {
  unsigned Bytes = model().What.resultBytes(),
           Own = std::min(Bytes, Addend.bytes());
  Addition New{&Addend, {LinearOp{LinearOp::Kind::Add, Own}.contract()}, {}};
  if (Own < Bytes)
    New.Specs.push_back(
        LinearOp{LinearOp::Kind::AddWord, Bytes - Own, /*WordBits=*/8}
            .contract());
  AddedLater.push_back(std::move(New));
}

void FastPath::request(const Function &F, KernelPool &Pool) const {
  if (Spec)
    Pool.request(*Spec, F);
  for (const Addition &Each : AddedLater)
    for (const Contract &Part : Each.Specs)
      Pool.request(Part, F);
}

Error FastPath::bind(const Function &F, KernelPool &Pool) {
  if (!Spec)
    return Error::success();
  Expected<const ProvedKernel &> K = Pool.get(*Spec, F);
  if (!K)
    return K.takeError();
  Multiplier = &*K;
  for (Addition &Each : AddedLater)
    for (const Contract &Part : Each.Specs) {
      Expected<const ProvedKernel &> Adder = Pool.get(Part, F);
      if (!Adder)
        return Adder.takeError();
      Each.Kernels.push_back(&*Adder);
    }
  return Error::success();
}

SmallVector<const Kernel *> FastPath::kernels() const {
  SmallVector<const Kernel *> All;
  for (const Addition &Each : AddedLater)
    append_range(All, Each.Kernels);
  if (Multiplier)
    All.push_back(Multiplier);
  return All;
}

std::string FastPath::str() const {
  if (Instances.size() == 1)
    return model().What.str();
  switch (*kindOf(model().What)) {
  case ProductOp::Kind::Product:
    return "product of run-time length";
  case ProductOp::Kind::Square:
    return "square of run-time length";
  case ProductOp::Kind::LowHalf:
    return "low half of run-time length";
  }
  llvm_unreachable("an unknown operation");
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SizedOperation.h"
#include "Looped/MontgomeryKernels.h"
#include "Operations/Linear.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

template <ProductOp::Kind What>
static Contract product(std::optional<unsigned> Length) {
  return ProductOp{What, Length, Core()}.contract();
}

template <LinearOp::Kind What, unsigned WordBits = 0>
static Contract linear(std::optional<unsigned> Length) {
  return LinearOp{What, Length, WordBits, sizeof(uint32_t)}.contract();
}

template <MontgomeryOp::Input Of, Reduction::Kind What = Reduction::Kind::Full>
static Contract modular(std::optional<unsigned> Length) {
  return MontgomeryOp{Of, What, Length, Core()}.contract();
}

constexpr StringLiteral TwoModulo =
    "void *r, const void *a, const void *b, const void *m, uint32_t minv";
constexpr StringLiteral OneModulo =
    "void *r, const void *a, const void *m, uint32_t minv";

constexpr Operation Table[] = {
    {"mul", "void", "void *r, const void *a, const void *b",
     "r = a * b, the whole product", product<ProductOp::Kind::Product>},
    {"sqr", "void", "void *r, const void *a", "r = a * a, the whole square",
     product<ProductOp::Kind::Square>},
    {"mullo", "void", "void *r, const void *a, const void *b",
     "r = the low half of a * b", product<ProductOp::Kind::LowHalf>},
    {"add", "uint8_t", "void *r, const void *a, const void *b",
     "r = a + b; returns the carry", linear<LinearOp::Kind::Add>},
    {"sub", "uint8_t", "void *r, const void *a, const void *b",
     "r = a - b; returns the borrow", linear<LinearOp::Kind::Subtract>},
    {"addc", "uint8_t", "void *r, const void *a, const void *b, uint8_t c",
     "r = a + b + c; returns the carry", linear<LinearOp::Kind::Add, 8>},
    {"subc", "uint8_t", "void *r, const void *a, const void *b, uint8_t c",
     "r = a - b - c; returns the borrow", linear<LinearOp::Kind::Subtract, 8>},
    {"addword", "uint32_t", "void *r, const void *a, uint32_t w",
     "r = a + w; returns the carry", linear<LinearOp::Kind::AddWord, 32>},
    {"subword", "uint32_t", "void *r, const void *a, uint32_t w",
     "r = a - w; returns the borrow", linear<LinearOp::Kind::SubtractWord, 32>},
    {"muladd", "uint32_t", "void *r, const void *a, const void *b, uint32_t k",
     "r = a + b * k; returns the carry", linear<LinearOp::Kind::MulAdd>},
    {"muladdc", "uint32_t",
     "void *r, const void *a, const void *b, uint32_t k, uint32_t c",
     "r = a + b * k + c; returns the carry",
     linear<LinearOp::Kind::MulAdd, 32>},
    {"cswap", "void", "void *a, void *b, uint8_t c",
     "Exchanges a and b if c, which is 0 or 1",
     linear<LinearOp::Kind::Swap, 1>},
    {"montmul", "void", TwoModulo, "r = a * b / 256^n mod m",
     modular<MontgomeryOp::Input::Product>},
    {"montsqr", "void", OneModulo, "r = a * a / 256^n mod m",
     modular<MontgomeryOp::Input::Square>},
    {"montred", "void", OneModulo, "r = a / 256^n mod m, for a of 2n bytes",
     modular<MontgomeryOp::Input::Number>},
    {"montmul_lazy", "void", TwoModulo, "As montmul, but r is only below 256^n",
     modular<MontgomeryOp::Input::Product, Reduction::Kind::Lazy>},
    {"montsqr_lazy", "void", OneModulo, "As montsqr, but r is only below 256^n",
     modular<MontgomeryOp::Input::Square, Reduction::Kind::Lazy>}};

ArrayRef<Operation> karat::operations() { return Table; }

Expected<SizedOperation> SizedOperation::ofWidth(const Operation &Op,
                                                 unsigned Bits) {
  if (Bits == 0 || Bits % 8 != 0 || Bits > MaxOperandBits)
    return createStringError(
        "a width of %u bits is not a multiple of 8 from 8 to %u", Bits,
        MaxOperandBits);
  return SizedOperation{&Op, Bits / 8};
}

Expected<SizedOperation> SizedOperation::parse(StringRef Text) {
  for (const Operation &Op : Table) {
    StringRef Size = Text;
    if (!Size.consume_front(Op.Name))
      continue;
    if (Size == "_n")
      return SizedOperation{&Op, std::nullopt};
    if (unsigned Bits = 0; !Size.getAsInteger(10, Bits))
      return ofWidth(Op, Bits);
  }
  return createStringError(
      "'" + Text + "' is not an operation, such as mul256, add128 or sqr_n");
}

std::string SizedOperation::str() const {
  return Op->Name.str() + (Length ? utostr(8 * *Length) : "_n");
}

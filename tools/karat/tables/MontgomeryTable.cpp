// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Montgomery products by each method, beside Liu and Großschädl's figures.

#include "Bench.h"
#include "Looped/MontgomeryKernels.h"

using namespace karat;
using namespace llvm;

constexpr unsigned Widths[] = {160, 192, 224, 256, 512, 768, 1024};

static Contract product(unsigned Bits,
                        Reduction::Kind What = Reduction::Kind::Full,
                        std::optional<APInt> Modulus = std::nullopt) {
  return MontgomeryOp{MontgomeryOp::Input::Product, What, Bits / 8, Core(),
                      std::move(Modulus)}
      .contract();
}

/// Cycles over bytes, or nothing where there is no kernel.
static Error addCell(std::vector<std::string> &Row, const Contract &Spec,
                     const Preferences &Prefs) {
  std::optional<Kernel> K = expectedToOptional(selectKernel(Spec, Prefs));
  Row.emplace_back();
  if (!K)
    return Error::success();
  Expected<MeasuredKernel> M = measureKernel(*K);
  if (!M)
    return M.takeError();
  Row.back() = grouped(M->Price.Cycles) + " / " + grouped(M->Price.Bytes);
  return Error::success();
}

namespace {

struct Method {
  const char *Name;
  Goal Aim;
  Algorithm Forced = Algorithm::Auto;
  Reduction::Kind What = Reduction::Kind::Full;
};

} // namespace

static Error measure(Report &R, ArrayRef<Method> Methods,
                     ArrayRef<unsigned> Columns) {
  std::vector<std::string> Heading{"Bits"};
  for (unsigned Bits : Columns)
    Heading.push_back(std::to_string(Bits));
  R.header(Heading);
  for (const Method &Each : Methods) {
    Preferences Prefs;
    Prefs.Aim = Each.Aim;
    Prefs.Forced = Each.Forced;
    std::vector<std::string> Row{Each.Name};
    for (unsigned Bits : Columns)
      if (Error E = addCell(Row, product(Bits, Each.What), Prefs))
        return E;
    R.row(Row);
  }
  return Error::success();
}

static Error measureGoals(Report &R) {
  constexpr Method Goals[] = {
      {"-O2", Goal::Speed},
      {"-O2, lazy", Goal::Speed, Algorithm::Auto, Reduction::Kind::Lazy},
      {"-Os", Goal::Size},
      {"-Os, lazy", Goal::Size, Algorithm::Auto, Reduction::Kind::Lazy},
      {"-Oz", Goal::Smallest}};
  return measure(R, Goals, {160, 192, 224, 256, 512, 528, 768, 1024});
}

static std::vector<Method> orders(Goal Aim, Reduction::Kind What) {
  return {{"`fips`", Aim, Algorithm::Fips, What},
          {"`sps`", Aim, Algorithm::Sps, What},
          {"`cios`", Aim, Algorithm::Cios, What},
          {"`sos`", Aim, Algorithm::Sos, What},
          {"`cihs`", Aim, Algorithm::Cihs, What},
          {"`fios`", Aim, Algorithm::Fios, What},
          {"`adk`", Aim, Algorithm::Adk, What}};
}

static Error measureUnrolledOrders(Report &R) {
  return measure(R, orders(Goal::Speed, Reduction::Kind::Lazy),
                 ArrayRef(Widths).take_front(4));
}

static Error measureLoopedOrders(Report &R) {
  if (Error E = measure(R, orders(Goal::Size, Reduction::Kind::Lazy), Widths))
    return E;
  struct Published {
    const char *Name;
    unsigned Cycles[std::size(Widths)];
  };
  constexpr Published Paper[] = {
      {"HFIPS", {6080, 8539, 11420, 14723, 56339, 124964, 220596}},
      {"HSPS", {6648, 9171, 12110, 15465, 57281, 125722, 221044}},
      {"HCIOS", {7140, 9983, 13310, 17121, 65033, 143922, 253787}},
      {"HSOS", {7921, 10956, 14500, 18553, 69301, 152626, 268788}},
      {"HCIHS", {8127, 11385, 15197, 19563, 74435, 164764, 290549}},
      {"HFIOS", {8216, 11660, 15716, 20384, 79760, 178315, 316018}}};
  for (const Published &Each : Paper) {
    std::vector<std::string> Row{std::string(Each.Name) + " †"};
    for (unsigned Cycles : Each.Cycles)
      Row.push_back(grouped(Cycles));
    R.row(Row);
  }
  return Error::success();
}

static Error measureModuli(Report &R) {
  auto Bit = [](unsigned Number) { return APInt::getOneBitSet(528, Number); };
  std::pair<const char *, APInt> Moduli[] = {
      {"P-256", Bit(256) - Bit(224) + Bit(192) + Bit(96) - 1},
      {"secp256k1", Bit(256) - Bit(32) - 977},
      {"2^255 − 19", Bit(255) - 19},
      {"P-384", Bit(384) - Bit(128) - Bit(96) + Bit(32) - 1},
      {"P-521", Bit(521) - 1}};
  R.header({"Modulus", "Cycles / bytes"});
  for (const auto &[Name, Modulus] : Moduli) {
    std::vector<std::string> Row{Name};
    unsigned Bits = alignTo(Modulus.getActiveBits(), 8);
    if (Error E =
            addCell(Row, product(Bits, Reduction::Kind::Full, Modulus), {}))
      return E;
    R.row(Row);
  }
  return Error::success();
}

static Benchmark Goals("montgomery", measureGoals);
static Benchmark Looped("montgomery-loops", measureLoopedOrders);
static Benchmark Unrolled("montgomery-unrolled", measureUnrolledOrders);
static Benchmark Moduli("moduli", measureModuli);

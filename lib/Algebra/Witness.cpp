// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Algebra/Witness.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace karat;
using namespace llvm;

int64_t karat::factorOf(const Index &E, unsigned Number) {
  for (const auto &[Of, Factor] : E.multiples())
    if (Of->Number == Number)
      return Factor;
  return 0;
}

Index karat::replaced(const Index &E, unsigned Number, const Index &Value) {
  const int64_t Factor = factorOf(E, Number);
  return Factor ? E + Factor * (Value - Index::symbol(Number)) : E;
}

unsigned Witness::addSymbol(int64_t Value) {
  Values.push_back(Value);
  return Values.size() - 1;
}

int64_t Witness::valueOf(const Index &E) const {
  int64_t Value = E.constantPart();
  for (const auto &[Of, Factor] : E.multiples()) {
    assert(Of->What == Index::Atom::Kind::Symbol && "not linear");
    Value += Factor * Values[Of->Number];
  }
  return Value;
}

void Witness::note(const Index &NotNegative) {
  assert(valueOf(NotNegative) >= 0 && "the symbols' own values must stay in");
  int64_t Common = 0;
  for (const Index::Multiple &M : NotNegative.multiples())
    Common = std::gcd(Common, M.Factor);
  if (!Common)
    return;
  const Index Least = Common == 1 ? NotNegative : NotNegative / Common;
  const int64_t Bound = -Least.constantPart();
  int64_t &Old = Bounds.try_emplace(Least + Bound, Bound).first->second;
  Old = std::max(Old, Bound);
}

bool Witness::isAtMost(const Index &A, const Index &B) {
  const Index Gap = B - A;
  const bool Holds = valueOf(Gap) >= 0;
  note(Holds ? Gap : -1 - Gap);
  return Holds;
}

Index Witness::wrapped(const Index &E, int64_t Least, int64_t Modulus) {
  Index Rest = E - Modulus * divideFloorSigned(valueOf(E) - Least, Modulus);
  isWithin(Rest, 1, Least, Least + Modulus);
  return Rest;
}

Index Witness::quotient(const Index &E, int64_t Divisor) {
  Index Dividend = E;
  for (const auto &[Of, Factor] : E.multiples())
    if (Factor % Divisor) {
      isEqual(Index::symbol(Of->Number), Values[Of->Number]);
      Dividend = replaced(Dividend, Of->Number, Values[Of->Number]);
      Divided |= uint64_t{1} << Of->Number;
    }
  return Dividend / Divisor;
}

std::optional<Index> Witness::countNewest() {
  const unsigned Newest = Values.size() - 1;
  assert(Values.back() == 0 && "the count starts at the symbol's value");
  SmallVector<Index> Using;
  for (auto It = Bounds.begin(); It != Bounds.end();)
    if (factorOf(It->first, Newest)) {
      Using.push_back(It->first - It->second);
      It = Bounds.erase(It);
    } else {
      ++It;
    }

  const Index *First = nullptr;
  auto RoomOf = [&](const Index &E) {
    return valueOf(E) / -factorOf(E, Newest);
  };
  for (const Index &E : Using)
    if (factorOf(E, Newest) < 0 && (!First || RoomOf(E) < RoomOf(*First)))
      First = &E;
  if (!First)
    return std::nullopt;
  // A linear inequality that holds at both ends holds in between.
  const Index Last =
      quotient(replaced(*First, Newest, 0), -factorOf(*First, Newest));
  for (const Index &E : Using)
    note(replaced(E, Newest, factorOf(E, Newest) < 0 ? Last : 0));
  note(Last);
  Values.pop_back();
  Divided &= ~(uint64_t{1} << Newest);
  return Last + 1;
}

Region Witness::conditions() const {
  Region All;
  for (const auto &[E, Least] : Bounds)
    All.NotNegative.push_back(E - Least);
  return All;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Inputs/Kernels.h"
#include "Looped/LinearKernels.h"
#include "Select/Select.h"
#include "Simulate/KernelRunner.h"
#include "Verify/Prover.h"

#include "gtest/gtest.h"

using namespace karat;
using namespace llvm;
using Kind = LinearOp::Kind;

namespace {

/// Every form whose factor, if it has one, is an argument.
std::vector<LinearOp> variableForms() {
  std::vector<LinearOp> All{{Kind::Swap, std::nullopt, 1}};
  for (Kind What : {Kind::Add, Kind::Subtract})
    for (unsigned Bits : {0, 1, 8})
      All.push_back({What, std::nullopt, Bits});
  for (Kind What : {Kind::AddWord, Kind::SubtractWord})
    for (unsigned Bits : {8, 16, 24, 32})
      All.push_back({What, std::nullopt, Bits});
  for (unsigned Bits : {0, 8, 16, 24, 32})
    for (unsigned Bytes : {1, 2, 3, 4})
      for (Kind What : {Kind::MulAdd, Kind::MulSubtract, Kind::Multiply})
        All.push_back({What, std::nullopt, Bits, Bytes});
  return All;
}

std::string failure(const Kernel &K, unsigned Length = 0) {
  return toString(prove(K, Length).takeError());
}

void expectRight(const LinearOp &L, Goal Aim) {
  SCOPED_TRACE(L.contract().str() + " for goal " + std::to_string(int(Aim)));
  Expected<Contract> Spec = Contract::parse(L.contract().str());
  ASSERT_TRUE(bool(Spec)) << toString(Spec.takeError());
  Preferences Prefs;
  Prefs.Aim = Aim;
  Expected<Kernel> K = selectKernel(*Spec, Prefs);
  ASSERT_TRUE(bool(K)) << toString(K.takeError());
  EXPECT_EQ(failure(*K), "");
  EXPECT_EQ(toString(check(*K, 12).takeError()), "");
}

uint64_t cyclesOf(const LinearOp &L) {
  return cantFail(prove(cantFail(selectKernel(L.contract(), {})))).Price.Cycles;
}

TEST(Linear, ConstantLengths) {
  for (LinearOp L : variableForms())
    for (unsigned Length : {1, 2, 3, 4, 5, 13, 32, 66, 71})
      for (Goal Aim : {Goal::Speed, Goal::Size, Goal::Smallest}) {
        L.Length = Length;
        expectRight(L, Aim);
      }
}

TEST(Linear, ConstantFactors) {
  for (uint32_t Factor : {0U, 1U, 2U, 38U, 255U, 256U, 257U, 977U, 0x10000U,
                          121665U, 0x1000000U, 0x1000001U, 0xffffffffU})
    for (unsigned Bits : {0, 8, 16, 32})
      for (Goal Aim : {Goal::Speed, Goal::Size}) {
        for (unsigned Length : {1, 2, 7, 32})
          expectRight({Kind::MulAdd, Length, Bits, 0, Factor}, Aim);
        Kernel Loop =
            linearKernel({Kind::MulAdd, std::nullopt, Bits, 0, Factor},
                         Aim == Goal::Speed ? 4 : 2);
        EXPECT_EQ(toString(proveForUse(Loop).takeError()), "")
            << Loop.Spec.str();
      }
}

TEST(Linear, RunTimeLengths) {
  for (const LinearOp &L : variableForms())
    for (unsigned Stride : {1, 2, 4}) {
      Kernel K = linearKernel(L, Stride);
      ASSERT_EQ(toString(proveForUse(K).takeError()), "") << K.Spec.str();
      for (unsigned Length : {0, 1, 7, 258})
        ASSERT_EQ(failure(K, Length), "") << K.Spec.str() << ", n = " << Length;
    }
}

TEST(Linear, Cycles) {
  EXPECT_LE(cyclesOf({Kind::Add, 32}), 241U);
  EXPECT_LE(cyclesOf({Kind::AddWord, 32, 8}), 168U);
  EXPECT_LE(cyclesOf({Kind::MulAdd, 32, 0, 0, 38}), 385U);
  EXPECT_LE(cyclesOf({Kind::Swap, 32, 1}), 415U);
}

TEST(Linear, MutantsAreRefusedOrRight) {
  for (LinearOp L : variableForms()) {
    L.Length = 5;
    const Kernel Right = linearKernel(L, 5);
    unsigned Refused = 0;
    for (size_t At = 0; At + 1 < Right.Code.size(); ++At) {
      Kernel Wrong = Right;
      Wrong.Code[At] = {Opcode::Nop};
      if (!failure(Wrong).empty())
        ++Refused;
      else
        EXPECT_EQ(toString(check(Wrong, 60).takeError()), "")
            << L.contract().str();
    }
    EXPECT_GT(Refused, Right.Code.size() * 3 / 4) << L.contract().str();
  }
}

TEST(Linear, InPlaceForbidsReadingWhatWasWritten) {
  Kernel K = linearKernel({Kind::AddWord, 2, 8}, 2);
  // Clears byte 1 of the result first, which is harmless if it lies apart.
  K.Code.insert(K.Code.begin() + 2, {Opcode::St, 1, RegZ, 1});
  EXPECT_NE(failure(K).find("after writing the result"), std::string::npos);
  EXPECT_NE(toString(check(K, 60).takeError()), "");
  K.Spec.InPlace = false;
  EXPECT_EQ(failure(K), "");
}

TEST(Linear, ABorrowIsNoCarry) {
  Kernel K = linearKernel({Kind::Subtract, 2}, 2);
  std::get<WithCarry>(K.Spec.Meaning).Borrows = false;
  EXPECT_NE(failure(K), "");
  EXPECT_NE(toString(check(K, 60).takeError()), "");
}

TEST(Linear, BadContracts) {
  for (const char *Text :
       {"r24:u8 = r24:u8 + r22:u8, carry r20:u8",
        "[r24]:u8 = [r22]:u8 + [r20]:u8, carry r24:u1",
        "[r24]:u8 = [r22]:u8 + [r20]:u8, carry [r24]:u8",
        "[r24]:u8 = [r22+1]:u8, in place",
        "[r24]:u8 = [r22]:u8, overlap, in place",
        "[r24]:u8 <-> [r22]:u16 if r20:u1", "[r24]:u8 <-> [r24]:u8 if r20:u1",
        "[r24]:u8 <-> [r22]:u8 if r20:u8"})
    EXPECT_NE(toString(Contract::parse(Text).takeError()), "") << Text;
}

TEST(Linear, ProductInPlace) {
  Contract Product = Contract::product(8, 4, 4);
  Product.InPlace = true;
  expectSound(Product);
}

} // namespace

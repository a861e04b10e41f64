// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "AVR/Device.h"
#include "Inputs/Errors.h"

using namespace karat;

static Device device(const char *Name) {
  return llvm::cantFail(Device::find(Name));
}

TEST(Device, KnowsTheMultiplier) {
  EXPECT_TRUE(device("atmega328p").HasMultiplier);
  EXPECT_FALSE(device("attiny85").HasMultiplier);
  EXPECT_FALSE(device("attiny10").HasMultiplier);
}

TEST(Device, KnowsCallsAndReturnAddresses) {
  EXPECT_FALSE(device("atmega88").Processor.HasCall);
  EXPECT_TRUE(device("atmega328p").Processor.HasCall);
  for (const char *Small : {"attiny202", "attiny814", "atmega808", "ata5795"})
    EXPECT_FALSE(device(Small).Processor.HasCall) << Small;
  for (const char *Large :
       {"attiny1614", "atxmega8e5", "avr16dd20", "avrxmega3"})
    EXPECT_TRUE(device(Large).Processor.HasCall) << Large;
  EXPECT_FALSE(device("atmega1284p").Processor.LongPC);
  EXPECT_TRUE(device("atmega2560").Processor.LongPC);
  EXPECT_FALSE(device("atxmega64a1").Processor.LongPC);
  EXPECT_TRUE(device("atxmega128a1").Processor.LongPC);
}

TEST(Device, KnowsFamilies) {
  EXPECT_EQ(device("atmega2560").Processor.Family, CoreFamily::Classic);
  EXPECT_EQ(device("avr51").Processor.Family, CoreFamily::Classic);
  EXPECT_EQ(device("atxmega32a4u").Processor.Family, CoreFamily::XMega);
  EXPECT_EQ(device("atmega4809").Processor.Family, CoreFamily::XT);
}

TEST(Device, KnowsMemories) {
  auto Sizes = [](const char *Name) {
    return std::pair(device(Name).FlashBytes / 1024, device(Name).RAMBytes);
  };
  EXPECT_EQ(Sizes("atmega88"), std::pair(8U, 1024U));
  EXPECT_EQ(Sizes("atmega328p"), std::pair(32U, 2048U));
  EXPECT_EQ(Sizes("atmega32u4"), std::pair(32U, 2560U));
  EXPECT_EQ(Sizes("atxmega128a1"), std::pair(136U, 8192U));
  EXPECT_EQ(Sizes("atmega4809"), std::pair(48U, 6144U));
  EXPECT_EQ(Sizes("atmega808"), std::pair(8U, 1024U));
  EXPECT_EQ(Sizes("attiny1614"), std::pair(16U, 2048U));
  EXPECT_EQ(Sizes("avr128da28"), std::pair(128U, 16384U));
  EXPECT_EQ(Sizes("avr4"), std::pair(8U, 0U));
  EXPECT_EQ(Sizes("avr5"), std::pair(0U, 0U));
  EXPECT_EQ(Sizes("avrxmega3"), std::pair(0U, 0U));
}

TEST(Device, SuggestsAName) {
  EXPECT_TRUE(failsWith(Device::find("ATmega328P"), "mean 'atmega328p'"));
  EXPECT_TRUE(failsWith(Device::find("pentium"), "unknown device 'pentium'"));
}

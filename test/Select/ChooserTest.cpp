// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Select/Chooser.h"

#include <gtest/gtest.h>

using namespace karat;
using Picks = std::vector<unsigned>;

/// A site with a tailored routine of its own, or the general routine 0.
static Choices site(unsigned Tailored, uint64_t Saving) {
  return {{100 - Saving, {Tailored}, 0}, {100, {0}, 1}};
}

TEST(Chooser, SharesWhatNoSiteCouldPayForAlone) {
  EXPECT_EQ(choose({site(1, 5), site(2, 5), site(3, 5)}, {80, 50, 50, 50}),
            (Picks{1, 1, 1}));
}

TEST(Chooser, TailorsWhereSitesTogetherRepayIt) {
  EXPECT_EQ(choose({site(1, 30), site(2, 5), site(1, 30), site(3, 5)},
                   {80, 50, 50, 50}),
            (Picks{0, 1, 0, 1}));
}

TEST(Chooser, GivesUpSpeedToMeetABudget) {
  Choices Site = {{10, {}, 0, 90}, {500, {0}, 1, 0}, {90000, {}, 2, 0}};
  auto Within = [&](unsigned Budget) {
    return chooseWithin({Site, Site}, {50}, {50}, Budget);
  };
  EXPECT_EQ(Within(180), (Picks{0, 0}));
  EXPECT_EQ(Within(100), (Picks{1, 1}));
  EXPECT_EQ(Within(49), (Picks{2, 2}));
}

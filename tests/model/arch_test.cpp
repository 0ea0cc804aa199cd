#include "model/arch.h"

#include <gtest/gtest.h>

#include "model/evidence.h"

namespace bankscope {
namespace {

TEST(Arch, AnswersToTheNamesPeopleUse) {
  for (const char* name : {"sm_90", "SM90", "9.0", "compute_90", "H100", "h200", "Hopper", "sm_90a"}) {
    EXPECT_EQ(archNamed(name).value().capability, (Capability{9, 0})) << name;
  }
  EXPECT_EQ(archNamed("RTX 4090").value().capability, (Capability{8, 9}));
  EXPECT_EQ(archNamed("sm_10").value().capability, (Capability{1, 0}));
  EXPECT_EQ(archNamed("sm_100").value().capability, (Capability{10, 0}));
  EXPECT_TRUE(archNamed("sm_90a").value().specific);
}

TEST(Arch, AnswersToWhatNvidiaSmiPrints) {
  const std::vector<std::pair<std::string, std::string>> cards{{"NVIDIA H100 80GB HBM3", "9.0"},
                                                               {"NVIDIA H100 PCIe", "9.0"},
                                                               {"NVIDIA GH200 480GB", "9.0"},
                                                               {"NVIDIA H20", "9.0"},
                                                               {"NVIDIA A100-SXM4-40GB", "8.0"},
                                                               {"NVIDIA A100 80GB PCIe MIG 1g.10gb", "8.0"},
                                                               {"NVIDIA A10G", "8.6"},
                                                               {"Tesla T4", "7.5"},
                                                               {"Tesla V100-SXM2-16GB", "7.0"},
                                                               {"Tesla P100-PCIE-16GB", "6.0"},
                                                               {"Tesla K40c", "3.5"},
                                                               {"NVIDIA GeForce GTX 1660 SUPER", "7.5"},
                                                               {"NVIDIA GeForce GTX 1050 Ti with Max-Q Design", "6.1"},
                                                               {"NVIDIA GeForce RTX 2050", "8.6"},
                                                               {"NVIDIA GeForce RTX 3050 Ti Laptop GPU", "8.6"},
                                                               {"NVIDIA GeForce RTX 4070 Ti SUPER", "8.9"},
                                                               {"NVIDIA GeForce RTX 5090", "12.0"},
                                                               {"NVIDIA TITAN RTX", "7.5"},
                                                               {"Quadro RTX 6000", "7.5"},
                                                               {"NVIDIA RTX A6000", "8.6"},
                                                               {"NVIDIA RTX 6000 Ada Generation", "8.9"},
                                                               {"NVIDIA RTX PRO 6000 Blackwell Server Edition", "12.0"},
                                                               {"NVIDIA L40S", "8.9"},
                                                               {"NVIDIA B200", "10.0"},
                                                               {"Orin (nvgpu)", "8.7"}};
  for (const auto& [name, capability] : cards) EXPECT_EQ(archNamed(name), archNamed(capability)) << name;
}

TEST(Arch, RefusesOtherNames) {
  for (const char* name :
       {"", "NVIDIA", "RTX 6000", "AMD Instinct MI300X", "a", "sm_40", "sm_75a", "H10", "H100, H200"})
    EXPECT_FALSE(archNamed(name)) << name;
}

TEST(Arch, OnlyKeplerHasABankMode) {
  EXPECT_EQ(withBankBytes(archNamed("K40").value(), 8).bankOf(8), 1);
  EXPECT_EQ(withBankBytes(defaultArch(), 8).bankOf(8), 2);
}

TEST(Arch, EvidenceDependsOnTheWidthWhereOnlyTheGuideSpeaks) {
  EXPECT_EQ(evidenceFor(Op::LdmatrixX4, 16, defaultArch()), Evidence::Verified);
  EXPECT_EQ(evidenceFor(Op::Load, 16, archNamed("A100").value()), Evidence::Reported);
  EXPECT_EQ(evidenceFor(Op::Store, 4, archNamed("B200").value()), Evidence::Documented);
  EXPECT_EQ(evidenceFor(Op::Store, 8, archNamed("B200").value()), Evidence::Assumed);
  EXPECT_EQ(evidenceFor(Op::Atomic, 4, archNamed("B200").value()), Evidence::Assumed);
  EXPECT_EQ(evidenceFor(Op::Load, 8, archNamed("K40").value()), Evidence::Documented);
}

}  // namespace
}  // namespace bankscope

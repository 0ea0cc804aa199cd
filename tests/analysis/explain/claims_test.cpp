// Reads each sentence back as a user would, and checks what it claims against the request's addresses.

#include <algorithm>
#include <numeric>
#include <ranges>
#include <regex>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "analysis/explain/explain.h"
#include "analysis/explain/phrases.h"
#include "model/cost.h"
#include "support/records.h"

namespace bankscope {
namespace {

int numberIn(const std::string& word) {
  const std::vector<std::string> names{"no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"};
  const auto name = std::ranges::find(names, word);
  return name == names.end() ? std::stoi(word) : static_cast<int>(name - names.begin());
}

struct Case {
  Request request;
  Arch arch;
  SharedArray array;
  Schedule schedule = scheduleOf(request, arch);
  Cost cost = costOf(request, arch);
  Explanation said = explain(request, schedule, arch, &array);

  /// How many different stretches of this many bytes the cited lanes want.
  int cited(int bytes) const {
    std::set<Address> stretches;
    for (int lane : LanesOf(said.citedLanes)) stretches.insert(request.address[lane] / bytes);
    return static_cast<int>(stretches.size());
  }
  /// The lanes of the cited run or phase, or else of the warp, are this many bytes apart.
  bool hasStride(int bytes) const {
    const int width = schedule.rules.phaseLanes;
    LaneMask among = said.citedLanes == 0 ? allLanes : laneRun(lowestLane(said.citedLanes) / width * width, width);
    if (said.reason.find("From lane") != std::string::npos) {
      among = laneRun(lowestLane(said.citedLanes), highestLane(said.citedLanes) - lowestLane(said.citedLanes) + 1);
    }
    const int first = lowestLane(among & request.active);
    return std::ranges::all_of(std::views::iota(0, warpLanes), [&](int lane) {
      return !hasLane(among & request.active, lane) ||
             std::abs(std::int64_t{request.address[lane]} - request.address[first]) == bytes * (lane - first);
    });
  }
  bool lanesMeetInABank() const {
    const int width = schedule.rules.phaseLanes / (schedule.rules.staggered ? 2 : 1);
    std::set<std::pair<int, int>> taken;
    for (int lane : LanesOf(request.active)) taken.emplace(lane / width, arch.bankOf(request.address[lane]));
    return std::ssize(taken) < laneCount(request.active);
  }
  bool matchesAcross(int distance) const {
    return std::ranges::none_of(std::views::iota(0, warpLanes),
                                [&](int lane) { return differ(lane, lane ^ distance); });
  }
  bool differ(int lane, int other) const {
    return hasLane(request.active, lane) && hasLane(request.active, other) &&
           request.address[lane] != request.address[other];
  }
};

/// The numbers that a claim's pattern captured.
using Numbers = std::vector<int>;

struct Claim {
  std::regex pattern;
  std::function<bool(const Case&, const Numbers&)> holds;
};

Claim claim(const char* pattern, std::function<bool(const Case&, const Numbers&)> holds) {
  return {std::regex(pattern), std::move(holds)};
}

std::vector<Claim> claimsAboutWords() {
  return {
      claim(R"(want (\w+) different words of)",
            [](auto& c, auto& n) {
              return c.cited(c.arch.bankBytes) == n[0] && n[0] == c.cost.ways - (c.schedule.rules.staggered ? 1 : 0);
            }),
      claim(R"(in (\w+) different 256-byte rows)", [](auto& c, auto& n) { return c.cited(256) == n[0]; }),
      claim(R"(want (\w+) words of bank)", [](auto& c, auto& n) { return c.cited(c.arch.bankBytes) == n[0]; }),
      claim("the same word", [](auto& c, auto&) { return c.cited(c.arch.bankBytes) == 1; }),
      claim("parts of the same word", [](auto& c, auto&) { return c.cited(1) > 1; }),
      claim("one write wins", [](auto& c, auto&) { return c.cited(1) == 1; }),
      claim("within one 256-byte row", [](auto& c, auto&) { return c.cited(256) == 1; }),
      claim(R"(banks? (\d+))", [](auto& c, auto& n) { return c.said.citedBank == n[0]; }),
      claim(R"(banks (\d+) (?:and|to) (\d+))",
            [](auto& c, auto& n) { return (n[1] - n[0] + 1) * c.arch.bankBytes == c.request.bytes; }),
      claim("to itself|no lane meets another", [](auto& c, auto&) { return !c.lanesMeetInABank(); }),
      claim(R"(Each of the (\d+))", [](auto& c, auto& n) { return laneCount(c.request.active) == n[0]; }),
      claim(R"(Only lane (\d+))", [](auto& c, auto& n) { return c.request.active == laneBit(n[0]); }),
      claim("No bank |is free", [](auto& c, auto&) { return c.cost.conflicts == 0; }),
      claim("switched off", [](auto& c, auto&) { return servedLanes(c.request) == 0; }),
  };
}

std::vector<Claim> claimsAboutStrides() {
  return {
      claim(R"((?:lane is|pitch of|size of) (\d+) words)",
            [](auto& c, auto& n) { return c.hasStride(n[0] * c.arch.bankBytes); }),
      claim(R"((?:lane is|pitch of|size of) (\d+) × (\d+) bytes)",
            [](auto& c, auto& n) { return c.hasStride(n[0] * n[1]); }),
      claim(R"(From lane (\d+) to lane (\d+))",
            [](auto& c, auto& n) {
              return lowestLane(c.said.citedLanes) == n[0] && highestLane(c.said.citedLanes) == n[1];
            }),
      claim("down a column", [](auto& c, auto&) { return c.hasStride(c.array.extents[1] * c.array.elementBytes); }),
      claim(R"((\d+) (?:words|× \d+ bytes)(?:, which)? shares a factor of (\d+) with the (\d+))",
            [](auto&, auto& n) { return std::gcd(n[0], n[2]) == n[1]; }),
      claim(R"((\d+) (?:words|× \d+ bytes)(?:, which)? shares no factor with the (\d+))",
            [](auto&, auto& n) { return std::gcd(n[0], n[1]) == 1; }),
      claim(R"((\d+) (?:words|× \d+ bytes)(?:, which)? is a multiple of the (\d+))",
            [](auto&, auto& n) { return n[0] % n[1] == 0; }),
      claim(R"(the (\d+) banks)", [](auto& c, auto& n) { return c.arch.banks == n[0]; }),
      claim(R"(the (\d+) × (\d+) bytes across)", [](auto& c, auto& n) { return c.arch.rowBytes() == n[0] * n[1]; }),
      claim(R"(pitch of (\d+) elements?, a\[(\d+)\]\[(\d+)\] and a\[(\d+)\]\[(\d+)\] lie (\d+) words apart)",
            [](auto& c, auto& n) {
              const auto word = [&](int row, int column) {
                return (row * n[0] + column) * c.request.bytes / c.arch.bankBytes;
              };
              return std::abs(word(n[1], n[2]) - word(n[3], n[4])) == n[5] && n[5] % c.arch.banks == 0;
            }),
  };
}

std::vector<Claim> claimsAboutPhases() {
  return {
      claim(R"((\w+) phases? of (\d+) lanes)",
            [](auto& c, auto& n) { return std::ssize(c.schedule.phases) == n[0] && n[0] * n[1] == warpLanes; }),
      claim(R"(finds lane \^ (\d))", [](auto& c, auto& n) { return c.matchesAcross(n[0]); }),
      claim("paired phase|would pair", [](auto& c, auto&) { return c.matchesAcross(1) || c.matchesAcross(2); }),
      claim(R"(lane (\d+) differs from lane (\d+), and lane (\d+) from lane (\d+))",
            [](auto& c, auto& n) {
              return c.differ(n[0], n[1]) && c.differ(n[2], n[3]) && (n[0] ^ n[1]) == 1 && (n[2] ^ n[3]) == 2;
            }),
      claim("in one phase|in one paired phase|one matrix",
            [](auto& c, auto&) {
              const int width = c.schedule.rules.phaseLanes;
              return lowestLane(c.said.citedLanes) / width == highestLane(c.said.citedLanes) / width;
            }),
      claim(R"(each of its (\w+) matrices)", [](auto& c, auto& n) { return matricesOf(c.request.op) == n[0]; }),
      claim("every pass twice", [](auto& c, auto&) { return c.request.op == Op::AtomicCas; }),
      claim("Atomics", [](auto& c, auto&) { return groupOf(c.request.op) == OpGroup::Atomic; }),
      claim(R"((\d)\.x)", [](auto& c, auto& n) { return c.arch.capability.majorVersion == n[0]; }),
  };
}

/// What is false in a case's explanation; empty if nothing is.
std::string falsehoodIn(const Case& c) {
  static const std::vector<std::vector<Claim>> claims{claimsAboutWords(), claimsAboutStrides(), claimsAboutPhases()};
  const std::string& reason = c.said.reason;
  if ((c.said.citedLanes & ~servedLanes(c.request)) != 0) return "cites a lane that is not served: " + reason;
  for (int lane : LanesOf(c.said.citedBank ? c.said.citedLanes : 0)) {
    if (c.arch.bankOf(c.request.address[lane]) != c.said.citedBank) return "cites a lane of another bank: " + reason;
  }
  bool checked = false;
  for (const Claim& each : claims | std::views::join) {
    std::smatch match;
    if (!std::regex_search(reason, match, each.pattern)) continue;
    Numbers numbers;
    for (std::size_t group = 1; group < match.size(); ++group) numbers.push_back(numberIn(match[group]));
    if (!each.holds(c, numbers)) return "\"" + match.str() + "\" is false in: " + reason;
    checked = true;
  }
  return checked ? "" : "makes no claim that is checked: " + reason;
}

TEST(Claims, EveryClaimIsTrueOfItsRequest) {
  const std::vector<Arch> archs{*archNamed("sm_90"), *archNamed("sm_90"), *archNamed("sm_13"),
                                *archNamed("sm_20"), *archNamed("sm_35"), withBankBytes(*archNamed("sm_35"), 8)};
  EXPECT_TRUE(rc::check([&] {
    const auto below = [](int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); };
    const int run = 1 << below(6);
    const int inner = below(2) == 0 ? below(3) : below(66);
    const int outer = below(2) == 0 ? inner * run : below(66);
    const int start = below(40);
    const auto noise = *rc::gen::resize(100, rc::gen::arbitrary<LaneMask>());
    const LaneMask active = *rc::gen::element(allLanes, allLanes, noise, laneRun(0, below(33)), laneBit(below(32)));
    const auto pitch = static_cast<std::uint32_t>(below(2) == 0 ? std::max(inner, 1) : 17);
    const auto index = [&](int lane) {
      return hasLane(active, lane) ? start + lane % run * inner + lane / run * outer : -1;
    };
    for (const Arch& arch : archs) {
      const Op op = below(2) == 0 ? Op::Load : *rc::gen::elementOf(allOps);
      const int bytes = widthsOf(op)[below(static_cast<int>(widthsOf(op).size()))];
      if (whyUnavailable(op, bytes, arch)) continue;
      const SharedArray array{.name = "a", .elementBytes = static_cast<std::uint32_t>(bytes), .extents = {999, pitch}};
      RC_ASSERT(falsehoodIn({test::requestOf(op, bytes, index), arch, array}) == "");
    }
  }));
}

TEST(Claims, HoldForRequestsThatAnH100Measured) {
  const std::vector<test::Record>& records = test::h100Records();
  for (std::size_t i = 0; i < records.size(); i += 16) {
    const test::Record& record = records[i];
    const Case c{record.request, defaultArch(), {.name = "a", .implicit = true}};
    EXPECT_EQ(falsehoodIn(c), "") << record.id;
    EXPECT_NE(c.said.verdict.find(std::to_string(record.wavefronts) + " wavefront"), std::string::npos) << record.id;
    EXPECT_EQ(c.said.verdict.starts_with("No conflict"), record.conflicts == 0) << record.id;
  }
}

TEST(Claims, ListsOfLanesNameTheirMask) {
  using explaining::lanesPhrase;
  EXPECT_EQ(lanesPhrase(0b11), "Lanes 0 and 1");
  EXPECT_EQ(lanesPhrase(0xFF00), "Lanes 8 to 15");
  EXPECT_EQ(lanesPhrase(0xAAAAAAAA), "Lanes 1, 3, 5, … 31");
  EXPECT_EQ(lanesPhrase(0b1110110101), "Lanes 0, 2, 4, 5 and three more");
}

}  // namespace
}  // namespace bankscope

// The sample is a talk with the probe of release 1.0 on an H100: its greeting, then questions and answers in turn.

#include "protocol.h"

#include <sstream>

#include <gmock/gmock.h>

#include "support/files.h"
#include "support/records.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;

std::vector<std::string> sampleLines() {
  std::istringstream text(contentsOf(dataPath("formats/probe-1.jsonl")));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

TEST(Protocol, EachLineOfVersionOneIsWrittenAsItIsRead) {
  const std::vector<std::string> lines = sampleLines();
  ASSERT_EQ(lines.size(), 7);
  EXPECT_EQ(protocol::greeting(), lines[0]);
  for (std::size_t i = 1; i < lines.size(); i += 2) {
    EXPECT_EQ(protocol::lineOf(protocol::questionIn(lines[i]).value()), lines[i]);
    EXPECT_EQ(protocol::lineOf(protocol::answerIn(lines[i + 1]).value()), lines[i + 1]);
  }
}

TEST(Protocol, VersionOneMeansThis) {
  const std::vector<std::string> lines = sampleLines();
  EXPECT_EQ(protocol::versionIn(lines[0]), 1);

  EXPECT_TRUE(std::holds_alternative<protocol::ListDevices>(protocol::questionIn(lines[1]).value()));
  EXPECT_EQ(std::get<std::vector<Device>>(protocol::answerIn(lines[2]).value()),
            (std::vector<Device>{{0, "NVIDIA H100 80GB HBM3", {9, 0}, 227 * 1024, "13.0"}}));

  const auto question = std::get<protocol::Measure>(protocol::questionIn(lines[3]).value());
  EXPECT_EQ(question.requests.at(0), requestOf(Op::Load, 4, [](int lane) { return lane < 4 ? lane * 32 : -1; }));
  const std::vector<TimingResult> timings = std::get<protocol::Timings>(protocol::answerIn(lines[4]).value()).timings;
  EXPECT_NEAR(timings.at(0).value().cycles, 4, 0.05);
  EXPECT_GT(timings.at(0).value().latency.value(), 8);
  EXPECT_EQ(timings.at(1).value().latency, std::nullopt);
  EXPECT_THAT(timings.at(2).error(), HasSubstr("misaligned"));

  EXPECT_EQ(std::get<protocol::Failure>(protocol::answerIn(lines[6]).value()).code,
            protocol::Failure::Code::NoSuchDevice);
}

}  // namespace
}  // namespace bankscope::test

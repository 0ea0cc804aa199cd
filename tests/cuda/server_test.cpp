#include <sstream>

#include <gmock/gmock.h>

#include "stand_in_gpus.h"
#include "support/records.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;

std::string transcript(StandInGpus& gpus, const std::string& questions) {
  std::istringstream input(questions);
  std::ostringstream output;
  probe::serve(input, output, gpus);
  return output.str();
}

std::vector<TimingResult> readingsOf(StandInGpus& gpus, std::vector<Request> requests, int device = 0) {
  const std::string lines = transcript(gpus, protocol::lineOf(protocol::Measure{device, std::move(requests)}));
  return std::get<protocol::Timings>(protocol::answerIn(lines.substr(lines.find('\n'))).value()).timings;
}

std::string question(const std::string& op, const std::string& firstLanes, int nulls) {
  std::string lanes = firstLanes;
  for (int i = 0; i < nulls; ++i) lanes += ",null";
  return R"({"ask":"measure","device":0,"requests":[{"op":")" + op + R"(","bytes":4,"lanes":[)" + lanes + "]}]}\n";
}

Request consecutive(Op op, int bytes) {
  return requestOf(op, bytes, [](int lane) { return lane; });
}

TEST(Server, TimesACopyFromItsSourcesUnlessTheyLieFarApart) {
  const auto copyFrom = [](std::uint32_t last) {
    Request copy = consecutive(Op::CpAsync, 16);
    CopySource source{.lanes = allLanes};
    source.offset.back() = last;
    copy.source = std::make_shared<const CopySource>(source);
    return copy;
  };
  StandInGpus gpus;
  const auto readings = readingsOf(gpus, {copyFrom(4096), consecutive(Op::CpAsync, 16), copyFrom(2'000'000'000)});
  EXPECT_TRUE(readings[0].value().isFromSources);
  EXPECT_FALSE(readings[1].value().isFromSources);
  EXPECT_THAT(readings[2].error(), HasSubstr("MiB apart"));
}

constexpr auto jobLines = R"({"ask":"keep","part":0,"hex":"7f45"}
{"ask":"keep","part":1,"hex":"00ff"}
{"ask":"keep","part":0,"hex":"4c46"}
{"ask":"run","device":0,"buffers":[{"bytes":512,"origin":256,"data":1},{"variable":"w","random":["float",4]}],)"
                          R"("kernels":[{"code":0,"symbol":"k","grid":[4,1,1],"block":[32,1,1],"dynamic_bytes":0,)"
                          R"("parameters":["0000000000000000"],"pointers":[[0,0,0]]}]}
)";

TEST(Server, RunsAJobOnThePartsThatItHasKept) {
  StandInGpus gpus;
  const std::string lines = transcript(gpus, jobLines);
  EXPECT_EQ(gpus.parts, (probe::Parts{{0, "\177ELF"}, {1, std::string("\0\xff", 2)}}));
  const auto samples = std::get<GridSamples>(protocol::answerIn(lines.substr(lines.rfind("\n{"))).value());
  EXPECT_THAT(samples.kernels.at(0).microseconds, testing::AllOf(testing::SizeIs(15), testing::Each(300)));
  // Only what the kernel writes is restored before each round.
  EXPECT_EQ(gpus.restored[1], gpus.restored[0] + 15);
}

TEST(Server, RefusesAJobThatIsNotWhole) {
  StandInGpus gpus;
  for (const auto& [right, wrong] : {std::pair("[0,0,0]", "[0,4,0]"),
                                     {"[0,0,0]", "[0,0,2]"},
                                     {"\"code\":0", "\"code\":5"},
                                     {"\"origin\":256", "\"origin\":512"},
                                     {"4c46", "4c4"},
                                     {"\"float\",4", "\"float\",3"}}) {
    std::string lines = jobLines;
    lines.replace(lines.find(right), std::string_view(right).size(), wrong);
    EXPECT_THAT(transcript(gpus, lines), HasSubstr("bad-question")) << wrong;
  }
}

TEST(Server, EndsAfterAKernelThatDoesNot) {
  StandInGpus gpus;
  gpus.kernels = StandInGpus::Kernels::NeverEnd;
  EXPECT_THAT(transcript(gpus, jobLines + std::string(R"({"ask":"devices"})")),
              testing::AllOf(HasSubstr("kernel-timeout"), testing::Not(HasSubstr("devices"))));
}

TEST(Server, GreetsAndAnswersEachLine) {
  StandInGpus gpus;
  gpus.list.pop_back();
  const std::string device =
      R"({"index":0,"name":"Stand-in GPU","capability":[9,0],"shared_bytes":232448,"driver":"13.0",)"
      R"("multiprocessors":100})";
  EXPECT_EQ(transcript(gpus, "{\"ask\":\"devices\"}\r\n\n" + question("load", "0,128", 30) +
                                 question("store", "2", 31) + R"({"ask":"measure","device":1,"requests":[]})"),
            R"({"bankscope_probe":1}
{"devices":[)" + device +
                R"(]}
{"device":)" + device +
                R"(,"readings":[{"cycles":2.01,"spread":0.02,"latency":33.0}]}
{"device":)" + device +
                R"(,"readings":[{"refused":"lane 0 is misaligned: address 2 is not a multiple of 4 bytes"}]}
{"error":{"code":"no-such-device","message":"there is no GPU 1: the last is GPU 0, Stand-in GPU"}}
)");
}

TEST(Server, AMalformedQuestionLaunchesNothingAndTheNextIsAnswered) {
  for (const std::string& bad :
       {std::string("hello\n"), std::string("[]\n"), std::string("{\"ask\":\"more\"}\n"), question("load", "0", 30),
        question("fetch", "0", 31), question("load", "-4", 31), question("load", "0.5", 31),
        question("load", "4294967296", 31), std::string(100'000, '[') + std::string(100'000, ']') + '\n'}) {
    StandInGpus gpus;
    EXPECT_THAT(transcript(gpus, bad + R"({"ask":"devices"})"),
                testing::AllOf(HasSubstr("bad-question"), HasSubstr("Stand-in GPU")))
        << bad.substr(0, 100);
    EXPECT_TRUE(gpus.launched.empty());
  }
}

TEST(Server, RefusesWhatIsPastItsLimits) {
  StandInGpus gpus;
  EXPECT_THAT(transcript(gpus, std::string(protocol::longestLine + 1, ' ')), HasSubstr("longer than 4 MiB"));
  EXPECT_THAT(transcript(gpus, protocol::lineOf(protocol::Measure{0, std::vector<Request>(4097)})),
              HasSubstr("at most 4096"));
}

TEST(Server, LaunchesOnlyWhatTheGpuCanIssue) {
  StandInGpus gpus;
  const Request lastWord = requestOf(Op::Load, 4, [](int) { return 16383; });
  const std::vector<TimingResult> timings =
      readingsOf(gpus,
                 {lastWord, requestOf(Op::Load, 4, [](int) { return 16384; }), consecutive(Op::StmatrixX4, 16),
                  consecutive(Op::Load, 3), Request{.bytes = 0},
                  requestOf(Op::LdmatrixX2, 16, [](int lane) { return lane == 15 ? -1 : lane; }), Request{}},
                 1);
  EXPECT_EQ(gpus.launched, std::vector{lastWord});
  EXPECT_THAT(timings[1].error(), HasSubstr("past the 65536 bytes"));
  EXPECT_THAT(timings[2].error(), HasSubstr("needs compute capability 9.0"));
  EXPECT_THAT(timings[3].error(), HasSubstr("not 3"));
  EXPECT_THAT(timings[4].error(), HasSubstr("not 0"));
  EXPECT_THAT(timings[5].error(), HasSubstr("first 16 lanes"));
  EXPECT_EQ(timings[6].value().cycles, 0);
}

TEST(Server, SaysWhenItsOwnBuildLacksAnInstruction) {
  StandInGpus gpus;
  gpus.newestCode = {7, 0};
  EXPECT_THAT(readingsOf(gpus, {consecutive(Op::LdmatrixX4, 16)}, 1)[0].error(), HasSubstr("ARCHITECTURES=75"));
}

TEST(Server, RetriesOnABusyGpuAndThenFlagsTheResult) {
  StandInGpus gpus;
  gpus.busyCalls = 3;
  EXPECT_FALSE(readingsOf(gpus, {consecutive(Op::Load, 4)})[0].value().busy);
  EXPECT_EQ(gpus.launched.size(), 4);

  gpus.busyCalls = 4;
  const Timing timing = readingsOf(gpus, {consecutive(Op::Load, 4)})[0].value();
  EXPECT_TRUE(timing.busy);
  EXPECT_NEAR(timing.spread, 50, 0.1);
}

}  // namespace
}  // namespace bankscope::test

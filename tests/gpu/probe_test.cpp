#include "gpu/probe.h"

#include <thread>

#include <gmock/gmock.h>

#include "gpu/support/probes.h"

namespace bankscope::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

struct Misbehaviour {
  const char* name;
  const char* script;
  const char* message;
  bool hangs = false;
};

class FaultyProbe : public testing::TestWithParam<Misbehaviour> {};

TEST_P(FaultyProbe, GivesAClearMessageLeavesNoProcessAndTheNextCallWorks) {
  const ScriptedProbe script(GetParam().script);
  Probe probe(script.command(), GetParam().hangs ? ProbeTimeouts{1s, 1s} : ProbeTimeouts{});
  const protocol::Measure question{0, {Request{.active = 1}}};
  const auto failed = probe.time(question);
  ASSERT_FALSE(failed);
  EXPECT_THAT(failed.error().cause, HasSubstr(GetParam().message));
  EXPECT_FALSE(failed.error().advice.empty());
  EXPECT_FALSE(script.leftProcesses());

  script.rewrite("standIn");
  EXPECT_TRUE(probe.time(question));
}

INSTANTIATE_TEST_SUITE_P(
    All, FaultyProbe,
    testing::Values(
        Misbehaviour{"EndsAtOnce", "echo 'Permission denied (publickey).' >&2; exit 255",
                     "ended with status 255 after printing \"Permission denied (publickey).\""},
        Misbehaviour{"EndsAndLeavesAChild", "sleep 600 & exit 0", "ended with status 0"},
        Misbehaviour{"DiesOnAQuestion", "greet; read -r q; kill -KILL $$", "killed by signal 9"},
        Misbehaviour{"DiesInMidAnswer", R"(greet; read -r q; printf '{"device":')", "ended with status 0"},
        Misbehaviour{"HangsAtOnce", "trap '' TERM; sleep 600", "no answer within 1 s", true},
        Misbehaviour{"HangsOnAQuestion", "greet; sleep 600", "no answer within 1 s", true},
        Misbehaviour{"AsksForAPassword", "printf 'Password: '; sleep 600", "\"Password:\"", true},
        Misbehaviour{"PrintsOnlyABanner", "echo 'Welcome to gpu-7'; sleep 600", "\"Welcome to gpu-7\"", true},
        Misbehaviour{"FloodsWithLines", "yes", "printed \"y\", which is not its protocol"},
        Misbehaviour{"FloodsWithOneLine", "cat /dev/zero", "not its protocol"},
        Misbehaviour{"AnswersGarbage", R"(greet; printf '\033[2J\377\n'; sleep 600)", "\"\uFFFD[2J\uFFFD\""},
        Misbehaviour{"AnswersAnotherQuestion", R"(greet; echo '{"devices":[]}'; sleep 600)", "not its protocol"},
        Misbehaviour{"AnswersTooLittle",
                     R"(greet; echo '{"device":{"index":0,"name":"x","capability":[9,0],)"
                     R"("shared_bytes":1,"driver":"13.0"},"readings":[]}'; sleep 600)",
                     "not its protocol"},
        Misbehaviour{"IsOfAnotherVersion", R"(echo '{"bankscope_probe":2}'; sleep 600)", "version 2 of the protocol"},
        Misbehaviour{"MeetsAGpuFault",
                     R"(greet; echo '{"error":{"code":"gpu-fault","message":"fell off"}}'; sleep 600)", "fell off"}),
    [](const auto& each) { return each.param.name; });

TEST(Probe, SaysWhichIsMissing) {
  EXPECT_EQ(Probe("no-such-probe --flag").devices().error().title, "No probe");
  EXPECT_EQ(Probe(standInProbe("no-gpu")).devices().error().title, "No NVIDIA GPU");
  const ScriptedProbe script(R"(greet; echo '{"error":{"code":"no-driver","message":"none"}}')");
  EXPECT_THAT(Probe(script.command()).devices().error().advice, HasSubstr("Install NVIDIA's driver"));
}

TEST(Probe, SkipsALoginBannerAndTellsOfIt) {
  const ScriptedProbe script(R"(printf '\r\nWelcome {friend}\r\nLast login: today'; standIn)");
  Probe probe(script.command());
  EXPECT_EQ(probe.devices().value().size(), 2);
  EXPECT_EQ(probe.banner(), "Welcome {friend}");
}

TEST(Probe, StaysWarmAndEndsWithItsClient) {
  const ScriptedProbe script("standIn");
  {
    Probe probe(script.command());
    EXPECT_TRUE(probe.devices());
    EXPECT_TRUE(probe.devices());
    EXPECT_EQ(script.starts(), 1);
  }
  EXPECT_FALSE(script.leftProcesses());
}

TEST(Probe, IsStartedAgainIfItEndedWhileIdle) {
  const ScriptedProbe script("head -n 1 | " + standInProbe());
  Probe probe(script.command());
  EXPECT_TRUE(probe.devices());
  ASSERT_FALSE(script.leftProcesses());
  std::this_thread::sleep_for(100ms);
  EXPECT_TRUE(probe.devices());
  EXPECT_EQ(script.starts(), 2);
}

TEST(Probe, AStopEndsTheWait) {
  const ScriptedProbe script("greet; sleep 600");
  const std::stop_source stop;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(200ms);
    stop.request_stop();
  });
  Probe probe(script.command());
  EXPECT_EQ(probe.devices(stop.get_token()).error().title, "Cancelled");
  EXPECT_FALSE(script.leftProcesses());
}

TEST(Probe, NoShellReadsTheCommand) {
  const ScriptedProbe script(R"(printf '<%s>' "$@" >&2)");
  EXPECT_THAT(Probe(script.command() + R"( $HOME; "two words" *)").devices().error().cause,
              HasSubstr("<$HOME;><two words><*>"));
}

}  // namespace
}  // namespace bankscope::test

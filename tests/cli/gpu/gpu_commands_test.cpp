#include <fstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "gpu/saved_measurements.h"
#include "gpu/support/plans.h"
#include "gpu/support/probes.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

constexpr auto device = R"({"index":0,"name":"Stand-in GPU","capability":[9,0],"shared_bytes":232448,"driver":"13.0",)"
                        R"("multiprocessors":100})";

CommandResult onGpu(std::vector<std::string> arguments, const QString& mode = {}) {
  arguments.insert(arguments.end(), {"--probe", standInProbe(mode).toStdString()});
  return runCommand(arguments);
}

TEST(MeasureCommand, JsonIsTheReportWithMeasurements) {
  const CommandResult result = onGpu({"measure", "-e", "lane * 2", "--json"});
  EXPECT_EQ(result.status, 0);
  Json expected = Json::parse(runCommand({"analyze", "-e", "lane * 2", "--json"}).out);
  const Json total = Json::parse(R"({"cycles":2.01,"spread":0.02,"agreement":"agrees"})");
  expected["device"] = Json::parse(device);
  expected["sites"][0]["measured"] = total;
  expected["sites"][0]["measured"].update({{"latency", 2.0}, {"compiled", total}});
  expected["measured"] = {{"agreement", "agrees"}, {"written", total}, {"compiled", total}};
  expected["replay"] = Json::parse(
      R"({"format":1,"fingerprint":"81d06ed0fbc14ae9","readings":[{"cycles":2.01,"spread":0.02,"latency":2.0}]})");
  EXPECT_EQ(Json::parse(result.out), expected);
  EXPECT_TRUE(replayOf(planOf("lane * 2"), savedMeasurementsIn(result.out).value()));
}

TEST(MeasureCommand, SaysInWordsWhatItMeasuredAndWhetherItAgrees) {
  EXPECT_THAT(onGpu({"measure", dataPath("kernels/transpose.cu")}).out,
              AllOf(HasSubstr("measured on Stand-in GPU"), HasSubstr("The GPU agrees at both sites."),
                    HasSubstr("measured +62.0"), HasSubstr("not the kernel's run time")));
  EXPECT_THAT(onGpu({"measure", "-e", "lane / 8", "--element", "float4"}, "never-pairs").out, HasSubstr("disagrees"));
  EXPECT_THAT(onGpu({"measure", "-e", "lane"}, "busy").out, HasSubstr("was busy"));
}

TEST(MeasureCommand, AnotherGpuIsNamedAndSaysWhatItLacks) {
  const CommandResult result = onGpu({"measure", "-e", "lane", "--op", "stmatrix.x4", "--device", "1", "--json"});
  EXPECT_THAT(result.err, HasSubstr("--arch sm_75"));
  const Json site = Json::parse(result.out)["sites"][0];
  EXPECT_TRUE(site["measured"].is_null());
  EXPECT_THAT(site["not_measured"], HasSubstr("needs compute capability 9.0"));
}

TEST(MeasureCommand, PatternsGetPredictsLines) {
  const QTemporaryDir folder;
  const std::string path = folder.filePath("patterns.jsonl").toStdString();
  std::ofstream(path) << R"({"id":"one-bank","op":"load","bytes":4,"lanes":[)"
                      << "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,128,null]}";
  EXPECT_EQ(onGpu({"measure", path}).out,
            R"({"id":"one-bank","wavefronts":2,"conflicts":1,"ways":2,"cycles":2,"latency":2,)"
            R"("measured":{"cycles":2.01,"spread":0.02,"agreement":"agrees","latency":2.0}})"
            "\n");
  EXPECT_EQ(onGpu({"measure", path, "--arch", "sm_1000"}).status, 2);
  EXPECT_THAT(onGpu({"measure", path, "-e", "lane"}).err, HasSubstr("not both"));
}

TEST(MeasureCommand, ExitsAsTheScriptDeserves) {
  EXPECT_EQ(onGpu({"measure", "-e", "lane / 0"}).status, 1);
  const CommandResult broken = onGpu({"measure", "-e", "lane +", "--json"}, "no-gpu");
  EXPECT_EQ(broken.status, 2);
  EXPECT_EQ(Json::parse(broken.out)["diagnostics"][0]["code"], "syntax");
}

TEST(GpuCommands, WithoutAGpuTheyExitWithThreeAndPrintNoNumber) {
  for (const std::vector<std::string>& call :
       std::vector<std::vector<std::string>>{{"measure", "-e", "lane", "--json"},
                                             {"sweep", "-e", "lane * S", "--vary", "S=1..2", "--measure"},
                                             {"devices"},
                                             {"check-gpu"}}) {
    const CommandResult result = onGpu(call, "no-gpu");
    EXPECT_EQ(result.status, 3) << call[0];
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr("finds no GPU"));
  }
  EXPECT_EQ(onGpu({"measure", "-e", "lane", "--device", "2"}).status, 3);
}

TEST(GpuCommands, ADocumentCannotNameAProbe) {
  const ScriptedProbe script("standIn");
  EXPECT_EQ(onGpu({"measure", "-e", "#pragma bankscope probe(" + script.command().toStdString() + ")\nlane"}).status,
            2);
  EXPECT_EQ(script.starts(), 0);
}

TEST(SweepCommand, PrintsCsv) {
  EXPECT_EQ(runCommand({"sweep", "-e", "lane * S", "--vary", "S=3..4"}).out,
            "S,requests,wavefronts,conflicts,cycles\n3,1,1,0,1\n4,1,4,3,4\n");
  const CommandResult result = onGpu({"sweep", "-e", "lane * (32 / S)", "--vary", "S=0..16:8", "--measure"});
  EXPECT_EQ(result.out,
            "S,requests,wavefronts,conflicts,cycles,measured_cycles\n0,,,,,\n8,1,4,3,4,4.01\n16,1,2,1,2,2.01\n");
  EXPECT_THAT(result.err, HasSubstr("error: at S = 0: "));
  EXPECT_EQ(result.status, 1);
}

TEST(SweepCommand, KeepsItsColumnsWhenNoValueCanBeMeasured) {
  EXPECT_EQ(onGpu({"sweep", "-e", "lane / 0 * S", "--vary", "S=1..1", "--measure"}).out,
            "S,requests,wavefronts,conflicts,cycles,measured_cycles\n1,,,,,\n");
}

TEST(SweepCommand, PrintsJsonThatOpensAgain) {
  const std::string out = onGpu({"sweep", "-e", "lane * S", "--vary", "S=2..2", "--measure", "--json"}).out;
  EXPECT_EQ(Json::parse(out),
            Json::parse(std::string(R"({"format":1,"name":"S","compiled_from":"estimate","device":)") + device +
                        R"(,"points":[{
    "value":2,"requests":1,"wavefronts":2,"conflicts":1,"cycles":2,
    "compiled":{"requests":1,"wavefronts":2,"conflicts":1,"cycles":2},"complete":true,"error":null,
    "measured":{"cycles":2.01,"spread":0.02,"agreement":"agrees"},
    "replay":{"format":1,"fingerprint":"81d06ed0fbc14ae9","readings":[{"cycles":2.01,"spread":0.02,"latency":2.0}]}}]})"));
  EXPECT_TRUE(replayOf(planOf("lane * 2"), savedMeasurementsIn(out).value()));
}

TEST(SweepCommand, TellsOfAWrongRangeOrName) {
  EXPECT_EQ(runCommand({"sweep", "-e", "lane * S", "--vary", "S=4..1"}).status, 2);
  EXPECT_THAT(runCommand({"sweep", "-e", "lane", "--vary", "PAD=1..2"}).err, HasSubstr("never mentions PAD"));
}

TEST(DevicesCommand, ListsEachGpu) {
  EXPECT_THAT(onGpu({"devices"}).out, AllOf(HasSubstr("Stand-in GPU"), HasSubstr("sm_75")));
  const Json json = Json::parse(onGpu({"devices", "--json"}).out);
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["devices"][0], Json::parse(device));
}

TEST(CheckGpuCommand, FailsAgainstTimingsThatBreakARule) {
  EXPECT_EQ(onGpu({"check-gpu"}).status, 0);
  EXPECT_EQ(onGpu({"check-gpu"}, "busy").status, 3);
  const CommandResult result = onGpu({"check-gpu", "--json"}, "never-pairs");
  EXPECT_EQ(result.status, 1);
  const Json json = Json::parse(result.out);
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["verdict"], "broken");
  EXPECT_EQ(json["rules"][0],
            Json::parse(R"({"name":"banks","statement":"32 banks of 4 bytes each deliver one word a cycle",
                                              "verdict":"followed","patterns":36,"departures":[]})"));
}

TEST(CheckGpuCommand, ItsReportEndsWithThePatternsThatDiffer) {
  EXPECT_THAT(onGpu({"check-gpu"}, "never-pairs").out,
              AllOf(testing::ContainsRegex("paired-loads +broken +[0-9]+/16"),
                    HasSubstr("in cycles:\n"
                              R"({"id":"paired-loads","predicted":1.0,"measured":2.01,"op":"load")")));
}

TEST(ExportCudaCommand, WritesFlagsIntoTheExpression) {
  const CommandResult result = runCommand({"export-cuda", "-e", "lane * S", "-D", "S=8", "--block", "64", "-o", "-"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, AllOf(testing::ContainsRegex("S =? ?8"), HasSubstr("block(64, 1, 1)"), HasSubstr("{8, 8}")));
}

TEST(ExportCudaCommand, NeverOverwritesItsScript) {
  const QTemporaryDir folder;
  const std::string path = folder.filePath("k.cu").toStdString();
  std::ofstream(path) << "lane";
  EXPECT_EQ(runCommand({"export-cuda", path, "-o", path}).status, 2);
  EXPECT_EQ(contentsOf(path), "lane");
  EXPECT_EQ(runCommand({"export-cuda", path, "-o", path + "/no/folder.cu"}).status, 2);
}

}  // namespace
}  // namespace bankscope::test

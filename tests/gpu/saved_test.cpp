// The samples were written by release 1.0 on an H100, and must open unchanged in every later one.

#include <gmock/gmock.h>

#include "gpu/saved_measurements.h"
#include "gpu/support/plans.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;

std::string sample(const std::string& name) { return contentsOf(dataPath("formats") / name); }

void expectCycles(const std::string& saved, const std::string& script, double cycles) {
  const std::optional<Replay> replay = replayOf(planOf(script), savedMeasurementsIn(saved).value());
  ASSERT_TRUE(replay) << script;
  EXPECT_TRUE(replay->provenance.recorded);
  EXPECT_THAT(replay->provenance.device.name, HasSubstr("H100"));
  EXPECT_NEAR(replay->written.total.measured, cycles, 0.05) << script;
}

TEST(Saved, TheOutputOfMeasureOpens) {
  expectCycles(sample("measure-1.json"), "__shared__ float a[128];\na[lane] = 0;\n__syncthreads();\na[lane * 4];", 5);
}

TEST(Saved, TheOutputOfASweepOpensButForTheValueWithAnError) {
  EXPECT_EQ(savedMeasurementsIn(sample("sweep-1.json")).value().size(), 2);
  expectCycles(sample("sweep-1.json"), "lane * 8", 8);
  expectCycles(sample("sweep-1.json"), "lane * 4", 4);
}

TEST(Saved, MeasurementsAloneOpenAndAreWrittenTheSame) {
  const std::string saved = sample("measurements-1.json");
  expectCycles(saved, "lane * 8", 8);
  expectCycles("\xEF\xBB\xBF" + saved + "\r\n", "lane * 4", 4);
  EXPECT_EQ(savedText(savedMeasurementsIn(saved).value()), saved);
}

TEST(Saved, OtherFilesAreRefused) {
  for (const char* text : {"", "lane * 2", "[1]", R"({"format":1,"sites":[]})", R"({"device":{"index":0,)",
                           R"({"format":1,"name":"S","points":[{"value":1,"cycles":1}]})"}) {
    const auto saved = savedMeasurementsIn(text);
    ASSERT_FALSE(saved) << text;
    EXPECT_THAT(saved.error(), HasSubstr("measure --json"));
  }
  std::string newer = sample("measurements-1.json");
  newer.replace(newer.rfind("\"format\":1"), 10, "\"format\":2");
  EXPECT_THAT(savedMeasurementsIn(newer).error(), HasSubstr("have format 2"));
}

}  // namespace
}  // namespace bankscope::test

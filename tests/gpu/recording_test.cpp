
#include <gmock/gmock.h>

#include "gpu/support/plans.h"
#include "lessons/catalogue.h"

namespace bankscope::test {
namespace {

TEST(Recordings, CoverEveryLessonThatACurrentGpuCanRunAndAgreeWithIt) {
  for (const Lesson& lesson : builtInLessons()) {
    const std::vector<Measurement> recording = recordingOf(QString::fromStdString(lesson.name));
    ASSERT_FALSE(recording.empty()) << lesson.name;
    for (const ReplayPlan& plan : plansToRecord(lesson)) {
      const std::optional<Replay> replay = replayOf(plan, recording);
      ASSERT_TRUE(replay) << "the requests of '" << lesson.name << "' have changed: see docs/measuring.md to record it";
      EXPECT_TRUE(replay->provenance.recorded);
      EXPECT_THAT(replay->provenance.device.name, testing::HasSubstr("H100"));
      EXPECT_LT(replay->agreement.value(), Agreement::Differs) << lesson.name;
    }
  }
}

TEST(Recordings, AnUnknownLessonHasNone) { EXPECT_TRUE(recordingOf("a teacher's own").empty()); }

}  // namespace
}  // namespace bankscope::test

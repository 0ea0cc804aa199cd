#include <gmock/gmock.h>

#include "support/files.h"
#include "window/editor/script_editor.h"
#include "window/exporting/shown_figure.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using test::WindowDriver;

io::WindowCall sgemm() { return {.file = test::dataPath("kernels/sgemm_register_tile.cu").string()}; }

std::string totalWavefronts(const WindowDriver& user) { return user.column("wavefr").back(); }

TEST(Readings, TheSwitchShowsTheChosenSiteAsCompiledAndBack) {
  WindowDriver user(sgemm());
  const Request written = user.request();
  const std::optional<SiteId> site = user.session().site();
  EXPECT_EQ(written.bytes, 4);
  // An H100 counts 2,560 + 96 wavefronts for a debug build of this kernel, and 1,280 + 96 for an optimised one.
  EXPECT_EQ(totalWavefronts(user), "2,656");

  user.click("As compiled");
  EXPECT_EQ(user.request().op, Op::Load);
  EXPECT_EQ(user.request().bytes, 16);
  EXPECT_EQ(user.session().writtenSite(), site);
  EXPECT_EQ(totalWavefronts(user), "1,376");
  EXPECT_EQ(subjectOf(user.session()).request.reading, ReadingKind::Compiled);

  user.press(Qt::Key_M, Qt::ControlModifier);
  EXPECT_EQ(user.request(), written);
  EXPECT_EQ(totalWavefronts(user), "2,656");
}

TEST(Readings, AnEditKeepsTheReading) {
  WindowDriver user(sgemm());
  user.click("As compiled");
  const std::optional<SiteId> site = user.session().site();
  user.session().setText("// A new line.\n" + user.text());
  user.settle();
  EXPECT_EQ(user.session().readingKind(), ReadingKind::Compiled);
  EXPECT_EQ(user.session().site(), site);
}

TEST(Readings, AnIndexExpressionHasNoSwitch) {
  WindowDriver user(sgemm());
  user.click("As compiled");
  user.paste("lane * 2");
  EXPECT_EQ(user.lookFor("As compiled"), nullptr);
  EXPECT_EQ(user.session().readingKind(), ReadingKind::Written);
}

TEST(Readings, ASiteThatTheOptimiserDropsIsChosenAgainAsWritten) {
  WindowDriver user({.text = "__shared__ float s[32];\ns[lane] = 1;\nout[lane] = s[lane];"});
  user.session().chooseSite(1);
  user.click("As compiled");
  // The load takes its value from the store, so the store is shown in its place.
  EXPECT_EQ(user.request().op, Op::Store);
  user.click("As written");
  EXPECT_EQ(user.request().op, Op::Load);
}

}  // namespace
}  // namespace bankscope

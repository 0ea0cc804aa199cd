#include <QSemaphore>
#include <QTableView>
#include <QTest>

#include <gmock/gmock.h>

#include "support/files.h"
#include "support/traces.h"
#include "window/editor/script_editor.h"
#include "window/exporting/shown_figure.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using test::WindowDriver;

io::WindowCall sgemm() { return {.file = test::dataPath("kernels/sgemm_register_tile.cu").string()}; }

std::string totalWavefronts(const WindowDriver& user) {
  const QAbstractItemModel& table = *user.find<QTableView>("Accesses").model();
  int column = 0;
  while (!table.headerData(column, Qt::Horizontal).toString().startsWith("wavefr")) ++column;
  return table.index(table.rowCount() - 1, column).data().toString().toStdString();
}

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

std::string fragmentWithStride(int stride) {
  return "__shared__ float s[1024];\nout[lane] = s[lane * " + std::to_string(stride) + "];";
}

/// Finds one load, with twice the conflicts of the one as written, once it is let through.
Session::SlowReader readerBehind(QSemaphore& started, QSemaphore& gate) {
  return [&started, &gate](const Analysis& analysis, const std::stop_token& /*stop*/) -> std::optional<Trace> {
    started.release();
    gate.tryAcquire(1, 10'000);
    test::HandTrace hand;
    hand.header = {.reader = Reader::MachineCode, .sources = Sources::of(analysis.script)};
    hand.issue(hand.site(Op::Load, 4, {.file = 0, .line = 2}), 0, 2 * analysis.written.report.sites.at(0).ways);
    return hand.finish();
  };
}

TEST(Readings, ASlowResultReplacesTheEstimateUnlessTheTextHasChanged) {
  QSemaphore started;
  QSemaphore gate;
  WindowDriver user({.text = fragmentWithStride(2)});
  Session& session = user.session();
  user.click("As compiled");
  std::vector<std::pair<Reader, int>> seen;
  QObject::connect(&session, &Session::analysed, &session, [&] {
    const Reading& compiled = session.analysis()->compiled;
    seen.emplace_back(compiled.trace.reader, compiled.report.sites.at(0).ways);
  });
  session.setSlowReader(readerBehind(started, gate));
  ASSERT_TRUE(QTest::qWaitFor([&] { return started.available() > 0; }));

  // The quick answer to the new text does not wait for the slow one to the old.
  session.setText(fragmentWithStride(8));
  user.settle();
  gate.release(2);
  ASSERT_TRUE(QTest::qWaitFor([&] { return seen.size() == 3; }));
  EXPECT_THAT(seen, testing::ElementsAre(std::pair(Reader::Estimate, 2), std::pair(Reader::Estimate, 8),
                                         std::pair(Reader::MachineCode, 16)));
  EXPECT_EQ(user.request(), test::strided(Op::Load, 4, 16));
  EXPECT_EQ(session.writtenSite(), 0U);
}

}  // namespace
}  // namespace bankscope

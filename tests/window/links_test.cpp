#include "window/links.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QTest>

#include <gmock/gmock.h>

#include "window/support/window_driver.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr auto linkedKernel = R"(#pragma bankscope block(64)
__global__ void k(float* out) {
  __shared__ float s[1024];
  s[threadIdx.x * 2] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 8];
})";

/// Presses Copy Link, and gives the page's address if that is asked for.
std::string copiedLink(WindowDriver& user) {
  withDialog([&] { user.press(Qt::Key_L, Qt::ControlModifier | Qt::ShiftModifier); },
             [](QWidget& dialog) {
               dialog.findChild<QLineEdit*>()->setText("https://example.org/b/");
               QTest::keyClick(&dialog, Qt::Key_Return);
             });
  return QApplication::clipboard()->text().toStdString();
}

TEST(Links, BringAnotherWindowToTheSameScriptViewAndRequest) {
  WindowDriver sender({.text = linkedKernel});
  sender.session().setView(ViewKind::Wavefronts);
  sender.session().choose({.line = 4, .warp = 1});
  const std::string link = copiedLink(sender);
  EXPECT_THAT(link, StartsWith("https://example.org/b/#v=1&script="));

  WindowDriver receiver({.link = link});
  EXPECT_EQ(receiver.text(), linkedKernel);
  EXPECT_EQ(receiver.session().view(), ViewKind::Wavefronts);
  EXPECT_THAT(receiver.verdict(), StartsWith("2-way"));
  EXPECT_EQ(receiver.session().reading().trace.requests[receiver.session().request().value()].warp, 1);
}

TEST(Links, NameALessonUntilItsScriptIsChanged) {
  WindowDriver user({.link = "https://example.org/#lesson=strides"});
  ASSERT_NE(user.window().course().lesson(), nullptr);
  EXPECT_EQ(copiedLink(user), "https://example.org/b/#v=1&lesson=strides");
  user.paste("lane * 3");
  EXPECT_EQ(io::linkIn(copiedLink(user))->script, "lane * 3");
}

TEST(Links, LoseNoUnsavedText) {
  WindowDriver user({.text = "lane"});
  user.paste("lane * 3");
  EXPECT_THAT(answering(QMessageBox::Ok, [&] { openLink(user.window(), "#script=eNr"); }), HasSubstr("cut off"));
  EXPECT_THAT(answering(QMessageBox::Ok, [&] { openLink(user.window(), "#course=x"); }), HasSubstr("no lesson 'x'"));
  EXPECT_THAT(answering(QMessageBox::Cancel, [&] { openLink(user.window(), "#lesson=banks"); }), HasSubstr("Save the"));
  EXPECT_EQ(user.text(), "lane * 3");
}

}  // namespace
}  // namespace bankscope::test

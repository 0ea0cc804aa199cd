#include <QApplication>
#include <QLineEdit>
#include <QSlider>
#include <QTest>
#include <algorithm>
#include <ranges>

#include <gmock/gmock.h>

#include "window/editor/script_editor.h"
#include "window/picture/view_canvas.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using test::WindowDriver;
using testing::HasSubstr;
using testing::StartsWith;

/// The middle of a slider's handle at a value.
QPoint handleAt(const QSlider& slider, int value) {
  constexpr int handle = 18;
  return {handle / 2 + (slider.width() - handle) * (value - slider.minimum()) / (slider.maximum() - slider.minimum()),
          slider.height() / 2};
}

bool hasUnderline(const ScriptEditor& editor, int position) {
  return editor.SendScintilla(QsciScintillaBase::SCI_INDICATORALLONFOR, position) != 0;
}

/// Whether lane 0, which never waits, has its undimmed colour.
bool showsFullColour(WindowDriver& user) {
  const QImage picture = user.canvas().grab().toImage();
  const QPoint lane = user.lanePoint(0);
  return std::ranges::any_of(std::views::iota(-8, 8), [&](int y) {
    return picture.pixelColor(lane + QPoint(-8, y)) == user.session().theme().needed;
  });
}

TEST(Editing, OpensOnAWorkingExample) {
  WindowDriver user;
  EXPECT_EQ(user.verdict(), "4-way conflict: 4 wavefronts where 1 would do");
  EXPECT_FALSE(user.window().document().isModified());
}

TEST(Editing, RedrawsAsOneTypes) {
  WindowDriver user;
  user.press(Qt::Key_A, Qt::ControlModifier);
  user.type("lane * 3");
  EXPECT_EQ(user.canvas().scene().cost.conflicts, 0);
  user.type("2");
  EXPECT_THAT(user.verdict(), StartsWith("32-way"));
}

TEST(Editing, BrokenTextKeepsTheLastPictureDimmedAndExplainsItself) {
  WindowDriver user({.text = "lane * 2"});
  for (const auto& [ending, message] : {std::pair{" +", "expected"}, std::pair{" / 0", "zero"}}) {
    user.paste(QString("lane * 2") + ending);
    EXPECT_THAT(user.verdict(), StartsWith("2-way"));
    EXPECT_FALSE(showsFullColour(user));
    EXPECT_THAT(user.labelText("Error"), testing::AllOf(StartsWith("Line 1: "), HasSubstr(message)));
    EXPECT_TRUE(hasUnderline(user.editor(), 9) || hasUnderline(user.editor(), 11));
  }
  user.paste("lane * 2");
  EXPECT_TRUE(showsFullColour(user));
  EXPECT_EQ(user.labelText("Error"), "");
  EXPECT_FALSE(hasUnderline(user.editor(), 5));
}

TEST(Editing, AnEndlessScriptIsCancelledByTheNextKey) {
  WindowDriver user;
  user.session().setText("__shared__ int a[32];\nfor (;;) a[lane];");
  ASSERT_TRUE(user.session().isAnalysing());
  QTest::keyClick(&user.editor(), Qt::Key_A, Qt::ControlModifier);
  user.type("0");
  EXPECT_TRUE(user.session().isCurrent());
  EXPECT_EQ(user.canvas().scene().cost.wavefronts, 1);
}

TEST(Editing, EachChoiceEditsTheTextAndIsOneUndoStep) {
  WindowDriver user({.text = "lane * 2"});
  user.choose("Element", {"double"});
  EXPECT_THAT(user.text(), HasSubstr("element(double)"));
  EXPECT_EQ(user.request().bytes, 8);
  user.choose("Operation", {"store"});
  EXPECT_EQ(user.request().op, Op::Store);
  user.choose("GPU", {"Tesla", "sm_13"});
  EXPECT_THAT(user.text(), HasSubstr("arch(sm_13)"));
  EXPECT_EQ(user.canvas().scene().arch.banks, 16);
  for (int step = 0; step < 3; ++step) user.press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(user.text(), "lane * 2");
}

TEST(Editing, TheBlockFieldTakesAShapeAndTheWarpCanBeChosen) {
  WindowDriver user({.text = "lane * (warp + 1)"});
  const auto enter = [&](const QString& shape) {
    user.find<QLineEdit>("Block").setFocus();
    user.press(Qt::Key_A, Qt::ControlModifier);
    user.type(shape);
    user.press(Qt::Key_Return);
  };
  enter("32x4");
  EXPECT_THAT(user.text(), HasSubstr("block(32, 4)"));
  EXPECT_THAT(user.verdict(), StartsWith("4-way"));
  user.choose("Warp", {"warp 1"});
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));

  enter("many");
  EXPECT_THAT(user.labelText("Notice"), HasSubstr("whole numbers"));
  enter("2000");
  EXPECT_THAT(user.labelText("Error"), HasSubstr("threads"));
}

TEST(Editing, ASliderEditsTheTextLiveAndADragIsOneUndoStep) {
  const std::string script = "#pragma bankscope slider(S, 0, 16)\n#define S 1  // stride\nlane * S";
  WindowDriver user({.text = script});
  auto& slider = user.find<QSlider>("S");
  user.drag(slider, {handleAt(slider, 1), handleAt(slider, 4), handleAt(slider, 8)}, [&] {
    EXPECT_THAT(user.text(), HasSubstr("#define S 8  // stride"));
    EXPECT_THAT(user.verdict(), StartsWith("8-way"));
  });
  user.press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(user.text(), script);
  EXPECT_EQ(slider.value(), 1);

  slider.setFocus();
  user.press(Qt::Key_Right);
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));
}

TEST(Editing, AClickOnASlidersTrackJumpsThereAndIsOneUndoStepWithTheDragAfterIt) {
  const std::string script = "#pragma bankscope slider(S, 0, 16)\n#define S 1\nlane * S";
  WindowDriver user({.text = script});
  auto& slider = user.find<QSlider>("S");
  user.click(slider, handleAt(slider, 12));
  EXPECT_THAT(user.text(), HasSubstr("S 12"));
  user.press(Qt::Key_Z, Qt::ControlModifier);
  user.drag(slider, {handleAt(slider, 12), handleAt(slider, 8)});
  EXPECT_THAT(user.text(), HasSubstr("S 8"));
  user.press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(user.text(), script);
}

TEST(Editing, TheWheelOverASliderEditsNothing) {
  WindowDriver user({.text = "#define S 4\nlane * S"});
  QWidget& slider = user.find("S");
  const QPointF point = slider.rect().center();
  QWheelEvent wheel(point, slider.mapToGlobal(point), {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&slider, &wheel);
  user.settle();
  EXPECT_EQ(user.text(), "#define S 4\nlane * S");
}

TEST(Editing, ASliderThatGoesWhileHeldEndsItsGesture) {
  WindowDriver user({.text = "#pragma bankscope slider(S, 0, 16)\n#define S 1\nlane * S"});
  auto& slider = user.find<QSlider>("S");
  user.drag(slider, {handleAt(slider, 1), handleAt(slider, 8)}, [&] { user.press(Qt::Key_F5); });
  user.press(Qt::Key_Escape);
  user.paste("lane * 3");
  user.choose("Element", {"double"});
  EXPECT_THAT(user.text(), HasSubstr("lane * 3"));
}

TEST(Editing, ASliderStaysWhenItsValueBreaksTheScript) {
  WindowDriver user({.text = "#pragma bankscope slider(N, 0, 4)\nconstexpr int N = 1;\nlane / N"});
  user.find<QSlider>("N").setFocus();
  user.press(Qt::Key_Left);
  EXPECT_THAT(user.labelText("Error"), HasSubstr("zero"));
  user.press(Qt::Key_Right);
  EXPECT_TRUE(user.session().isCurrent());
}

TEST(Editing, SlidersGoWithTheirScriptEvenIfTheNextDoesNotRun) {
  WindowDriver user;
  ASSERT_NE(user.lookFor("STRIDE"), nullptr);
  user.paste("__shared__ int a[SIZE];\na[lane];");
  EXPECT_EQ(user.lookFor("STRIDE"), nullptr);
}

TEST(Editing, FlagsBecomeUnsavedEdits) {
  WindowDriver user(
      {.text = "lane * S", .options = {.settings = {{"element", "double"}}, .definitions = {{"S", "2"}}}});
  EXPECT_THAT(user.text(), HasSubstr("element(double)"));
  EXPECT_EQ(user.canvas().scene().cost.wavefronts, 4);
  EXPECT_TRUE(user.window().document().isModified());
}

}  // namespace
}  // namespace bankscope

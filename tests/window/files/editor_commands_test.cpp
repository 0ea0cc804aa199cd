#include "window/editor/script_editor.h"
#include "window/files/window_on_files.h"

namespace bankscope {
namespace {

class EditorCommands : public test::WindowOnFiles {
 protected:
  void start(const std::string& text) { user.emplace(io::WindowCall{.text = text}); }
};

TEST_F(EditorCommands, FindGoesRoundAndHeedsCaseAndWords) {
  start("// Pad\nconstexpr int PAD = 1;\nconstexpr int PADDED = 32 + PAD;\nlane * PADDED");
  control(Qt::Key_Home);
  control(Qt::Key_F);
  user->type("PAD");
  EXPECT_EQ(user->labelText("Found"), "1 of 5");
  user->press(Qt::Key_Return, Qt::ShiftModifier);
  EXPECT_EQ(user->labelText("Found"), "5 of 5");
  user->press(Qt::Key_Return);
  user->click("Match case");
  user->click("Whole words");
  EXPECT_EQ(user->labelText("Found"), "1 of 2");
  user->press(Qt::Key_Escape);
  EXPECT_EQ(user->lookFor("Find"), nullptr);
  EXPECT_TRUE(user->editor().hasFocus());
  user->press(Qt::Key_F3);
  EXPECT_EQ(caretLine(), 3);
}

TEST_F(EditorCommands, ReplaceOneOrAllAsOneUndoStep) {
  start("lane + lane + lane");
  control(Qt::Key_Home);
  control(Qt::Key_H);
  user->type("lane");
  user->press(Qt::Key_Tab);
  user->type("2 * lane");
  user->press(Qt::Key_Return);
  user->press(Qt::Key_Return);
  EXPECT_EQ(user->text(), "2 * lane + 2 * lane + lane");
  user->click("Replace all");
  EXPECT_EQ(user->text(), "2 * 2 * lane + 2 * 2 * lane + 2 * lane");
  control(Qt::Key_Z);
  EXPECT_EQ(user->text(), "2 * lane + 2 * lane + lane");
}

TEST_F(EditorCommands, ToggleTheCommentOfTheSelectedLines) {
  const std::string text = "{\r\n  int a;\r\n\r\n    int b;\r\n}\r\nlane";
  start(text);
  goToLine(2);
  for (int line = 0; line < 2; ++line) user->press(Qt::Key_Down, Qt::ShiftModifier);
  control(Qt::Key_Slash);
  EXPECT_EQ(user->text(), "{\r\n  // int a;\r\n\r\n  //   int b;\r\n}\r\nlane");
  control(Qt::Key_Slash);
  EXPECT_EQ(user->text(), text);
  goToLine(99);
  EXPECT_EQ(caretLine(), 6);
}

TEST_F(EditorCommands, ZoomAndTypeNothing) {
  start("lane * 2");
  const int usual = user->editor().textHeight(0);
  for (const Qt::Key key : {Qt::Key_Plus, Qt::Key_Equal}) control(key);
  EXPECT_GT(user->editor().textHeight(0), usual);
  control(Qt::Key_0);
  EXPECT_EQ(user->editor().textHeight(0), usual);
  for (const Qt::Key key : {Qt::Key_Minus, Qt::Key_Minus, Qt::Key_9}) control(key);
  EXPECT_LT(user->editor().textHeight(0), usual);
  EXPECT_EQ(user->text(), "lane * 2");
}

TEST_F(EditorCommands, OnlyASourceFileIsNotWrapped) {
  start("lane * 2");
  EXPECT_NE(user->editor().wrapMode(), QsciScintilla::WrapNone);
  user->paste("__global__ void k() { __shared__ float s[32]; s[threadIdx.x] = 0; }");
  EXPECT_EQ(user->editor().wrapMode(), QsciScintilla::WrapNone);
}

TEST_F(EditorCommands, TheTopBarAndThePanelFitHalfAScreen) {
  start("__global__ void k() { __shared__ float s[32]; s[threadIdx.x] = 0; }");
  control(Qt::Key_H);
  EXPECT_LE(user->window().findChild<QWidget*>("topBar")->minimumSizeHint().width(), 960);
  EXPECT_LE(user->window().workspace().script().minimumSizeHint().width(), 400);
  EXPECT_NE(user->lookFor("Present"), nullptr);
}

}  // namespace
}  // namespace bankscope

#include "window/support/window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPointer>
#include <QPushButton>
#include <QTabBar>
#include <QTableView>
#include <QTest>
#include <QTimer>

#include <gtest/gtest.h>

#include "window/editor/script_editor.h"
#include "window/picture/view_canvas.h"
#include "window/preferences.h"

namespace bankscope::test {
namespace {

void chooseIn(QMenu& menu, const QStringList& path) {
  const auto reached = [&] { return menu.activeAction() && menu.activeAction()->text().startsWith(path.front()); };
  for (qsizetype step = 0; step < menu.actions().size() && !reached(); ++step) QTest::keyClick(&menu, Qt::Key_Down);
  if (!reached()) {
    ADD_FAILURE() << "no menu entry starts with " << path.front().toStdString();
    menu.close();
    return;
  }
  QMenu* submenu = menu.activeAction()->menu();
  QTest::keyClick(&menu, Qt::Key_Return);
  if (submenu) chooseIn(*submenu, path.mid(1));
}

/// A kernel opens on the timeline, so whoever wants to see its request goes to the first view.
void leaveTimeline(const WindowDriver& user, const QWidget& window) {
  if (!user.lookFor("Timeline")) return;
  auto& tabs = user.find<QTabBar>("View");
  QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, tabs.mapTo(&window, tabs.tabRect(0).center()));
  QApplication::processEvents();
}

io::WindowCall withoutCompiling(io::WindowCall call) {
  CompilerSettings{.enabled = false}.save();
  preferences::store("lessons/offered", true);
  return call;
}

}  // namespace

WindowDriver::WindowDriver(const io::WindowCall& call, QSize size) : window_(withoutCompiling(call)) {
  window_.resize(size);
  window_.show();
  window_.activateWindow();
  EXPECT_TRUE(QTest::qWaitForWindowActive(&window_));
  settle();
}

ScriptEditor& WindowDriver::editor() const { return *window_.findChild<ScriptEditor*>(); }

ViewCanvas& WindowDriver::canvas() const {
  leaveTimeline(*this, window_);
  return find<ViewCanvas>("Picture");
}

std::string WindowDriver::verdict() const {
  leaveTimeline(*this, window_);
  return find("Verdict").accessibleDescription().section('\n', 0, 0).toStdString();
}
const Request& WindowDriver::request() const { return canvas().scene().request; }

std::string WindowDriver::labelText(const QString& accessibleName) const {
  const QLabel* label = lookFor<QLabel>(accessibleName);
  return label ? label->text().toStdString() : "";
}

std::vector<std::string> WindowDriver::column(const QString& heading) const {
  const QAbstractItemModel& table = *find<QTableView>("Accesses").model();
  std::vector<std::string> cells;
  for (int column = 0; column < table.columnCount(); ++column) {
    if (!table.headerData(column, Qt::Horizontal).toString().startsWith(heading)) continue;
    for (int row = 0; row < table.rowCount(); ++row)
      cells.push_back(table.index(row, column).data().toString().toStdString());
    return cells;
  }
  throw std::runtime_error("no column is called " + heading.toStdString());
}

void WindowDriver::awaitCompiler() {
  settle();
  EXPECT_TRUE(QTest::qWaitFor([this] { return session().compileState() != CompileState::Compiling; }, 60'000));
  settle();
}

void WindowDriver::settle() {
  // The editor reports a moved caret when it paints, which may set off more.
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(QTest::qWaitFor([this] { return !session().isAnalysing(); }, 60'000));
    QApplication::processEvents();
  }
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
  QTest::keyClick(window_.windowHandle(), key, modifiers);
  settle();
}

void WindowDriver::type(const QString& text) {
  QTest::keyClicks(window_.focusWidget(), text);
  settle();
}

void WindowDriver::paste(const QString& script) {
  QApplication::clipboard()->setText(script);
  editor().setFocus();
  press(Qt::Key_A, Qt::ControlModifier);
  press(Qt::Key_V, Qt::ControlModifier);
}

void WindowDriver::click(const QString& buttonName) {
  auto& button = find<QPushButton>(buttonName);
  click(button, button.rect().center());
}

void WindowDriver::click(QWidget& widget, QPoint point, Qt::MouseButton button) { drag(widget, {point}, {}, button); }

void WindowDriver::clickTab(const QString& tabsName, int tab) {
  auto& tabs = find<QTabBar>(tabsName);
  click(tabs, tabs.tabRect(tab).center());
}

void WindowDriver::drag(QWidget& widget, const QList<QPoint>& points, const std::function<void()>& whileDown,
                        Qt::MouseButton button) {
  // Through the window, so that an event goes where a real one at that place would.
  QWindow* handle = window_.windowHandle();
  const QPoint origin = widget.mapTo(&window_, QPoint());
  QTest::mousePress(handle, button, {}, origin + points.front());
  for (const QPoint& point : points.mid(1)) {
    QTest::mouseMove(handle, origin + point);
    settle();
  }
  if (whileDown) whileDown();
  QTest::mouseRelease(handle, button, {}, origin + points.back());
  settle();
}

void WindowDriver::choose(const QString& buttonName, const QStringList& path) {
  auto& button = find<QPushButton>(buttonName);
  QTimer::singleShot(0, &button, [&] { chooseIn(*button.menu(), path); });
  QTest::mouseClick(&button, Qt::LeftButton);
  window_.activateWindow();
  settle();
}

QPoint WindowDriver::cellPoint(int element) const {
  return canvas().toViewport(canvas().view()->rectOfElement(element * request().bytes).value().center());
}

QPoint WindowDriver::lanePoint(int lane) const {
  return canvas().toViewport(canvas().view()->rectOfLane(lane).value().center());
}

bool withDialog(const std::function<void()>& action, const std::function<void(QWidget&)>& handle) {
  QWidget* const window = QApplication::activeWindow();
  const QWidget* const before = QApplication::activeModalWidget();
  action();
  QApplication::processEvents();
  const QPointer<QWidget> dialog = QApplication::activeModalWidget();
  const bool opened = dialog && dialog != before;
  if (opened) handle(*dialog);
  QApplication::processEvents();
  if (opened && window && window->isVisible()) {
    window->activateWindow();
    EXPECT_TRUE(QTest::qWaitForWindowActive(window));
  }
  return opened;
}

std::string choosingFile(const QString& path, const std::function<void()>& action) {
  std::string complaint;
  EXPECT_TRUE(withDialog(action, [&](QWidget& dialog) {
    dynamic_cast<QFileDialog&>(dialog).setOption(QFileDialog::DontConfirmOverwrite);
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
    if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
      complaint = box->text().toStdString();
      box->accept();
    }
  }));
  return complaint;
}

std::string answering(QMessageBox::StandardButton button, const std::function<void()>& action) {
  std::string text;
  withDialog(action, [&](QWidget& dialog) {
    const auto& box = dynamic_cast<QMessageBox&>(dialog);
    text = box.text().toStdString();
    QTest::mouseClick(box.button(button), Qt::LeftButton);
  });
  return text;
}

}  // namespace bankscope::test

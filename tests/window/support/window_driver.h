#pragma once

#include <QMessageBox>
#include <QWidget>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "window/main_window.h"

namespace bankscope {
class ScriptEditor;
class ViewCanvas;
}  // namespace bankscope

namespace bankscope::test {

/// The real window, worked by keys and mouse. Each action returns once the window has caught up with it.
/// Compiling starts switched off, so that a test does the same with a toolkit as without one.
class WindowDriver {
 public:
  explicit WindowDriver(const io::WindowCall& call = {}, QSize size = {1680, 980});

  MainWindow& window() { return window_; }
  Session& session() { return window_.session(); }
  const std::string& text() { return session().text(); }
  ScriptEditor& editor() const;
  ViewCanvas& canvas() const;

  /// The visible widget that a screen reader would know by this name; null if there is none.
  template <typename Widget = QWidget>
  Widget* lookFor(const QString& accessibleName) const {
    for (Widget* widget : window_.findChildren<Widget*>()) {
      if (widget->isVisible() && widget->accessibleName() == accessibleName) return widget;
    }
    return nullptr;
  }
  template <typename Widget = QWidget>
  Widget& find(const QString& accessibleName) const {
    auto* widget = lookFor<Widget>(accessibleName);
    if (!widget) throw std::runtime_error("nothing in sight is called " + accessibleName.toStdString());
    return *widget;
  }

  std::string verdict() const;
  std::string labelText(const QString& accessibleName) const;
  /// The request on show.
  const Request& request() const;

  /// The cells of the table of accesses, under the heading that starts so.
  std::vector<std::string> column(const QString& heading) const;

  void settle();
  /// Waits until the exact reading has arrived or failed.
  void awaitCompiler();
  /// To whatever has the focus, by way of the window's shortcuts.
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  /// Key by key.
  void type(const QString& text);
  /// Over the whole script.
  void paste(const QString& script);
  void click(const QString& buttonName);
  void click(QWidget& widget, QPoint point, Qt::MouseButton button = Qt::LeftButton);
  void clickTab(const QString& tabsName, int tab);
  /// Presses at the first point, moves through the others, calls `whileDown`, and lets go.
  void drag(QWidget& widget, const QList<QPoint>& points, const std::function<void()>& whileDown = {},
            Qt::MouseButton button = Qt::LeftButton);
  /// Opens a button's menu, and goes by keys to the entries that start with these texts.
  void choose(const QString& buttonName, const QStringList& path);

  /// Points of the canvas's viewport.
  QPoint cellPoint(int element) const;
  QPoint lanePoint(int lane) const;

 private:
  MainWindow window_;
};

/// Runs `action`, and hands the dialog that it opens to `handle`, which must close it. False if none opened.
bool withDialog(const std::function<void()>& action, const std::function<void(QWidget&)>& handle);

/// Types the path into the file dialog that `action` opens, and returns the text of any complaint that follows.
std::string choosingFile(const QString& path, const std::function<void()>& action);

/// Clicks the button in the message that `action` brings up, and returns its text; empty if none came.
std::string answering(QMessageBox::StandardButton button, const std::function<void()>& action);

}  // namespace bankscope::test

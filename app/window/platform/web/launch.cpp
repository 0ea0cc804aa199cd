#include "window/launch.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDialog>
#include <QDir>
#include <QFontDatabase>
#include <QScopedValueRollback>
#include <QTimer>

#include <emscripten/bind.h>

#include "window/chrome/menus.h"
#include "window/document/native_path.h"
#include "window/links.h"
#include "window/main_window.h"
#include "window/platform/web/page.h"
#include "window/platform/web/text_input.h"

namespace bankscope {
namespace {

using platform::page;

/// A link or a dropped file may come at any time, and ends what was being asked about the old document. Returns false
/// if a dialog is still at work.
bool dismissDialogs() {
  while (QWidget* popup = QApplication::activePopupWidget()) popup->close();
  while (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
    if (!dialog->isEnabled()) return false;
    dialog->reject();
  }
  return true;
}

/// The window that fills the page. It tells the page what a reload must bring back.
class PageWindow final : public MainWindow {
 public:
  explicit PageWindow(const io::WindowCall& call) : MainWindow(call) {
    setWindowFlag(Qt::FramelessWindowHint);
    rememberDelay_.setSingleShot(true);
    rememberDelay_.setInterval(500);
    connect(&rememberDelay_, &QTimer::timeout, this, &PageWindow::remember);
    for (const auto signal : {&Session::choiceChanged, &Session::viewChanged, &Session::textChanged})
      connect(&session(), signal, &rememberDelay_, qOverload<>(&QTimer::start));
    connect(&document(), &Document::stateChanged, &rememberDelay_, qOverload<>(&QTimer::start));
    connect(&session(), &Session::textChanged, this, [this] {
      if (!isOpeningLink_) page().call<void>("forgetLink");
    });
    const auto showTitle = [this] { page().call<void>("setTitle", windowTitle().toEcmaString()); };
    connect(this, &QWidget::windowTitleChanged, this, showTitle);
    showTitle();
    connect(&session(), &Session::themeChanged, this, &PageWindow::shareColours);
    shareColours();
  }

  void openAddress(const std::string& link) {
    const bool isFree = dismissDialogs();
    // The user may yet decide against the link.
    if (!isFree || document().isModified()) page().call<void>("forgetLink");
    const QScopedValueRollback opening(isOpeningLink_, true);
    if (isFree) openLink(*this, link);
  }

  /// Returns where the script looks for a header or a data file of this name, or else nothing.
  std::string wantedPathOf(const std::string& name) {
    const Analysis* analysis = session().latest().get();
    if (analysis == nullptr) return {};
    for (const auto* paths : {&analysis->outline.absentHeaders, &analysis->outline.dataFiles}) {
      for (const std::filesystem::path path : *paths) {
        if (path.filename() == name) return std::filesystem::absolute(path).lexically_normal();
      }
    }
    return {};
  }

  void resume(const io::Link& place) {
    const QScopedValueRollback opening(isOpeningLink_, true);
    returnTo(*this, place);
  }

  void remember() {
    document().keepUnsavedText();
    rememberLayout();
    io::Link place = linkTo(*this, LinkUse::Return);
    // A file, or the copy of unsaved text, has the script already.
    if (!document().path().isEmpty() || document().isModified()) place.script.reset();
    if (!document().path().isEmpty()) place.lesson.reset();
    page().call<void>("remember", io::fragmentOf(place).value_or(""), nativePath(document().path()));
  }

 protected:
  void changeEvent(QEvent* event) override {
    if (event->type() == QEvent::WindowStateChange) page().call<void>("setFullScreen", isFullScreen());
    MainWindow::changeEvent(event);
  }

  void closeEvent(QCloseEvent* event) override { event->ignore(); }

 private:
  void shareColours() {
    const Theme& theme = session().theme();
    page().call<void>("setColours", theme.kind == ThemeKind::Dark, theme.page.name().toStdString(),
                      theme.faint.name().toStdString(), theme.text.name().toStdString());
  }

  QTimer rememberDelay_;
  bool isOpeningLink_ = false;
};

PageWindow* pageWindow = nullptr;

EMSCRIPTEN_BINDINGS(window) {
  emscripten::function("remember", +[] { pageWindow->remember(); });
  emscripten::function("leaveFullScreen", +[] { pageWindow->setPresenting(false); });
  emscripten::function("openLink", +[](const std::string& link) { pageWindow->openAddress(link); });
  emscripten::function(
      "openDropped", +[](const std::string& path) {
        if (dismissDialogs()) pageWindow->openDropped(QString::fromStdString(path));
      });
  emscripten::function("wantedPathOf", +[](const std::string& name) { return pageWindow->wantedPathOf(name); });
  emscripten::function(
      "notify", +[](const std::string& text) { emit pageWindow->session().notice(QString::fromStdString(text)); });
}

}  // namespace

// The browser runs the event loop, so this returns with the application alive.
int runWindow(const io::WindowCall& call) {
  qputenv("QT_IM_MODULE", "none");
  startApplication().release();  // NOLINT(bugprone-unused-return-value)
  QFontDatabase::addApplicationFont(":/DejaVuSans-Bold.ttf");
  // The preferences take the first theme from the palette.
  if (page()["isDark"].as<bool>()) QApplication::setPalette(QPalette(Qt::black));
  QDir::setCurrent(platform::userFolder);
  platform::connectTextInput();

  const auto place = page()["place"].as<std::string>();
  const auto file = page()["file"].as<std::string>();
  io::WindowCall first = call;
  first.course = page()["course"].as<std::string>();
  if (first.course->empty()) first.course.reset();
  if (!file.empty() && !RecoveryFile::orphanExists()) first.file = file;
  pageWindow = new PageWindow(first);
  pageWindow->showMaximized();
  if (const auto link = io::linkIn(place)) pageWindow->resume(*link);
  return 0;
}

}  // namespace bankscope

#include "window/main_window.h"

#include <QApplication>
#include <QCloseEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QScopedValueRollback>
#include <QScreen>

#include "window/chrome/notice_label.h"
#include "window/chrome/style.h"
#include "window/chrome/widgets.h"
#include "window/commands.h"
#include "window/details_panel.h"
#include "window/document/native_path.h"
#include "window/editor/script_editor.h"
#include "window/editor/script_panel.h"
#include "window/links.h"
#include "window/measuring/measurement_files.h"
#include "window/picture/picture_panel.h"
#include "window/platform/host.h"
#include "window/preferences.h"
#include "window/profiling/profile_panel.h"
#include "window/tables/problem_list.h"
#include "window/teaching/classroom.h"
#include "window/teaching/glossary_tips.h"
#include "window/teaching/lessons_menu.h"
#include "window/workspace.h"

namespace bankscope {
namespace {

constexpr auto example =
    "// Which element does each lane ask for?\n"
    "// Edit the index, drag the slider,\n"
    "// or paste a whole kernel.\n"
    "constexpr int STRIDE = 4;\n"
    "\n"
    "lane * STRIDE";

QString droppedPath(const QMimeData& data) { return data.urls().value(0).toLocalFile(); }

}  // namespace

MainWindow::MainWindow(const io::WindowCall& call)
    : document_(session_, *this), course_(document_, measuring_, call.course), probe_(call.probe) {
  session_.setTheme(preferences::theme());
  session_.setCompilerSettings(CompilerSettings::load().with(call.tools));
  applyStyle(session_.theme());
  if (probe_) measuring_.setSettings({qtText(*probe_)});
  workspace_ = new Workspace(measuring_, gpuActions_);
  lessons_ = new LessonsMenu(course_, this);
  classroom_ = new Classroom(course_, *workspace_);
  topBar_ = installCommands(*this, *lessons_);
  setCentralWidget(new QWidget);
  QBoxLayout* column = makeColumn(centralWidget());
  column->addWidget(topBar_);
  column->addWidget(classroom_, 1);
  explainTermsIn(*this);
  setAcceptDrops(true);
  if (!restoreGeometry(preferences::layout("window"))) {
    resize(QSize(1680, 980).boundedTo(screen()->availableSize() - QSize(0, 32)));
  }

  ScriptEditor& editor = workspace_->script().editor();
  connect(&session_, &Session::notice, new NoticeLabel(*this), &NoticeLabel::announce);
  connect(&session_, &Session::themeChanged, this, &MainWindow::shareTheme);
  connect(&document_, &Document::stateChanged, this, &MainWindow::showTitle);
  connect(&editor, &ScriptEditor::typed, this, [this] {
    if (!course_.keepsText()) document_.markEditedByUser();
  });
  connect(&workspace_->picture(), &PicturePanel::drawn, &document_, &Document::markEditedByUser);
  connect(&workspace_->picture(), &PicturePanel::copyWanted, this, &MainWindow::openCopy);
  connect(&workspace_->picture(), &PicturePanel::lessonWanted, this, &MainWindow::openLessonApart);
  connect(classroom_, &Classroom::escaped, this, [this] { setPresenting(false); }, Qt::QueuedConnection);
  connect(&workspace_->details().problems(), &ProblemList::problemChosen, &workspace_->script(), &ScriptPanel::goTo);
  connect(&session_, &Session::placeWanted, &workspace_->script(), &ScriptPanel::goTo);
  connect(&document_, &Document::profileWanted, &workspace_->profile(), &ProfilePanel::open);
  connect(&workspace_->profile(), &ProfilePanel::kernelWanted, &document_, &Document::chooseAndOpen);
  openFirst(call);
  if (call.profile) workspace_->profile().open(qtPath(*call.profile));
  workspace_->script().frontPage().setFocus();
}

// The panels hold references to the session, so delete them first. As child widgets they would otherwise outlive it.
MainWindow::~MainWindow() {
  session_.disconnect();
  delete takeCentralWidget();
}

MainWindow& MainWindow::openAnother(const io::WindowCall& call) {
  auto* window = new MainWindow(call);
  window->setAttribute(Qt::WA_DeleteOnClose);
  window->show();
  return *window;
}

void MainWindow::openFirst(const io::WindowCall& call) {
  if (const std::optional<QString> why = preferences::whyUnused())
    QMetaObject::invokeMethod(this, [this, why] { emit session_.notice(*why); }, Qt::QueuedConnection);
  if (call.file && document_.startFile(qtPath(*call.file), call.options)) return;
  if (call.text) {
    document_.startText("Untitled", *call.text, call.options);
  } else if (call.file || call.link || !document_.recover()) {
    document_.startExample("Example", example, call.options);
    if (!call.file && !call.profile) classroom_->offerLessons();
    // A laptop's browser has room for the whole picture, or for a part of it and the charts.
    constexpr int lowestWithCharts = 700;
    if (screen()->availableSize().height() < lowestWithCharts) workspace_->chartsAction().setChecked(false);
  }
  if (call.link) openLink(*this, *call.link);
}

/// The lesson gets a window of its own, so that the result that it explains stays in sight.
void MainWindow::openLessonApart(const QString& name) {
  const std::string link = *io::fragmentOf({.lesson = {{.name = name.toStdString()}}});
  if (platform::openTab(link)) return;
  MainWindow& other = openAnother({.text = "", .link = link, .probe = probe_});
  other.setGeometry(geometry().translated(32, 32).intersected(screen()->availableGeometry()));
}

void MainWindow::openBlank() {
  document_.leave([this] {
    document_.startText("Untitled", "");
    workspace_->script().editor().setFocus();
  });
}

void MainWindow::openCopy(const std::string& script) {
  if (const auto link = io::fragmentOf({.script = script, .view = session_.view(), .draws = true});
      link && platform::openTab(*link))
    return;
  MainWindow& copy = openAnother({.text = script, .probe = probe_});
  copy.setGeometry(geometry().translated(32, 32).intersected(screen()->availableGeometry()));
  copy.session().setView(session_.view());
  connect(
      &copy.session(), &Session::choiceChanged, &copy,
      [&copy] {
        copy.workspace().picture().drawAction().setChecked(true);
        emit copy.session().notice("This is a copy of the request. The kernel is unchanged, in its own window.");
      },
      Qt::SingleShotConnection);
}

void MainWindow::setPresenting(bool presenting) {
  if (presenting == isPresenting()) return;
  topBar_->setVisible(!presenting);
  menuBar()->setVisible(!presenting);
  classroom_->setPresenting(presenting);
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
  if (presenting) emit session_.notice("Page Down goes on, B hides the answer, Esc leaves.");
}

bool MainWindow::isPresenting() const { return classroom_->isPresenting(); }

/// The style is the whole application's, so all its windows must have one theme.
void MainWindow::shareTheme() {
  applyStyle(session_.theme());
  for (MainWindow* window : all()) window->session_.setTheme(session_.theme().kind);
}

void MainWindow::showTitle() {
  const QString title = document_.title() + (document_.isModified() ? " •" : "") + " – Bankscope";
  if (windowTitle() != title) setWindowTitle(title);
}

std::vector<MainWindow*> MainWindow::all() {
  std::vector<MainWindow*> windows;
  for (QWidget* top : QApplication::topLevelWidgets()) {
    if (auto* window = dynamic_cast<MainWindow*>(top)) windows.push_back(window);
  }
  return windows;
}

void MainWindow::quit() {
  const std::vector<MainWindow*> windows = all();
  if (const auto open = std::ranges::find_if(windows, &QWidget::isVisible); open != windows.end())
    (*open)->closeThen(&MainWindow::quit);
}

void MainWindow::closeThen(const Document::Then& then) {
  document_.leave([this, then] {
    // The question's own dialog is still closing.
    QMetaObject::invokeMethod(
        this,
        [this, then] {
          const QScopedValueRollback agreed(mayClose_, true);
          if (close()) then();
        },
        Qt::QueuedConnection);
  });
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (document_.isModified() && !mayClose_) {
    event->ignore();
    closeThen([] {});
    return;
  }
  setPresenting(false);
  rememberLayout();
}

void MainWindow::rememberLayout() {
  if (isPresenting()) return;
  preferences::setLayout("window", saveGeometry());
  workspace_->rememberLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedPath(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->acceptProposedAction();
  openDropped(droppedPath(*event->mimeData()));
}

void MainWindow::openDropped(const QString& path) {
  if (QFileInfo(path).isDir()) {
    lessons_->openFolder(path);
  } else if (path.endsWith(".json", Qt::CaseInsensitive)) {
    openMeasurements(measuring_, *this, path);
  } else {
    document_.open(path);
  }
}

}  // namespace bankscope

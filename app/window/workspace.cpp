#include "window/workspace.h"

#include <QAction>
#include <QStackedWidget>

#include "window/chrome/menus.h"
#include "window/details_panel.h"
#include "window/editor/script_editor.h"
#include "window/editor/script_panel.h"
#include "window/measuring/charts_panel.h"
#include "window/measuring/gpu_actions.h"
#include "window/measuring/measuring.h"
#include "window/picture/picture_panel.h"
#include "window/preferences.h"
#include "window/profiling/profile_panel.h"

namespace bankscope {
namespace {

constexpr int gap = 10;
constexpr auto tallColumns = "tallColumns";
/// A narrower picture is of no use, so in a small window the editor scrolls instead.
constexpr int narrowestBesideEditor = 440;

void divide(QSplitter& splitter, const QString& name, QWidget* first, QWidget* second) {
  splitter.setObjectName(name);
  splitter.addWidget(first);
  splitter.addWidget(second);
  splitter.setHandleWidth(gap);
  splitter.setChildrenCollapsible(false);
}

/// The percentage of a splitter's room that its first panel gets, until the user moves the handle.
int usualShareOf(const QString& name) {
  static const std::map<QString, int> shares{{"columns", 31},   {"left", 48},      {"right", 70},
                                             {tallColumns, 42}, {"tallRight", 58}, {"lessonColumns", 45},
                                             {"lessonLeft", 64}};
  return shares.at(name);
}

/// The width of the editor's panel at which 80 columns and the caret fit between the line numbers and the badges.
int widthForCode(const ScriptEditor& editor) {
  using Sci = QsciScintillaBase;
  constexpr int frameAndScrollBar = 16;
  long width = editor.SendScintilla(Sci::SCI_TEXTWIDTH, Sci::STYLE_DEFAULT, std::string(81, 'm').c_str()) +
               editor.SendScintilla(Sci::SCI_GETMARGINLEFT) + editor.SendScintilla(Sci::SCI_GETMARGINRIGHT);
  for (int margin = 0; margin < editor.margins(); ++margin) width += editor.marginWidth(margin);
  return static_cast<int>(width) + frameAndScrollBar;
}

}  // namespace

Workspace::Workspace(Measuring& measuring, GpuActions& gpuActions)
    : session_(measuring.session()),
      script_(new ScriptPanel(session_)),
      picture_(new PicturePanel(session_)),
      charts_(new ChartsPanel(measuring, gpuActions)),
      details_(new DetailsPanel(measuring)),
      profile_(new ProfilePanel(session_)),
      stage_(new QStackedWidget),
      left_(new QSplitter(Qt::Vertical)),
      right_(new QSplitter(Qt::Vertical)),
      lowerWanted_(makeToggle("&Charts", Qt::CTRL | Qt::Key_J, this,
                              [this](bool on) { lowerPanel().setVisible(on && !isPresenting()); })),
      fitsEditor_(preferences::layout(tallColumns).isEmpty()) {
  setContentsMargins(gap, gap, gap, gap);
  divide(*left_, "left", script_, details_);
  stage_->addWidget(picture_);
  divide(*right_, "right", stage_, charts_);
  divide(*this, "columns", left_, right_);
  restoreSizes();
  lowerWanted_->setChecked(true);
  for (const QAction* action : {&picture_->drawAction(), &picture_->pinAction()}) {
    connect(action, &QAction::toggled, this, &Workspace::showWhatFits);
  }
  // A run's results appear in the charts, so starting one shows the charts even if they were hidden.
  for (const QAction* action : {&gpuActions.run, &gpuActions.timeKernel}) {
    connect(action, &QAction::triggered, this,
            [this] { layout_ == Layout::Tall ? showTab(charts_) : showLowerPanel(); });
  }
  profile_->setParent(details_);
  profile_->hide();
  connect(profile_, &ProfilePanel::opened, this, [this] {
    details_->addTab(profile_, "Profile");
    showTab(profile_);
  });
  connect(profile_, &ProfilePanel::closed, this, [this] { details_->removeTab(profile_); });
  connect(this, &QSplitter::splitterMoved, this, [this] { fitsEditor_ &= layout_ != Layout::Tall || isPresenting(); });
  connect(&session_, &Session::loaded, this, [this] {
    isNewDocument_ = true;
    // The window opens before its first analysis ends, and should not open in the wrong layout.
    if (!isVisible() && (session_.isMachineCodeFile() || session_.text().find("__global__") != std::string::npos))
      arrange(Layout::Tall);
  });
  connect(&session_, &Session::analysed, this, &Workspace::followForm);
  connect(&session_, &Session::concealedChanged, this, &Workspace::showWhatFits);
  connect(&session_, &Session::viewChanged, this, &Workspace::makeRoomForArray);
}

void Workspace::followForm() {
  if (isPresenting() || !session_.latest()) return;
  const Analysis& newest = *session_.latest();
  const bool isFile = session_.isMachineCodeFile() ||
                      (newest.outline.form == Form::SourceFile && session_.isCompilable() && !lessonPlace_);
  // A half-typed kernel may look like a fragment or an empty expression, but never like an expression with a count.
  const bool isExpression = newest.outline.expression && !newest.written.trace.requests.empty();
  const bool isNew = std::exchange(isNewDocument_, false);
  if (isFile || isExpression || isNew) arrange(isFile ? Layout::Tall : shortLayout());
  if (!isNew) return;
  fitEditor();
  makeRoomForArray();
}

void Workspace::arrange(Layout layout) {
  if (layout == layout_) return;
  showLowerPanel();
  keepSizes();
  const Layout before = std::exchange(layout_, layout);
  if (layout == Layout::Tall) {
    details_->gather(charts_);
    right_->addWidget(details_);
  } else if (before == Layout::Tall) {
    left_->addWidget(details_);
    details_->release(charts_);
    right_->addWidget(charts_);
  }
  charts_->setFramed(layout != Layout::Tall);
  lowerWanted_->setText(layout == Layout::Tall ? "Tables and &Charts" : "&Charts");
  lowerPanel().show();
  restoreSizes();
  fitEditor();
  showWhatFits();
}

std::map<QString, QSplitter*> Workspace::namedSplitters() {
  if (layout_ == Layout::Tall) return {{tallColumns, this}, {"tallRight", right_}};
  if (layout_ == Layout::Lesson) return {{"lessonColumns", this}, {"lessonLeft", left_}, {"right", right_}};
  return {{"columns", this}, {"left", left_}, {"right", right_}};
}

void Workspace::restoreSizes() {
  for (const auto& [name, splitter] : namedSplitters()) {
    splitter->setSizes({100 * usualShareOf(name), 100 * (100 - usualShareOf(name))});
    splitter->restoreState(states_.contains(name) ? states_[name] : preferences::layout(name));
  }
}

void Workspace::keepSizes() {
  for (const auto& [name, splitter] : namedSplitters()) {
    if (name != tallColumns || !fitsEditor_) states_[name] = splitter->saveState();
  }
}

void Workspace::rememberLayout() {
  keepSizes();
  for (const auto& [name, state] : states_) preferences::setLayout(name, state);
}

void Workspace::fitEditor() {
  if (layout_ != Layout::Tall || !fitsEditor_ || isPresenting()) return;
  const int room = contentsRect().width() - handleWidth();
  // The editor's text grows with its width, so the second round measures what the first has brought about.
  for (int round = 0; round < 2; ++round) {
    const int wanted = std::min(widthForCode(script_->editor()), room - narrowestBesideEditor);
    const int width = std::max(wanted, room * usualShareOf(tallColumns) / 100);
    setSizes({width, room - width});
  }
}

void Workspace::resizeEvent(QResizeEvent* event) {
  QSplitter::resizeEvent(event);
  fitEditor();
}

QWidget& Workspace::lowerPanel() const { return *right_->widget(1); }

void Workspace::showLowerPanel() {
  lowerWanted_->setChecked(true);
  lowerPanel().show();
}

void Workspace::showTab(QWidget* page) {
  details_->raiseTab(page);
  if (layout_ == Layout::Tall) showLowerPanel();
}

void Workspace::setLessonPlace(std::optional<LessonPlace> place) {
  if (std::exchange(lessonPlace_, place) == place || isPresenting()) return;
  if (place || layout_ == Layout::Lesson) arrange(shortLayout());
  showWhatFits();
}

void Workspace::setQuestion(QWidget* question) { stage_->addWidget(question); }

void Workspace::setPresenting(bool presenting) {
  if (presenting) usualState_ = saveState();
  script_->setPresenting(presenting);
  picture_->setPresenting(presenting);
  if (presenting) {
    setSizes({3800, 6200});
  } else {
    restoreState(std::exchange(usualState_, {}));
    if (!session_.isAnalysing()) followForm();
  }
  showWhatFits();
}

void Workspace::makeRoomForArray() {
  if (std::exchange(madeRoomForArray_, false)) showLowerPanel();
  const std::optional<SiteId> site = session_.site();
  if (session_.view() != ViewKind::Array || layout_ == Layout::Short || !site || lowerPanel().isHidden()) return;
  // Such a tile has about 32 rows, and a lower picture has no room for a number in each.
  constexpr std::uint32_t tileBytes = 3072;
  constexpr int heightForTile = 500;
  const Trace& trace = session_.reading().trace;
  const std::optional<ArrayId> array = trace.sites[*site].array;
  if (!array || trace.arrays[*array].bytes < tileBytes || picture_->height() >= heightForTile) return;
  madeRoomForArray_ = true;
  lowerWanted_->setChecked(false);
  if (layout_ == Layout::Tall)
    emit session_.notice("The array has taken the room of the tables. Ctrl + J brings them back.");
}

void Workspace::showWhatFits() {
  // Drawing and pinning show two views at once, which on a small screen need the lower panel's room.
  const bool crowded = (picture_->drawAction().isChecked() || picture_->pinAction().isChecked()) && height() < 800;
  const bool showsResults = !isPresenting() && session_.withheld() != Withheld::Everything;
  lowerPanel().setVisible(lowerWanted_->isChecked() && showsResults && !crowded);
  if (layout_ != Layout::Tall) {
    const bool holdsLesson = lessonPlace_ == LessonPlace::Tab && !isPresenting();
    details_->setVisible(holdsLesson || (showsResults && session_.withheld() < Withheld::OtherResults));
  }
  stage_->setCurrentIndex(session_.withheld() == Withheld::Everything ? 1 : 0);
}

}  // namespace bankscope

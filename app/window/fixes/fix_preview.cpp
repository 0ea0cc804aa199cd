#include "window/fixes/fix_preview.h"

#include <QPainter>
#include <QPlainTextEdit>
#include <QResizeEvent>
#include <QScreen>
#include <QTextBlock>
#include <algorithm>
#include <cmath>
#include <string_view>

#include "edit/diff.h"
#include "edit/text_edit.h"
#include "explore/fix/summary.h"
#include "figure/choice.h"
#include "figure/export/compose.h"
#include "figure/theme.h"
#include "replay/wording.h"
#include "window/chrome/widgets.h"
#include "window/measuring/measuring.h"

namespace bankscope {
namespace {

/// Makes a view of only the changed lines. Each has its number, and a sign as well as a colour.
QWidget* makeDiffView(const FileEdit& file, const Theme& theme) {
  auto* view = new QPlainTextEdit;
  view->setAccessibleName("Changes");
  view->setReadOnly(true);
  view->setTabChangesFocus(true);
  view->setFrameShape(QFrame::NoFrame);
  view->setLineWrapMode(QPlainTextEdit::NoWrap);
  view->setFont(codeFont(13));
  QList<QTextEdit::ExtraSelection> washes;
  int oldLine = 0;
  int newLine = 0;
  for (const DiffLine& line : diffLines(file.before.text, file.after)) {
    const bool added = line.kind == DiffLine::Kind::Added;
    oldLine += added ? 0 : 1;
    newLine += line.kind == DiffLine::Kind::Removed ? 0 : 1;
    if (line.kind == DiffLine::Kind::Kept || isBlank(line.text)) continue;
    view->appendPlainText(QString("%1 %2 %3")
                              .arg(added ? newLine : oldLine, 4)
                              .arg(added ? "+" : "−", qtText(line.text.substr(0, lineEndAt(line.text, 0)))));
    QTextEdit::ExtraSelection& wash = washes.emplace_back();
    wash.cursor = QTextCursor(view->document()->lastBlock());
    wash.format.setBackground(added ? theme.neededWash : theme.conflictWash);
    wash.format.setProperty(QTextFormat::FullWidthSelection, true);
  }
  view->setExtraSelections(washes);
  view->moveCursor(QTextCursor::Start);
  constexpr int mostLines = 10;
  view->setFixedHeight(std::min(view->blockCount(), mostLines) * (view->fontMetrics().lineSpacing() + 1) + 20);
  return view;
}

struct Scenes {
  Scene before;
  Scene after;
};

/// The compiler may order the instructions anew, so a request's twin is found by its line, its warp and its turn.
std::optional<Scenes> compiledScenes(const Reading& before, const Reading& after) {
  const auto worst = std::ranges::max_element(before.report.sites, {}, &SiteReport::ways);
  if (worst == before.report.sites.end() || !worst->worst) return std::nullopt;
  const auto keyOf = [](const Trace& trace, RequestId id) {
    return std::tuple(trace.sources.inOwnCode(trace.siteOf(id).location).line, trace.siteOf(id).op,
                      trace.requests[id].warp);
  };
  const auto key = keyOf(before.trace, *worst->worst);
  int turn = 0;
  for (RequestId id = 0; id < *worst->worst; ++id) turn += keyOf(before.trace, id) == key ? 1 : 0;
  for (RequestId id = 0; id < after.trace.requests.size(); ++id) {
    if (keyOf(after.trace, id) == key && turn-- == 0) return Scenes{sceneOf(before, *worst->worst), sceneOf(after, id)};
  }
  return std::nullopt;
}

class ComparisonView : public QWidget {
 public:
  explicit ComparisonView(const Session& session) : view_(session.view()), theme_(session.theme()) {
    setAccessibleName("Before and after");
  }

  void setScenes(Scenes scenes) {
    scenes_ = std::move(scenes);
    compose();
  }

 protected:
  void resizeEvent(QResizeEvent* event) override {
    if (event->size().width() != event->oldSize().width()) compose();
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (picture_.draw) picture_.draw(painter);
  }

 private:
  void compose() {
    if (!scenes_) return;
    picture_ = comparisonPicture(scenes_->before, scenes_->after, view_, width(), theme_);
    setAccessibleDescription(picture_.altText);
    setMinimumHeight(static_cast<int>(std::ceil(picture_.size.height())));
    update();
  }

  ViewKind view_;
  const Theme& theme_;
  std::optional<Scenes> scenes_;
  Picture picture_;
};

QWidget* inCard(QWidget* content) {
  QFrame* card = makeFrame(Look::Card);
  makeColumn(card, {12, 8, 6, 2})->addWidget(content);
  return card;
}

}  // namespace

FixPreview::FixPreview(FixFinder& finder, Fix fix, QWidget* parent)
    : QDialog(parent), finder_(finder), fix_(std::move(fix)), gain_(makeParagraph()), measured_(makeParagraph()) {
  const Session& session = finder.measuring().session();
  const std::shared_ptr<const FoundFixes>& found = finder.found();
  setWindowTitle("Preview of a fix");
  resize(QSize(1280, 820).boundedTo(screen()->availableSize() * 0.92));

  QBoxLayout* heading = makeColumn(nullptr, {2, 0, 2, 0}, 3);
  QLabel* title = makeParagraph(qtText(titleOf(fix_)), Look::Title);
  title->setFont(textFont(17, QFont::Bold));
  heading->addWidget(title);
  heading->addWidget(gain_);
  for (const LayoutChange& change : fix_.changes) {
    for (const std::string& name : namesOf(change)) heading->addWidget(makeParagraph(qtText(name), Look::Muted));
  }
  auto* pictures = new ComparisonView(session);
  QBoxLayout* column = makeColumn(this, {16, 14, 16, 14}, 10);
  column->addLayout(heading);
  for (const FileEdit& file : fix_.files) {
    if (file.before.name != session.script().name) column->addWidget(makeLabel("In " + qtText(file.before.name) + ":"));
    column->addWidget(inCard(makeDiffView(file, session.theme())));
  }
  QScrollArea* scroller = makeScroller(pictures);
  // If the scroll bar came and went, the picture's width and height would keep changing each other.
  scroller->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  column->addWidget(inCard(scroller), 1);
  column->addWidget(makeParagraph(qtText(found->search.note), Look::Muted));
  column->addLayout(makeButtons());

  const std::optional<RequestId> chosen =
      session.readingKind() == ReadingKind::Written ? session.request() : std::nullopt;
  const bool isOfMachineCode = !fix_.after.written;
  const auto stage = [found, fix = fix_, analyzer = isOfMachineCode ? session.exactAnalyzer() : session.analyzer(),
                      chosen, isOfMachineCode](const std::stop_token& stop) {
    const Analysis fixed = analyzeFixed(isOfMachineCode ? *found->exact : *found->analysis, fix, analyzer, stop);
    if (isOfMachineCode) return compiledScenes(found->exact->compiled, fixed.compiled);
    const Reading& before = found->analysis->written;
    const Reading& after = fixed.written;
    if (after.outcome() == Outcome::Broken || after.trace.requests.size() != before.trace.requests.size()) {
      return std::optional<Scenes>();
    }
    const RequestId request = requestHelpedBy(before, after, chosen);
    return std::optional(Scenes{sceneOf(before, request), sceneOf(after, request)});
  };
  worker_.run(stage, [pictures](std::optional<Scenes> scenes) {
    if (scenes) pictures->setScenes(std::move(*scenes));
  });
  connect(&finder, &FixFinder::changed, this, &FixPreview::refresh);
  connect(&finder.measuring(), &Measuring::changed, this, &FixPreview::refresh);
  refresh();
}

QLayout* FixPreview::makeButtons() {
  QPushButton* run = makeButton("Run on GPU");
  QPushButton* time = makeButton("Time the Kernel");
  if (finder_.found()->analysis->outline.form != Form::SourceFile) time->hide();
  connect(time, &QPushButton::clicked, &finder_.measuring(), &Measuring::timeKernel);
  QPushButton* close = makeButton("Close");
  QPushButton* apply = makeButton("Apply", Look::Primary);
  apply->setDefault(true);
  apply->setFocus();
  connect(run, &QPushButton::clicked, this, [this] { finder_.measuring().run(); });
  connect(close, &QPushButton::clicked, this, &QDialog::reject);
  connect(apply, &QPushButton::clicked, this, [this] { finder_.apply(fix_); });
  QBoxLayout* row = makeRow(nullptr, {}, 8);
  row->addWidget(run);
  row->addWidget(time);
  row->addWidget(measured_, 1);
  row->addWidget(close);
  row->addWidget(apply);
  return row;
}

void FixPreview::refresh() {
  const Fix* offered = finder_.stillOffered(fix_);
  if (offered == nullptr) {
    reject();
    return;
  }
  const FixSearch& search = finder_.found()->search;
  gain_->setText(
      qtText((search.isConfirmed ? "In the machine code: " : "Predicted: ") + gainOf(search.before, offered->after)));
  const Measuring& measuring = finder_.measuring();
  QString text = finder_.measuredGainOf(fix_);
  if (!text.isEmpty() && !offered->time) text += ". " + qtText(replayCaveat);
  if (measuring.fault()) text = paragraphOf(*measuring.fault());
  measured_->setText(measuring.isRunning() ? "Measuring…" : text);
}

}  // namespace bankscope

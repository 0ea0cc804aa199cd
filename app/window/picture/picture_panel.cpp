#include "window/picture/picture_panel.h"

#include <QAction>

#include "analysis/explain/explain.h"
#include "edit/drawing.h"
#include "figure/heading.h"
#include "figure/view.h"
#include "lessons/catalogue.h"
#include "lessons/suggestion.h"
#include "window/chrome/menus.h"
#include "window/chrome/plain_text.h"
#include "window/chrome/style.h"
#include "window/chrome/widgets.h"
#include "window/exporting/shown_figure.h"
#include "window/picture/drawing_tool.h"
#include "window/picture/first_view.h"
#include "window/picture/pane.h"
#include "window/picture/request_chooser.h"
#include "window/picture/timeline_canvas.h"
#include "window/picture/timeline_controls.h"
#include "window/picture/view_canvas.h"
#include "window/picture/wavefront_stepper.h"
#include "window/problems.h"
#include "window/site_verdict.h"

namespace bankscope {
namespace {

constexpr double presentingScale = 1.3;
constexpr double pinnedHeadingScale = 0.85;
/// Below this, 32 banks are too narrow to carry their numbers, so a pinned picture goes above the present one.
constexpr int narrowestPane = 540;
/// Below this, the tabs close up and the labels among the controls are left out.
constexpr int narrowestRoomyPanel = 700;
constexpr int narrowestPanel = 460;

bool canDrawOn(ViewKind view) { return view == ViewKind::Memory || view == ViewKind::Array; }

/// Returns the heading to show in place of a verdict when there is no request. It says why there is none.
Heading headingWithoutRequest(const Session& session) {
  const Reading& reading = session.reading();
  const Outline& outline = session.analysis()->outline;
  const std::optional<SiteId> site = session.site();
  const Diagnostic* problem = firstProblem(reading, site);
  const QString cause = problem ? shortened(problemText(reading.trace, *problem)) : "";
  if (const std::optional<Problem> error = firstErrorOf(session);
      error && error->code == DiagnosticCode::Compile && !session.isMachineCodeFile()) {
    return {"The script does not compile", shortened(error->text)};
  }
  if (session.isMachineCodeFile() && reading.outcome() == Outcome::Broken)
    return {"The machine code cannot be run", cause};
  if (reading.outcome() == Outcome::Broken) return {"The script cannot run", cause};
  if (site && reading.trace.sites[*site].pc && marginVerdictOf(reading, *site).kind == SiteVerdict::Kind::NotRun) {
    return {"Not run: " + qtText(reading.trace.sites[*site].text), "No thread of this block gets to this instruction."};
  }
  if (site) return {"Not analysed: " + qtText(reading.trace.sites[*site].text), cause};
  if (reading.outcome() == Outcome::AtFault) return {"The script has an error", cause};
  if (outline.expression) {
    return {"No lane is active", "Type an index such as lane * 2, paste a kernel, or draw the lanes onto memory."};
  }
  if (!reading.trace.uncosted.empty()) {
    return {"No shared access that can be costed",
            "The kernel reaches shared memory only by ways for which no rule is known."};
  }
  if (session.isMachineCodeFile()) return {"No shared access", cause};
  if (reading.trace.reader != Reader::Source && reading.report.complete) {
    return {"No shared access as compiled", "The optimiser does without all of them."};
  }
  return {"No shared access", cause};
}

/// Returns the heading that takes the verdict's place while there is no machine code of the present text to judge by.
std::optional<Heading> headingWhileWaiting(const Session& session) {
  const bool stale =
      session.isExactStale() && (session.isMachineCodeFile() || session.readingKind() == ReadingKind::Compiled);
  const bool awaits = session.awaitsCompiler() && session.failure() == nullptr;
  if (session.latest() && !session.isAnalysing() && lacksKernel(session)) {
    return Heading{"Choose a kernel", "This file has " + groupedNumber(std::ssize(session.latest()->outline.kernels)) +
                                          ". The Kernel button lists them."};
  }
  if (!stale && !awaits) return std::nullopt;
  if (session.isMachineCodeFile() && session.isAnalysing()) return Heading{"Reading the machine code…"};
  return Heading{awaits || session.isAnalysing() ? "Compiling…" : "No count until the error is mended",
                 session.request() ? "The picture is of the text before your edit."
                                   : "The source alone gives no count, so it will come from the machine code."};
}

}  // namespace

PicturePanel::PicturePanel(Session& session)
    : session_(session),
      draw_(makeToggle("Draw", Qt::CTRL | Qt::Key_D, this, [this](bool on) { setDrawing(on); })),
      pin_(makeToggle("Pin", Qt::CTRL | Qt::Key_K, this, [this](bool on) { setPinned(on); })),
      tabs_(makeTabs(viewTitles(), "View")),
      pinnedPane_(new Pane("Pinned verdict", "Pinned picture")),
      pane_(new Pane("Verdict", "Picture")),
      pinnedTimelinePane_(new TimelinePane("Pinned verdict", "Pinned timeline")),
      timelinePane_(new TimelinePane("Verdict", "Timeline")),
      panes_(makeRow(nullptr, {0, 12, 0, 2}, 12)),
      tool_(new DrawingTool(session, pane_->canvas())),
      drawingPanel_(new DrawingPanel(*tool_)),
      stepper_(new WavefrontStepper),
      chooser_(new RequestChooser(session)),
      timelineControls_(
          new TimelineControls(session, timelinePane_->canvas(), *stepper_, *chooser_->requestActions().back())),
      lesson_(makeButton("Lesson on this", Look::Small)),
      place_(makeParagraph({}, Look::Muted)),
      tabRow_(makeTabRow()),
      stepRow_(makeStepRow()) {
  setLook(*this, Look::Card);
  setFocusProxy(&pane_->canvas());
  draw_->setToolTip("Place the lanes by hand");
  pin_->setToolTip("Keep this result beside the next ones");

  panes_->addWidget(pinnedPane_, 1);
  panes_->addWidget(pinnedTimelinePane_, 1);
  panes_->addWidget(pane_, 1);
  panes_->addWidget(timelinePane_, 1);
  QBoxLayout* column = makeColumn(this, {0, 0, 0, 4});
  column->addWidget(tabRow_);
  column->addLayout(panes_, 2);
  column->addWidget(drawingPanel_, 1);
  column->addWidget(stepRow_);
  column->addWidget(place_);
  place_->setAccessibleName("Request on show");
  place_->setContentsMargins(canvasMargin, 2, canvasMargin, 6);
  place_->hide();
  drawingPanel_->hide();
  showPanes();
  // The two rows shed their labels as the panel narrows, so their present width must not hold it open.
  for (QWidget* row : {tabRow_, stepRow_}) row->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setMinimumWidth(narrowestPanel);
  new FirstView(session, this);

  for (ViewCanvas* canvas : canvases()) {
    connect(canvas, &ViewCanvas::hovered, this, [this](const Focus& focus) {
      hovered_ = focus;
      presentState();
    });
    connect(canvas, &ViewCanvas::selected, this, [this](const Focus& focus) {
      selected_ = focus == selected_ ? Focus{} : focus;
      presentState();
    });
  }
  connect(lesson_, &QPushButton::clicked, this, [this] { emit lessonWanted(lesson_->accessibleDescription()); });
  connect(&busyDelay_, &QTimer::timeout, this, &PicturePanel::present);
  connect(timelineControls_, &TimelineControls::ready, this, &PicturePanel::present);
  connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) { session_.setView(static_cast<ViewKind>(tab)); });
  connect(tool_, &DrawingTool::changed, this, [this] {
    if (tool_->request() != scene_->request) emit drawn();
    setScene(withRequest(*scene_, tool_->request()));
  });
  connect(stepper_, &WavefrontStepper::stepped, this, [this] {
    presentState();
    const View* view = pane_->canvas().view();
    const int last = stepper_->served().value_or(0) - 1;
    if (const auto row = view && last >= 0 ? view->rectOfWavefront(last) : std::nullopt) pane_->canvas().scrollTo(*row);
  });
  connect(&session, &Session::loaded, this, [this] {
    draw_->setChecked(false);
    pin_->setChecked(false);
    selected_ = {};
    pane_->canvas().resetCamera();
  });
  connect(&session, &Session::textChanged, &busyDelay_, qOverload<>(&QTimer::start));
  connect(&session, &Session::choiceChanged, this, &PicturePanel::takeScene);
  connect(&session, &Session::gestureEnded, this, &PicturePanel::takeScene);
  connect(&session, &Session::viewChanged, this, &PicturePanel::followView);
  connect(&session, &Session::compileStateChanged, this, [this] {
    if (session_.isAnalysing() && session_.isExactStale()) present();
  });
  connect(&session, &Session::themeChanged, this, &PicturePanel::present);
  connect(&session, &Session::concealedChanged, this, &PicturePanel::present);
}

std::array<ViewCanvas*, 3> PicturePanel::canvases() const {
  return {&pinnedPane_->canvas(), &pane_->canvas(), &drawingPanel_->canvas()};
}

QWidget* PicturePanel::makeTabRow() {
  auto* widget = new QWidget;
  QBoxLayout* row = makeRow(nullptr, {canvasMargin - 4, 0, 10, 0}, 6);
  row->addWidget(tabs_, 0, Qt::AlignBottom);
  row->addStretch();
  row->addWidget(lesson_);
  row->addWidget(makeButton(*pin_, {}, Look::Small));
  row->addWidget(makeButton(*draw_, "✎ Draw", Look::Small));
  QBoxLayout* column = makeColumn(widget);
  column->addLayout(row);
  column->addWidget(makeFrame(Look::Rule));
  return widget;
}

QWidget* PicturePanel::makeStepRow() {
  QBoxLayout* row = makeRow(nullptr, {canvasMargin, 8, canvasMargin, 4}, 8);
  row->addWidget(stepper_);
  row->addWidget(chooser_, 1);
  row->addWidget(timelineControls_, 1);
  return makeFooter(row);
}

void PicturePanel::setPresenting(bool presenting) {
  draw_->setChecked(false);
  draw_->setEnabled(!presenting);
  scale_ = presenting ? presentingScale * projectionZoom(*this) : 1;
  tabRow_->setVisible(!presenting);
  stepRow_->setVisible(!presenting);
  place_->setVisible(presenting);
  place_->setFont(textFont(qRound(13 * scale_)));
  present();
  if (presenting) setFocus();
}

void PicturePanel::resizeEvent(QResizeEvent* /*event*/) {
  panes_->setDirection(width() >= 2 * narrowestPane ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
  const bool narrow = width() < narrowestRoomyPanel;
  stepper_->setNarrow(narrow);
  chooser_->setNarrow(narrow);
  suggestLesson();
  const QString tabStyle = narrow ? "QTabBar::tab { margin-right: 3px; padding-left: 3px; padding-right: 3px; }" : "";
  if (tabs_->styleSheet() == tabStyle) return;
  tabs_->setStyleSheet(tabStyle);
  for (QPushButton* button : tabRow_->findChildren<QPushButton*>())
    button->setStyleSheet(narrow ? "padding-left: 5px; padding-right: 5px" : "");
}

void PicturePanel::followView() {
  tabs_->setCurrentIndex(static_cast<int>(session_.view()));
  if (!canDrawOn(session_.view())) draw_->setChecked(false);
  present();
}

bool PicturePanel::scriptTakesDrawing() const {
  return session_.analysis()->outline.expression && session_.latest()->outline.expression;
}

void PicturePanel::takeScene() {
  const std::shared_ptr<const Analysis>& analysis = session_.analysis();
  // While the user draws, the drawing is newer than the script's analysis, so keep showing it.
  if (!analysis || (draw_->isChecked() && (tool_->isInGesture() || session_.isAnalysing()))) return;
  if (!scriptTakesDrawing()) draw_->setChecked(false);
  if (const std::optional<RequestId> request = session_.request()) {
    setScene(sceneOf(*analysis, session_.readingKind(), *request));
  } else {
    setScene(analysis->outline.expression ? std::optional(blankScene(*analysis)) : std::nullopt);
  }
}

void PicturePanel::setScene(std::optional<Scene> scene) {
  const bool same = scene && scene_ && scene->request == scene_->request && scene->arch == scene_->arch;
  scene_ = std::move(scene);
  if (!same) stepper_->reset(scene_ ? scene_->cost.wavefronts : 0);
  if (scene_) tool_->start(scene_->request);
  pin_->setEnabled(pinned_ || (scene_ && scene_->request.active != 0));
  present();
}

void PicturePanel::setDrawing(bool drawing) {
  if (drawing && !(scene_ && scriptTakesDrawing())) {
    draw_->setChecked(false);
    if (scene_) {
      emit copyWanted(scriptFor(scene_->request, scene_->arch));
    } else {
      emit session_.notice("There is no request to draw on. File ▸ New gives a blank grid.");
    }
    return;
  }
  tool_->release();
  pane_->canvas().setTool(drawing ? tool_ : nullptr);
  pane_->canvas().viewport()->setCursor(drawing ? Qt::CrossCursor : Qt::ArrowCursor);
  if (drawing) {
    selected_ = {};
    pin_->setChecked(false);
    if (!canDrawOn(session_.view())) session_.setView(ViewKind::Memory);
    pane_->canvas().setFocus();
  }
  drawingPanel_->setVisible(drawing);
  stepRow_->setVisible(!drawing);
  present();
}

void PicturePanel::setPinned(bool pinned) {
  if (pinned) draw_->setChecked(false);
  pinned_.reset();
  if (pinned && scene_) {
    pinned_ = {*scene_, figureSourceOf(session_).analysis};
    if (session_.request()) pinned_->request = subjectOf(session_).request;
  }
  pinnedTimelinePane_->canvas().clear();
  present();
}

bool PicturePanel::showsTimeline() const {
  return session_.view() == ViewKind::Timeline && session_.request() && !session_.isConcealed();
}

void PicturePanel::showPanes() {
  const bool timeline = showsTimeline();
  const bool pinnedTimeline = timeline && pinned_ && pinned_->request;
  const bool hadFocus = hasFocus();
  setFocusProxy(timeline ? static_cast<QWidget*>(&timelinePane_->canvas()) : &pane_->canvas());
  // The keyboard moves over before its old place is hidden, or Qt would hand it to the next widget.
  (timeline ? static_cast<QWidget*>(timelinePane_) : pane_)->setHidden(false);
  if (hadFocus) setFocus();
  (timeline ? static_cast<QWidget*>(pane_) : timelinePane_)->hide();
  pinnedPane_->setVisible(pinned_ && !pinnedTimeline);
  pinnedTimelinePane_->setVisible(pinnedTimeline);
  chooser_->setVisible(!timeline);
  timelineControls_->setVisible(timeline);
  stepper_->setWalking(timeline);
}

void PicturePanel::present() {
  const Theme& theme = session_.theme();
  const std::optional<Heading> waiting = headingWhileWaiting(session_);
  showPanes();
  if (!session_.analysis()) {
    if (waiting) pane_->heading().present(*waiting, theme, scale_);
    return;
  }
  suggestLesson();
  presentPlace();
  const bool concealed = session_.isConcealed();
  const bool drawing = draw_->isChecked();
  const bool dimmed = waiting || (session_.isAnalysing() ? !busyDelay_.isActive() : session_.isOutdated());
  const double headingScale = pinned_ ? scale_ * pinnedHeadingScale : scale_;
  // An array needs the room for its rows more than it needs large numbers.
  const double scale = session_.view() == ViewKind::Array ? std::max(scale_ / presentingScale, 1.0) : scale_;
  const ViewOptions options{.scale = scale, .answerMode = concealed ? AnswerMode::Concealed : AnswerMode::Shown};
  for (ViewCanvas* canvas : canvases()) canvas->setTheme(theme);
  if (pinned_) presentPinned(options, headingScale);
  if (showsTimeline()) {
    const Timeline* timeline = timelineControls_->present();
    const Heading heading = timeline != nullptr ? headingOf(*timeline) : Heading{"Laying out the block…"};
    timelinePane_->heading().present(waiting.value_or(heading), theme, headingScale);
    timelinePane_->heading().setDimmed(dimmed && !waiting);
    timelinePane_->canvas().setLook(theme, scale_, dimmed || timeline == nullptr);
    return;
  }

  const bool hasLanes = scene_ && scene_->request.active != 0;
  // A heading that grew in the middle of a gesture would push the cells from under the pointer.
  pane_->heading().setHeightFrozen(tool_->isInGesture());
  const auto ownHeading = [&] {
    return hasLanes ? headingOf(*scene_, options.answerMode) : headingWithoutRequest(session_);
  };
  pane_->heading().present(waiting ? *waiting : ownHeading(), theme, headingScale);
  pane_->heading().setDimmed(dimmed && !waiting);
  pane_->canvas().setDimmed(dimmed);
  if (drawing) {
    pane_->canvas().present(session_.view(), *scene_, {.legend = false, .editing = true, .grid = tool_->grid()});
    drawingPanel_->canvas().present(ViewKind::Wavefronts, *scene_, {.legend = false, .compact = true});
  } else if (scene_) {
    pane_->canvas().present(session_.view(), *scene_, options);
  } else {
    pane_->canvas().clear();
  }
  presentState();
}

void PicturePanel::presentPinned(const ViewOptions& options, double headingScale) {
  const Theme& theme = session_.theme();
  if (pinnedTimelinePane_->isHidden()) {
    Heading heading = headingOf(pinned_->scene, options.answerMode);
    heading.title.prepend("Pinned · ");
    heading.sentence.prepend(qtText(pinned_->scene.code) + ": ");
    pinnedPane_->heading().present(heading, theme, headingScale);
    pinnedPane_->canvas().present(session_.view(), pinned_->scene, options);
    return;
  }
  TimelineCanvas& canvas = pinnedTimelinePane_->canvas();
  if (canvas.view() == nullptr) {
    const auto request = costliestRequest(*pinned_->analysis, *pinned_->request);
    if (!request) return;
    canvas.present(timelineOf(pinned_->analysis, pinned_->request->reading), *request);
  }
  Heading heading = headingOf(*canvas.view()->timeline());
  heading.title.prepend("Pinned · ");
  pinnedTimelinePane_->heading().present(heading, theme, headingScale);
  canvas.setLook(theme, scale_, false);
}

void PicturePanel::suggestLesson() {
  constexpr int narrowestWithLesson = 600;
  const bool suggests = session_.request() && session_.origin() != Origin::Lesson && width() >= narrowestWithLesson;
  lesson_->setVisible(suggests);
  if (!suggests) return;
  const std::string_view name = lessonExplaining(*session_.analysis(), session_.readingKind(), *session_.request());
  if (lesson_->accessibleDescription() == qtText(name)) return;
  lesson_->setAccessibleDescription(qtText(name));
  lesson_->setText("Lesson: " + qtText(name).replace('-', ' '));
  lesson_->setToolTip(plainTooltip("Opens “" + qtText(std::ranges::find(builtInLessons(), name, &Lesson::name)->title) +
                                   "” in a new window"));
}

void PicturePanel::presentPlace() {
  if (place_->isHidden()) return;
  QString text;
  if (const std::optional<RequestId> request = session_.request()) {
    const Reading& reading = session_.reading();
    const Site& site = reading.trace.siteOf(*request);
    const SiteReport& all = reading.report.sites[reading.trace.requests[*request].site];
    text = qtText(requestPlaceOf(reading.trace, *request));
    if (!session_.analysis()->outline.expression)
      text =
          QString("The %1 on line %2, in %3").arg(qtText(nameOf(site.op)), QString::number(site.location.line), text);
    text = text.front().toUpper() + text.mid(1) + '.';
    if (const std::optional<int> served = stepper_->served())
      text += QString(" Wavefront %1 of %2.").arg(*served).arg(reading.costOf(*request).wavefronts);
    // The badge beside the code is that of the line's worst request, which may be another.
    int worst = all.ways;
    for (SiteId other = 0; other < reading.trace.sites.size(); ++other) {
      const Location& place = reading.trace.sites[other].location;
      if (place.file == site.location.file && place.line == site.location.line)
        worst = std::max(worst, reading.report.sites[other].ways);
    }
    if (const int ways = reading.costOf(*request).ways; ways < worst && !session_.isConcealed())
      text += qtText(" This request is " + badgeFor(ways) + ", and the line's worst is " + badgeFor(worst) + '.');
  }
  place_->setText(text);
}

void PicturePanel::presentState() {
  presentPlace();
  ViewState state{.focus = hovered_.empty() ? selected_ : hovered_};
  pinnedPane_->canvas().setState(state);
  if (draw_->isChecked()) {
    if (tool_->heldLanes() != 0) state.focus = {.lanes = tool_->heldLanes()};
    state.cursor = tool_->cursor();
    state.nextLane = tool_->nextLane();
  }
  state.served = stepper_->served();
  pane_->canvas().setState(state);
  drawingPanel_->canvas().setState({.focus = state.focus});
}

}  // namespace bankscope

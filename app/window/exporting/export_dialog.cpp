#include "window/exporting/export_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QPlainTextEdit>

#include "figure/export/file_formats.h"
#include "figure/export/gif.h"
#include "figure/export/output_file.h"
#include "gpu/saved_measurements.h"
#include "io/figure_call.h"
#include "io/files.h"
#include "trace/numbers.h"
#include "window/chrome/plain_text.h"
#include "window/chrome/widgets.h"
#include "window/document/native_path.h"
#include "window/exporting/export_command.h"
#include "window/exporting/figure_form.h"
#include "window/exporting/figure_preview.h"
#include "window/exporting/handout_dialog.h"
#include "window/exporting/shown_figure.h"
#include "window/platform/files.h"
#include "window/preferences.h"

namespace bankscope {
namespace {

/// Stores the style and size of an export for the next one, since the figures of one paper should match. Each key has
/// the name of a flag of `render`, and its value is spelt as that flag's is.
void rememberLook(const io::FigureCall& call) {
  preferences::store("export/theme", qtText(nameIn(themeNames, call.style.theme)));
  preferences::store("export/title", call.style.title != "");
  preferences::store("export/explanation", call.style.explanation);
  preferences::store("export/links", call.style.links);
  preferences::store("export/legend", call.style.legend);
  preferences::store("export/format", qtText(nameIn(formatNames, call.page.format)));
  preferences::store("export/width", call.page.width ? qtText(call.page.width->text()) : QString("auto"));
  if (call.page.format == Format::Png) preferences::store("export/scale", call.page.scale);
  preferences::store("export/transparent", call.page.transparent);
}

/// Replaces the call's style and size with those that `rememberLook` stored.
io::FigureCall withRememberedLook(io::FigureCall call) {
  const auto textOf = [&](const char* key) { return preferences::stored(key).toString().toStdString(); };
  const auto recall = [&](const char* key, bool& value) { value = preferences::stored(key, value).toBool(); };
  call.style.theme = valueIn<ThemeKind>(themeNames, textOf("export/theme")).value_or(call.style.theme);
  if (!preferences::stored("export/title", true).toBool()) call.style.title = "";
  recall("export/explanation", call.style.explanation);
  recall("export/links", call.style.links);
  recall("export/legend", call.style.legend);
  call.page.format = valueIn<Format>(formatNames, textOf("export/format")).value_or(call.page.format);
  if (const auto width = parseWidth(textOf("export/width"))) call.page.width = *width;
  call.page.scale = preferences::stored("export/scale", call.page.scale).toDouble();
  recall("export/transparent", call.page.transparent);
  return call;
}

/// The "after" text is run under the file name of the "before" script, so its includes must be found from that folder.
/// One analyzer reads both sides, so either both or neither must be of machine code that was compiled from source.
bool canFollow(const Session& session, const ExportExtras::Pinned& pinned) {
  const Analysis& after = *figureSourceOf(session).analysis;
  const Analysis& before = *pinned.analysis;
  if (session.isMachineCodeFile() || after.isExact() != before.isExact()) return false;
  const auto folderOf = [](const Analysis& each) { return QFileInfo(qtText(each.script.name)).absolutePath(); };
  return after.written.trace.sources.includes().empty() || folderOf(after) == folderOf(before);
}

/// Gives the figure's sweep the window's scope. A figure sweeps one site if its choice of request names one, and
/// otherwise the whole block.
void takeScope(FigureSubject& subject, const SweepScope& scope, const Analysis& analysis) {
  if (!shows(subject.panels, Panel::Sweep)) return;
  if (!scope.site) {
    if (!showsOneRequest(subject.panels)) subject.request = {};
    subject.compiledSweep = scope.reading == ReadingKind::Compiled;
  } else if (const auto request = costliestRequest(analysis, subject.request)) {
    subject.request.site = choiceOf(analysis, subject.request.reading, *request).site;
  }
}

/// Returns the form's initial values. The suggestions for a sweep and for a change are taken from the script.
FigureForm::Start startOf(const Session& session, const ExportExtras& extras) {
  io::FigureCall call{.subject = subjectOf(session), .style = {.theme = session.theme().kind}, .page = {.scale = 2}};
  const Outline& outline = session.analysis()->outline;
  call.subject.variation = extras.variation;
  if (const std::vector<SweepParameter> parameters = sweepParametersOf(outline);
      !extras.variation && !parameters.empty()) {
    call.subject.variation = parameters.front().variation;
  }
  if (!outline.constants.empty()) {
    const ConstantOutline& constant = outline.constants.back();
    call.subject.change = Change{constant.name, std::to_string(constant.value == 0 ? 1 : constant.value)};
  }
  return {.call = withRememberedLook(call),
          .hasMeasurements = !extras.measurements.empty(),
          .hasPinned = extras.pinned && canFollow(session, *extras.pinned)};
}

QString factsOf(const Figure& figure) {
  const auto inMillimetres = [](double pixels) { return qRound(Length{pixels}.in(Unit::Millimetres).value); };
  const QSizeF size = figure.picture().size;
  QString facts = QStringLiteral("%1 × %2 mm").arg(inMillimetres(size.width())).arg(inMillimetres(size.height()));
  if (figure.page().format == Format::Png) {
    const QSize dots = dotsOf(figure.picture(), figure.page());
    facts.prepend(QStringLiteral("%1 × %2 dots at %3 DPI, ")
                      .arg(dots.width())
                      .arg(dots.height())
                      .arg(pixelsPerInch * figure.page().scale));
  }
  if (const std::vector<Frame>& frames = figure.animation(); !frames.empty()) {
    std::chrono::duration<double> loop{};
    for (const Frame& frame : frames) loop += frame.time;
    const QSize dots = dotsOf(figure.picture(), figure.page());
    facts = qtText(fmt::format("{} of {} × {} dots, in a loop of {:.1f} s", counted(std::ssize(frames), "frame"),
                               dots.width(), dots.height(), loop.count()));
  }
  return facts + (figure.embedsScript() ? ". The file carries your whole script, and opens again in Bankscope."
                                        : ". The file does not carry your script, so it will not open again.");
}

void askToReplace(QWidget* parent, const QString& what, const std::function<void(bool)>& answered) {
  ask(parent, {what + " would be overwritten. Replace them?", "This cannot be undone."},
      [answered](QMessageBox::StandardButton answer) { answered(answer == QMessageBox::Yes); });
}

}  // namespace

ExportDialog::ExportDialog(const Session& session, QWidget* parent, const ExportExtras& extras)
    : QDialog(parent),
      present_(figureSourceOf(session)),
      compilerFlags_(session.compilerSettings().flags()),
      request_(subjectOf(session).request),
      sweepScope_(extras.sweepScope),
      pinned_(extras.pinned),
      path_(firstPathFor(session.script())),
      form_(new FigureForm(startOf(session, extras))),
      preview_(new FigurePreview),
      facts_(makeParagraph({}, Look::Muted)),
      status_(makeParagraph()),
      frames_(makeButton("Save frames…")) {
  // Round-trip the measurements through their saved form, which rounds them and marks them as recorded. The dialog and
  // its command then make the same file.
  present_.measurements = savedMeasurementsIn(savedText(extras.measurements)).value_or(std::vector<Measurement>{});
  setWindowTitle("Export a figure");
  status_->setAccessibleName("Status");
  facts_->setAccessibleName("About the file");
  frames_->setToolTip("One picture for each wavefront, for slides");
  QPushButton* handoutButton = makeButton("Handout…");
  handoutButton->setToolTip("Worksheets with other numbers for each student, and their keys");
  QPushButton* copyButton = makeButton("Copy picture");
  QPushButton* saveButton = makeButton("Save…", Look::Primary);
  QPushButton* closeButton = makeButton("Close");
  needingFigure_ = {frames_, copyButton, saveButton};

  QBoxLayout* column = makeColumn(this, {16, 14, 16, 14}, 12);
  QBoxLayout* body = makeRow(nullptr, {}, 18);
  body->addWidget(form_, 0, Qt::AlignTop);
  body->addWidget(makeResults(), 1);
  column->addLayout(body, 1);
  QBoxLayout* buttons = makeRow(nullptr, {}, 8);
  buttons->addWidget(status_, 1);
  for (QPushButton* button : {handoutButton, frames_, copyButton, closeButton, saveButton}) buttons->addWidget(button);
  column->addLayout(buttons);
  saveButton->setDefault(true);

  connect(form_, &FigureForm::changed, this, [this] {
    framesFolder_.reset();
    isSaving_ = false;
    setLook(*status_, Look::Plain);
    status_->clear();
    refresh();
  });
  connect(saveButton, &QPushButton::clicked, this, &ExportDialog::save);
  connect(frames_, &QPushButton::clicked, this, &ExportDialog::saveFrames);
  connect(handoutButton, &QPushButton::clicked, this, [this] {
    FigureSource written = present_;
    written.analyzer = present_.sourceAnalyzer.value_or(present_.analyzer);
    openDialog(new HandoutDialog(std::move(written), this));
  });
  connect(copyButton, &QPushButton::clicked, this, &ExportDialog::copy);
  connect(closeButton, &QPushButton::clicked, this, &QDialog::reject);
  resize(1200, 660);
  refresh();
}

QWidget* ExportDialog::makeResults() {
  auto* results = new QWidget;
  QBoxLayout* column = makeColumn(results, {}, 8);
  QFrame* frame = makeFrame(Look::Inset);
  makeColumn(frame)->addWidget(preview_);
  column->addWidget(frame, 1);
  column->addWidget(facts_);
  const auto addText = [&](const QString& name, const QFont& font) {
    auto* text = new QPlainTextEdit;
    text->setAccessibleName(name);
    text->setReadOnly(true);
    text->setTabChangesFocus(true);
    text->setFont(font);
    text->setFixedHeight(3 * QFontMetrics(font).lineSpacing() + 7);
    QLabel* label = makeLabel(name, Look::Muted);
    label->setFixedWidth(72);
    QPushButton* button = makeButton("Copy", Look::Small);
    button->setAccessibleName("Copy " + name.toLower());
    connect(button, &QPushButton::clicked, this, [this, text, name] {
      QApplication::clipboard()->setText(text->toPlainText());
      report(name + " copied.");
    });
    needingFigure_.push_back(button);
    QBoxLayout* row = makeRow(nullptr, {}, 8);
    row->addWidget(label, 0, Qt::AlignTop);
    row->addWidget(text, 1);
    row->addWidget(button, 0, Qt::AlignTop);
    column->addLayout(row);
    return text;
  };
  altText_ = addText("Alt text", textFont(12));
  command_ = addText("Command", codeFont(12));
  return results;
}

FigureSource ExportDialog::source() const {
  FigureSource source = present_;
  if (form_->comparesWithPinned()) source.analysis = pinned_->analysis;
  if (!form_->wantsMeasurements()) source.measurements.clear();
  return source;
}

tl::expected<io::FigureCall, QString> ExportDialog::choices() const {
  return form_->call().map([this](io::FigureCall call) {
    call.subject.request = request_;
    if (form_->comparesWithPinned()) {
      call.subject.request = pinned_->request;
      call.afterText = present_.analysis->script.text;
    }
    takeScope(call.subject, sweepScope_, *source().analysis);
    return call;
  });
}

io::FigureCall ExportDialog::call() const {
  io::FigureCall call = *choices();
  if (framesFolder_) {
    call.frames = nativePath(*framesFolder_);
  } else {
    call.output = figurePathAt(path_, call.page.format);
  }
  if (content_->showsMeasurements()) call.measured = measurementsPathAt(path_);
  return call;
}

void ExportDialog::refresh() {
  const auto chosen = choices();
  if (!chosen) {
    showProblem(chosen.error());
    return;
  }
  const io::FigureCall plain{.subject = chosen->subject, .after = chosen->after, .afterText = chosen->afterText};
  const std::pair wanted{plain, form_->wantsMeasurements()};
  if (std::exchange(gathered_, wanted) == wanted) {
    if (!worker_.isBusy()) showFigure();
    return;
  }
  showProblem("Working…");
  worker_.run([plain, from = source()](const std::stop_token& stop) { return io::gatherFor(plain, from, stop); },
              [this](tl::expected<FigureContent, std::string> content) {
                content_ = std::move(content);
                showFigure();
              });
}

void ExportDialog::showFigure() {
  if (const auto chosen = choices(); !chosen || !content_) {
    showProblem(chosen ? "No figure: " + qtText(content_.error()) + "." : chosen.error());
    return;
  }
  const io::FigureCall shown = call();
  const Figure& figure = figure_.emplace(*content_, shown.style, shown.page);
  if (const auto why =
          shown.subject.animated ? whyTooLargeForGif(figure.animation(), shown.page.scale) : std::nullopt) {
    showProblem("No figure: " + qtText(*why) + ".");
    return;
  }
  preview_->setPicture(figure.picture(), figure.animation());
  facts_->setText(factsOf(figure) + (shown.measured ? " The measurements are saved beside it, for the command." : ""));
  altText_->setPlainText(figure.picture().altText);
  command_->setPlainText("bankscope " + qtText(shellLine(renderArguments(shown, source(), compilerFlags_))));
  for (QPushButton* button : needingFigure_) button->setEnabled(true);
  frames_->setEnabled(figure.hasFrames());
  if (std::exchange(isSaving_, false)) writeFigure();
}

void ExportDialog::showProblem(const QString& problem) {
  if (std::exchange(isSaving_, false)) report(tl::unexpected<std::string>("there is no figure in that format"));
  preview_->setMessage(problem);
  facts_->setText(" ");
  altText_->clear();
  command_->clear();
  for (QPushButton* button : needingFigure_) button->setEnabled(false);
}

void ExportDialog::save() {
  framesFolder_.reset();
  const io::FigureCall proposed = call();
  const QString ending = qtText(nameIn(formatNames, proposed.page.format));
  platform::chooseFileToWrite(
      this, {"Save the figure", qtPath(*proposed.output), ending.toUpper() + " (*." + ending + ")", ending},
      [this](const QString& path) { saveAt(path); });
}

void ExportDialog::saveAt(const QString& path) {
  const std::optional<Format> format = formatOfPath(path.toStdString());
  if (!format) {
    report(tl::unexpected<std::string>("the name must end in .gif, .png, .svg or .pdf"));
    return;
  }
  path_ = path;
  form_->setFormat(*format);
  isSaving_ = true;
  if (!worker_.isBusy()) showFigure();
}

void ExportDialog::writeFigure() {
  write(
      [this] {
        return figure_->write(nativePath(path_)).map([&] { return "Saved " + platform::pathForUser(path_) + "."; });
      },
      path_);
}

void ExportDialog::saveFrames() {
  platform::chooseFolderToWrite(
      this, {"A folder for the frames", QFileInfo(path_).path()}, [this](const QString& folder) {
        const auto proceed = [this, folder](bool may) {
          if (may) writeFrames(folder);
        };
        const bool isFree =
            QDir(folder).entryList({"wavefront-*." + qtText(nameIn(formatNames, call().page.format))}).isEmpty();
        isFree ? proceed(true) : askToReplace(this, "The frames in " + folder, proceed);
      });
}

void ExportDialog::writeFrames(const QString& folder) {
  framesFolder_ = folder;
  showFigure();
  write(
      [this, folder] {
        return figure_->writeFrames(nativePath(folder)).map([&](int frames) {
          return "Saved " + qtText(counted(frames, "frame")) + " in " + platform::pathForUser(folder) + ".";
        });
      },
      folder);
}

void ExportDialog::write(const std::function<Outcome()>& job, const QString& path) {
  setLook(*status_, Look::Plain);
  status_->setText("Saving…");
  const auto outcome = std::make_shared<Outcome>(tl::unexpect, "there is not enough memory");
  platform::paintFor(
      *this, [outcome, job] { *outcome = job(); },
      [this, outcome, path] {
        if (*outcome) platform::handOverExport(path);
        saveMeasurementsAfter(*outcome);
      });
}

void ExportDialog::saveMeasurementsAfter(const Outcome& outcome) {
  const std::optional<std::string> measured = call().measured;
  if (!outcome || !measured) {
    report(outcome);
    return;
  }
  const std::string text = savedText(present_.measurements);
  const auto proceed = [this, outcome, measured, text](bool may) {
    const auto written =
        may ? writeOutput(*measured, text) : tl::unexpected<std::string>("the measurements were not saved");
    if (written) platform::handOverExport(qtPath(*measured));
    report(written.map([&] { return *outcome; }));
  };
  // The user has not chosen this name, so no file dialog has asked about it.
  std::error_code absent;
  const bool isFree =
      !std::filesystem::is_regular_file(*measured, absent) || io::readText(*measured).map(&SourceFile::text) == text;
  isFree ? proceed(true) : askToReplace(this, "The measurements in " + qtPath(*measured), proceed);
}

void ExportDialog::copy() {
  report(putOnClipboard(*figure_).map([] { return QStringLiteral("Picture copied."); }));
}

void ExportDialog::report(const tl::expected<QString, std::string>& outcome) {
  setLook(*status_, outcome ? Look::Plain : Look::ErrorBanner);
  status_->setText(outcome ? *outcome : "Not done: " + qtText(outcome.error()) + ".");
  if (outcome) rememberLook(call());
}

}  // namespace bankscope

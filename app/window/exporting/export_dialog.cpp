#include "window/exporting/export_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMimeData>
#include <QPlainTextEdit>

#include "analysis/summary.h"
#include "cli/reading.h"
#include "figure/export/atomic_file.h"
#include "gpu/saved.h"
#include "window/chrome/widgets.h"
#include "window/exporting/figure_form.h"
#include "window/exporting/figure_preview.h"

namespace bankscope {
namespace {

/// Open where the default would choose the same, to keep the command short.
RequestChoice requestOf(const Session& session) {
  const Analysis& analysis = *session.analysis();
  if (!session.request()) return {.site = session.site()};
  const RequestChoice exact = choiceOf(analysis.trace, *session.request());
  for (const RequestChoice& choice : {RequestChoice{}, RequestChoice{.site = exact.site}}) {
    if (costliestRequest(analysis, choice) == *session.request()) return choice;
  }
  return exact;
}

bool isOnDisk(const SourceFile& script) {
  if (!QFileInfo(qtText(script.name)).isFile()) return false;
  const auto file = cli::readScript(script.name);
  return file && !file->carried && file->script.text == script.text;
}

/// The file's name if it holds this very text, and otherwise the text.
std::vector<std::string> scriptArgumentsOf(const FigureSource& source) {
  const std::vector<SourceFile>& files = source.analysis->trace.files;
  std::vector<std::string> arguments{files.front().name};
  if (!isOnDisk(files.front())) {
    arguments = {"-e", files.front().text};
    if (files.size() > 1)
      arguments.insert(arguments.end(), {"-I", QFileInfo(qtText(files.front().name)).absolutePath().toStdString()});
  }
  for (const auto& folder : source.options.includeFolders) arguments.insert(arguments.end(), {"-I", folder.string()});
  return arguments;
}

QString withoutEnding(const QString& path) {
  const QFileInfo file(path);
  return QDir::cleanPath(file.dir().filePath(file.completeBaseName()));
}

/// Beside the script, and never the picture that the script came out of.
QString firstPathFor(const SourceFile& script) {
  const QString name = qtText(script.name);
  if (!QFileInfo(name).isFile()) return "figure";
  return withoutEnding(name) + (formatOfPath(script.name) ? "-new" : "");
}

FigureForm::Start startOf(const Session& session, const ExportExtras& extras) {
  FigureForm::Start start{.panel = extras.panel.value_or(panelOf(session.view())),
                          .theme = session.theme().kind,
                          .hasMeasurements = !extras.measurements.empty()};
  const Outline& outline = session.analysis()->outline;
  const std::vector<Variable> variables = variablesOf(outline);
  std::optional<Variation> variation = extras.variation;
  if (!variation && !variables.empty()) variation = variables.front().variation;
  if (variation) start.variation = qtText(variation->name + "=" + variation->range());
  if (!outline.constants.empty()) {
    const ConstantOutline& constant = outline.constants.back();
    start.change = qtText(constant.name) + u'=' + QString::number(constant.value == 0 ? 1 : constant.value);
  }
  return start;
}

QString factsOf(const Figure& figure, const cli::FigureCall& call) {
  const auto inMillimetres = [](double pixels) { return qRound(Length{pixels}.in(Unit::Millimetres).value); };
  QString facts =
      QStringLiteral("%1 × %2 mm").arg(inMillimetres(figure.size().width())).arg(inMillimetres(figure.size().height()));
  if (call.page.format == Format::Png) {
    facts.prepend(QStringLiteral("%1 × %2 dots at %3 DPI, ")
                      .arg(figure.dots().width())
                      .arg(figure.dots().height())
                      .arg(pixelsPerInch * call.page.scale));
  }
  facts += figure.carriesScript() ? ". The file carries your whole script, and opens again in Bankscope."
                                  : ". The file does not carry your script, so it will not open again.";
  if (call.measured) facts += " The measurements are saved beside it, for the command.";
  return facts;
}

tl::expected<void, std::string> putOnClipboard(const Figure& figure) {
  return figure.mimeData().map(
      [](std::unique_ptr<QMimeData> data) { QApplication::clipboard()->setMimeData(data.release()); });
}

}  // namespace

ExportDialog::ExportDialog(Session& session, QWidget* parent, ExportExtras extras)
    : QDialog(parent),
      source_{.analysis = session.analysis(), .options = session.options()},
      request_(requestOf(session)),
      scriptArguments_(scriptArgumentsOf(source_)),
      path_(firstPathFor(session.script())),
      form_(new FigureForm(startOf(session, extras))),
      preview_(new FigurePreview),
      facts_(makeParagraph({}, Look::Muted)),
      status_(makeParagraph()),
      frames_(makeButton("Save frames…")) {
  // As the command will read them, so that both make the same file.
  source_.measurements = savedMeasurementsIn(savedText(extras.measurements)).value_or(std::vector<Measurement>{});
  setWindowTitle("Export a figure");
  status_->setAccessibleName("Status");
  facts_->setAccessibleName("About the file");
  frames_->setToolTip("One picture for each wavefront, for slides");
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
  for (QPushButton* button : {frames_, copyButton, closeButton, saveButton}) buttons->addWidget(button);
  column->addLayout(buttons);
  saveButton->setDefault(true);

  connect(form_, &FigureForm::changed, this, [this] {
    framesFolder_.reset();
    setLook(*status_, Look::Plain);
    status_->clear();
    refresh();
  });
  connect(saveButton, &QPushButton::clicked, this, &ExportDialog::save);
  connect(frames_, &QPushButton::clicked, this, &ExportDialog::saveFrames);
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

tl::expected<cli::FigureCall, QString> ExportDialog::call() const {
  return form_->call().map([this](cli::FigureCall call) {
    call.subject.request = request_;
    const std::string path = path_.toStdString();
    const std::string stem = formatOfPath(path) ? withoutEnding(path_).toStdString() : path;
    if (framesFolder_) {
      call.frames = framesFolder_->toStdString();
    } else {
      call.output = formatOfPath(path) == call.page.format
                        ? path
                        : stem + "." + std::string(nameIn(formatNames, call.page.format));
    }
    if (form_->wantsMeasurements() && content_ && content_->showsMeasurements())
      call.measured = stem + ".measured.json";
    return call;
  });
}

std::vector<std::string> ExportDialog::arguments() const {
  const auto present = call();
  if (!present || !preview_->figure()) return {};
  std::vector<std::string> words{"render"};
  std::ranges::copy(cli::argumentsOf(*present), std::back_inserter(words));
  // A whole script goes last, where it does not push the flags out of sight.
  const auto place = scriptArguments_.front() == "-e" ? words.end() : words.begin() + 1;
  words.insert(place, scriptArguments_.begin(), scriptArguments_.end());
  return words;
}

void ExportDialog::refresh() {
  const auto present = call();
  if (!present) {
    showProblem(present.error());
  } else if (!gathered_ || gathered_->subject != present->subject || gathered_->after != present->after ||
             gatheredMeasured_ != form_->wantsMeasurements()) {
    gather(*present);
  } else if (!worker_.isBusy()) {
    showFigure();
  }
}

void ExportDialog::gather(const cli::FigureCall& call) {
  using Content = tl::expected<FigureContent, std::string>;
  gathered_ = call;
  FigureSource source = source_;
  gatheredMeasured_ = form_->wantsMeasurements();
  if (!gatheredMeasured_) source.measurements.clear();
  showProblem("Working…");
  worker_.run(
      [source, call](const std::stop_token& stop) -> Content {
        if (!call.after) return gatherFigure(source, call.subject, stop);
        const auto after = cli::readScript(*call.after);
        if (!after) return tl::unexpected(after.error().name + ": " + after.error().message);
        FigureSource both = source;
        both.after = after->script;
        return gatherFigure(both, call.subject, stop);
      },
      [this](Content content) {
        content_ = std::move(content);
        showFigure();
      });
}

void ExportDialog::showFigure() {
  const auto present = call();
  if (!present || !content_) {
    showProblem(present ? "No figure: " + qtText(content_.error()) + "." : present.error());
    return;
  }
  preview_->setFigure(Figure(*content_, present->style, present->page));
  facts_->setText(factsOf(*preview_->figure(), *present));
  altText_->setPlainText(preview_->figure()->altText());
  command_->setPlainText("bankscope " + qtText(cli::shellLine(arguments())));
  for (QPushButton* button : needingFigure_) button->setEnabled(true);
  frames_->setEnabled(hasView(present->subject.panels) && present->style.reveal != Reveal::Worksheet);
}

void ExportDialog::showProblem(const QString& problem) {
  preview_->setMessage(problem);
  facts_->setText(" ");
  altText_->clear();
  command_->clear();
  for (QPushButton* button : needingFigure_) button->setEnabled(false);
}

void ExportDialog::save() {
  framesFolder_.reset();
  const cli::FigureCall proposed = *call();
  const QString ending = qtText(nameIn(formatNames, proposed.page.format));
  QFileDialog chooser(this, "Save the figure", qtText(*proposed.output), ending.toUpper() + " (*." + ending + ")");
  chooser.setAcceptMode(QFileDialog::AcceptSave);
  chooser.setDefaultSuffix(ending);
  if (chooser.exec() != QDialog::Accepted) return;
  const QString path = chooser.selectedFiles().value(0);
  const std::optional<Format> format = formatOfPath(path.toStdString());
  if (!format) {
    report(tl::unexpected<std::string>("the name must end in .png, .svg or .pdf"));
    return;
  }
  path_ = path;
  form_->setFormat(*format);
  showFigure();
  report(preview_->figure()->write(path).and_then([this] { return saveMeasurements(); }).map([&] {
    return "Saved " + path + ".";
  }));
}

void ExportDialog::saveFrames() {
  const QString folder = QFileDialog::getExistingDirectory(this, "A folder for the frames", QFileInfo(path_).path());
  if (folder.isEmpty()) return;
  framesFolder_ = folder;
  showFigure();
  report(saveMeasurements().and_then([&] { return preview_->figure()->writeFrames(folder); }).map([&](int frames) {
    return "Saved " + qtText(counted(frames, "frame")) + " in " + folder + ".";
  }));
}

tl::expected<void, std::string> ExportDialog::saveMeasurements() const {
  const std::optional<std::string> path = call()->measured;
  if (!path) return {};
  return writeAtomically(qtText(*path), savedText(source_.measurements));
}

void ExportDialog::copy() {
  report(putOnClipboard(*preview_->figure()).map([] { return QStringLiteral("Picture copied."); }));
}

void ExportDialog::report(const tl::expected<QString, std::string>& outcome) {
  setLook(*status_, outcome ? Look::Plain : Look::ErrorBanner);
  status_->setText(outcome ? *outcome : "Not done: " + qtText(outcome.error()) + ".");
  if (outcome) form_->remember();
}

void copyFigure(Session& session) {
  if (!session.analysis()) return;
  const auto copied = gatherFigure({.analysis = session.analysis(), .options = session.options()},
                                   {.panels = {panelOf(session.view())}, .request = requestOf(session)})
                          .and_then([&](const FigureContent& content) {
                            return putOnClipboard(Figure(content, {.theme = session.theme().kind}, {.scale = 2}));
                          });
  emit session.notice(copied ? QStringLiteral("Picture copied, with its script inside.")
                             : "Nothing copied: " + qtText(copied.error()) + ".");
}

}  // namespace bankscope

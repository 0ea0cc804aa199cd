#include "window/exporting/handout_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

#include "figure/export/output_file.h"
#include "figure/handout/pages.h"
#include "trace/numbers.h"
#include "window/chrome/widgets.h"
#include "window/document/native_path.h"
#include "window/exporting/export_command.h"
#include "window/exporting/figure_preview.h"
#include "window/platform/files.h"
#include "window/preferences.h"

namespace bankscope {
namespace {

constexpr const char* paperKey = "export/paper";

QString firstPathOfSheets(const SourceFile& script) {
  const std::optional<QString> stem = stemBeside(script);
  return stem ? *stem + "-handout.pdf" : "handout.pdf";
}

Paper rememberedPaper() {
  const Paper usual = QLocale().measurementSystem() == QLocale::ImperialUSSystem ? Paper::Letter : Paper::A4;
  return valueIn<Paper>(paperNames, preferences::stored(paperKey).toString().toStdString()).value_or(usual);
}

}  // namespace

HandoutDialog::HandoutDialog(FigureSource source, QWidget* parent)
    : QDialog(parent),
      source_(std::move(source)),
      path_(firstPathOfSheets(source_.analysis->script)),
      preview_(new FigurePreview),
      command_(new QPlainTextEdit),
      status_(makeParagraph()),
      save_(makeButton("Save sheets and keys…", Look::Primary)) {
  setWindowTitle("Make a handout");
  status_->setAccessibleName("Status");
  command_->setAccessibleName("Command");
  command_->setReadOnly(true);
  command_->setTabChangesFocus(true);
  command_->setFont(codeFont(12));
  command_->setFixedHeight(3 * command_->fontMetrics().lineSpacing() + 14);
  QPushButton* closeButton = makeButton("Close");

  QBoxLayout* column = makeColumn(this, {16, 14, 16, 14}, 12);
  QBoxLayout* body = makeRow(nullptr, {}, 18);
  QFrame* frame = makeFrame(Look::Inset);
  makeColumn(frame)->addWidget(preview_);
  body->addLayout(makeForm());
  body->addWidget(frame, 1);
  column->addLayout(body, 1);
  column->addWidget(command_);
  QBoxLayout* buttons = makeRow(nullptr, {}, 8);
  buttons->addWidget(status_, 1);
  buttons->addWidget(closeButton);
  buttons->addWidget(save_);
  column->addLayout(buttons);
  save_->setDefault(true);

  connect(save_, &QPushButton::clicked, this, &HandoutDialog::choosePath);
  connect(closeButton, &QPushButton::clicked, this, &QDialog::reject);
  resize(900, 720);
  refresh();
}

QFormLayout* HandoutDialog::makeForm() {
  auto* form = new QFormLayout;
  form->setVerticalSpacing(6);
  const auto add = [form](QString label, auto* field) {
    form->addRow(label, field);
    field->setAccessibleName(label.remove(u'&'));
    return field;
  };
  const auto addChoice = [&](const QString& label, const QStringList& items, int chosen, auto changed) {
    QComboBox* choice = add(label, new QComboBox);
    choice->addItems(items);
    choice->setCurrentIndex(chosen);
    connect(choice, &QComboBox::currentIndexChanged, this, changed);
    return choice;
  };
  const auto addNumber = [&](const QString& label, int least, int most, int value, auto changed) {
    QSpinBox* number = add(label, new QSpinBox);
    number->setRange(least, most);
    number->setValue(value);
    connect(number, &QSpinBox::valueChanged, this, changed);
    return number;
  };
  const auto addCheck = [&](const QString& text) {
    auto* check = new QCheckBox(text);
    check->setAccessibleName(QString(text).remove(u'&'));
    form->addRow(check);
    connect(check, &QCheckBox::toggled, this, &HandoutDialog::refresh);
    return check;
  };

  const HandoutOptions usual;
  const auto redraws = &HandoutDialog::refresh;
  QStringList subjects{"Standard questions"};
  if (!source_.isMachineCodeFile) subjects << "This script's sliders";
  subject_ = addChoice("&Ask about", subjects, 0, redraws);
  line_ = addNumber("&Line", 0, std::numeric_limits<int>::max(), 0, redraws);
  line_->setSpecialValueText("The costliest");
  questions_ = addNumber("&Questions", 1, mostQuestions, usual.questions, redraws);
  students_ = addNumber("&Students", 1, mostStudents, usual.students, redraws);
  seed_ = addNumber("First s&eed", 0, largestSeed, usual.seed, redraws);
  title_ = add("&Title", new QLineEdit(qtText(usual.title)));
  connect(title_, &QLineEdit::textChanged, this, &HandoutDialog::showPage);
  paper_ = addChoice("&Paper", {"A4", "Letter"}, static_cast<int>(rememberedPaper()), &HandoutDialog::showPage);
  rows_ = addNumber("&Rows of a grid", 1, mostGridRows, usual.rows, &HandoutDialog::showPage);
  blankWords_ = addCheck("Leave the &words blank");
  listing_ = addCheck("Show the wh&ole script");
  shown_ = addChoice("Pre&view of", {"The first sheet", "Its key"}, 0, &HandoutDialog::showPage);
  page_ = addNumber("Pa&ge", 1, 1, 1, &HandoutDialog::showPage);
  return form;
}

bool HandoutDialog::asksAboutScript() const { return subject_->currentIndex() == 1; }

HandoutOptions HandoutDialog::options() const {
  return {.questions = questions_->value(),
          .seed = seed_->value(),
          .students = students_->value(),
          .line = asksAboutScript() && line_->value() > 0 ? std::optional(line_->value()) : std::nullopt,
          .paper = static_cast<Paper>(paper_->currentIndex()),
          .title = title_->text().toStdString(),
          .rows = rows_->value(),
          .blankWords = blankWords_->isChecked(),
          .listing = asksAboutScript() && listing_->isChecked()};
}

QString HandoutDialog::keyPath() const { return withoutEnding(path_) + "-key.pdf"; }

std::vector<std::string> HandoutDialog::arguments() const {
  return handoutArguments(options(), nativePath(path_), nativePath(keyPath()), asksAboutScript() ? &source_ : nullptr);
}

void HandoutDialog::refresh() {
  line_->setEnabled(asksAboutScript());
  listing_->setEnabled(asksAboutScript());
  save_->setEnabled(false);
  preview_->setMessage("Working…");
  const auto scripts = asksAboutScript() ? std::vector{source_.analysis->script} : std::vector<SourceFile>{};
  const Analyzer analyzer = asksAboutScript() ? source_.analyzer : source_.analyzer.with({});
  worker_.run([scripts, analyzer,
               wanted = options()](const std::stop_token& stop) { return sheetsOf(scripts, analyzer, wanted, stop); },
              [this](tl::expected<std::vector<Sheet>, std::string> made) {
                sheets_ = std::move(made);
                showPage();
              });
}

void HandoutDialog::showPage() {
  if (worker_.isBusy()) return;
  save_->setEnabled(sheets_.has_value());
  setLook(*status_, Look::Plain);
  if (!sheets_) {
    preview_->setMessage("No handout: " + qtText(sheets_.error()) + ".");
    command_->clear();
    status_->clear();
    return;
  }
  const AnswerMode answerMode = shown_->currentIndex() == 0 ? AnswerMode::Worksheet : AnswerMode::AnswerKey;
  const std::vector<Picture> pages = pagesOf(std::span(*sheets_).first(1), answerMode, options());
  const QSignalBlocker quiet(page_);
  page_->setMaximum(static_cast<int>(pages.size()));
  preview_->setPicture(pages[page_->value() - 1]);
  command_->setPlainText("bankscope " + qtText(shellLine(arguments())));
  status_->setText(std::ranges::any_of(*sheets_, &Sheet::repeats)
                       ? "Some questions of a sheet are the same: ask for fewer, or widen the script's sliders."
                       : "");
}

void HandoutDialog::choosePath() {
  platform::chooseFileToWrite(this, {"Save the sheets", path_, "PDF (*.pdf)", "pdf"}, [this](const QString& path) {
    path_ = qtPath(figurePathAt(path, Format::Pdf));
    // The file dialog has asked about the name that was chosen, but not about any other.
    QStringList replaced;
    for (const QString& each : {path_, keyPath()}) {
      if (std::error_code absent; each != path && std::filesystem::exists(nativePath(each), absent)) replaced << each;
    }
    if (replaced.isEmpty()) {
      save();
      return;
    }
    ask(this, {"Replace " + replaced.join(" and ") + "?", "This cannot be undone."},
        [this](QMessageBox::StandardButton answer) {
          if (answer == QMessageBox::Yes) save();
        });
  });
}

void HandoutDialog::save() {
  showPage();
  status_->setText("Saving…");
  const auto saved = std::make_shared<tl::expected<void, std::string>>(tl::unexpect, "there is not enough memory");
  const auto write = [this](const QString& path, AnswerMode answerMode) {
    return writeOutput(nativePath(path), handoutPdf(*sheets_, answerMode, options()).toStdString());
  };
  const auto writeBoth = [this, saved, write] {
    *saved = write(path_, AnswerMode::Worksheet).and_then([&] { return write(keyPath(), AnswerMode::AnswerKey); });
  };
  platform::paintFor(*this, writeBoth, [this, saved] { report(*saved); });
}

void HandoutDialog::report(const tl::expected<void, std::string>& saved) {
  setLook(*status_, saved ? Look::Plain : Look::ErrorBanner);
  status_->setText(saved ? QStringLiteral("Saved %1 in %2, and the key in %3.")
                               .arg(qtText(counted(std::ssize(*sheets_), "sheet")), platform::pathForUser(path_),
                                    platform::pathForUser(keyPath()))
                         : "Not done: " + qtText(saved.error()) + ".");
  if (!saved) return;
  for (const QString& path : {path_, keyPath()}) platform::handOverExport(path);
  preferences::store(paperKey, qtText(nameIn(paperNames, options().paper)));
}

}  // namespace bankscope

#include "window/editor/missing_prompts.h"

#include <QDir>
#include <QGridLayout>
#include <QLineEdit>
#include <algorithm>

#include "edit/missing.h"
#include "edit/settings.h"
#include "trace/launch_notes.h"
#include "window/chrome/widgets.h"
#include "window/editor/launch_choices.h"
#include "window/platform/files.h"

namespace bankscope {
namespace {

/// Further prompts appear as these are answered.
constexpr std::size_t mostPrompts = 3;

/// Machine code has no names. It knows a parameter by its place from 0, as in "3", and a part of a struct by its offset
/// too, as in "0+16".
QString argumentQuestion(const QString& name) {
  bool isPlace = false;
  const int place = name.section('+', 0, 0).toInt(&isPlace);
  if (!isPlace) return QString("What is the argument %1?").arg(name);
  if (name.contains('+'))
    return QString("What is at byte %1 of argument %2?").arg(name.section('+', 1), QString::number(place));
  constexpr std::array endings{"th", "st", "nd", "rd"};
  const int last = (place + 1) / 10 % 10 == 1 ? 0 : (place + 1) % 10;
  return QString("What is argument %1 (the %2%3)?").arg(place).arg(place + 1).arg(endings[last < 4 ? last : 0]);
}

QString questionFor(const MissingOutline& missing) {
  const QString name = qtText(missing.name);
  switch (missing.kind) {
    case MissingOutline::Kind::Constant:
      return QString("What is %1?").arg(name);
    case MissingOutline::Kind::Argument:
      return argumentQuestion(name);
    case MissingOutline::Kind::Data:
      return QString(name.front().isDigit() ? "What does argument %1 hold?" : "What does %1 hold?").arg(name);
    case MissingOutline::Kind::TemplateArguments:
      return QString("Which %1?").arg(name);
    case MissingOutline::Kind::Block:
      return "The block is a guess. Is it right?";
    case MissingOutline::Kind::DynamicBytes:
      return "How many dynamic bytes?";
    case MissingOutline::Kind::LongBytes:
      return "Is a long 4 bytes, or 8?";
    case MissingOutline::Kind::Array:
      break;
  }
  return QString("Is %1 shared?").arg(name);
}

bool isSetting(const MissingOutline& missing) {
  using enum MissingOutline::Kind;
  return missing.kind == Argument || missing.kind == Data || missing.kind == Block || missing.kind == DynamicBytes;
}

bool isSameQuestion(const MissingOutline& one, const MissingOutline& other) {
  return one.kind == other.kind && one.name == other.name;
}

}  // namespace

MissingPrompts::MissingPrompts(Session& session) : session_(session) {
  QFrame* box = makeFrame(Look::Inset);
  grid_ = new QGridLayout(box);
  grid_->setContentsMargins(10, 6, 6, 6);
  grid_->setSpacing(6);
  makeColumn(this, {8, 4, 8, 6})->addWidget(box);
  hide();
  connect(&session, &Session::loaded, this, [this] {
    asked_.clear();
    hide();
  });
  connect(&session, &Session::analysed, this, &MissingPrompts::refresh);
}

void MissingPrompts::refresh() {
  if (session_.awaitsCompiler()) return;
  std::vector<MissingOutline> missing = session_.latest()->outline.missing;
  // Ask first for what stops the analysis, and then for what has a default.
  std::ranges::stable_sort(missing, {}, &MissingOutline::kind);
  missing.resize(std::min(missing.size(), mostPrompts));
  const auto isSamePrompt = [](const MissingOutline& one, const MissingOutline& other) {
    return isSameQuestion(one, other) && one.suggestion == other.suggestion;
  };
  if (std::ranges::equal(missing, asked_, isSamePrompt)) return;
  asked_ = std::move(missing);
  if (isAncestorOf(focusWidget()) && focusWidget()->hasFocus()) emit answered();
  clearLayout(*grid_);
  // A question about data has its choices in a second row.
  for (std::size_t at = 0; at < asked_.size(); ++at) addPrompt(2 * static_cast<int>(at), asked_[at]);
  setVisible(!asked_.empty());
}

void MissingPrompts::addPrompt(int row, const MissingOutline& missing) {
  const bool declares = missing.kind == MissingOutline::Kind::Array;
  auto* field = new QLineEdit(qtText(missing.suggestion));
  setLook(*field, Look::Small);
  field->setAccessibleName(questionFor(missing));
  field->setCursorPosition(0);
  QPushButton* button = makeButton(declares ? "Declare" : "Set", Look::Small);
  const auto answer = [this, field, missing] {
    const std::optional<Dim3> shape =
        missing.kind == MissingOutline::Kind::Block ? shapeFrom(field->text()) : std::nullopt;
    const std::string given = shape ? settingText(*shape) : field->text().trimmed().toStdString();
    if (given.empty()) {
      field->setFocus();
      return;
    }
    session_.edit([missing, given](std::string_view text, const Analysis& analysis) {
      const std::vector<MissingOutline>& all = analysis.outline.missing;
      const auto still = std::ranges::find_if(all, [&](const auto& each) { return isSameQuestion(each, missing); });
      if (still != all.end()) return answerMissing(text, analysis.outline, *still, given);
      // If the machine code asked, the quick analysis of a newer text knows nothing of the question.
      return isSetting(missing) ? answerMissing(text, analysis.outline, missing, given) : Edits{};
    });
  };
  connect(field, &QLineEdit::returnPressed, this, answer);
  connect(button, &QPushButton::clicked, this, answer);

  QLabel* question = makeLabel();
  question->setText(question->fontMetrics().elidedText(questionFor(missing), Qt::ElideMiddle, 220));
  question->setToolTip(plainTooltip(questionFor(missing)));
  grid_->addWidget(question, row, 0);
  grid_->addWidget(field, row, 1);
  grid_->addWidget(button, row, 2);
  if (missing.kind == MissingOutline::Kind::Data) addChoices(row + 1, missing, *field, *button);
}

void MissingPrompts::addChoices(int row, const MissingOutline& missing, QLineEdit& field, QPushButton& set) {
  auto* bar = new QWidget;
  auto* layout = new QHBoxLayout(bar);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(4);
  const auto addButton = [&](const QString& label, const QString& tip, const std::function<void()>& choose) {
    QPushButton* button = makeButton(label, Look::Small);
    button->setAccessibleName(QString("%1: %2").arg(qtText(missing.name), label));
    button->setToolTip(plainTooltip(tip));
    connect(button, &QPushButton::clicked, &field, choose);
    layout->addWidget(button);
  };
  const auto answer = [&field, &set](const QString& text) {
    field.setText(text);
    set.click();
  };
  for (const auto& [label, text] : missing.choices)
    addButton(qtText(label), qtText(text), [answer, choice = qtText(text)] { answer(choice); });
  addButton("Formula", "Type a formula in i, the element's index. A constant in it gets a slider", [&field] {
    field.setText("i * 7 % 32");
    field.selectAll();
    field.setFocus();
  });
  addButton("File…", "A NumPy file or raw bytes, in the script's folder",
            [this, &field, answer] { chooseFile(field, answer); });
  layout->addStretch();
  grid_->addWidget(bar, row, 0, 1, 3);
}

void MissingPrompts::chooseFile(QLineEdit& field, const std::function<void(const QString&)>& answer) {
  const QFileInfo script(qtText(session_.latest()->script.name));
  if (!script.isAbsolute()) {
    emit session_.notice("Save the script first. It can name only a file in its own folder.");
    return;
  }
  platform::chooseFileToOpen(
      &field,
      {.title = "Choose the data",
       .start = script.absolutePath(),
       .filter = "Data (*.npy *.bin *.raw *.dat);;All files (*)",
       .isForData = true},
      [this, folder = script.absoluteDir(), answer](const QString& file) {
        const QString path = folder.relativeFilePath(file);
        if (path.startsWith("../")) {
          emit session_.notice("A script can name only a file in its own folder. Put the data there first.");
        } else {
          answer(qtText(quotedPath(path.toStdString())));
        }
      });
}

}  // namespace bankscope

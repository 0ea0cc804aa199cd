#include "window/editor/find_bar.h"

#include <QKeyEvent>
#include <QLineEdit>

#include "window/chrome/widgets.h"

namespace bankscope {
namespace {

constexpr int matchIndicator = QsciScintillaBase::INDIC_CONTAINER + 8;

}  // namespace

FindBar::FindBar(const Session& session)
    : session_(session),
      findRow_(new QWidget),
      replaceRow_(new QWidget),
      lineRow_(new QWidget),
      query_(makeField("Find")),
      replacement_(makeField("Replace with")),
      line_(makeField("Go to line")),
      count_(makeLabel({}, Look::Muted)),
      lineRange_(makeLabel({}, Look::Muted)),
      matchesCase_(makeKey("Aa", "Match case")),
      wholeWord_(makeKey("Word", "Whole words")) {
  count_->setAccessibleName("Found");
  count_->setAlignment(Qt::AlignCenter);
  count_->setMinimumWidth(fontMetrics().horizontalAdvance("10 of 10"));
  const auto addKey = [this](QBoxLayout* row, const QString& text, const QString& name, std::function<void()> run) {
    QPushButton* button = makeKey(text, name);
    connect(button, &QPushButton::clicked, this, std::move(run));
    row->addWidget(button);
  };
  QBoxLayout* finding = makeRow(findRow_, {}, 4);
  finding->addWidget(query_, 1);
  finding->addWidget(count_);
  addKey(finding, "↑", "Previous match", [this] { findAgain(false); });
  addKey(finding, "↓", "Next match", [this] { findAgain(true); });
  for (QPushButton* option : {matchesCase_, wholeWord_}) {
    option->setCheckable(true);
    finding->addWidget(option);
    connect(option, &QPushButton::toggled, this, [this] { selectFrom(editor_->selection().begin); });
  }
  addKey(finding, "×", "Close the search", [this] { dismiss(); });
  QBoxLayout* replacing = makeRow(replaceRow_, {}, 4);
  replacing->addWidget(replacement_, 1);
  addKey(replacing, "Replace", "Replace", [this] { replaceOne(); });
  addKey(replacing, "Replace all", "Replace all", [this] { replaceAll(); });
  QBoxLayout* going = makeRow(lineRow_, {}, 8);
  going->addWidget(line_, 1);
  going->addWidget(lineRange_);
  addKey(going, "×", "Close", [this] { dismiss(); });

  QBoxLayout* rows = makeColumn(nullptr, {8, 6, 8, 2}, 4);
  for (QWidget* row : {findRow_, replaceRow_, lineRow_}) rows->addWidget(row);
  QBoxLayout* column = makeColumn(this);
  column->addWidget(makeFrame(Look::Rule));
  column->addLayout(rows);
  setTabOrder(query_, replacement_);
  hide();

  connect(query_, &QLineEdit::textEdited, this, [this] { selectFrom(editor_->selection().begin); });
  connect(replacement_, &QLineEdit::returnPressed, this, &FindBar::replaceOne);
  connect(line_, &QLineEdit::returnPressed, this, &FindBar::goToLine);
  connect(&session, &Session::themeChanged, this, &FindBar::showMatches);
}

QLineEdit* FindBar::makeField(const QString& name) {
  auto* field = new QLineEdit;
  setLook(*field, Look::Small);
  field->setAccessibleName(name);
  field->setPlaceholderText(name);
  field->setMinimumWidth(60);
  field->installEventFilter(this);
  return field;
}

QPushButton* FindBar::makeKey(const QString& text, const QString& name) {
  QPushButton* button = makeButton(text, Look::Small);
  button->setObjectName("findKey");
  button->setAccessibleName(name);
  button->setToolTip(name);
  button->installEventFilter(this);
  return button;
}

void FindBar::setEditor(CodeEditor& editor) {
  if (editor_ == &editor) return;
  if (editor_) {
    clearMatches();
    editor_->disconnect(this);
    editor_->removeEventFilter(this);
  }
  editor_ = &editor;
  editor.indicatorDefine(QsciScintilla::RoundBoxIndicator, matchIndicator);
  editor.setIndicatorDrawUnder(true, matchIndicator);
  editor.installEventFilter(this);
  // Queued, since Scintilla is still in the middle of its change.
  connect(&editor, &QsciScintilla::textChanged, this, &FindBar::showMatches, Qt::QueuedConnection);
  connect(&editor, &QsciScintilla::selectionChanged, this, &FindBar::showMatches, Qt::QueuedConnection);
  showMatches();
}

bool FindBar::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::KeyPress || isHidden()) return false;
  const auto* key = static_cast<QKeyEvent*>(event);
  if (key->key() == Qt::Key_Escape) {
    dismiss();
    return true;
  }
  if (watched != query_ || (key->key() != Qt::Key_Return && key->key() != Qt::Key_Enter)) return false;
  findAgain(!key->modifiers().testFlag(Qt::ShiftModifier));
  return true;
}

void FindBar::open(Mode mode) {
  findRow_->setVisible(mode != Mode::Line);
  replaceRow_->setVisible(mode == Mode::Replace);
  lineRow_->setVisible(mode == Mode::Line);
  show();
  QLineEdit* field = mode == Mode::Line ? line_ : query_;
  field->selectAll();
  field->setFocus();
  clearMatches();
  showMatches();
}

void FindBar::dismiss() {
  if (isAncestorOf(window()->focusWidget())) editor_->setFocus();
  hide();
  clearMatches();
}

void FindBar::startFinding(bool replaces) {
  const QString selected = editor_->selectedText();
  if (!selected.isEmpty() && !selected.contains('\n') && !selected.contains('\r')) query_->setText(selected);
  open(replaces ? Mode::Replace : Mode::Find);
}

void FindBar::startGoingToLine() {
  line_->clear();
  lineRange_->setText(QString("1 to %1").arg(editor_->lines()));
  open(Mode::Line);
}

void FindBar::goToLine() {
  // A compiler's "12:5" names the column too.
  bool isNumber = false;
  const int line = line_->text().section(':', 0, 0).toInt(&isNumber);
  if (!isNumber) {
    line_->selectAll();
    return;
  }
  dismiss();
  editor_->goToLine(line, std::clamp(line_->text().section(':', 1, 1).toInt(), 0, editor_->length()));
}

std::vector<ByteRange> FindBar::matches() const {
  return matchesOf(editor_->bytes(),
                   {query_->text().toStdString(), matchesCase_->isChecked(), wholeWord_->isChecked()});
}

void FindBar::selectFrom(std::uint32_t position) {
  const std::vector<ByteRange> all = matches();
  const auto next = std::ranges::lower_bound(all, position, {}, &ByteRange::begin);
  if (!all.empty()) editor_->select(next == all.end() ? all.front() : *next);
  showMatches();
}

void FindBar::findAgain(bool forward) {
  const std::vector<ByteRange> all = matches();
  if (all.empty() && !findRow_->isVisible()) open(Mode::Find);
  if (all.empty()) return;
  const auto next = std::ranges::lower_bound(all, editor_->selection().begin, {}, &ByteRange::begin);
  const ByteRange before = next == all.begin() ? all.back() : *std::prev(next);
  selectFrom(forward ? editor_->selection().end : before.begin);
}

void FindBar::clearMatches() {
  editor_->SendScintilla(QsciScintillaBase::SCI_SETINDICATORCURRENT, matchIndicator);
  editor_->SendScintilla(QsciScintillaBase::SCI_INDICATORCLEARRANGE, 0, editor_->length());
}

void FindBar::showMatches() {
  if (!editor_ || !findRow_->isVisible()) return;
  constexpr std::size_t mostTinted = 5000;
  const std::vector<ByteRange> all = matches();
  QColor tint = session_.theme().warning;
  tint.setAlpha(70);
  editor_->setIndicatorForegroundColor(tint, matchIndicator);
  clearMatches();
  for (const ByteRange& match : std::span(all).first(std::min(all.size(), mostTinted))) {
    // The selected one has the colour of any selection.
    if (match == editor_->selection()) continue;
    editor_->SendScintilla(QsciScintillaBase::SCI_INDICATORFILLRANGE, static_cast<unsigned long>(match.begin),
                           static_cast<long>(match.end - match.begin));
  }
  const auto current = std::ranges::find(all, editor_->selection());
  QString text = all.empty() ? "None" : groupedNumber(std::ssize(all));
  if (current != all.end()) text.prepend(groupedNumber(current - all.begin() + 1) + " of ");
  if (current == all.end() && !all.empty()) text += " found";
  count_->setText(query_->text().isEmpty() ? "" : text);
}

void FindBar::replaceOne() {
  const ByteRange selected = editor_->selection();
  std::uint32_t next = selected.begin;
  // A match is first shown, so that nothing is replaced unseen.
  if (std::ranges::count(matches(), selected) > 0) {
    const std::string text = replacement_->text().toStdString();
    editor_->type({{selected.begin, selected.end, text}});
    next += text.size();
  }
  selectFrom(next);
}

void FindBar::replaceAll() {
  const std::string text = replacement_->text().toStdString();
  Edits edits;
  for (const ByteRange& match : matches()) edits.push_back({match.begin, match.end, text});
  editor_->type(edits);
  // Undo then reaches the editor, and not this bar's field.
  if (!edits.empty()) editor_->setFocus();
}

}  // namespace bankscope

#include "window/teaching/lesson_panel.h"

#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

#include "figure/export/subject.h"
#include "lessons/variant.h"
#include "trace/numbers.h"
#include "window/chrome/widgets.h"
#include "window/site_verdict.h"

namespace bankscope {
namespace {

constexpr auto answerLink = "answer:";

QString markdownOf(const Lesson& lesson, bool answerShown) {
  QStringList parts{"# " + qtText(lesson.title), qtText(lesson.text)};
  if (!lesson.question.empty()) parts << "## Question" << qtText(lesson.question);
  if (!lesson.answer.empty()) {
    if (answerShown) parts << "## Answer";
    parts << (answerShown ? qtText(lesson.answer) : QString("[**▸ Show the answer**](%1)").arg(answerLink));
  }
  if (!lesson.exercise.empty()) parts << "## Try" << qtText(lesson.exercise);
  return parts.join("\n\n");
}

/// Lessons refer to the block's totals, but the table of those is on another tab, so the lesson's tab repeats them.
QString totalsOf(const Analysis& analysis) {
  const Counts written = analysis.written.report.totals.all();
  const Counts compiled = analysis.compiled.report.totals.all();
  std::string text = certaintyOf(analysis.written) == Certainty::Exact ? "One block: " : "One block, not certain: ";
  text += counted(written.requests, "request") + ", " + counted(written.wavefronts, "wavefront");
  if (compiled.wavefronts != written.wavefronts) text += " (" + grouped(compiled.wavefronts) + " as compiled)";
  text += ", " + counted(written.conflicts, "conflict") + '.';
  if (!analysis.outline.expression)
    text += " Blocks that fit: " + grouped(analysis.written.report.occupancy.blocks) + '.';
  return qtText(text);
}

QTextCharFormat themed(QTextCharFormat format, int heading, const Theme& theme) {
  format.clearProperty(QTextFormat::FontSizeAdjustment);
  format.clearProperty(QTextFormat::FontPointSize);
  const bool code = format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies);
  if (code) format.setFontFamilies({codeFont(13).family()});
  format.setProperty(QTextFormat::FontPixelSize, heading == 1 ? 16 : 13);
  if (format.isAnchor()) {
    format.setForeground(theme.neededText);
    format.setFontUnderline(format.anchorHref() != answerLink);
  }
  return format;
}

/// Qt's own formatting of Markdown has cramped lines and huge headings.
void applyTheme(QTextDocument& document, const Theme& theme) {
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    const int heading = format.headingLevel();
    format.setLineHeight(118, QTextBlockFormat::ProportionalHeight);
    format.setTopMargin(heading > 1 ? 12 : 0);
    format.setBottomMargin(heading > 1 ? 3 : 8);
    cursor.setBlockFormat(format);
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
      cursor.setPosition(block.position() + range.start);
      cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
      cursor.setCharFormat(themed(range.format, heading, theme));
    }
  }
}

}  // namespace

LessonPanel::LessonPanel(Session& session)
    : session_(session),
      browser_(new QTextBrowser),
      previous_(makeButton("Previous", Look::Small)),
      next_(makeButton("Next", Look::Small)),
      position_(makeLabel({}, Look::Muted)),
      totals_(makeParagraph()) {
  totals_->setFont(textFont(12));
  totals_->setContentsMargins(14, 6, 14, 0);
  browser_->setAccessibleName("Lesson");
  browser_->setFrameShape(QFrame::NoFrame);
  browser_->setOpenLinks(false);
  browser_->document()->setDocumentMargin(14);
  QBoxLayout* footer = makeRow(nullptr, {14, 6, 14, 4});
  footer->addWidget(previous_);
  footer->addWidget(position_, 1, Qt::AlignCenter);
  footer->addWidget(next_);
  QBoxLayout* column = makeColumn(this, {1, 0, 1, 0});
  column->addWidget(browser_, 1);
  column->addWidget(makeFrame(Look::Rule));
  column->addWidget(totals_);
  column->addLayout(footer);

  connect(previous_, &QPushButton::clicked, this, [this] { emit lessonWanted(course_, index_ - 1); });
  connect(next_, &QPushButton::clicked, this, [this] { emit lessonWanted(course_, index_ + 1); });
  connect(browser_, &QTextBrowser::anchorClicked, this, &LessonPanel::follow, Qt::QueuedConnection);
  connect(&session, &Session::analysed, this,
          [this] { totals_->setText(session_.isCurrent() ? totalsOf(*session_.analysis()) : ""); });
  connect(&session, &Session::themeChanged, this, &LessonPanel::typeset);
  connect(&session, &Session::loaded, this, [this] { worker_.cancel(); });
}

void LessonPanel::showLesson(std::vector<Lesson> course, int index) {
  course_ = std::move(course);
  index_ = index;
  answerShown_ = false;
  previous_->setEnabled(index > 0);
  next_->setEnabled(index + 1 < std::ssize(course_));
  position_->setText(QString("%1 of %2").arg(index + 1).arg(course_.size()));
  typeset();
  browser_->moveCursor(QTextCursor::Start);
  browser_->verticalScrollBar()->setValue(0);
  session_.choose({.line = openingLineOf(course_[index])});
}

void LessonPanel::typeset() {
  if (course_.empty()) return;
  const int scrolled = browser_->verticalScrollBar()->value();
  browser_->document()->setMarkdown(
      markdownOf(course_[index_], answerShown_),
      QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) | QTextDocument::MarkdownNoHTML);
  applyTheme(*browser_->document(), session_.theme());
  browser_->verticalScrollBar()->setValue(scrolled);
}

void LessonPanel::follow(const QUrl& link) {
  const std::string target = link.toString().toStdString();
  if (target == answerLink) {
    answerShown_ = true;
    typeset();
    // The answer starts where the link was, which may be the last line in sight.
    const int below = browser_->mapFromGlobal(QCursor::pos()).y() - browser_->height() / 3;
    browser_->verticalScrollBar()->setValue(browser_->verticalScrollBar()->value() +
                                            std::clamp(below, 0, browser_->height()));
  } else if (target.starts_with(variantScheme)) {
    worker_.run([lesson = course_[index_], target, analyzer = session_.analyzer()](
                    const std::stop_token& stop) { return variantOf(lesson, target, analyzer, stop); },
                [this](const Variant& variant) {
                  session_.setText(variant.script);
                  emit scriptReplaced();
                  session_.choose({.line = variant.line});
                  if (const auto panel = valueIn<Panel>(panelNames, variant.view))
                    session_.setView(viewOf(*panel).value_or(session_.view()));
                });
  } else {
    emit session_.notice("This link leads outside Bankscope: " + link.toDisplayString());
  }
}

}  // namespace bankscope

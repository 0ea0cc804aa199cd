#include "window/editor/script_panel.h"

#include <algorithm>

#include "window/chrome/style.h"
#include "window/chrome/widgets.h"
#include "window/editor/caret_link.h"
#include "window/editor/missing_prompts.h"
#include "window/editor/script_choices.h"
#include "window/editor/script_editor.h"
#include "window/editor/slider_list.h"
#include "window/tables/problem_list.h"

namespace bankscope {

ScriptPanel::ScriptPanel(Session& session)
    : session_(session),
      editor_(new ScriptEditor(session)),
      caret_(new CaretLink(*editor_, session)),
      error_(makeParagraph({}, Look::ErrorBanner)),
      sliders_(new SliderList(session)),
      choices_(new ScriptChoices(session)),
      rule_(makeFrame(Look::Rule)),
      layout_(makeColumn(this, {0, 10, 0, 4})) {
  setLook(*this, Look::Card);
  error_->setAccessibleName("Error");
  error_->hide();

  QBoxLayout* text = makeColumn(nullptr, {}, 4);
  text->addWidget(editor_, 1);
  text->addWidget(error_);
  auto* prompts = new MissingPrompts(session);
  connect(prompts, &MissingPrompts::answered, editor_, qOverload<>(&QWidget::setFocus));
  text->addWidget(prompts);
  layout_->addLayout(text, 2);
  layout_->addWidget(rule_);
  layout_->addWidget(sliders_);
  layout_->addWidget(choices_);

  connect(&session, &Session::analysed, this, [this] {
    showFirstError();
    arrange();
  });
}

void ScriptPanel::showFirstError() {
  const Diagnostic* problem = firstProblem(session_.latest()->written);
  const bool failed = problem && problem->severity == Severity::Error;
  if (failed) error_->setText(problemText(session_.latest()->written.trace, *problem));
  error_->setVisible(failed);
}

void ScriptPanel::setPresenting(bool presenting) {
  presenting_ = presenting;
  sliders_->setScale(presenting ? 1.45 * projectionZoom(*this) : 1);
  editor_->SendScintilla(ScriptEditor::SCI_SETVSCROLLBAR, presenting ? 0 : 1);
  layout_->setDirection(presenting ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
  layout_->setStretchFactor(sliders_, presenting ? 1 : 0);
  arrange();
  // Only a few lines are visible, so they must be those of the access in the picture.
  if (presenting) caret_->followChoice();
}

void ScriptPanel::resizeEvent(QResizeEvent* /*event*/) { arrange(); }

void ScriptPanel::arrange() {
  choices_->setVisible(!presenting_ && choices_->offersAny());
  rule_->setVisible(!presenting_ && (!sliders_->isHidden() || choices_->offersAny()));
  // Use the largest text that leaves room for a line of about 45 characters.
  editor_->setTextPixels(presenting_ ? qRound(20 * projectionZoom(*this)) : std::clamp(width() / 36, 12, 14));
  editor_->setMaximumHeight(presenting_ ? editor_->heightForLines(5) : QWIDGETSIZE_MAX);
  editor_->setMinimumHeight(presenting_ ? editor_->maximumHeight() : 48);
}

}  // namespace bankscope

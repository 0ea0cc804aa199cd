#include "window/editor/script_panel.h"

#include <algorithm>

#include "window/chrome/widgets.h"
#include "window/editor/missing_prompts.h"
#include "window/editor/script_choices.h"
#include "window/editor/script_editor.h"
#include "window/editor/slider_list.h"
#include "window/problem_text.h"
#include "window/teaching/projection.h"

namespace bankscope {

ScriptPanel::ScriptPanel(Session& session)
    : session_(session),
      editor_(new ScriptEditor(session)),
      error_(makeParagraph({}, Look::ErrorBanner)),
      sliders_(new SliderList(session)),
      choices_(new QWidget),
      rule_(makeFrame(Look::Rule)),
      layout_(makeColumn(this, {0, 10, 0, 4})) {
  setLook(*this, Look::Card);
  error_->setAccessibleName("Error");
  error_->hide();
  rule_->hide();
  editor_->setMinimumHeight(48);

  QBoxLayout* text = makeColumn(nullptr, {}, 4);
  text->addWidget(editor_, 1);
  text->addWidget(error_);
  auto* prompts = new MissingPrompts(session);
  connect(prompts, &MissingPrompts::answered, editor_, qOverload<>(&QWidget::setFocus));
  text->addWidget(prompts);
  auto* choices = new ScriptChoices(session);
  makeColumn(choices_)->addWidget(choices);
  layout_->addLayout(text, 2);
  layout_->addWidget(rule_);
  layout_->addWidget(sliders_);
  layout_->addWidget(choices_);

  connect(&session, &Session::analysed, this, [this, choices] {
    showFirstError();
    rule_->setVisible(!presenting_ && (!sliders_->isHidden() || !choices->isHidden()));
    fitToText();
  });
}

void ScriptPanel::showFirstError() {
  const Analysis& analysis = *session_.latest();
  const std::vector<Diagnostic>& all = analysis.report.diagnostics;
  // What kept the script from running comes before what it found while it ran.
  const auto worst = std::ranges::max_element(all, {}, [](const Diagnostic& each) { return outcomeOf({&each, 1}); });

  const bool failed = worst != all.end() && worst->severity == Severity::Error;
  if (failed) error_->setText(placeOf(analysis.trace, worst->range) + ": " + qtText(worst->message));
  error_->setVisible(failed);
}

void ScriptPanel::setPresenting(bool presenting) {
  presenting_ = presenting;
  sliders_->setScale(presenting ? 1.45 * projectionZoom(*this) : 1);
  editor_->SendScintilla(ScriptEditor::SCI_SETVSCROLLBAR, presenting ? 0 : 1);
  choices_->setVisible(!presenting);
  rule_->setVisible(!presenting);
  layout_->setDirection(presenting ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
  layout_->setStretchFactor(sliders_, presenting ? 1 : 0);
  fitToText();
}

void ScriptPanel::resizeEvent(QResizeEvent* /*event*/) { fitToText(); }

void ScriptPanel::fitToText() {
  // As large as leaves room for a line of about 45 characters.
  editor_->setTextPixels(presenting_ ? qRound(20 * projectionZoom(*this)) : std::clamp(width() / 36, 12, 14));
  editor_->setMaximumHeight(presenting_ ? editor_->heightForLines(5) : QWIDGETSIZE_MAX);
  editor_->setMinimumHeight(presenting_ ? editor_->maximumHeight() : 48);
}

}  // namespace bankscope

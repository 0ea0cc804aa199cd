#include "window/editor/script_choices.h"

#include <QMenu>

#include "edit/settings.h"
#include "trace/numbers.h"
#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"

namespace bankscope {

ScriptChoices::ScriptChoices(Session& session) : session_(session) {
  QBoxLayout* row = makeRow(this, {16, 8, 16, 8}, 8);
  element_ = addChoice("Element", &ScriptChoices::fillElements);
  op_ = addChoice("Operation", &ScriptChoices::fillOps);
  kernel_ = addChoice("Kernel", &ScriptChoices::fillKernels);
  op_.label->setIndent(8);
  row->addStretch();
  connect(&session, &Session::analysed, this, &ScriptChoices::refresh);
}

ScriptChoices::Choice ScriptChoices::addChoice(const QString& name, void (ScriptChoices::*fill)(QMenu&)) {
  QMenu* menu = makeLiveMenu(name, this, [this, fill](QMenu& empty) { (this->*fill)(empty); });
  const Choice choice{makeLabel(name, Look::Muted), makeMenuButton(name, menu, Look::Small)};
  layout()->addWidget(choice.label);
  layout()->addWidget(choice.button);
  choice.show({});
  return choice;
}

void ScriptChoices::Choice::show(std::optional<std::string_view> value) const {
  label->setVisible(value.has_value());
  button->setVisible(value.has_value());
  setMenuButtonText(*button, button->fontMetrics().elidedText(qtText(value.value_or("")), Qt::ElideRight, 240));
}

void ScriptChoices::refresh() {
  // Keep to the last good analysis, since a half-typed line may look like another form of script. The exception is a
  // source file: a pasted kernel is no longer an expression, even if it is broken by a missing name.
  const Analysis& analysis =
      session_.latest()->outline.form == Form::SourceFile ? *session_.latest() : *session_.analysis();
  const std::optional<ExpressionOutline>& expression = analysis.outline.expression;
  const bool severalKernels = analysis.outline.kernels.size() > 1;
  element_.show(expression ? std::optional(expression->element) : std::nullopt);
  op_.show(expression ? std::optional(nameOf(expression->op)) : std::nullopt);
  kernel_.show(severalKernels ? std::optional(analysis.launch().kernel) : std::nullopt);
}

bool ScriptChoices::offersAny() const { return !element_.button->isHidden() || !kernel_.button->isHidden(); }

void ScriptChoices::fillElements(QMenu& menu) {
  const int bytes = session_.analysis()->outline.expression.value_or(ExpressionOutline{}).elementBytes;
  for (const ElementType element : usualElements()) {
    const QString size = qtText(counted(element.bytes, "byte"));
    addOption(menu, qtText(element.name) + '\t' + size, element.bytes == bytes, [this, element] {
      session_.edit([=](std::string_view text, const Analysis& now) { return setElement(text, now.outline, element); });
    });
  }
}

void ScriptChoices::fillOps(QMenu& menu) {
  const Analysis& analysis = *session_.analysis();
  const Op present = analysis.outline.expression.value_or(ExpressionOutline{}).op;
  for (const Op op : allOps) {
    QAction* option = addOption(menu, qtText(nameOf(op)), op == present, [this, op] {
      session_.edit([=](std::string_view text, const Analysis& now) { return setOp(text, now.outline, op); });
    });
    if (const auto why = whyUnavailable(op, widthsOf(op).front(), analysis.launch().arch)) {
      option->setEnabled(false);
      option->setToolTip(plainTooltip(qtText(*why)));
    }
  }
}

void ScriptChoices::fillKernels(QMenu& menu) {
  const Analysis& analysis = *session_.latest();
  const std::string_view withArguments = analysis.launch().kernel;
  const std::string_view present = withArguments.substr(0, withArguments.find('<'));
  for (const std::string& kernel : analysis.outline.kernels) {
    addOption(menu, qtText(kernel), kernel == present, [this, kernel] {
      session_.edit([=](std::string_view text, const Analysis& now) {
        return setSetting(text, now.outline, {"kernel", kernel});
      });
      session_.choose({.reading = session_.readingKind()});
    });
  }
}

}  // namespace bankscope

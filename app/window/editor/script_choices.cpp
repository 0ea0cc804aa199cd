#include "window/editor/script_choices.h"

#include <QMenu>

#include "edit/settings.h"
#include "trace/numbers.h"
#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"
#include "window/editor/kernel_chooser.h"

namespace bankscope {
namespace {

/// A longer list of kernels needs a field to search it.
constexpr std::size_t mostKernelsInMenu = 15;

/// Names another kernel of machine code, and removes the last one's launch: its arguments go by place, so they would
/// silently fill other parameters. There are no edits unless the settings name a different kernel.
Edits replacingKernel(std::string_view text, const Outline& outline, const std::string& kernel) {
  const auto last = std::ranges::find(outline.settings, "kernel", &SettingOutline::name);
  if (last == outline.settings.end() || trimmed(textIn(text, last->arguments)) == kernel) return {};
  Edits edits;
  for (const SettingOutline& setting : outline.settings) {
    const std::uint32_t begin = setting.range.begin;
    if (setting.name == "kernel") {
      edits.push_back(replacing(setting.arguments, kernel));
    } else if (setting.name != "arch") {
      edits.push_back({text[begin - 1] == ' ' ? begin - 1 : begin, setting.range.end, ""});
    }
  }
  return edits;
}

/// The entry of the outline's kernels that was run.
std::string presentKernelOf(const Analysis& analysis) {
  return analysis.outline.chosenKernel.empty() ? analysis.launch().kernel : analysis.outline.chosenKernel;
}

}  // namespace

ScriptChoices::ScriptChoices(Session& session) : session_(session) {
  QBoxLayout* row = makeRow(this, {16, 8, 16, 8}, 8);
  element_ = addChoice("Element", &ScriptChoices::fillElements);
  op_ = addChoice("Operation", &ScriptChoices::fillOps);
  kernel_ = addChoice("Kernel", &ScriptChoices::fillKernels);
  kernelSearch_ = {makeLabel("Kernel", Look::Muted), makeButton("Kernel", Look::Small)};
  row->addWidget(kernelSearch_.label);
  row->addWidget(kernelSearch_.button);
  kernelSearch_.show({});
  connect(kernelSearch_.button, &QPushButton::clicked, this, &ScriptChoices::searchKernels);
  connect(&session, &Session::loaded, this, [this] { asksForKernel_ = session_.isMachineCodeFile(); });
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

const Analysis& ScriptChoices::steadyAnalysis() const {
  // Keep to the last good analysis, since a half-typed line may look like another form of script. The exception is a
  // source file: a pasted kernel is no longer an expression, even if it is broken by a missing name.
  const Analysis& newest = *session_.latest();
  const Analysis& analysis =
      newest.outline.form == Form::SourceFile && session_.isOutdated() ? newest : *session_.quick();
  return analysis.outline.kernels.empty() && session_.exact() ? *session_.exact() : analysis;
}

void ScriptChoices::refresh() {
  const Analysis& analysis = steadyAnalysis();
  const std::optional<ExpressionOutline>& expression = analysis.outline.expression;
  const std::size_t kernels = analysis.outline.kernels.size();
  const bool searched = kernels > (session_.isMachineCodeFile() ? 1 : mostKernelsInMenu);
  const std::string kernel = presentKernelOf(analysis);
  element_.show(expression ? std::optional(expression->element) : std::nullopt);
  op_.show(expression ? std::optional(nameOf(expression->op)) : std::nullopt);
  kernel_.show(kernels > 1 && !searched ? std::optional(kernel) : std::nullopt);
  kernelSearch_.show(searched ? std::optional(kernel.empty() ? "Choose one" : kernel) : std::nullopt);
  // The command line's settings may still be on their way into the text.
  if (!session_.isAnalysing() && std::exchange(asksForKernel_, false) && searched && kernel.empty()) searchKernels();
}

bool ScriptChoices::offersAny() const {
  return !element_.button->isHidden() || !kernel_.button->isHidden() || !kernelSearch_.button->isHidden();
}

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
  const Analysis& analysis = steadyAnalysis();
  const std::string present = presentKernelOf(analysis);
  for (const std::string& kernel : analysis.outline.kernels) {
    addOption(menu, qtText(kernel), kernel == present || kernel == present.substr(0, present.find('<')),
              [this, kernel] { chooseKernel(kernel); });
  }
}

void ScriptChoices::searchKernels() {
  const Analysis& analysis = steadyAnalysis();
  openDialog(new KernelChooser(analysis.outline.kernels, presentKernelOf(analysis), window(),
                               [this](const std::string& kernel) { chooseKernel(kernel); }));
}

void ScriptChoices::chooseKernel(const std::string& kernel) {
  session_.edit([kernel, isCode = session_.isMachineCodeFile()](std::string_view text, const Analysis& now) {
    const Edits edits = isCode ? replacingKernel(text, now.outline, kernel) : Edits{};
    return edits.empty() ? setSetting(text, now.outline, {"kernel", kernel}) : edits;
  });
  session_.choose({.reading = session_.readingKind()});
}

}  // namespace bankscope

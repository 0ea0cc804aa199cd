#include "window/editor/script_panel.h"

#include <QAction>
#include <QStackedLayout>
#include <algorithm>

#include "window/chrome/menus.h"
#include "window/chrome/style.h"
#include "window/chrome/widgets.h"
#include "window/compiling/machine_code_panel.h"
#include "window/editor/caret_link.h"
#include "window/editor/missing_prompts.h"
#include "window/editor/script_choices.h"
#include "window/editor/script_editor.h"
#include "window/editor/slider_list.h"
#include "window/problems.h"

namespace bankscope {
namespace {

constexpr int scriptTab = 0;
constexpr int machineCodeTab = 1;

}  // namespace

ScriptPanel::ScriptPanel(Session& session)
    : session_(session),
      editor_(new ScriptEditor(session)),
      caret_(new CaretLink(*editor_, session)),
      machineCode_(new MachineCodePanel(session)),
      tabs_(makeTabs({"Source", "Machine code"}, "Code")),
      tabRow_(new QWidget),
      machineCodeAction_(makeAction("&Machine Code", Qt::CTRL | Qt::SHIFT | Qt::Key_M, this,
                                    [this] { tabs_->currentIndex() == scriptTab ? showMachineCode() : showScript(); })),
      error_(makeParagraph({}, Look::ErrorBanner)),
      sliders_(new SliderList(session)),
      choices_(new ScriptChoices(session)),
      rule_(makeFrame(Look::Rule)),
      layout_(makeColumn(this, {0, 10, 0, 4})) {
  setLook(*this, Look::Card);
  error_->setAccessibleName("Error");
  error_->hide();

  machineCodeAction_->setCheckable(true);
  machineCodeAction_->setEnabled(false);

  QBoxLayout* titles = makeRow(nullptr, {12, 0, 10, 0});
  titles->addWidget(tabs_, 0, Qt::AlignBottom);
  titles->addStretch();
  titles->addWidget(&machineCode_->filter());
  QBoxLayout* header = makeColumn(tabRow_);
  header->addLayout(titles);
  header->addWidget(makeFrame(Look::Rule));
  tabRow_->hide();
  auto* pages = new QStackedLayout;

  QBoxLayout* text = makeColumn(nullptr, {}, 4);
  text->addWidget(tabRow_);
  text->addLayout(pages, 1);
  text->addWidget(error_);
  auto* prompts = new MissingPrompts(session);
  connect(prompts, &MissingPrompts::answered, editor_, qOverload<>(&QWidget::setFocus));
  text->addWidget(prompts);
  layout_->addLayout(text, 2);
  layout_->addWidget(rule_);
  layout_->addWidget(sliders_);
  layout_->addWidget(choices_);
  pages->addWidget(editor_);
  pages->addWidget(machineCode_);

  connect(tabs_, &QTabBar::currentChanged, this, [this, pages](int tab) {
    pages->setCurrentIndex(tab);
    machineCodeAction_->setChecked(tab == machineCodeTab);
    // The caret may be on a line with no shared access, which the chosen site says nothing about.
    if (tab == machineCodeTab) machineCode_->showLine(lineColumnAt(session_.text(), editor_->caret()).line);
  });
  connect(machineCode_, &MachineCodePanel::placeChosen, caret_, &CaretLink::placeCaret);
  connect(machineCode_, &MachineCodePanel::sourceWanted, this, &ScriptPanel::showScript);
  connect(editor_, &ScriptEditor::typed, this, [this] { tabs_->setCurrentIndex(scriptTab); });
  connect(&session, &Session::instructionWanted, this, [this](std::uint32_t pc) {
    showMachineCode();
    machineCode_->showInstruction(pc);
  });
  connect(&session, &Session::loaded, this, [this] {
    const bool isCode = session_.isMachineCodeFile();
    tabs_->setTabText(scriptTab, isCode ? "Settings" : "Source");
    tabs_->setCurrentIndex(isCode ? machineCodeTab : scriptTab);
    error_->hide();
    if (isCode) arrange();
  });
  connect(&session, &Session::analysed, this, [this] {
    showFirstError();
    arrange();
  });
}

void ScriptPanel::showFirstError() {
  const std::optional<Problem> error = firstErrorOf(session_);
  if (error) error_->setText(shortened(error->text));
  error_->setVisible(error.has_value());
}

void ScriptPanel::showScript() {
  tabs_->setCurrentIndex(scriptTab);
  editor_->setFocus();
}

void ScriptPanel::showMachineCode() {
  tabs_->setCurrentIndex(machineCodeTab);
  machineCode_->setFocus();
}

void ScriptPanel::goTo(std::uint32_t position) {
  showScript();
  caret_->goTo(position);
}

QWidget& ScriptPanel::frontPage() const {
  return tabs_->currentIndex() == scriptTab ? static_cast<QWidget&>(*editor_) : *machineCode_;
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
  const bool hasTabs = session_.offersMachineCode() && !presenting_;
  if (!hasTabs) tabs_->setCurrentIndex(scriptTab);
  tabRow_->setVisible(hasTabs);
  machineCodeAction_->setEnabled(hasTabs);
  layout_->setContentsMargins(0, hasTabs ? 0 : 10, 0, 4);
  choices_->setVisible(!presenting_ && choices_->offersAny());
  rule_->setVisible(!presenting_ && (!sliders_->isHidden() || choices_->offersAny()));
  // Use the largest text that leaves room for a line of about 45 characters.
  editor_->setTextPixels(presenting_ ? qRound(20 * projectionZoom(*this)) : std::clamp(width() / 36, 12, 14));
  editor_->setMaximumHeight(presenting_ ? editor_->heightForLines(5) : QWIDGETSIZE_MAX);
  editor_->setMinimumHeight(presenting_ ? editor_->maximumHeight() : 48);
  machineCode_->setMaximumHeight(editor_->maximumHeight());
}

}  // namespace bankscope

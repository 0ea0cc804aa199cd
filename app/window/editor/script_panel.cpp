#include "window/editor/script_panel.h"

#include <QAction>
#include <QFileInfo>
#include <algorithm>

#include "window/chrome/menus.h"
#include "window/chrome/style.h"
#include "window/chrome/widgets.h"
#include "window/compiling/machine_code_panel.h"
#include "window/editor/caret_link.h"
#include "window/editor/editor_marks.h"
#include "window/editor/file_tabs.h"
#include "window/editor/find_bar.h"
#include "window/editor/missing_prompts.h"
#include "window/editor/repair_bar.h"
#include "window/editor/script_choices.h"
#include "window/editor/script_editor.h"
#include "window/editor/slider_list.h"
#include "window/headers/header_editor.h"
#include "window/preferences.h"
#include "window/problems.h"

namespace bankscope {
namespace {

constexpr auto zoomKey = "editor/zoom";
constexpr int leastZoom = -4;
constexpr int mostZoom = 24;

}  // namespace

ScriptPanel::ScriptPanel(Session& session)
    : session_(session),
      editor_(new ScriptEditor(session)),
      machineCode_(new MachineCodePanel(session)),
      tabs_(new FileTabs(session, *editor_, *machineCode_, machineCode_->filter())),
      find_(new FindBar(session)),
      machineCodeAction_(makeAction("&Machine Code", Qt::CTRL | Qt::SHIFT | Qt::Key_M, this,
                                    [this] {
                                      if (&frontPage() == machineCode_) {
                                        showSource();
                                      } else {
                                        showMachineCode();
                                      }
                                    })),
      error_(makeParagraph({}, Look::ErrorBanner)),
      sliders_(new SliderList(session)),
      choices_(new ScriptChoices(session)),
      rule_(makeFrame(Look::Rule)),
      layout_(makeColumn(this, {0, 0, 0, 4})),
      zoom_(std::clamp(preferences::stored(zoomKey).toInt(), leastZoom, mostZoom)) {
  setLook(*this, Look::Card);
  error_->setAccessibleName("Error");
  error_->hide();

  machineCodeAction_->setCheckable(true);
  machineCodeAction_->setEnabled(false);

  find_->setEditor(*editor_);

  QBoxLayout* text = makeColumn(nullptr, {}, 4);
  text->addWidget(tabs_, 1);
  text->addWidget(find_);
  text->addWidget(error_);
  text->addWidget(new RepairBar(session));
  auto* prompts = new MissingPrompts(session);
  connect(prompts, &MissingPrompts::answered, this, [this] { frontPage().setFocus(); });
  text->addWidget(prompts);
  layout_->addLayout(text, 2);
  layout_->addWidget(rule_);
  layout_->addWidget(sliders_);
  layout_->addWidget(choices_);

  connect(tabs_, &FileTabs::frontChanged, this, &ScriptPanel::followFrontPage);
  connect(tabs_, &FileTabs::editorAdded, this, [this](CodeEditor* editor) {
    connect(editor, &CodeEditor::zoomWanted, this, &ScriptPanel::zoom);
    connect(editor, &CodeEditor::typed, this, [this, editor] { tabs_->bringToFront(*editor); });
    arrange();
  });
  connect(sliders_, &SliderList::moved, this, [this](const std::string& name) { editor_->marks().showUsesOf(name); });
  connect(editor_, &CodeEditor::zoomWanted, this, &ScriptPanel::zoom);
  connect(editor_, &CodeEditor::typed, this, [this] { tabs_->bringToFront(*editor_); });
  connect(machineCode_, &MachineCodePanel::placeChosen, &editor_->caretLink(), &CaretLink::placeCaret);
  connect(machineCode_, &MachineCodePanel::sourceWanted, this, [this](const std::string& header, int line) {
    if (!header.empty()) {
      emit session_.headerWanted(header, line, 0);
      return;
    }
    tabs_->bringToFront(*editor_);
    editor_->setFocus();
  });
  connect(&session, &Session::instructionWanted, this, [this](std::uint32_t pc) {
    showMachineCode();
    machineCode_->showInstruction(pc);
  });
  connect(&session, &Session::loaded, this, [this] {
    error_->hide();
    if (session_.isMachineCodeFile()) arrange();
  });
  connect(&session, &Session::analysed, this, [this] {
    showFirstError();
    arrange();
  });
}

void ScriptPanel::showFirstError() {
  const std::optional<Problem> error = firstErrorOf(session_);
  if (error) {
    // Under a header, "Line 7" would seem to be one of its own.
    const bool needsName = &tabs_->frontEditor() != editor_ && error->text.startsWith("Line ");
    const QString name = QFileInfo(qtText(session_.script().name)).fileName();
    error_->setText(shortened(needsName ? name + ", line" + error->text.mid(4) : error->text));
  }
  error_->setVisible(error.has_value());
}

CodeEditor& ScriptPanel::showSource() {
  CodeEditor& editor = tabs_->frontEditor();
  tabs_->bringToFront(editor);
  editor.setFocus();
  return editor;
}

void ScriptPanel::showMachineCode() {
  tabs_->bringToFront(*machineCode_);
  machineCode_->setFocus();
}

void ScriptPanel::followFrontPage() {
  const bool isCode = &frontPage() == machineCode_;
  machineCodeAction_->setChecked(isCode);
  find_->setEditor(tabs_->frontEditor());
  if (!error_->isHidden()) showFirstError();
  if (presenting_) arrange();
  if (!isCode) return;
  find_->dismiss();
  // The caret may be on a line with no shared access, which the chosen site says nothing about.
  if (&tabs_->frontEditor() == editor_) machineCode_->showLine(lineColumnAt(session_.text(), editor_->caret()).line);
}

void ScriptPanel::goTo(std::uint32_t position) {
  tabs_->bringToFront(*editor_);
  editor_->setFocus();
  editor_->caretLink().goTo(position);
}

QWidget& ScriptPanel::frontPage() const { return tabs_->frontPage(); }

void ScriptPanel::zoom(int steps) {
  zoom_ = std::clamp(zoom_ + steps, leastZoom, mostZoom);
  preferences::store(zoomKey, zoom_);
  arrange();
}

void ScriptPanel::setPresenting(bool presenting) {
  presenting_ = presenting;
  tabs_->setPresenting(presenting);
  if (presenting) find_->dismiss();
  sliders_->setScale(presenting ? 1.2 * projectionZoom(*this) : 1);
  arrange();
  if (presenting) editor_->caretLink().followChoice();
}

void ScriptPanel::resizeEvent(QResizeEvent* /*event*/) { arrange(); }

bool ScriptPanel::wrapsScript() const {
  if (presenting_ || !session_.latest() || session_.origin() != Origin::Script) return true;
  // A half-typed line may look like another form of script, so the last good analysis counts too.
  return session_.latest()->outline.form != Form::SourceFile && session_.analysis()->outline.form != Form::SourceFile;
}

/// The text is as large as lets the whole script be seen, within what a room can read.
int ScriptPanel::pixelsToPresent() const {
  constexpr double widthOfCharacter = 0.61;
  constexpr int marginCharacters = 14;
  std::size_t longest = 24;
  const auto lines = linesOf(tabs_->frontEditor().bytes());
  for (const std::string_view line : lines) {
    if (!line.starts_with("#pragma bankscope")) longest = std::max(longest, line.size());
  }
  const double byWidth = width() / ((longest + marginCharacters) * widthOfCharacter);
  const double byHeight =
      ((height() - 20.0 - (sliders_->isHidden() ? 0 : sliders_->sizeHint().height())) / (lines.size() + 2) - 6) / 1.17;
  return static_cast<int>(
      std::clamp(std::min(byWidth, byHeight), 13 * projectionZoom(*this), 20 * projectionZoom(*this)));
}

void ScriptPanel::arrange() {
  machineCodeAction_->setEnabled(session_.offersMachineCode() && !presenting_);
  choices_->setVisible(!presenting_ && choices_->offersAny());
  rule_->setVisible(!sliders_->isHidden() || !choices_->isHidden());
  // Use the largest text that leaves room for a line of about 45 characters. A source file needs 80, and its editor is
  // made that wide, so there the window decides.
  const int fitting = wrapsScript() ? width() / 36 : window()->width() / 128;
  const int pixels = presenting_ ? pixelsToPresent() : std::clamp(fitting, 12, 14);
  editor_->setWrapping(wrapsScript());
  std::vector<CodeEditor*> editors{editor_};
  editors.insert(editors.end(), tabs_->headerEditors().begin(), tabs_->headerEditors().end());
  for (CodeEditor* editor : editors) editor->setTextPixels(pixels + zoom_);
}

}  // namespace bankscope

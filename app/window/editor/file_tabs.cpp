#include "window/editor/file_tabs.h"

#include <QMenu>
#include <QStackedLayout>
#include <QToolButton>
#include <filesystem>

#include "toolchain/launch_script.h"
#include "window/chosen_access.h"
#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"
#include "window/document/native_path.h"
#include "window/editor/caret_link.h"
#include "window/headers/header_editor.h"

namespace bankscope {
namespace {

/// Further headers are in a menu.
constexpr std::size_t mostTabsUnasked = 3;

/// Lists the headers that deserve a tab unasked: those with an access or an array first, and then the others in the
/// script's own folder or below.
std::vector<std::string> headersOfInterest(const Analysis& analysis) {
  const Trace& trace = analysis.written.trace;
  const std::string folder = std::filesystem::path(analysis.script.name).parent_path().string() + '/';
  std::set<FileId> used;
  for (const Site& site : trace.sites) used.insert(site.location.file.value_or(0));
  for (const SharedArray& array : trace.arrays) used.insert(array.declaration.file.value_or(0));
  std::vector<std::string> names;
  for (const bool isUsed : {true, false}) {
    for (FileId file = 0; file < trace.sources.files.size(); ++file) {
      const std::string& name = trace.sources.files[file].name;
      if (!trace.sources.isScript(file) && used.contains(file) == isUsed &&
          (isUsed || (folder != "/" && name.starts_with(folder))))
        names.push_back(name);
    }
  }
  return names;
}

}  // namespace

FileTabs::FileTabs(Session& session, CodeEditor& script, QWidget& machineCode, QWidget& corner)
    : session_(session),
      script_(script),
      machineCode_(machineCode),
      row_(new QWidget),
      tabs_(makeTabs({"Source", "Machine code"}, "Code")),
      more_(makeMenuButton("Headers", makeLiveMenu("Headers", this, [this](QMenu& menu) { fillIncludes(menu); }),
                           Look::Small)),
      pages_(new QStackedLayout),
      frontEditor_(&script) {
  tabs_->setObjectName("fileTabs");
  tabs_->setUsesScrollButtons(true);
  tabs_->setElideMode(Qt::ElideNone);
  more_->setToolTip("Open a file that the script includes");
  QBoxLayout* titles = makeRow(nullptr, {0, 0, 10, 0}, 4);
  titles->addWidget(tabs_, 1, Qt::AlignBottom);
  titles->addWidget(more_);
  titles->addWidget(&corner);
  QBoxLayout* top = makeColumn(row_);
  top->addLayout(titles);
  top->addWidget(makeFrame(Look::Rule));
  QBoxLayout* column = makeColumn(this, {}, 4);
  column->addWidget(row_);
  column->addLayout(pages_, 1);
  pages_->addWidget(&script);
  pages_->addWidget(&machineCode);
  refreshRow();

  connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) { bringToFront(*pages_->widget(tab)); });
  connect(tabs_, &QTabBar::tabBarClicked, this, [this](int tab) {
    if (tab < 0) return;
    bringToFront(*pages_->widget(tab));
    frontPage().setFocus();
  });
  OpenHeaders& headers = session.headers();
  connect(&headers, &OpenHeaders::opened, this, &FileTabs::addHeader);
  connect(&headers, &OpenHeaders::closed, this, &FileTabs::removeHeader);
  connect(&headers, &OpenHeaders::changed, this, &FileTabs::refreshRow);
  connect(&session, &Session::headerWanted, this, &FileTabs::showHeader);
  connect(&session, &Session::scriptWanted, this, [this] {
    if (frontEditor_ != &script_) bringToFront(script_);
    // The button that asked may be about to go.
    if (hasKeyboard()) frontPage().setFocus();
  });
  connect(&session, &Session::loaded, this, &FileTabs::startDocument);
  connect(&session, &Session::analysed, this, &FileTabs::followIncludes);
  connect(&session, &Session::chosen, this, &FileTabs::followChoice);
  connect(&session, &Session::compileStateChanged, this, [this] { isOpening_ &= session_.isAnalysing(); });
}

QWidget& FileTabs::frontPage() const { return *pages_->currentWidget(); }

/// The find bar and the sliders count too, since they work on the page in front.
bool FileTabs::hasKeyboard() const { return parentWidget()->isAncestorOf(window()->focusWidget()); }

void FileTabs::bringToFront(QWidget& page) {
  const QSignalBlocker quiet(tabs_);
  tabs_->setCurrentIndex(pages_->indexOf(&page));
  if (&page == &frontPage()) return;
  const bool passesKeyboard = frontPage().hasFocus();
  pages_->setCurrentWidget(&page);
  if (auto* editor = qobject_cast<CodeEditor*>(&page)) frontEditor_ = editor;
  if (passesKeyboard) page.setFocus();
  emit frontChanged();
}

void FileTabs::step(int tabs) {
  const int count = pages_->count() - (session_.offersMachineCode() ? 0 : 1);
  bringToFront(*pages_->widget((pages_->currentIndex() + tabs + count) % count));
  frontPage().setFocus();
}

void FileTabs::addHeader(const OpenHeaders::Header& header) {
  auto* editor = new HeaderEditor(session_, header);
  headers_.push_back(editor);
  const int tab = static_cast<int>(headers_.size());
  const QSignalBlocker quiet(tabs_);
  pages_->insertWidget(tab, editor);
  tabs_->insertTab(tab, {});
  tabs_->setTabToolTip(tab, plainTooltip(qtPath(header->path)));
  auto* close = new QToolButton;
  close->setObjectName("closeTab");
  close->setText("×");
  close->setFixedSize(15, 15);
  close->setAccessibleName("Close " + header->title());
  close->setToolTip(plainTooltip(close->accessibleName()));
  close->setFocusPolicy(Qt::NoFocus);
  // Queued, since closing deletes this button.
  connect(close, &QToolButton::clicked, editor, [this, editor] { closeHeader(*editor); }, Qt::QueuedConnection);
  tabs_->setTabButton(tab, QTabBar::RightSide, close);
  emit editorAdded(editor);
  refreshRow();
}

void FileTabs::removeHeader(const OpenHeaders::Header& header) {
  const auto found = std::ranges::find(headers_, header, &HeaderEditor::header);
  if (found == headers_.end()) return;
  HeaderEditor* editor = *found;
  const int tab = pages_->indexOf(editor);
  if (editor == &frontPage()) bringToFront(*pages_->widget(tab - 1));
  if (frontEditor_ == editor) frontEditor_ = &script_;
  headers_.erase(found);
  const QSignalBlocker quiet(tabs_);
  pages_->removeWidget(editor);
  tabs_->removeTab(tab);
  session_.disconnect(editor);
  editor->hide();
  editor->deleteLater();
  refreshRow();
}

void FileTabs::closeHeader(HeaderEditor& editor) {
  dismissed_.insert(editor.header()->path);
  // The editor is deleted only later, so its header outlasts this.
  emit session_.headers().closeWanted(editor.header());
}

bool FileTabs::closeFrontHeader() {
  auto* editor = dynamic_cast<HeaderEditor*>(&frontPage());
  if (editor != nullptr) closeHeader(*editor);
  return editor != nullptr;
}

HeaderEditor* FileTabs::editorOf(const std::string& name, bool isAsked) {
  // Two tabs of one file would overwrite each other.
  if (OpenHeaders::pathOf(name) == OpenHeaders::pathOf(session_.script().name)) return nullptr;
  const auto header = session_.headers().open(name);
  if (header) return *std::ranges::find(headers_, *header, &HeaderEditor::header);
  if (isAsked) emit session_.notice(qtPath(name) + ": " + qtText(header.error()));
  return nullptr;
}

void FileTabs::showHeader(const std::string& name, int line, int column) {
  HeaderEditor* editor = editorOf(name, true);
  if (editor == nullptr) return;
  bringToFront(*editor);
  editor->setFocus();
  if (line > 0) editor->goToLine(line, column);
  line > 0 ? editor->caretLink().goTo(editor->caret()) : editor->caretLink().followChoice();
}

void FileTabs::startDocument() {
  dismissed_.clear();
  isOpening_ = true;
  refreshRow();
  const std::optional<toolchain::LaunchedFile> source = toolchain::launchedSourceOf(session_.script());
  QWidget* front = source ? editorOf(source->path.string(), true) : nullptr;
  if (session_.isMachineCodeFile()) front = &machineCode_;
  bringToFront(front != nullptr ? *front : script_);
}

void FileTabs::followIncludes() {
  if (session_.isCurrent() && !session_.isMachineCodeFile()) {
    for (const OpenHeaders::Header& header : std::vector(session_.headers().all())) {
      // The compiler may reach headers that the source reader does not, so only its list is complete.
      const bool isNeedless = session_.compileState() != CompileState::Compiling && session_.failure() == nullptr &&
                              !fileAt(session_.latest()->leading().trace.sources, header->path);
      const auto* front = dynamic_cast<const HeaderEditor*>(frontEditor_);
      if (isNeedless && !header->wasEdited && (front == nullptr || front->header() != header))
        session_.headers().close(header);
    }
  }
  if (!session_.isMachineCodeFile()) {
    for (const std::string& name : headersOfInterest(*session_.latest())) {
      if (headers_.size() + dismissed_.size() >= mostTabsUnasked) break;
      if (!dismissed_.contains(OpenHeaders::pathOf(name))) editorOf(name, false);
    }
  }
  refreshRow();
}

void FileTabs::followChoice() {
  if (isOpening_ || !session_.site() || !session_.isCurrent() || &frontPage() == &machineCode_ ||
      session_.isMachineCodeFile())
    return;
  const Sources& sources = session_.reading().trace.sources;
  const Access& access = session_.accesses().all()[*chosenAccessOf(session_)];
  // A caret that moves onto a call chooses an access in another file. The user is still at work in this one.
  const std::optional<FileId> front = fileAt(sources, frontEditor_->path());
  if (hasKeyboard() && front && access.placeIn(*front)) return;
  const auto isOwn = [&](const Location& each) { return each.file && !sources.files[*each.file].text.empty(); };
  const auto place =
      std::find_if(access.chain.begin() + static_cast<std::ptrdiff_t>(access.telling), access.chain.end(), isOwn);
  if (place == access.chain.end()) return;
  CodeEditor* editor = sources.isScript(place->file) ? &script_ : editorOf(sources.files[*place->file].name, false);
  if (editor == nullptr) return;
  bringToFront(*editor);
  editor->caretLink().followChoice();
}

void FileTabs::fillIncludes(QMenu& menu) {
  for (const SourceFile* file : session_.latest()->leading().trace.sources.includes()) {
    const std::filesystem::path path = file->name;
    const QString text = qtPath(path.filename().string()) + '\t' + qtPath(path.parent_path().filename().string());
    addOption(menu, text, session_.headers().find(file->name) != nullptr, [this, name = file->name] {
      showHeader(name, 0, 0);
    })->setToolTip(plainTooltip(qtPath(file->name)));
  }
}

void FileTabs::setScriptModified(bool isModified) {
  isScriptModified_ = isModified;
  refreshRow();
}

void FileTabs::setPresenting(bool presenting) {
  presenting_ = presenting;
  refreshRow();
}

void FileTabs::refreshRow() {
  const auto label = [this](int tab, const QString& title, bool isModified) {
    const QString text =
        plainMenuText(fontMetrics().elidedText(title, Qt::ElideMiddle, 170)) + (isModified ? " •" : "");
    if (tabs_->tabText(tab) != text) tabs_->setTabText(tab, text);
  };
  const std::filesystem::path script = session_.script().name;
  QString title = script.is_absolute() ? qtPath(script.filename().string()) : "Source";
  if (session_.origin() == Origin::MachineCode) title = "Settings";
  label(0, title, isScriptModified_);
  for (int at = 0; at < std::ssize(headers_); ++at)
    label(at + 1, headers_[at]->header()->title(), headers_[at]->header()->isModified());

  const bool hasCode = session_.offersMachineCode() && !presenting_;
  if (!hasCode && &frontPage() == &machineCode_) bringToFront(*frontEditor_);
  if (tabs_->isTabVisible(tabs_->count() - 1) != hasCode) tabs_->setTabVisible(tabs_->count() - 1, hasCode);
  const std::shared_ptr<const Analysis>& latest = session_.latest();
  // Machine code names the toolkit's headers too, which are of no interest unless the script has its own.
  const bool hasMore = latest && !session_.isMachineCodeFile() &&
                       std::ranges::any_of(latest->leading().trace.sources.includes(), [this](const SourceFile* file) {
                         return !file->text.empty() && !session_.headers().find(file->name);
                       });
  more_->setVisible(hasMore);
  row_->setVisible(!presenting_ && (hasCode || hasMore || !headers_.empty()));
  layout()->setContentsMargins(0, row_->isHidden() ? 10 : 0, 0, 0);
}

}  // namespace bankscope

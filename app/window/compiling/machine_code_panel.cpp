#include "window/compiling/machine_code_panel.h"

#include <QScopedValueRollback>
#include <algorithm>

#include "window/chrome/widgets.h"
#include "window/compiling/machine_code_list.h"
#include "window/problems.h"

namespace bankscope {
namespace {

QString whyNoCode(const Session& session) {
  if (session.isMachineCodeFile())
    return session.isAnalysing() ? "Reading the machine code…" : "There is no kernel to show yet.";
  if (const std::optional<Problem> failure = compileFailureOf(session))
    return "There is no machine code.\n" + shortened(failure->text);
  return session.compileState() == CompileState::Compiling ? "Compiling…"
                                                           : "There is no machine code until the script runs.";
}

}  // namespace

MachineCodePanel::MachineCodePanel(Session& session)
    : session_(session),
      list_(new MachineCodeList(session)),
      absence_(makeParagraph({}, Look::Muted)),
      source_(makeLabel({}, Look::Muted)),
      filter_(makeButton("Shared only", Look::Small)) {
  absence_->setAccessibleName("Why there is no machine code");
  absence_->setAlignment(Qt::AlignCenter);
  absence_->setMargin(16);
  source_->setAccessibleName("Source of the instruction");
  source_->setObjectName("sourceOfInstruction");
  source_->setFont(codeFont(12));
  source_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  filter_->setCheckable(true);
  filter_->setToolTip("List only the instructions that reach shared memory");
  filter_->hide();
  setFocusProxy(list_);
  QBoxLayout* column = makeColumn(this, {}, 4);
  column->addWidget(list_, 1);
  column->addWidget(absence_, 1);
  column->addWidget(source_);

  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, &MachineCodePanel::chooseCurrentRow);
  connect(list_, &QListView::doubleClicked, this, [this] {
    const CodeRow* row = list_->currentRow();
    if (session_.isMachineCodeFile() || row == nullptr) return;
    const Sources& sources = list_->analysis()->compiled.trace.sources;
    const Location place = ownPlaceOf(sources, row->instruction->location);
    emit sourceWanted(place.file && !sources.isScript(place.file) ? sources.files[*place.file].name : "", place.line);
  });
  connect(filter_, &QPushButton::toggled, this, [this](bool onlyShared) {
    list_->setCode(list_->analysis(), onlyShared);
    followChoice();
  });
  connect(&session, &Session::loaded, this, [this] {
    list_->setCode(nullptr, false);
    refresh();
  });
  connect(&session, &Session::compileStateChanged, this, &MachineCodePanel::refresh);
  connect(&session, &Session::choiceChanged, this, &MachineCodePanel::followChoice);
  connect(&session, &Session::themeChanged, list_->viewport(), qOverload<>(&QWidget::update));
  connect(&session, &Session::concealedChanged, list_->viewport(), qOverload<>(&QWidget::update));
}

void MachineCodePanel::showEvent(QShowEvent* /*event*/) {
  filter_->show();
  refresh();
  followChoice();
}

void MachineCodePanel::hideEvent(QHideEvent* /*event*/) { filter_->hide(); }

void MachineCodePanel::resizeEvent(QResizeEvent* /*event*/) { showSource(); }

bool MachineCodePanel::isCurrent() const {
  return list_->analysis() && list_->analysis() == session_.exact() && session_.isCurrent();
}

void MachineCodePanel::refresh() {
  if (!isVisible()) return;
  const std::shared_ptr<const Analysis>& exact = session_.exact();
  const bool hasCode = exact && exact->listing && !exact->listing->kernels.empty();
  const bool isNew = hasCode && exact != list_->analysis() && !session_.isAnalysing() && !session_.isOutdated();
  if (isNew) list_->setCode(exact, filter_->isChecked());
  if (session_.failure() != nullptr) list_->setCode(nullptr, false);

  const bool hasRows = list_->analysis() != nullptr;
  const bool hadFocus = list_->hasFocus() || absence_->hasFocus();
  absence_->setText(whyNoCode(session_));
  absence_->setVisible(!hasRows);
  list_->setVisible(hasRows);
  source_->setVisible(hasRows);
  filter_->setEnabled(hasRows);
  setFocusProxy(hasRows ? static_cast<QWidget*>(list_) : absence_);
  if (hadFocus) setFocus();
  list_->viewport()->update();
  if (isNew) {
    // The list needs its size before it can scroll a row to the middle.
    layout()->activate();
    followChoice();
  }
  showSource();
}

void MachineCodePanel::goToFirst(const std::function<bool(const CodeRow&)>& wanted) {
  if (const CodeRow* current = list_->currentRow(); current != nullptr && wanted(*current)) return;
  const auto found = std::ranges::find_if(list_->rows(), wanted);
  if (found == list_->rows().end()) return;
  const QScopedValueRollback guard(moving_, true);
  list_->goToRow(static_cast<int>(found - list_->rows().begin()));
}

void MachineCodePanel::showInstruction(std::uint32_t pc) {
  goToFirst([pc](const CodeRow& row) { return row.instruction->pc == pc; });
}

void MachineCodePanel::showLine(int line) {
  if (!isCurrent()) return;
  const Sources& sources = list_->analysis()->compiled.trace.sources;
  goToFirst([&](const CodeRow& row) { return sources.isScript(row.place.file) && row.place.line == line; });
}

void MachineCodePanel::followChoice() {
  if (!isVisible()) return;
  list_->viewport()->update();
  const std::optional<SiteId> site = session_.site();
  if (moving_ || !site || !isCurrent() || session_.analysis() != list_->analysis()) return;
  const Analysis& analysis = *list_->analysis();
  const std::span<const SiteId> sites =
      session_.readingKind() == ReadingKind::Written ? analysis.siteMap.compiledFrom(*site) : std::span(&*site, 1);
  if (!sites.empty()) showInstruction(analysis.compiled.trace.sites[sites.front()].pc.value_or(0));
}

void MachineCodePanel::chooseCurrentRow() {
  showSource();
  const CodeRow* row = list_->currentRow();
  if (moving_ || row == nullptr || !isCurrent()) return;
  const QScopedValueRollback guard(moving_, true);
  const CodeRow chosen = *row;
  if (chosen.site) {
    session_.setReading(ReadingKind::Compiled);
    session_.chooseSite(*chosen.site);
  } else if (list_->analysis()->compiled.trace.sources.isScript(chosen.place.file)) {
    if (const auto bytes = bytesOfLine(session_.text(), chosen.place.line)) emit placeChosen(bytes->begin);
  }
}

void MachineCodePanel::showSource() {
  const CodeRow* row = list_->currentRow();
  QString text;
  if (row != nullptr && row->place.file) {
    const Trace& trace = list_->analysis()->compiled.trace;
    const std::string_view file = trace.sources.files[*row->place.file].text;
    const ByteRange bytes = bytesOfLine(file, row->place.line).value_or(ByteRange{});
    text = withPlace(trace, row->place, qtText(file.substr(bytes.begin, bytes.end - bytes.begin)).simplified());
    if (bytes.begin == bytes.end) text = placeName(trace, row->place);
  } else if (row != nullptr) {
    text = "No line information: build with -lineinfo.";
  }
  source_->setText(source_->fontMetrics().elidedText(text, Qt::ElideRight, width() - 24));
  source_->setToolTip(plainTooltip(text));
}

}  // namespace bankscope

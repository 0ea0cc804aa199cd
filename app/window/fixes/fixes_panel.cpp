#include "window/fixes/fixes_panel.h"

#include <QMouseEvent>

#include "explore/fix/summary.h"
#include "window/chrome/widgets.h"
#include "window/fixes/fix_preview.h"
#include "window/measuring/measuring.h"

namespace bankscope {
namespace {

/// A frame that clicks the given button when it is clicked anywhere.
class Card : public QFrame {
 public:
  explicit Card(QPushButton& button) : button_(button) {
    setLook(*this, Look::Inset);
    setCursor(Qt::PointingHandCursor);
  }

 protected:
  void mousePressEvent(QMouseEvent* event) override { event->setAccepted(event->button() == Qt::LeftButton); }
  void mouseReleaseEvent(QMouseEvent* event) override {
    if (event->button() == Qt::LeftButton && rect().contains(event->pos())) button_.click();
  }

 private:
  QPushButton& button_;
};

/// Inserts no-break spaces, so that a line breaks at a separator and not inside a short part such as "PAD = 1".
QString keptTogether(std::string_view text, const QString& separator) {
  constexpr int longestShortPart = 26;
  QStringList parts = qtText(text).split(separator);
  for (QString& part : parts) {
    if (part.size() <= longestShortPart) part.replace(' ', QChar::Nbsp);
  }
  return parts.join(separator);
}

/// While the machine code is searched, this returns what to say in place of a result that it contradicts.
QString limitOfSearch(const Session& session, const FoundFixes* found) {
  if (!session.exact() || (found != nullptr && (found->exact || !found->search.fixes.empty()))) return {};
  const bool isUnseen = !session.exact()->hasWritten() || session.quick()->compiled.report.totals.all().conflicts == 0;
  return isUnseen && session.exact()->compiled.report.totals.all().conflicts > 0
             ? "Only the machine code shows these conflicts. Other layouts are being tried on it."
             : "";
}

QString statusOf(const FixFinder& finder) {
  const Session& session = finder.measuring().session();
  if (session.withheld() == Withheld::Solutions) return "off in an exercise";
  if (session.isConcealed() || session.withheld() != Withheld::Nothing) return "hidden with the answer";
  if (!finder.isCurrent()) return finder.isSearching() ? "searching…" : "once the script runs";
  const FixSearch& search = finder.found()->search;
  if (search.fixes.empty()) return finder.isSearching() ? "searching…" : "";
  const QString count = QString("%1 found · ").arg(search.fixes.size());
  if (search.isConfirmed) return count + "compiled, for one block";
  if (finder.isSearching()) return count + "compiling each…";
  return count + (session.offersMachineCode() ? "estimated" : "predicted") + ", for one block";
}

QLabel* makeCardLine(const QString& text, Look look) {
  QLabel* label = makeParagraph(text, look);
  if (look != Look::Title) label->setFont(textFont(12));
  label->setTextInteractionFlags(Qt::NoTextInteraction);
  return label;
}

}  // namespace

FixesPanel::FixesPanel(Measuring& measuring)
    : finder_(measuring),
      title_(makeLabel("Fixes", Look::Title)),
      status_(makeLabel({}, Look::Muted)),
      content_(new QWidget),
      list_(makeColumn(content_, {12, 0, 12, 8}, 8)) {
  setAccessibleName("Fixes");
  QBoxLayout* heading = makeRow(nullptr, {14, 10, 14, 8}, 12);
  heading->addWidget(title_);
  heading->addStretch();
  heading->addWidget(status_);
  QBoxLayout* column = makeColumn(this);
  column->addLayout(heading);
  column->addWidget(makeScroller(content_), 1);

  connect(&finder_, &FixFinder::changed, this, &FixesPanel::refresh);
  connect(&measuring, &Measuring::changed, this, &FixesPanel::refresh);
  connect(&measuring.session(), &Session::concealedChanged, this, &FixesPanel::refresh);
  refresh();
}

void FixesPanel::setTitled(bool titled) { title_->setVisible(titled); }

bool FixesPanel::hasOnlyANote() const {
  return !shown_ || !limit_.isEmpty() ||
         (shown_->search.fixes.empty() && shown_->search.advice.empty() && shown_->search.dropped.empty());
}

void FixesPanel::refresh() {
  const Session& session = finder_.measuring().session();
  const bool concealed = session.isConcealed() || session.withheld() != Withheld::Nothing;
  const auto found = concealed ? nullptr : finder_.found();
  if (const QString limit = concealed ? "" : limitOfSearch(session, found.get()); found != shown_ || limit != limit_) {
    shown_ = found;
    limit_ = limit;
    rebuild();
    updateGeometry();
  }
  content_->setEnabled(finder_.isCurrent());
  status_->setText(statusOf(finder_));
  for (std::size_t fix = 0; fix < measured_.size(); ++fix) {
    measured_[fix]->setText(finder_.measuredGainOf(shown_->search.fixes[fix]));
    measured_[fix]->setVisible(!measured_[fix]->text().isEmpty());
  }
}

void FixesPanel::rebuild() {
  clearLayout(*list_);
  measured_.clear();
  const auto addText = [&](std::string_view text, Look look) {
    QLabel* label = makeParagraph(qtText(text), look);
    label->setContentsMargins(2, 0, 2, 0);
    list_->addWidget(label);
  };
  if (!limit_.isEmpty()) {
    addText(limit_.toStdString(), Look::Muted);
    list_->addStretch();
  }
  if (!shown_ || !limit_.isEmpty()) return;
  const FixSearch& search = shown_->search;
  for (std::size_t fix = 0; fix < search.fixes.size(); ++fix) list_->addWidget(makeCard(fix));
  for (const DroppedFix& fix : search.dropped) addText(textOf(fix), Look::Muted);
  for (const Advice& advice : search.advice) addText(textOf(advice, search.before), Look::Plain);
  if (!search.fixes.empty() || search.advice.empty()) addText(search.note, Look::Muted);
  list_->addStretch();
}

QWidget* FixesPanel::makeCard(std::size_t fix) {
  const FixSearch& search = shown_->search;
  const QString title = qtText(titleOf(search.fixes[fix]));
  QPushButton* previewButton = makeButton("Preview", Look::Small);
  QPushButton* applyButton = makeButton("Apply", Look::Small);
  for (QPushButton* button : {previewButton, applyButton}) button->setAccessibleDescription(title);
  connect(previewButton, &QPushButton::clicked, this, [this, fix] { preview(fix); });
  connect(applyButton, &QPushButton::clicked, this, [this, fix] { finder_.apply(shown_->search.fixes[fix]); });

  QBoxLayout* titles = makeColumn(nullptr, {}, 2);
  for (const LayoutChange& change : search.fixes[fix].changes)
    titles->addWidget(makeCardLine(keptTogether(change.title, ": "), Look::Title));
  QBoxLayout* top = makeRow(nullptr, {}, 6);
  top->addLayout(titles, 1);
  top->addWidget(previewButton, 0, Qt::AlignTop);
  top->addWidget(applyButton, 0, Qt::AlignTop);

  auto* card = new Card(*previewButton);
  QBoxLayout* column = makeColumn(card, {12, 7, 8, 8}, 2);
  column->addLayout(top);
  column->addWidget(makeCardLine(keptTogether(gainOf(search.before, search.fixes[fix].after), " · "), Look::Muted));
  column->addWidget(measured_.emplace_back(makeCardLine({}, Look::Plain)));
  return card;
}

void FixesPanel::preview(std::size_t fix) { openDialog(new FixPreview(finder_, shown_->search.fixes[fix], this)); }

}  // namespace bankscope

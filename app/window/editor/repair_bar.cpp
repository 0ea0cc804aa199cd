#include "window/editor/repair_bar.h"

#include <QFileInfo>

#include "edit/repair.h"
#include "explore/fix/fix.h"
#include "window/chrome/widgets.h"
#include "window/problems.h"

namespace bankscope {
namespace {

/// Further buttons appear as these are used.
constexpr std::size_t mostRepairs = 3;

struct RepairOffer {
  QString title;
  QString reason;
  std::vector<FileEdit> files;
};

/// Gathers the repairs that are like the problem's own. Only the files in which one was found are changed.
std::optional<RepairOffer> offerFor(const Trace& trace, const Problem& problem, std::span<const Problem> all) {
  const Repair& repair = *problem.repair;
  std::map<FileId, std::vector<Repair>> byFile;
  for (const Problem& each : all) {
    if (each.repair && areAlike(*each.repair, repair) && each.repair->place.file < trace.sources.files.size())
      byFile[each.repair->place.file].push_back(*each.repair);
  }
  RepairOffer offer{.reason = problem.text};
  std::size_t places = 0;
  QString last;
  for (const auto& [file, repairs] : byFile) {
    const SourceFile& source = trace.sources.files[file];
    const Edits edits = editsToRepair(source.text, repairs);
    if (edits.empty()) continue;
    places += edits.size();
    last = QString("line %1").arg(lineColumnAt(source.text, edits.back().begin).line);
    if (!trace.sources.isScript(file)) last += " of " + QFileInfo(qtText(source.name)).fileName();
    offer.files.push_back({source, applyEdits(source.text, edits)});
  }
  if (places == 0) return std::nullopt;
  if (repair.kind == Repair::Kind::Barrier) {
    offer.title = "Insert " + qtText(repair.right);
    if (places == 1) offer.title += " after " + last;
  } else {
    offer.title = "Change " + qtText(repair.wrong) + " to " + qtText(repair.right);
  }
  if (places > 1) offer.title += QString(" in %1 places").arg(places);
  return offer;
}

std::vector<RepairOffer> repairOffersOf(const Session& session) {
  const std::vector<Problem> problems = problemsOf(session);
  std::vector<RepairOffer> offers;
  for (auto each = problems.begin(); each != problems.end() && offers.size() < mostRepairs; ++each) {
    const auto isAlike = [&](const Problem& other) { return other.repair && areAlike(*other.repair, *each->repair); };
    if (!each->repair || std::any_of(problems.begin(), each, isAlike)) continue;
    if (auto offer = offerFor(session.latest()->leading().trace, *each, problems)) offers.push_back(std::move(*offer));
  }
  return offers;
}

}  // namespace

RepairBar::RepairBar(Session& session) : session_(session) {
  makeColumn(this, {8, 2, 8, 2}, 4);
  // A long name is cut short, and does not widen the panel.
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  hide();
  connect(&session, &Session::loaded, this, &QWidget::hide);
  connect(&session, &Session::analysed, this, &RepairBar::refresh);
}

void RepairBar::refresh() {
  clearLayout(*layout());
  const bool isOff = session_.withheld() != Withheld::Nothing;
  for (const RepairOffer& offer : isOff ? std::vector<RepairOffer>() : repairOffersOf(session_)) {
    QPushButton* button = makeButton(offer.title, Look::Small);
    button->setObjectName("repair");
    button->setToolTip(plainTooltip(offer.reason));
    connect(button, &QPushButton::clicked, this, [this, files = offer.files] { session_.editFiles(files); });
    static_cast<QBoxLayout*>(layout())->addWidget(button, 0, Qt::AlignLeft);
    button->show();
  }
  fitTexts();
  setVisible(layout()->count() > 0);
}

void RepairBar::fitTexts() {
  for (QPushButton* button : findChildren<QPushButton*>()) {
    const int room = parentWidget()->width() - 44;
    button->setText(plainMenuText(fontMetrics().elidedText(button->accessibleName(), Qt::ElideRight, room)));
  }
}

void RepairBar::resizeEvent(QResizeEvent* /*event*/) { fitTexts(); }

}  // namespace bankscope

#include "window/fixes/fix_finder.h"

#include <fmt/format.h>

#include "edit/diff.h"
#include "explore/fix/summary.h"
#include "replay/wording.h"
#include "window/chrome/widgets.h"
#include "window/measuring/measuring.h"

namespace bankscope {
namespace {

std::shared_ptr<const FoundFixes> search(const std::shared_ptr<const Analysis>& analysis, const Analyzer& analyzer,
                                         const std::stop_token& stop) {
  FoundFixes found{analysis, findFixes(*analysis, analyzer, stop)};
  for (const Fix& fix : found.search.fixes) {
    const Analysis after = analyzeFixed(*analysis, fix, analyzer, stop);
    if (stop.stop_requested()) break;
    found.plans.push_back(std::make_shared<const ReplayPlan>(planReplay(after)));
  }
  return std::make_shared<const FoundFixes>(std::move(found));
}

}  // namespace

FixFinder::FixFinder(Measuring& measuring) : measuring_(measuring) {
  delay_.setSingleShot(true);
  delay_.setInterval(150);
  connect(&delay_, &QTimer::timeout, this, &FixFinder::start);
  connect(&measuring.session(), &Session::textChanged, this, &FixFinder::invalidate);
  connect(&measuring.session(), &Session::analysed, this, [this] {
    // Fixes are found in the source, so the machine code of the same text changes nothing about them.
    const Session& session = measuring_.session();
    if (searched_.lock() != session.quick() || !session.isCurrent()) invalidate();
  });
  connect(&measuring.session(), &Session::loaded, this, [this] { found_.reset(); });
  delay_.start();
}

bool FixFinder::isCurrent() const {
  const Session& session = measuring_.session();
  return found_ && !session.isAnalysing() && !session.isOutdated() && found_->analysis == session.quick();
}

bool FixFinder::isSearching() const {
  return measuring_.session().isAnalysing() || delay_.isActive() || worker_.isBusy();
}

void FixFinder::invalidate() {
  worker_.cancel();
  searched_.reset();
  measuring_.setExtraPlans({});
  delay_.start();
  emit changed();
}

void FixFinder::start() {
  const Session& session = measuring_.session();
  if (!session.isCurrent() || session.isMachineCodeFile()) {
    if (!session.isAnalysing()) found_.reset();
    emit changed();
    return;
  }
  searched_ = session.quick();
  worker_.run([analysis = session.quick(),
               analyzer = session.analyzer()](const std::stop_token& stop) { return search(analysis, analyzer, stop); },
              [this](std::shared_ptr<const FoundFixes> found) {
                found_ = std::move(found);
                measuring_.setExtraPlans(found_->plans);
                emit changed();
              });
}

QString FixFinder::measuredGainOf(std::size_t fix) const {
  if (!isCurrent() || measuring_.measurements().empty()) return {};
  const std::optional<Replay> before = replayOf(measuring_.quickPlan(), measuring_.measurements());
  const std::optional<Replay> after = replayOf(*found_->plans[fix], measuring_.measurements());
  if (!before || !after || !before->whole || !after->whole || before->provenance != after->provenance) return {};
  const bool busy = before->compiled.total.busy || after->compiled.total.busy;
  return qtText(fmt::format("{} → {} cycles, {}{}", measuredNumber(before->compiled.total.measured),
                            measuredNumber(after->compiled.total.measured), provenanceOf(before->provenance),
                            busy ? ", which was busy" : ""));
}

void FixFinder::apply(std::size_t fix) {
  if (!isCurrent()) return;
  const Fix chosen = found_->search.fixes[fix];
  Session& session = measuring_.session();
  session.edit([text = chosen.text](std::string_view before, const Analysis&) { return editsByLine(before, text); });
  emit session.notice(qtText("Applied: " + titleOf(chosen)));
}

}  // namespace bankscope

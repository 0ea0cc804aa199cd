#include "window/fixes/fix_finder.h"

#include <fmt/format.h>

#include "explore/fix/confirm.h"
#include "explore/fix/summary.h"
#include "model/pausing.h"
#include "replay/wording.h"
#include "window/chrome/plain_text.h"
#include "window/measuring/measuring.h"

namespace bankscope {
namespace {

std::shared_ptr<const FoundFixes> withPlans(FoundFixes found, const Analyzer& analyzer, const std::stop_token& stop) {
  const Analysis& before = found.exact ? *found.exact : *found.analysis;
  found.plans.clear();
  for (const Fix& fix : found.search.fixes) {
    const Analysis after = analyzeFixed(before, fix, analyzer, stop);
    if (shouldStop(stop)) break;
    found.plans[fix.text] = std::make_shared<const ReplayPlan>(planReplay(after));
  }
  if (!found.plans.empty()) found.plans[before.script.text] = std::make_shared<const ReplayPlan>(planReplay(before));
  return std::make_shared<const FoundFixes>(std::move(found));
}

}  // namespace

FixFinder::FixFinder(Measuring& measuring) : measuring_(measuring) {
  delay_.setSingleShot(true);
  delay_.setInterval(150);
  connect(&delay_, &QTimer::timeout, this, &FixFinder::start);
  connect(&measuring.session(), &Session::textChanged, this, &FixFinder::invalidate);
  connect(&measuring.session(), &Session::analysed, this, [this] {
    const Session& session = measuring_.session();
    if (searched_.lock() != session.quick() || !session.isCurrent()) {
      invalidate();
    } else if (isCurrent() && !worker_.isBusy()) {
      confirm();
    }
  });
  connect(&measuring, &Measuring::fixesTimed, this, &FixFinder::takeTimes);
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
  measuring_.setFixes(nullptr);
  delay_.start();
  emit changed();
}

void FixFinder::start() {
  const Session& session = measuring_.session();
  if (!session.isCurrent()) {
    if (!session.isAnalysing()) found_.reset();
    emit changed();
    return;
  }
  searched_ = session.quick();
  const auto search = [analysis = session.quick(), analyzer = session.analyzer()](const std::stop_token& stop) {
    return withPlans({analysis, nullptr, analysis->isExact() ? FixSearch{} : findFixes(*analysis, analyzer, stop)},
                     analyzer, stop);
  };
  worker_.run(search, std::bind_front(&FixFinder::accept, this));
}

void FixFinder::confirm() {
  const Session& session = measuring_.session();
  if (!session.exact() || found_->exact) return;
  const auto job = [found = found_, exact = session.exact(),
                    compiler = session.exactAnalyzer()](const std::stop_token& stop) {
    return withPlans({found->analysis, exact, confirmFixes(found->search, *exact, compiler, stop)}, compiler, stop);
  };
  worker_.run(job, std::bind_front(&FixFinder::accept, this));
  measuring_.setFixes(nullptr);
  emit changed();
}

void FixFinder::accept(std::shared_ptr<const FoundFixes> found) {
  found_ = std::move(found);
  std::vector<std::shared_ptr<const ReplayPlan>> plans;
  plans.reserve(found_->plans.size());
  for (const auto& [text, plan] : found_->plans) plans.push_back(plan);
  measuring_.setExtraPlans(std::move(plans));
  confirm();
  if (!worker_.isBusy()) measuring_.setFixes({found_, &found_->search});
  emit changed();
}

void FixFinder::takeTimes(const FixSearch* timed) {
  if (!found_ || timed != &found_->search) return;
  FoundFixes found = *found_;
  found.search = withTimes(std::move(found.search), *measuring_.kernelTimes());
  accept(std::make_shared<const FoundFixes>(std::move(found)));
}

const Fix* FixFinder::stillOffered(const Fix& fix) const {
  if (!isCurrent()) return nullptr;
  const auto same = std::ranges::find(found_->search.fixes, fix.text, &Fix::text);
  return same != found_->search.fixes.end() ? &*same : nullptr;
}

QString FixFinder::measuredGainOf(const Fix& fix) const {
  const Fix* offered = stillOffered(fix);
  if (offered == nullptr) return {};
  if (offered->time) return qtText("Whole kernel: " + verdictOf(found_->search.times->original, *offered->time));
  if (measuring_.measurements().empty()) return {};
  const auto replayFor = [&](const std::string& text) {
    return replayOf(*found_->plans.at(text), measuring_.measurements());
  };
  const std::optional<Replay> before = replayFor(found_->analysis->script.text);
  const std::optional<Replay> after = replayFor(fix.text);
  if (!before || !after || !before->whole || !after->whole || before->provenance != after->provenance) return {};
  const bool busy = before->compiled.total.busy || after->compiled.total.busy;
  return qtText(fmt::format("{} → {} cycles, {}{}", measuredNumber(before->compiled.total.measured),
                            measuredNumber(after->compiled.total.measured), provenanceOf(before->provenance),
                            busy ? ", which was busy" : ""));
}

void FixFinder::apply(const Fix& fix) {
  if (stillOffered(fix) == nullptr) return;
  // The edit may drop the search that holds this fix.
  const std::shared_ptr<const FoundFixes> kept = found_;
  Session& session = measuring_.session();
  if (session.editFiles(fix.files)) emit session.notice(qtText("Applied: " + titleOf(fix)));
}

}  // namespace bankscope

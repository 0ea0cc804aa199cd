#include "window/measuring/measuring.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "gpu/time_kernel.h"
#include "lessons/catalogue.h"
#include "window/chrome/plain_text.h"

namespace bankscope {
namespace {

/// Whether a sweep of the source would leave out accesses that the machine code has, or be wrong about whether there
/// are conflicts at all.
bool sourceSweepMisleads(const Session& session) {
  if (!session.exact() || session.isMachineCodeFile()) return false;
  const Report& exact = session.exact()->compiled.report;
  const Report& estimate = session.quick()->compiled.report;
  if (!session.offersWritten()) return true;
  return exact.complete &&
         (!estimate.complete || (exact.totals.all().conflicts > 0) != (estimate.totals.all().conflicts > 0));
}

GpuFault faultOf(const TimingFailure& failure) {
  const auto* error = std::get_if<Diagnostic>(&failure);
  return error != nullptr ? GpuFault{"The kernel cannot be timed yet", error->message} : std::get<GpuFault>(failure);
}

}  // namespace

Measuring::Measuring(Session& session) : session_(session), sweeper_(session) {
  outdating_.setSingleShot(true);
  outdating_.setInterval(80);
  connect(&outdating_, &QTimer::timeout, this, &Measuring::changed);
  connect(&link_, &GpuLink::progressed, this, &Measuring::progressed);
  connect(&session, &Session::loaded, this, [this] {
    measurements_.clear();
    lessonMeasurements_ = 0;
    scopeIsPicked_ = false;
    if (scope_ >= Scope::MachineCode) scope_ = Scope::Site;
    cancel();
  });
  connect(&session, &Session::textChanged, this, [this] {
    fault_.reset();
    // A kernel runs only on a press, so one that was asked for before an edit must not run the new text.
    if (wanted_ == Stage::Kernel) cancel();
    if (!measurements_.empty() && !outdating_.isActive()) outdating_.start();
  });
  connect(&session, &Session::analysed, this, &Measuring::followAnalysis);
  // The sweeper emits `changed` after each analysis too, so this connection covers both.
  connect(&sweeper_, &Sweeper::changed, this, &Measuring::proceed);
}

void Measuring::followAnalysis() {
  outdating_.stop();
  if (!scopeIsPicked_ && sourceSweepMisleads(session_)) scope_ = Scope::MachineCode;
  sweeper_.follow(scope() == Scope::MachineCode);
}

void Measuring::setSettings(const GpuSettings& settings) {
  if (std::exchange(settings_, settings) == settings) return;
  forgetLive();
  fault_.reset();
  cancel();
}

void Measuring::run() { start(Stage::Script); }
void Measuring::timeKernel() { start(Stage::Kernel); }

void Measuring::start(Stage stage) {
  link_.cancel();
  fault_.reset();
  kernelTimes_.reset();
  wanted_ = stage;
  proceed();
}

void Measuring::dismissFault() {
  fault_.reset();
  emit changed();
}

void Measuring::forgetKernelTimes() {
  kernelTimes_.reset();
  emit changed();
}

void Measuring::setFixes(std::shared_ptr<const FixSearch> fixes) {
  fixes_ = std::move(fixes);
  if (!fixes_) {
    // The text or one of its headers has changed.
    kernelTimes_.reset();
    if (wanted_ == Stage::Kernel && link_.isBusy()) cancel();
  } else if (wanted_ == Stage::Kernel) {
    proceed();
  }
}

void Measuring::cancel() {
  link_.cancel();
  wanted_ = Stage::None;
  emit changed();
}

void Measuring::proceed() {
  const bool free = !link_.isBusy() && !session_.isAnalysing() && session_.compileState() != CompileState::Compiling;
  if (free && wanted_ != Stage::None && !session_.isCurrent()) {
    wanted_ = Stage::None;
    emit session_.notice("The script has an error, so there is nothing to run.");
  } else if (free && wanted_ == Stage::Script) {
    measureScript();
  } else if (free && wanted_ == Stage::Sweep && !sweeper_.isBusy()) {
    measureSweep();
  } else if (free && wanted_ == Stage::Kernel && fixes_) {
    measureKernel();
  }
  emit changed();
}

void Measuring::measureScript() {
  std::vector wanted{sharedPlan()};
  // The switch of readings and the fixes may need the other analysis of the same text.
  for (const std::shared_ptr<const Analysis>& other : {session_.quick(), session_.exact()}) {
    if (!other || other == session_.analysis()) continue;
    const auto plan = std::make_shared<const ReplayPlan>(planReplay(*other));
    if (!plan->requests.empty() && plan->fingerprint != wanted.front()->fingerprint) wanted.push_back(plan);
  }
  wanted.insert(wanted.end(), extraPlans_.begin(), extraPlans_.end());
  const auto job = [wanted](const GpuRun& gpu) {
    std::vector<const ReplayPlan*> plans;
    plans.reserve(wanted.size());
    for (const auto& plan : wanted) plans.push_back(plan.get());
    return measurePlans(gpu, plans);
  };
  link_.run(settings_, job, std::bind_front(&Measuring::accept, this));
}

void Measuring::measureSweep() {
  if (!sweeper_.sweep()) {
    wanted_ = Stage::None;
    return;
  }
  const auto job = [sweep = sweeper_.sweep()](const GpuRun& gpu) { return measurePlans(gpu, plansOf(*sweep)); };
  link_.run(settings_, job, std::bind_front(&Measuring::accept, this));
}

void Measuring::measureKernel() {
  if (!session_.isMachineCodeFile() && !session_.slowReader()) {
    const std::string& missing = session_.slowReader().error();
    fault_ = {"No compiler", "a whole kernel must be compiled to be timed",
              missing.empty() ? "Switch compiling on in Compiler Settings." : asSentence(missing).toStdString()};
    wanted_ = Stage::None;
    return;
  }
  const auto job = [script = session_.script(), known = session_.exact(), analyzer = session_.exactAnalyzer(),
                    fixes = fixes_](const GpuRun& gpu) {
    Analyzer compiler = analyzer;
    const auto exact = known ? known : std::make_shared<const Analysis>(compileForTiming(script, compiler, gpu.stop));
    return bankscope::timeKernel(gpu, *exact, compiler, fixes->fixes);
  };
  link_.run(settings_, job, [this, fixes = fixes_](tl::expected<GridTimes, TimingFailure> times) {
    wanted_ = Stage::None;
    if (times) {
      kernelTimes_ = std::move(*times);
      emit fixesTimed(fixes.get());
    } else {
      fault_ = faultOf(times.error());
    }
    emit changed();
  });
}

void Measuring::accept(GpuResult<std::vector<Measurement>> result) {
  if (wanted_ == Stage::Script) forgetLive();
  if (result) {
    const auto afterLive =
        std::ranges::find_if(measurements_, [](const Measurement& each) { return each.provenance.recorded; });
    measurements_.insert(afterLive, std::move_iterator(result->begin()), std::move_iterator(result->end()));
  } else {
    fault_ = std::move(result.error());
  }
  wanted_ = result && wanted_ == Stage::Script ? Stage::Sweep : Stage::None;
  proceed();
}

void Measuring::forgetLive() {
  std::erase_if(measurements_, [](const Measurement& each) { return !each.provenance.recorded; });
}

void Measuring::showRecording(const QString& lesson) {
  std::vector<Measurement> recording = recordingOf(lesson);
  lessonMeasurements_ += recording.size();
  std::ranges::move(recording, std::back_inserter(measurements_));
  // A lesson's text speaks of its sweep, whatever that shows.
  sweeper_.ask();
  emit changed();
}

bool Measuring::adopt(const std::vector<Measurement>& saved) {
  if (!session_.isCurrent() || measurementOf(plan(), saved) == nullptr) return false;
  forgetLive();
  measurements_.insert(measurements_.begin(), saved.begin(), saved.end());
  fault_.reset();
  cancel();
  return true;
}

std::span<const Measurement> Measuring::measurements() const {
  // While a slider moves, an analysis is nearly always under way, and measurements must not flicker.
  const bool shown = session_.isCurrent() || (outdating_.isActive() && !session_.isOutdated());
  if (!shown || !session_.analysis()) return {};
  // Hide a lesson's measurements if the script is for an early GPU, since what a modern GPU does would only mislead.
  const bool early = session_.analysis()->launch().arch.generation != Generation::Modern;
  return std::span(measurements_).first(measurements_.size() - (early ? lessonMeasurements_ : 0));
}

const std::shared_ptr<const ReplayPlan>& Measuring::PlanCache::of(const std::shared_ptr<const Analysis>& analysis) {
  if (planned_.lock() != analysis) {
    planned_ = analysis;
    plan_ = std::make_shared<const ReplayPlan>(planReplay(*analysis));
  }
  return plan_;
}

const ReplayPlan& Measuring::planIfMeasured() const {
  static const ReplayPlan none;
  return measurements().empty() ? none : plan();
}

std::optional<Replay> Measuring::replay() const { return replayOf(planIfMeasured(), measurements()); }

std::optional<CostPlot> Measuring::costPlot() const {
  if (!session_.request() || (session_.isExactStale() && session_.readingKind() == ReadingKind::Compiled))
    return std::nullopt;
  return costPlotOf(*session_.analysis(), session_.readingKind(), *session_.request(), planIfMeasured(),
                    measurements());
}

std::optional<SweepPlot> Measuring::sweepPlot() const {
  if (!sweeper_.sweep()) return std::nullopt;
  return sweepPlotOf(*sweeper_.sweep(), sweepScope(), sweeper_.parameter()->value, measurements());
}

bool Measuring::offersScope(Scope scope) const {
  if (scope == Scope::MachineCode) return session_.offersMachineCode();
  return scope == Scope::Site || !session_.isMachineCodeFile();
}

SweepScope Measuring::sweepScope() const {
  if (scope() == Scope::Occupancy) return {.countsBlocks = true};
  const ReadingKind reading = session_.readingKind();
  const bool exact = session_.isMachineCodeFile() || scope() == Scope::MachineCode;
  if (scope() != Scope::Site || !session_.site()) {
    return {.reading = exact || scope() == Scope::Estimated ? ReadingKind::Compiled : ReadingKind::Written,
            .exact = exact};
  }
  if (exact || session_.reading().trace.reader != Reader::MachineCode) {
    return {.site = keyOf(session_.reading().trace, *session_.site()), .reading = reading, .exact = exact};
  }
  // The sweep reads the source, so it plots the estimate's site for the chosen instruction.
  const Analysis& quick = *session_.quick();
  const std::span<const SiteId> origins = session_.analysis()->siteMap.originsOf(*session_.site());
  // An instruction may stand for any of several accesses on its line, and then the costliest is of most interest.
  const auto costliest = std::ranges::max_element(
      origins, {}, [&](SiteId id) { return session_.analysis()->written.report.sites[id].counts.conflicts; });
  const std::optional<SiteId> written = costliest != origins.end() ? std::optional(*costliest) : std::nullopt;
  if (!written || *written >= quick.written.trace.sites.size() || quick.siteMap.compiledFrom(*written).empty())
    return {.reading = reading};
  return {.site = keyOf(quick.compiled.trace, quick.siteMap.compiledFrom(*written).front()), .reading = reading};
}

std::optional<AgreementPlot> Measuring::agreementPlot() const {
  if (!session_.site()) return std::nullopt;
  const Analysis& analysis = *session_.analysis();
  return agreementPlotOf(plottedTraceOf(analysis), planIfMeasured(), measurements(),
                         analysis.hasWritten() ? session_.writtenSite() : session_.site());
}

void Measuring::setScope(Scope scope) {
  scope_ = scope;
  scopeIsPicked_ = true;
  sweeper_.follow(scope == Scope::MachineCode);
  sweeper_.ask();
  if (sweeper_.waitsToBeAsked()) sweeper_.restart();
}

}  // namespace bankscope

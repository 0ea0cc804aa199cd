#include "window/measuring/sweeper.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "window/worker.h"

namespace bankscope {
namespace {

/// The parameter whose value an edit has changed, or null.
const SweepParameter* firstMoved(std::span<const SweepParameter> before, std::span<const SweepParameter> after) {
  const auto [old, now] = std::ranges::mismatch(before, after, {}, &SweepParameter::value, &SweepParameter::value);
  return old != before.end() && now != after.end() && old->variation.name == now->variation.name ? &*now : nullptr;
}

/// About what the source reader does in half a second. Counting work and not time gives the same on a busy machine.
constexpr std::size_t quickWork = 600'000;
/// This catches scripts that compute much and issue few requests.
constexpr std::chrono::seconds longestUnasked{5};

/// Reading ten bytes of source takes about as long as issuing a request.
std::size_t workOf(const Analysis& analysis) {
  const Trace& trace = analysis.leading().trace;
  std::size_t work = trace.requests.size();
  for (const SourceFile& file : trace.sources.files) work += file.text.size() / 10;
  return work;
}

/// Returns nothing if the sweep turns out not to be quick.
std::optional<Sweep> quickSweepOf(const SourceFile& script, const Analyzer& analyzer, const Variation& variation,
                                  const std::stop_token& stop, const Progress& progress) {
  std::stop_source givingUp;
  const std::stop_callback cancelling(stop, [&] { givingUp.request_stop(); });
  const auto deadline = std::chrono::steady_clock::now() + longestUnasked;
  std::size_t work = 0;
  const auto run = [&](SourceFile text, const ScriptOptions& options, const std::stop_token& token) {
    Analysis analysis = analyzer.run(std::move(text), options, token);
    work += workOf(analysis);
    if (work > quickWork || std::chrono::steady_clock::now() > deadline) givingUp.request_stop();
    return analysis;
  };
  Sweep sweep = sweepOf(script, {run, analyzer.options}, variation, givingUp.get_token(), progress);
  return givingUp.stop_requested() ? std::nullopt : std::optional(std::move(sweep));
}

}  // namespace

Sweeper::Sweeper(Session& session) : session_(session), templates_(TemplateFinder::of(session)) {
  // Wait a moment, so that the picture for the keystroke is painted first.
  delay_.setSingleShot(true);
  delay_.setInterval(30);
  connect(&delay_, &QTimer::timeout, this, &Sweeper::start);
  connect(&session, &Session::loaded, this, [this] {
    chosen_.clear();
    chosenByUser_ = false;
    isAsked_ = false;
    ranges_.clear();
    subject_.reset();
  });
  connect(&templates_, &TemplateFinder::found, this, &Sweeper::refresh);
  refresh();
}

void Sweeper::follow(bool exact) {
  exact_ = exact;
  refresh();
}

std::optional<SweepParameter> Sweeper::parameter() const {
  if (parameters_.empty()) return std::nullopt;
  const auto chosen =
      std::ranges::find(parameters_, chosen_, [](const SweepParameter& each) { return each.variation.name; });
  SweepParameter parameter = chosen == parameters_.end() ? parameters_.front() : *chosen;
  if (const auto range = ranges_.find(parameter.variation.name); range != ranges_.end())
    parameter.variation = range->second;
  return parameter;
}

void Sweeper::choose(const std::string& name) {
  chosen_ = name;
  chosenByUser_ = true;
  ask();
}

void Sweeper::setRange(const Variation& variation) {
  ranges_[variation.name] = variation;
  ask();
}

void Sweeper::ask() {
  // A sweep that began unasked may yet be given up.
  if (!std::exchange(isAsked_, true) && !sweep_) subject_.reset();
  refresh();
}

void Sweeper::cancel() {
  delay_.stop();
  worker_.cancel();
  emit changed();
}

void Sweeper::restart() {
  isAsked_ = true;
  subject_.reset();
  refresh();
  if (!waitsToBeAsked()) return;
  delay_.start();
  emit changed();
}

std::optional<Sweeper::Subject> Sweeper::presentSubject() const {
  const std::optional<SweepParameter> varied = parameter();
  if (!varied) return std::nullopt;
  const Analysis& analysis = *session_.quick();
  const std::string& script = analysis.script.text;
  const Variation& variation = varied->variation;
  Subject subject{.variation = variation, .compiles = compiles(), .lines = linesOf(script).size()};
  subject.texts.push_back(
      applyEdits(script, setParameter(script, analysis.outline, variation.name, variation.from, templates_.kernel())));
  for (const SourceFile* file : analysis.written.trace.sources.includes()) subject.texts.push_back(file->text);
  return subject;
}

void Sweeper::refresh() {
  if (!session_.analysis()) return;
  // The last sweep is of another text, but may prove to be of the same subject.
  if (templates_.isBusy()) {
    emit changed();
    return;
  }
  const std::vector<SweepParameter> before =
      std::exchange(parameters_, sweepParametersOf(session_.quick()->outline, templates_.kernel()));
  if (const SweepParameter* moved = firstMoved(before, parameters_); moved != nullptr && subject_ && !chosenByUser_) {
    chosen_ = moved->variation.name;
  }
  // Moving the parameter's own slider leaves the sweep as it is.
  if (std::optional<Subject> subject = presentSubject(); subject != subject_ || !subject) {
    subject_ = std::move(subject);
    sweep_.reset();
    worker_.cancel();
    isSlow_ = subject_ && !isAsked_ && workOf(*session_.quick()) * subject_->variation.points() > 2 * quickWork;
    subject_ && !compiles() && !isSlow_ ? delay_.start() : delay_.stop();
  }
  emit changed();
}

void Sweeper::start() {
  if (!subject_ || (compiles() && !session_.slowReader())) return;
  const auto job = [this, script = session_.quick()->script,
                    analyzer = compiles() ? session_.exactAnalyzer() : session_.analyzer(),
                    variation = subject_->variation, isAsked = isAsked_](const std::stop_token& stop) {
    const Progress progress = progressInPercent(*this, stop);
    return isAsked ? sweepOf(script, analyzer, variation, stop, progress)
                   : quickSweepOf(script, analyzer, variation, stop, progress);
  };
  worker_.run(job, [this](std::optional<Sweep> sweep) {
    isSlow_ = !sweep;
    if (sweep) sweep_ = std::make_shared<const Sweep>(std::move(*sweep));
    emit changed();
  });
}

}  // namespace bankscope

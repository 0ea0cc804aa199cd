#include "window/measuring/sweeper.h"

#include <algorithm>
#include <utility>

#include "window/worker.h"

namespace bankscope {
namespace {

/// The parameter whose value an edit has changed, or null.
const SweepParameter* firstMoved(std::span<const SweepParameter> before, std::span<const SweepParameter> after) {
  const auto [old, now] = std::ranges::mismatch(before, after, {}, &SweepParameter::value, &SweepParameter::value);
  return old != before.end() && now != after.end() && old->variation.name == now->variation.name ? &*now : nullptr;
}

}  // namespace

Sweeper::Sweeper(Session& session) : session_(session) {
  // Wait a moment, so that the picture for the keystroke is painted first.
  delay_.setSingleShot(true);
  delay_.setInterval(30);
  connect(&delay_, &QTimer::timeout, this, &Sweeper::start);
  connect(&session, &Session::loaded, this, [this] {
    chosen_.clear();
    chosenByUser_ = false;
    ranges_.clear();
    subject_.reset();
  });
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
  refresh();
}

void Sweeper::setRange(const Variation& variation) {
  ranges_[variation.name] = variation;
  refresh();
}

void Sweeper::cancel() {
  delay_.stop();
  worker_.cancel();
  emit changed();
}

void Sweeper::restart() {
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
  Subject subject{.variation = variation, .compiles = compiles()};
  subject.texts.push_back(applyEdits(script, setParameter(script, analysis.outline, variation.name, variation.from)));
  for (const SourceFile* file : analysis.written.trace.sources.includes()) subject.texts.push_back(file->text);
  return subject;
}

void Sweeper::refresh() {
  if (!session_.analysis()) return;
  const std::vector<SweepParameter> before = std::exchange(parameters_, sweepParametersOf(session_.quick()->outline));
  if (const SweepParameter* moved = firstMoved(before, parameters_); moved != nullptr && subject_ && !chosenByUser_) {
    chosen_ = moved->variation.name;
  }
  // Moving the parameter's own slider leaves the sweep as it is.
  if (std::optional<Subject> subject = presentSubject(); subject != subject_ || !subject) {
    subject_ = std::move(subject);
    sweep_.reset();
    worker_.cancel();
    subject_ && !compiles() ? delay_.start() : delay_.stop();
  }
  emit changed();
}

void Sweeper::start() {
  if (!subject_ || (compiles() && !session_.slowReader())) return;
  const auto job = [this, script = session_.quick()->script,
                    analyzer = compiles() ? session_.exactAnalyzer() : session_.analyzer(),
                    variation = subject_->variation](const std::stop_token& stop) {
    return sweepOf(script, analyzer, variation, stop, progressInPercent(*this, stop));
  };
  worker_.run(job, [this](Sweep sweep) {
    sweep_ = std::make_shared<const Sweep>(std::move(sweep));
    emit changed();
  });
}

}  // namespace bankscope

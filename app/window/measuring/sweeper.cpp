#include "window/measuring/sweeper.h"

#include <algorithm>
#include <utility>

#include "window/measuring/progress.h"

namespace bankscope {
namespace {

/// The variable whose value an edit has changed, or null.
const Variable* firstMoved(std::span<const Variable> before, std::span<const Variable> after) {
  const auto [old, now] = std::ranges::mismatch(before, after, {}, &Variable::value, &Variable::value);
  return old != before.end() && now != after.end() && old->variation.name == now->variation.name ? &*now : nullptr;
}

}  // namespace

Sweeper::Sweeper(Session& session) : session_(session) {
  // The keystroke's own picture is painted first.
  delay_.setSingleShot(true);
  delay_.setInterval(30);
  connect(&delay_, &QTimer::timeout, this, &Sweeper::start);
  connect(&session, &Session::analysed, this, &Sweeper::refresh);
  connect(&session, &Session::loaded, this, [this] {
    chosen_.clear();
    chosenByUser_ = false;
    ranges_.clear();
    subject_.reset();
  });
  refresh();
}

std::optional<Variable> Sweeper::variable() const {
  if (variables_.empty()) return std::nullopt;
  const auto chosen = std::ranges::find(variables_, chosen_, [](const Variable& each) { return each.variation.name; });
  Variable variable = chosen == variables_.end() ? variables_.front() : *chosen;
  if (const auto range = ranges_.find(variable.variation.name); range != ranges_.end())
    variable.variation = range->second;
  return variable;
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
}

std::optional<Sweeper::Subject> Sweeper::presentSubject() const {
  const std::optional<Variable> varied = variable();
  if (!varied) return std::nullopt;
  const Analysis& analysis = *session_.analysis();
  const std::string& script = analysis.script.text;
  const Variation& variation = varied->variation;
  Subject subject{.variation = variation};
  subject.texts.push_back(applyEdits(script, setVariable(script, analysis.outline, variation.name, variation.from)));
  for (const SourceFile* file : analysis.written.trace.sources.includes()) subject.texts.push_back(file->text);
  return subject;
}

void Sweeper::refresh() {
  if (!session_.analysis()) return;
  const std::vector<Variable> before = std::exchange(variables_, variablesOf(session_.analysis()->outline));
  if (const Variable* moved = firstMoved(before, variables_); moved != nullptr && subject_ && !chosenByUser_) {
    chosen_ = moved->variation.name;
  }
  // Moving the variable's own slider leaves the sweep as it is.
  if (std::optional<Subject> subject = presentSubject(); subject != subject_ || !subject) {
    subject_ = std::move(subject);
    sweep_.reset();
    worker_.cancel();
    subject_ ? delay_.start() : delay_.stop();
  }
  emit changed();
}

void Sweeper::start() {
  if (!subject_) return;
  const auto job = [this, script = session_.analysis()->script, analyzer = session_.analyzer(),
                    variation = subject_->variation](const std::stop_token& stop) {
    return sweepOf(script, analyzer, variation, stop, progressInPercent(*this, stop));
  };
  worker_.run(job, [this](Sweep sweep) {
    sweep_ = std::make_shared<const Sweep>(std::move(sweep));
    emit changed();
  });
}

}  // namespace bankscope

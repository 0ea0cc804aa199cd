#include "script/eval/loop_forecast.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace bankscope::script {

void LoopForecast::watch(const Stmt& loop) {
  const Expr* test = loop.expr;
  while (test != nullptr && test->kind == ExprKind::Logical) test = test->left;
  const bool compares = test != nullptr && test->kind == ExprKind::Binary && isComparison(test->op);
  // Host code and short trial runs have smaller budgets on purpose.
  comparison_ = compares && !m_.isHost() && m_.threads.stepLimit >= limits::steps ? test : nullptr;
  hasOneExit_ = test == loop.expr && !loop.exits;
  first_.reset();
  rounds_ = 0;
}

void LoopForecast::measure(const Value& left, const Value& right) {
  constexpr std::uint64_t roundsBetweenLooks = 1024;
  if (first_) ++rounds_;
  if (m_.threads.active.none() || (!std::has_single_bit(rounds_) && rounds_ % roundsBetweenLooks != 0)) return;
  const int thread = m_.threads.active.first();
  if (!left.isKnownAt(thread) || !right.isKnownAt(thread)) return;
  const Progress now{
      .gap = std::abs(static_cast<double>(right.signedAt(thread)) - static_cast<double>(left.signedAt(thread))),
      .steps = static_cast<double>(m_.threads.spent()),
      .requests = static_cast<double>(m_.recorder.requestCount())};
  if (!first_) first_ = now;
  if (rounds_ == 1) firstStride_ = first_->gap - now.gap;
  if (now.gap < first_->gap) forecast(now);
}

void LoopForecast::forecast(const Progress& now) {
  // This leaves room for rounds that differ, and for what follows the loop.
  constexpr double margin = 1.1;
  const double factor = first_->gap / (first_->gap - now.gap);
  const double steps = first_->steps + margin * factor * (now.steps - first_->steps);
  const double requests = first_->requests + margin * factor * (now.requests - first_->requests);
  const auto rounds = static_cast<double>(rounds_);
  if (factor * rounds <= limits::longLoopRounds && steps <= limits::longLoopSteps &&
      requests <= limits::longLoopRequests) {
    m_.threads.stepLimit = std::max(m_.threads.stepLimit, static_cast<std::int64_t>(steps));
    m_.recorder.allowRequests(static_cast<std::size_t>(requests));
    return;
  }
  const bool isSteady = hasOneExit_ && rounds_ >= 64 && firstStride_ * rounds == first_->gap - now.gap;
  const auto limit = static_cast<double>(m_.threads.stepLimit);
  if (isSteady && now.steps - first_->steps > limit / 2 && steps > 4 * limit) {
    throw TooMuchWork(fmt::format("this loop would take the block far past its limit of {} million steps",
                                  m_.threads.stepLimit / 1'000'000));
  }
}

}  // namespace bankscope::script

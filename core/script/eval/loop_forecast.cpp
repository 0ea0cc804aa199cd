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
  first_.reset();
  rounds_ = 0;
}

void LoopForecast::measure(const Value& left, const Value& right) {
  if (m_.threads.active.none() || (first_ && !std::has_single_bit(++rounds_))) return;
  const int thread = m_.threads.active.first();
  if (!left.isKnownAt(thread) || !right.isKnownAt(thread)) return;
  const Progress now{
      .gap = std::abs(static_cast<double>(right.signedAt(thread)) - static_cast<double>(left.signedAt(thread))),
      .steps = static_cast<double>(m_.threads.spent()),
      .requests = static_cast<double>(m_.recorder.requestCount())};
  if (!first_) first_ = now;
  if (now.gap < first_->gap) allowTheRest(now);
}

void LoopForecast::allowTheRest(const Progress& now) {
  // This leaves room for rounds that differ, and for what follows the loop.
  constexpr double margin = 1.1;
  const double factor = first_->gap / (first_->gap - now.gap);
  const double steps = first_->steps + margin * factor * (now.steps - first_->steps);
  const double requests = first_->requests + margin * factor * (now.requests - first_->requests);
  if (factor * static_cast<double>(rounds_) > limits::longLoopRounds || steps > limits::longLoopSteps ||
      requests > limits::longLoopRequests)
    return;
  m_.threads.stepLimit = std::max(m_.threads.stepLimit, static_cast<std::int64_t>(steps));
  m_.recorder.allowRequests(static_cast<std::size_t>(requests));
}

}  // namespace bankscope::script

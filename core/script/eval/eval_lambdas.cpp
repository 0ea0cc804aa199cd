#include <algorithm>

#include "script/eval/evaluator.h"

// A lambda holds a copy of the frame around it. The copied slots still refer to the same variables, which is capture by
// reference. A variable that is captured by value gets a new object.
//
// The captures belong to the lambda's type and not to its value, so only the newest lambda of an expression can be
// called, and only while the function that made it runs. Any other call is reported.

namespace bankscope::script {

Value Evaluator::closure(const Expr& expr) {
  const Function& lambda = *expr.lambda;
  std::deque<Frame>& frames = captures_[{&expr, callDepth_}];
  if (frames.empty()) {
    Frame& made = frames.emplace_back();
    made.type = &m_.types.add({.kind = TypeKind::Closure,
                               .name = "lambda",
                               .size = 1,
                               .doubt = m_.unmodelled(expr, "the size of a lambda"),
                               .lambda = &lambda,
                               .frame = &made});
  }
  Frame& captured = frames.front();
  if (m_.threads.active.none() || frame_->descriptor != lambda.descriptor().outer)
    return Value::constant(captured.type, captured.generation);

  for (const Variable* variable : lambda.captures) {
    declare(*variable, Space::Stack);
    Value& slot = frame_->slots[variable->symbol->slot];
    if (slot.binding == Binding::Object) slot.isConst = !lambda.isMutable;
  }
  // A lambda inside a lambda may copy variables of frames further out.
  std::size_t left = lambda.copies.size();
  const Frame* from = frame_;
  for (std::size_t depth = 0; from != nullptr && (depth == 0 || left > 0); ++depth, from = from->outer) {
    m_.threads.spend(std::ssize(from->slots));
    Frame& copy = depth < frames.size() ? frames[depth] : frames.emplace_back();
    copy.descriptor = from->descriptor;
    copy.outer = from->outer;
    copy.base = from->base;
    copy.slots = from->slots;
    copy.self = from->self;
    if (depth > 0) frames[depth - 1].outer = &copy;
    for (const Symbol* symbol : lambda.copies) {
      if (symbol->descriptor != copy.descriptor) continue;
      --left;
      copy.slots[symbol->slot] = capturedCopy(Value(copy.slots[symbol->slot]), expr);
    }
  }
  return Value::constant(captured.type, ++captured.generation);
}

Value Evaluator::capturedCopy(const Value& variable, const Expr& lambda) {
  if (variable.type == nullptr || variable.type->kind == TypeKind::Unknown) return variable;
  Value copy = variable;
  if (variable.isPlace()) {
    const Value source = variable.type->kind == TypeKind::Array ? variable : copied({variable, &lambda});
    copy = m_.memory.locals.create(variable.type, Space::Stack, untrackedReason);
    m_.memory.store(copy, source, lambda);
  } else {
    copied({variable, &lambda});
  }
  copy.isConst = variable.isConst || !lambda.lambda->isMutable;
  return copy;
}

void Evaluator::checkCaptures(const Value& closure, const Expr& at) {
  const Value value = loaded(closure, at);
  // A lambda that is made from its type alone has nothing to capture.
  const bool isCurrent = value.isUniform() && (value.bits == closure.type->frame->generation || value.bits == 0);
  if (!isCurrent && closure.type->frame->generation != 0)
    refuse(at, "a lambda that is called after the function or the round that made it");
}

/// Call this when a function returns, since the variables that its lambdas have captured end with it.
void Evaluator::endCaptures(const Function& function) {
  for (const Expr* lambda : function.lambdas) {
    if (const auto found = captures_.find({lambda, callDepth_}); found != captures_.end())
      ++found->second.front().generation;
  }
}

}  // namespace bankscope::script

#include <algorithm>

#include <fmt/format.h>

#include "script/builtins/builtins.h"
#include "script/eval/evaluator.h"
#include "script/syntax/typos.h"
#include "script/syntax/words.h"

// Code that we cannot see: functions from missing headers, and statements that the parser skipped. What it may change
// becomes unknown, and if it is handed shared memory it is reported as not analysed. Often a function's name is the
// only hint of what it does.

namespace bankscope::script {
namespace {

/// Whether `name` contains `word`, in upper or lower case. `word` must be in lower case.
bool mentions(std::string_view name, std::string_view word) {
  return !std::ranges::search(name, word, [](char a, char b) { return (a | 0x20) == b; }).empty();
}

bool isMatrixFunction(std::string_view name) { return name.ends_with("_matrix_sync"); }

/// Whether the name shows that the function has no reference parameters, as CUDA's own intrinsics have none.
bool takesValues(std::string_view name) {
  return isMatrixFunction(name) || name.starts_with("__") || mentions(name, "atomic") || name.starts_with("sincos");
}

/// Whether the name suggests a barrier.
bool synchronises(std::string_view name) {
  if (isMatrixFunction(name) || name.ends_with("mma_sync") || mentions(name, "async")) return false;
  return mentions(name, "sync") || mentions(name, "barrier") || mentions(name, "wait") || mentions(name, "arrive");
}

}  // namespace

/// Passes a lambda to code that we cannot see. A host lambda that launches a kernel is run anyway, to find that launch.
void Evaluator::handOverClosure(const Type& closure, const Expr& at) {
  if (m_.isHost() && closure.lambda->launches)
    callOverloads({{&closure.lambda, 1}, closure.frame, closure.frame->self}, {}, at);
  if (m_.threads.active.any())
    m_.reporter.unsupported(at.span, "a function or lambda that goes where its calls cannot be followed");
}

/// Returns a value whose `target` is the memory that a callee can reach through this argument. A struct that is passed
/// by value gives away only the shared memory that its pointers lead to.
Value Evaluator::reachableThrough(const Value& value, const Expr& at) {
  const bool isWhole = value.isPlace() && (value.type->unknown != 0 || value.type->record != nullptr);
  if (isWhole && value.target.isShared()) return value;
  Value copy = loaded(value, at);
  if (!copy.isPlace()) return copy;
  Value reach = m_.nothing();
  copy.type->forEachLeaf([&](const Type* leaf, std::uint64_t offset) {
    if (const ObjectId held = m_.memory.peek(copy, offset, leaf, at).target; held.isShared()) reach.target = held;
  });
  return reach;
}

/// Passes an argument to code that we cannot see. Returns the shared array that the code can reach through it, if any.
ObjectId Evaluator::handOver(const Argument& argument, const Expr& call, Passing passing) {
  const Value value = argument.value.type != nullptr ? argument.value : evaluate(*argument.expr);
  if (value.role == Role::Type) return {};
  if (value.type->kind == TypeKind::Closure) handOverClosure(*value.type, *argument.expr);
  // A macro from a missing header may take its argument's address or use it twice, so the argument is no plain load.
  const std::string_view name = call.kind == ExprKind::Call ? call.left->text : "";
  const bool mayBeMacro = looksLikeMacro(name) && !name.starts_with("__");
  const bool mayAssign = passing == Passing::MaybeByReference;
  const Value reach =
      (mayBeMacro || mayAssign) && value.isSharedPlace() ? value : reachableThrough(value, *argument.expr);
  if (reach.target != ObjectId{}) {
    const bool writes = mentions(name, "store") || mentions(name, "cpy") || mentions(name, "copy");
    m_.memory.escape(reach, writes ? Op::Store : Op::Load, call,
                     name.empty() ? "shared memory that goes into an object of an unknown type"
                                  : fmt::format("'{}' is not defined here, and is handed shared memory", name));
  }
  if (mayAssign && value.isPlace() && value.target.space() == Space::Stack && !reach.type->isPointer()) {
    m_.memory.locals.forget(value.target, m_.reasons.because(Cause::Library, call.span));
  }
  return reach.target.isShared() ? reach.target : ObjectId{};
}

/// Calls a function whose body we do not have. `object` is set for a member function.
Value Evaluator::callOutside(const Expr& expr, std::span<const Argument> arguments, const Value& object) {
  const Expr& callee = *expr.left;
  const std::string_view name = callee.text;
  m_.threads.spend(40);
  Value result = object.type != nullptr && object.type->unknown != 0 ? unknown(object.type->unknown)
                                                                     : undeclared(callee, Cause::UndeclaredFunction);
  // If the result is thrown away, the function is probably called for what it does to its arguments.
  const bool mayAssign =
      !m_.isHost() && (name.ends_with("_ref") || name == "tie" || (discarded_ == &expr && !takesValues(name)));
  const auto pass = [&](const Argument& argument, Passing passing) {
    if (const ObjectId reached = handOver(argument, expr, passing); reached.isShared()) result.target = reached;
  };
  if (object.type != nullptr) pass({object, callee.left != nullptr ? callee.left : &callee}, Passing::ByValue);
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const bool declared = callee.symbol != nullptr && mayChangeArgument(callee.symbol->overloads, at);
    pass(arguments[at], mayAssign || declared ? Passing::MaybeByReference : Passing::ByValue);
  }
  if (m_.threads.active.any() && !m_.isHost()) reportOutsideCall(expr, result.target);
  return result;
}

/// Reports an unseen function that may be a barrier, or whose definition is in the script and did not fit the call.
/// `reached` is the shared array that it was handed, if any.
void Evaluator::reportOutsideCall(const Expr& expr, ObjectId reached) {
  const Expr& callee = *expr.left;
  const std::string_view name = callee.text;
  if (reached.isShared()) m_.reporter.toldOf(name);
  if (synchronises(name)) {
    const auto meant = callee.kind == ExprKind::Name && m_.reporter.isNew(DiagnosticCode::Syntax, expr.span)
                           ? likelyMeant(m_.reporter.stream(), callee.span.begin)
                           : std::nullopt;
    unmodelledBarrier(
        m_, expr,
        fmt::format("'{}'{} may be a barrier", name, meant ? fmt::format(" (did you mean '{}'?)", *meant) : ""));
  } else if (reached.isShared() && !isMatrixFunction(name)) {
    m_.recorder.markOrderUnknown();
  } else if (!callee.qualified && !reached.isShared() &&
             (callee.symbol != nullptr ? std::ranges::any_of(callee.symbol->overloads, &Function::body)
                                       : program_.lostFunctions.contains(name))) {
    m_.reporter.unsupported(expr.span,
                            fmt::format("this call, which no definition of '{}' that could be read takes", name));
  }
}

/// Passes over a statement that the parser could not read. Every variable that it mentions may have changed.
void Evaluator::skip(const Stmt& stmt) {
  const Problem& problem = *stmt.problem;
  if (problem.code == DiagnosticCode::Syntax && !m_.isHost()) throw Fatal(problem.code, problem.message, problem.range);
  m_.reporter.unsupported(stmt.span, problem.message);
  const ReasonId reason = m_.reasons.because(Cause::Untracked, stmt.span, "a statement that is not analysed");
  for (std::uint32_t index = stmt.firstAssignment; index < stmt.endAssignment; ++index) {
    m_.threads.spend(1);
    const Symbol& symbol = *program_.assignments[index].variable;
    const Value* found = slotOf(symbol);
    if (found == nullptr || stmt.span.holds(symbol.token)) continue;
    const Value& slot = *found;
    const Value* held = m_.memory.locals.scalarIn(slot);
    const ObjectId reached = held != nullptr ? held->target : slot.target;
    if (reached.isShared()) m_.memory.escape(unknown(reason, reached), Op::Load, *stmt.expr, problem.message);
    if (slot.isPlace() && slot.target.space() == Space::Stack) m_.memory.locals.forget(slot.target, reason);
  }
  const auto tokens = m_.reporter.stream().in(stmt.span);
  m_.threads.spend(std::ssize(tokens));
  if (m_.isHost()) return;
  // An ellipsis stands for code that was left out, which may hold a barrier. So may any name that suggests one.
  if (!tokens.front().isIdentifier() || std::ranges::any_of(tokens, synchronises, &Token::text))
    m_.recorder.markOrderUnknown();
  if (contains(tokens, "goto") || contains(tokens, "return")) {
    exits_.returning->assumeNotTaken(Assumption::about(m_, m_.threads.active, faultReason, *stmt.expr));
    m_.threads.assumed |= m_.threads.active;
  }
}

}  // namespace bankscope::script

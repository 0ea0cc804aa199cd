#include <algorithm>

#include <fmt/format.h>

#include "script/eval/evaluator.h"
#include "script/record/slips.h"
#include "script/syntax/words.h"

namespace bankscope::script {
namespace {

bool mentions(std::string_view name, std::string_view word) {
  return !std::ranges::search(name, word, [](char a, char b) { return (a | 0x20) == b; }).empty();
}

bool isMatrixFunction(std::string_view name) { return name.ends_with("_matrix_sync"); }

bool synchronises(std::string_view name) {
  if (isMatrixFunction(name) || name.ends_with("mma_sync") || mentions(name, "async")) return false;
  return mentions(name, "sync") || mentions(name, "barrier") || mentions(name, "wait") || mentions(name, "arrive");
}

bool isOutput(const AsmOperand& operand) {
  return operand.constraint.starts_with('=') || operand.constraint.starts_with('+');
}

}  // namespace

Value Evaluator::callBuiltin(const Builtin& builtin, std::span<const Argument> arguments, const Expr& expr) {
  std::vector<Value> values;
  values.reserve(arguments.size());
  for (const Argument& argument : arguments) {
    const Value value = argument.value.type != nullptr ? argument.value : evaluate(*argument.expr);
    values.push_back(value.role == Role::Type ? Value::unknownOf(value.type, Reporter::untracked)
                                              : loaded(value, *argument.expr));
  }
  m_.threads.spend(8);
  return builtin.run({m_, expr, expr.left->text, values, discarded_ == &expr});
}

/// The host's lambdas are run for their launches.
void Evaluator::handOverClosure(const Type& closure, const Expr& at) {
  if (isHost() && closure.lambda->launches)
    callOverloads({{&closure.lambda, 1}, closure.frame, closure.frame->self}, {}, at);
  if (m_.threads.active.any())
    m_.reporter.unsupported(at.span, "a function or lambda that goes where its calls cannot be followed");
}

/// What code that is given this value can reach: for a struct that is copied, only the shared memory that it points to.
Value Evaluator::reachOf(const Value& value, const Expr& at) {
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

/// Passes an argument to code that cannot be followed. Returns the shared array that it reaches, if any.
ObjectId Evaluator::handOver(const Argument& argument, const Expr& call, bool mayAssign) {
  const Value value = argument.value.type != nullptr ? argument.value : evaluate(*argument.expr);
  if (value.role == Role::Type) return {};
  if (value.type->kind == TypeKind::Closure) handOverClosure(*value.type, *argument.expr);
  // A missing macro may take its argument's address, or name it twice.
  const std::string_view name = call.kind == ExprKind::Call ? call.left->text : "";
  const bool mayBeMacro = looksLikeMacro(name) && !name.starts_with("__");
  const Value reach = mayBeMacro && value.isPlace() && value.target.isShared() ? value : reachOf(value, *argument.expr);
  if (reach.target != ObjectId{}) {
    const bool writes = mentions(name, "store") || mentions(name, "cpy") || mentions(name, "copy");
    m_.memory.escape(reach, writes ? Op::Store : Op::Load, call,
                     name.empty() ? "a pointer to shared memory that goes into an object of an unknown type"
                                  : fmt::format("'{}' is not defined here, and is handed shared memory", name));
  }
  if (mayAssign && value.isPlace() && value.target.space() == Space::Stack && !reach.type->isPointer()) {
    m_.memory.locals.forget(value.target, m_.reporter.because(Cause::Library, call.span));
  }
  return reach.target.isShared() ? reach.target : ObjectId{};
}

Value Evaluator::callOutside(const Expr& expr, std::span<const Argument> arguments, const Value& object) {
  const Expr& callee = *expr.left;
  const std::string_view name = callee.text;
  m_.threads.spend(40);
  Value result = object.type != nullptr && object.type->unknown != 0 ? unknown(object.type->unknown)
                                                                     : undeclared(callee, Cause::UndeclaredFunction);
  // A call whose result is dropped is there for what it does to its arguments.
  const bool mayAssign = discarded_ == &expr && !isHost() && !isMatrixFunction(name) && !name.starts_with("__");
  const auto pass = [&](const Argument& argument, bool assignable) {
    if (const ObjectId reached = handOver(argument, expr, assignable); reached.isShared()) result.target = reached;
  };
  if (object.type != nullptr) pass({object, callee.left != nullptr ? callee.left : &callee}, false);
  for (const Argument& argument : arguments) pass(argument, mayAssign);
  if (m_.threads.active.none() || isHost()) return result;

  if (synchronises(name)) {
    const auto meant = callee.kind == ExprKind::Name && m_.reporter.isNew(DiagnosticCode::Syntax, expr.span)
                           ? likelyMeant(m_.reporter.stream(), callee.span.begin)
                           : std::nullopt;
    unmodelledBarrier(
        m_, expr,
        fmt::format("'{}'{} may be a barrier", name, meant ? fmt::format(" (did you mean '{}'?)", *meant) : ""));
  } else if (result.target.isShared() && !isMatrixFunction(name)) {
    m_.recorder.doubtOrder();
  } else if (callee.kind == ExprKind::Name && !callee.qualified && !result.target.isShared() &&
             (callee.symbol != nullptr ? std::ranges::any_of(callee.symbol->overloads, &Function::body)
                                       : program_.lostFunctions.contains(name))) {
    m_.reporter.unsupported(expr.span,
                            fmt::format("this call, which no definition of '{}' that could be read takes", name));
  }
  return result;
}

void Evaluator::runAsm(const Stmt& stmt) {
  const Asm& assembly = *stmt.assembly;
  const auto [code, added] = ptx_.try_emplace(&assembly);
  if (added) code->second = parsePtx(assembly.text);
  std::vector<Value> places;
  std::vector<Value> registers;
  for (const AsmOperand& operand : assembly.operands) {
    const Value& place = places.emplace_back(evaluate(*operand.value));
    const bool isRead = !operand.constraint.starts_with('=') && !place.type->isAggregate();
    const bool decays = !isOutput(operand) && place.type->kind == TypeKind::Array;
    registers.push_back(isRead || decays ? loaded(place, *operand.value)
                                         : Value::unknownOf(place.type->isAggregate() ? m_.types.sizeType : place.type,
                                                            Reporter::untracked));
  }
  if (assembly.clobbersMemory) m_.recorder.fence();
  runPtx(m_, code->second, registers, *stmt.expr);
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (isOutput(assembly.operands[at]) && !places[at].type->isAggregate())
      assign(places[at], registers[at], *assembly.operands[at].value);
  }
}

/// All that a statement names may have changed in it.
void Evaluator::skip(const Stmt& stmt) {
  const Problem& problem = *stmt.problem;
  if (problem.code == DiagnosticCode::Syntax && !isHost()) throw Fatal(problem.code, problem.message, problem.range);
  m_.reporter.unsupported(stmt.span, problem.message);
  const ReasonId reason = m_.reporter.because(Cause::Untracked, stmt.span, "a statement that is not analysed");
  for (std::uint32_t index = stmt.firstAssignment; index < stmt.endAssignment; ++index) {
    m_.threads.spend(1);
    const Symbol& symbol = *program_.assignments[index].variable;
    const Frame* frame = frameOf(symbol.layout);
    if (frame == nullptr || symbol.slot >= frame->slots.size() || stmt.span.holds(symbol.token)) continue;
    const Value& slot = frame->slots[symbol.slot];
    const Value* held = m_.memory.locals.scalarIn(slot);
    const ObjectId reached = held != nullptr ? held->target : slot.target;
    if (reached.isShared()) m_.memory.escape(unknown(reason, reached), Op::Load, *stmt.expr, problem.message);
    if (slot.isPlace() && slot.target.space() == Space::Stack) m_.memory.locals.forget(slot.target, reason);
  }
  const auto tokens = m_.reporter.stream().in(stmt.span);
  m_.threads.spend(std::ssize(tokens));
  if (isHost()) return;
  // Code that is left out may hold a barrier.
  if (!tokens.front().isIdentifier() || std::ranges::any_of(tokens, synchronises, &Token::text))
    m_.recorder.doubtOrder();
  if (std::ranges::any_of(tokens, [](const Token& token) { return token.is("goto") || token.is("return"); })) {
    exits_.returning->addDoubt(Doubt::about(m_, m_.threads.active, Reporter::fault, *stmt.expr));
    m_.threads.assumed |= m_.threads.active;
  }
}

}  // namespace bankscope::script

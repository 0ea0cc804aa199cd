
#include <fmt/format.h>

#include "script/eval/evaluator.h"

// Calls. A function's body is run anew for each call, as if it were inlined.

namespace bankscope::script {
namespace {

bool isConstructor(const Function& function) { return function.name.empty() && function.result == nullptr; }

}  // namespace

/// A name is tried in this order: the script's own overloads, the functions found through the arguments' types, CUDA's
/// built-in functions, and last an unseen function.
Value Evaluator::call(const Expr& expr) {
  const Expr& callee = *expr.left;
  if (callee.kind == ExprKind::Member) return callMember(expr);
  std::optional<Overloads> overloads;
  if (callee.kind == ExprKind::Scoped) {
    const auto [symbol, holder] = memberSymbol(typeOf(*callee.left), callee.text);
    if (symbol != nullptr && symbol->kind == Symbol::Kind::Function)
      overloads = {symbol->overloads, holder->frame, frame_->self};
  } else if (callee.kind == ExprKind::Name && callee.symbol == nullptr) {
    // The parser cannot see into a base class that depends on a template parameter, so this may be one of its methods.
    overloads = methodsOf(frame_->self, callee.text).value_or(Overloads{});
  } else if (callee.symbol != nullptr && callee.symbol->kind == Symbol::Kind::Function) {
    overloads = {callee.symbol->overloads, frameOf(callee.symbol->descriptor), frame_->self};
  }
  if (!overloads) return callValue(evaluate(callee), expr);

  const std::vector<Argument> arguments = argumentsOf(expr, overloads->functions);
  if (!overloads->functions.empty()) overloads->templateArguments = templateArguments(callee);
  Memo& memo = memoOf(expr);
  if (!std::exchange(memo.lookedUp, true)) memo.builtin = builtinNamed(callee.text);
  const bool isBuiltin = memo.builtin.run != nullptr && arguments.size() >= memo.builtin.fewestArguments;
  overloads->besideBuiltin =
      isBuiltin && (callee.text.starts_with("__") || callee.text == "min" || callee.text == "max");
  if (auto result = callOverloads(*overloads, arguments, expr)) return *result;
  if (auto result = callee.items.empty() ? callAssociated(callee.text, arguments, expr) : std::nullopt) return *result;
  if (isBuiltin) return callBuiltin(memo.builtin, arguments, expr);
  const bool passesOn = callee.text == "move" || callee.text == "forward";
  if (passesOn && arguments.size() == 1 && !arguments.front().isList()) return arguments.front().value;
  return callOutside(expr, arguments, {});
}

Value Evaluator::callMember(const Expr& expr) {
  const Expr& callee = *expr.left;
  const Value object = placeOf(*callee.left);
  std::optional<Overloads> methods = methodsOf(object, callee.text);
  if (!methods && object.type->memberNamed(callee.text).type != nullptr)
    return callValue(member(object, callee.text, callee), expr);
  const std::vector<Argument> arguments = methods ? argumentsOf(expr, methods->functions) : argumentsOf(expr);
  if (methods) methods->templateArguments = templateArguments(callee);
  if (auto result = methods ? callOverloads(*methods, arguments, expr) : std::nullopt) return *result;
  return callOutside(expr, arguments, object);
}

/// Calls something that is not a function's name: a type, a lambda, or an object with `operator()`.
Value Evaluator::callValue(const Value& callee, const Expr& expr) {
  if (callee.role == Role::Type) return construct(callee.type, argumentsOf(expr), expr);
  std::optional<Overloads> overloads = methodsOf(callee, "()");
  if (callee.type->kind == TypeKind::Closure)
    overloads = {{&callee.type->lambda, 1}, callee.type->frame, callee.type->frame->self};
  const std::vector<Argument> arguments = overloads ? argumentsOf(expr, overloads->functions) : argumentsOf(expr);
  if (auto result = overloads ? callOverloads(*overloads, arguments, expr) : std::nullopt) return *result;
  return callOutside(expr, arguments, callee);
}

/// Calls the script's own operator for these operands. Returns none if it has no such operator.
std::optional<Value> Evaluator::callOperator(std::string_view name, std::span<const Argument> operands,
                                             const Expr& at) {
  if (const auto methods = methodsOf(operands.front().value, name)) {
    if (auto result = callOverloads(*methods, operands.subspan(1), at)) return result;
  }
  const Symbol* symbol = program_.fileScope->member(name);
  if (auto result = callAssociated(name, operands, at)) return result;
  return symbol != nullptr ? callOverloads({symbol->overloads, &file_}, operands, at) : std::nullopt;
}

/// Calls an operator that has no built-in meaning on a struct, such as `[]`. If the script does not define it, the
/// object is treated as if it went to an unseen function.
Value Evaluator::requiredOperator(std::string_view name, std::span<const Argument> operands, const Expr& at) {
  if (auto result = callOperator(name, operands, at)) return *result;
  return unknown(untrackedReason, handOver(operands.front(), at, Passing::MaybeByReference));
}

/// Argument-dependent lookup: calls a friend of an argument's struct, or a function in that struct's namespace.
std::optional<Value> Evaluator::callAssociated(std::string_view name, std::span<const Argument> arguments,
                                               const Expr& at) {
  for (const Argument& argument : arguments) {
    const Type* type = argument.value.type;
    if (type == nullptr || type->record == nullptr) continue;
    Scope* around = type->record->scope->outer;
    const bool inNamespace = around != program_.fileScope && around->descriptor == file_.descriptor;
    for (const auto& [scope, outer] :
         {std::pair(type->record->friends, type->frame), std::pair(inNamespace ? around : nullptr, &file_)}) {
      const Symbol* symbol = scope != nullptr ? scope->member(name) : nullptr;
      if (symbol == nullptr) continue;
      if (auto result = callOverloads({symbol->overloads, outer}, arguments, at)) return result;
    }
  }
  return std::nullopt;
}

/// Calls the overload that fits best. Returns none if no function with a body accepts these arguments.
std::optional<Value> Evaluator::callOverloads(const Overloads& overloads, std::span<const Argument> arguments,
                                              const Expr& at) {
  if (overloads.functions.empty()) return std::nullopt;
  if (callDepth_ >= limits::callDepth)
    throw Fatal(DiagnosticCode::Limit, fmt::format("calls nest more than {} deep", limits::callDepth));
  if (callDepth_ == std::ssize(callFrames_)) callFrames_.emplace_back();
  Frame& frame = callFrames_[callDepth_];
  const Scoped deeperCall(callDepth_, callDepth_ + 1);

  const Function* best = resolver_.resolve(overloads, arguments, frame, at);
  return best != nullptr ? std::optional(invoke(*best, frame, arguments, at)) : std::nullopt;
}

Value Evaluator::callBuiltin(const Builtin& builtin, std::span<const Argument> arguments, const Expr& expr) {
  std::vector<Value> values;
  values.reserve(arguments.size());
  for (const Argument& argument : arguments) {
    const Value value = argument.value.type != nullptr ? argument.value : evaluate(*argument.expr);
    values.push_back(value.role == Role::Type ? Value::unknownOf(value.type, untrackedReason)
                                              : loaded(value, *argument.expr));
    // A template argument converts the operands first, as in `std::min<int>(a, b)`.
    if (!expr.left->items.empty() && values.back().type->isArithmetic())
      values.back() = converted(values.back(), typeOf(*expr.left->items.front()), expr);
  }
  m_.threads.spend(8);
  return builtin.run({m_, expr, expr.left->text, values, discarded_ == &expr});
}

/// Runs a function that has been chosen. `frame` already holds its template arguments.
Value Evaluator::invoke(const Function& function, Frame& frame, std::span<const Argument> arguments, const Expr& at) {
  LocalMemory& locals = m_.memory.locals;
  Frame* caller = frame_;
  const Scoped inside(frame_, &frame);
  const bool tooLong =
      m_.isHost() && !function.launches && function.span.end - function.span.begin > host_limits::functionTokens;
  Call call{.isDiscarded = discarded_ == &at};
  // A result type such as `-> decltype(p[0])` names the parameters, so it is evaluated only once they exist.
  const bool waits = function.result != nullptr && function.result->kind == ExprKind::Decltype;
  if (function.result != nullptr && !function.result->isDeduced() && !waits) call.resultType = typeOf(*function.result);
  call.returnsPlace = call.resultType != nullptr
                          ? call.resultType->kind == TypeKind::Reference
                          : function.result != nullptr && function.result->kind == ExprKind::ReferenceTo;
  if (m_.threads.active.none() || tooLong) {
    for (const Argument& argument : arguments) m_.memory.escape(argument.value, Op::Load, at, "");
    m_.memory.escape(frame.self, Op::Load, at, "");
    return resultOf(call);
  }

  const std::size_t top = locals.top();
  for (std::size_t index = 0; index < function.parameters.size(); ++index) {
    const Variable& parameter = *function.parameters[index];
    Argument given = index < arguments.size() ? arguments[index] : Argument{};
    if (index >= arguments.size() && parameter.initializer != nullptr) given = argumentFrom(*parameter.initializer);
    frame.slots[parameter.symbol->slot] = define(parameter, std::move(given), caller, Space::Stack);
  }
  if (waits) {
    call.resultType = typeOf(*function.result);
    call.returnsPlace = call.resultType->kind == TypeKind::Reference;
  }
  const bool entersLibrary = m_.reporter.stream().rangeOf(TokenSpan::of(function.nameToken)).file == builtinFile;
  const Scoped library(m_.reporter.libraryCall, entersLibrary ? &m_.reporter.visible(at) : nullptr);
  // An access inside the library counts as standing at the script's call of it, so that call leads nowhere.
  const bool inScript = m_.reporter.libraryCall == nullptr && !m_.isHost();
  if (inScript) m_.recorder.enterCall(at);
  if (isConstructor(function) && frame.self.type != nullptr) initializeMembers(frame.self, &function, at);
  runBody(function, call);
  if (inScript) m_.recorder.leaveCall();
  // A returned reference may refer to a temporary made for an argument, which must live until the caller's statement
  // ends.
  if (!call.returnsPlace) locals.releaseTo(top);
  return resultOf(call);
}

void Evaluator::runBody(const Function& function, Call& call) {
  Threads& threads = m_.threads;
  const ThreadMask entered = threads.active;
  const RegionMark regions(m_.recorder);
  Exit none;
  {
    const Scoped own(call_, &call);
    const Scoped ownExits(exits_, {&none, &none, &call.returning});
    const Scoped restoreAssumed(threads.assumed, threads.assumed);
    const Scoped restoreDoubted(threads.doubted, threads.doubted);
    const Scoped restorePremise(threads.premise, threads.premise);
    execute(*function.body);
  }
  threads.active = entered;
  regions.closeLaterRegions();
  const Assumption& assumption = call.returning.assumption;
  assumption.end(m_);
  call.unsure |= assumption.threads;
  if (call.unsure.none()) return;
  for (Value& part : call.result)
    blend(m_.threads, part, Value::unknownOf(part.type, threads.assumptionReason, part.target), call.unsure);
}

void Evaluator::returnFrom(const Stmt& stmt) {
  Call& call = *call_;
  const ThreadMask& active = m_.threads.active;
  if (stmt.expr != nullptr) {
    const Scoped unused(discarded_, call.isDiscarded ? stmt.expr : discarded_);
    const std::vector<Value> parts = returnedParts(*stmt.expr);
    if (call.result.size() != parts.size()) {
      call.result = parts;
    } else {
      // A thread returns twice only if it took both arms of an unknown condition.
      call.unsure |= call.returning.taken & active;
      for (std::size_t at = 0; at < parts.size(); ++at) blend(m_.threads, call.result[at], parts[at], active);
    }
  }
  call.returning.taken |= active;
  if (call.isKernel) m_.threads.exited |= active;
  m_.threads.active = {};
}

/// Takes a returned value apart into scalars, since threads may return at different places and are merged one by one.
std::vector<Value> Evaluator::returnedParts(const Expr& expr) {
  Call& call = *call_;
  if (call.returnsPlace && expr.kind != ExprKind::List) {
    const Value place = referenceTo(call.resultType, {placeOf(expr), &expr});
    call.resultType = m_.types.referenceTo(place.type, place.isVolatile);
    return {place};
  }
  Value value = expr.kind == ExprKind::List && call.resultType != nullptr
                    ? construct(call.resultType, argumentsOf(expr), expr)
                    : valueOf(expr);
  if (value.type->kind == TypeKind::Closure && value.type->frame->descriptor == frame_->descriptor &&
      m_.threads.active.any())
    m_.reporter.unsupported(expr.span, "a lambda that outlives the function that made it");
  // If the declared result type comes from a missing header, the returned value's own type tells us more.
  if (call.resultType == nullptr || (call.resultType->kind == TypeKind::Unknown && call.result.empty()))
    call.resultType = value.type;
  value = converted(std::move(value), call.resultType, expr);
  if (!value.type->isAggregate()) return {value};
  std::vector<Value> parts;
  value.type->forEachLeaf(
      [&](const Type* leaf, std::uint64_t offset) { parts.push_back(m_.memory.peek(value, offset, leaf, expr)); });
  return parts;
}

Value Evaluator::resultOf(const Call& call) {
  const Type* type = call.resultType != nullptr ? call.resultType : m_.types.unknownFor(untrackedReason);
  if (type->isAggregate()) {
    const Value object = m_.memory.locals.create(type, Space::Stack, untrackedReason);
    std::size_t next = 0;
    type->forEachLeaf([&](const Type*, std::uint64_t offset) {
      if (next < call.result.size()) m_.memory.poke(object, offset, call.result[next++]);
    });
    return object;
  }
  if (!call.result.empty()) return call.result.front();
  const Value nothing = Value::unknownOf(type, untrackedReason);
  return type->kind == TypeKind::Reference ? Memory::pointee(nothing) : nothing;
}

Value Evaluator::launch(const Expr& expr) {
  const auto& configuration = expr.right->items;
  if (m_.threads.active.none() || configuration.size() < 2 || launchFinder_.isFull()) return m_.nothing();
  if (!m_.isHost()) {
    m_.reporter.unsupported(expr.span, "a launch from device code");
    return m_.nothing();
  }
  const auto asDim3 = [&](const Expr& shape) {
    return construct(m_.types.builtin("dim3"), std::array{argumentFrom(shape)}, shape);
  };
  LaunchOperands operands{templateArguments(*expr.left), asDim3(*configuration[0]), asDim3(*configuration[1])};
  if (configuration.size() > 2) operands.dynamicBytes = constantOf(*configuration[2]);
  for (const Expr* item : expr.items) operands.arguments.push_back({valueOf(*item), item});
  launchFinder_.record(expr, std::move(operands));
  return m_.nothing();
}

}  // namespace bankscope::script

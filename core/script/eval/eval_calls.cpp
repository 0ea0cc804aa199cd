#include <fmt/format.h>

#include "script/eval/evaluator.h"

namespace bankscope::script {
namespace {

/// Host functions longer than this are not run, unless they launch.
constexpr std::uint32_t longestHostFunction = 400;

bool isConstructor(const Function& function) { return function.name.empty() && function.result == nullptr; }

}  // namespace

Value Evaluator::call(const Expr& expr) {
  const Expr& callee = *expr.left;
  if (callee.kind == ExprKind::Member) return callMember(expr);
  std::optional<Overloads> overloads;
  if (callee.kind == ExprKind::Scoped) {
    const auto [symbol, holder] = memberSymbol(typeOf(*callee.left), callee.text);
    if (symbol != nullptr && symbol->kind == Symbol::Kind::Function)
      overloads = {symbol->overloads, holder->frame, frame_->self};
  } else if (callee.kind == ExprKind::Name && callee.symbol == nullptr) {
    // It may be a member of a base that depends on a template's parameter.
    overloads = methodsOf(frame_->self, callee.text).value_or(Overloads{});
  } else if (callee.symbol != nullptr && callee.symbol->kind == Symbol::Kind::Function) {
    overloads = {callee.symbol->overloads, frameOf(callee.symbol->layout), frame_->self};
  }
  if (!overloads) return callValue(evaluate(callee), expr);

  const std::vector<Argument> arguments = argumentsOf(expr);
  if (!overloads->functions.empty()) overloads->templateArguments = templateArguments(callee);
  if (auto result = callOverloads(*overloads, arguments, expr)) return *result;
  Memo& memo = memoOf(expr);
  if (!std::exchange(memo.lookedUp, true)) memo.builtin = builtinNamed(callee.text);
  if (memo.builtin.run != nullptr && arguments.size() >= memo.builtin.fewestArguments)
    return callBuiltin(memo.builtin, arguments, expr);
  return callOutside(expr, arguments, {});
}

Value Evaluator::callMember(const Expr& expr) {
  const Expr& callee = *expr.left;
  const Value object = evaluate(*callee.left);
  std::optional<Overloads> methods = methodsOf(object, callee.text);
  if (!methods && object.type->memberNamed(callee.text).type != nullptr)
    return callValue(member(object, callee.text, callee), expr);
  const std::vector<Argument> arguments = argumentsOf(expr);
  if (methods) methods->templateArguments = templateArguments(callee);
  if (auto result = methods ? callOverloads(*methods, arguments, expr) : std::nullopt) return *result;
  return callOutside(expr, arguments, object);
}

Value Evaluator::callValue(const Value& callee, const Expr& expr) {
  const std::vector<Argument> arguments = argumentsOf(expr);
  if (callee.role == Role::Type) return construct(callee.type, arguments, expr);
  std::optional<Overloads> overloads = methodsOf(callee, "()");
  if (callee.type->kind == TypeKind::Closure)
    overloads = {{&callee.type->lambda, 1}, callee.type->frame, callee.type->frame->self};
  if (auto result = overloads ? callOverloads(*overloads, arguments, expr) : std::nullopt) return *result;
  return callOutside(expr, arguments, callee);
}

std::optional<Evaluator::Overloads> Evaluator::methodsOf(const Value& object, std::string_view name) {
  const auto [symbol, holder] = memberSymbol(object.type, name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Function) return std::nullopt;
  Overloads methods{symbol->overloads, holder->frame, object};
  methods.self.type = holder;
  return methods;
}

std::optional<Value> Evaluator::callOperator(std::string_view name, std::span<const Argument> operands,
                                             const Expr& at) {
  if (const auto methods = methodsOf(operands.front().value, name)) {
    if (auto result = callOverloads(*methods, operands.subspan(1), at)) return result;
  }
  const Symbol* symbol = program_.fileScope->member(name);
  return symbol != nullptr ? callOverloads({symbol->overloads, &file_}, operands, at) : std::nullopt;
}

/// None if no function with a body takes these arguments.
std::optional<Value> Evaluator::callOverloads(const Overloads& overloads, std::span<const Argument> arguments,
                                              const Expr& at) {
  if (overloads.functions.empty()) return std::nullopt;
  if (callDepth_ >= limits::callDepth)
    throw Fatal(DiagnosticCode::Limit, fmt::format("calls nest more than {} deep", limits::callDepth));
  if (callDepth_ == std::ssize(callFrames_)) callFrames_.emplace_back();
  Frame& frame = callFrames_[callDepth_];
  const Scoped deeperCall(callDepth_, callDepth_ + 1);

  const Function* best = nullptr;
  int bestScore = 0;
  bool ambiguous = false;
  for (const Function* function : overloads.functions) {
    const std::optional<int> score = prepare(*function, overloads, arguments, frame);
    if (!score || (best != nullptr && *score < bestScore)) continue;
    // Two that differ only in `const` do the same; two templates differ in a condition that is not followed.
    ambiguous = best != nullptr && *score == bestScore && !function->layout().parameters.empty();
    if (best == nullptr || *score > bestScore) best = function;
    bestScore = *score;
  }
  if (best == nullptr) return std::nullopt;
  if (ambiguous && m_.threads.active.any())
    m_.reporter.unsupported(at.span, "the choice between this function's overloads, of which the first is taken");
  if (best != overloads.functions.back()) prepare(*best, overloads, arguments, frame);
  return invoke(*best, frame, arguments, at);
}

/// Sets up a frame with the function's template arguments. Returns how well it fits, if it does.
std::optional<int> Evaluator::prepare(const Function& function, const Overloads& overloads,
                                      std::span<const Argument> arguments, Frame& frame) {
  const auto& parameters = function.parameters;
  const bool tooFew = arguments.size() < parameters.size() && parameters[arguments.size()]->initializer == nullptr;
  if (function.body == nullptr || tooFew || arguments.size() > parameters.size()) return std::nullopt;
  m_.threads.spend(8 + function.layout().slots / 2);
  frame.reset(function.layout(), overloads.outer);
  frame.self = overloads.self;
  const std::span<const Value> given = overloads.templateArguments;
  const bool isTemplate = !function.layout().parameters.empty();
  const bool specialized = !function.pattern.empty();
  if (specialized ? !given.empty() && !matches(function.pattern, given, frame)
                  : given.size() > function.layout().parameters.size())
    return std::nullopt;
  if (isTemplate) {
    bindTemplate(frame, given);
    deduceFrom(function, arguments, frame);
    if (!completeTemplate(frame)) return std::nullopt;
  }

  const Scoped inside(frame_, &frame);
  int score = isTemplate ? 0 : 1;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const bool anyType = isDeduced(*parameters[at]->type) || arguments[at].value.type == nullptr;
    const int fit = anyType ? 2 : closeness(typeOf(*parameters[at]->type), arguments[at].value);
    if (fit < 0) return std::nullopt;
    score += 4 * fit + (parameters[at]->type->kind == ExprKind::PointerTo ? 1 : 0);
  }
  return score;
}

void Evaluator::deduceFrom(const Function& function, std::span<const Argument> arguments, Frame& frame) {
  for (std::size_t at = 0; at < std::min(arguments.size(), function.parameters.size()); ++at) {
    const Expr& pattern = *function.parameters[at]->type;
    const Type* type = arguments[at].value.type;
    if (type != nullptr)
      deduce(pattern, Value::ofType(pattern.kind == ExprKind::ReferenceTo ? type : decayed(type)), frame);
  }
}

/// 3 for the same type, down to 0; negative if the argument cannot be passed.
int Evaluator::closeness(const Type* parameter, const Value& argument) {
  const Type* to = decayed(parameter->kind == TypeKind::Reference ? parameter->target : parameter);
  const Type* from = decayed(argument.type);
  if (to == from || (to->isPointer() && from->isPointer() && to->target == from->target)) return 3;
  if (from->derivesFrom(to) || m_.types.promoted(from) == to) return 2;
  if (to->kind == TypeKind::Unknown || from->kind == TypeKind::Unknown) return 0;
  if (from->kind == TypeKind::Record || to->kind == TypeKind::Record) {
    const bool converts = (from->record != nullptr && (!from->record->conversions.empty() || from->base != nullptr)) ||
                          (to->record != nullptr && !to->record->constructors.empty()) || to->name == "dim3";
    return converts ? 0 : -1;
  }
  if (to->isPointer() != from->isPointer())
    return to->kind == TypeKind::Bool || (to->isPointer() && !argument.isPlace()) ? 0 : -1;
  return to->isPointer() && to->target != m_.types.voidType ? 0 : 1;
}

Value Evaluator::invoke(const Function& function, Frame& frame, std::span<const Argument> arguments, const Expr& at) {
  LocalMemory& locals = m_.memory.locals;
  Frame* caller = frame_;
  const Scoped inside(frame_, &frame);
  const bool tooLong = isHost() && !function.launches && function.span.end - function.span.begin > longestHostFunction;
  Call call;
  if (function.result != nullptr && !isDeduced(*function.result) && (function.result->kind != ExprKind::Decltype))
    call.resultType = typeOf(*function.result);
  call.returnsPlace = function.result != nullptr && function.result->kind == ExprKind::ReferenceTo;
  if (m_.threads.active.none() || tooLong) {
    for (const Argument& argument : arguments) locals.forget(argument.value.target, Reporter::untracked);
    return resultOf(call);
  }

  const std::size_t top = locals.top();
  for (std::size_t index = 0; index < function.parameters.size(); ++index) {
    const Variable& parameter = *function.parameters[index];
    Argument given = index < arguments.size() ? arguments[index] : Argument{};
    if (index >= arguments.size() && parameter.initializer != nullptr) given = argumentFrom(*parameter.initializer);
    frame.slots[parameter.symbol->slot] = define(parameter, std::move(given), caller, Space::Stack);
  }
  const bool entersLibrary = m_.reporter.stream().tokens[function.nameToken].range.file == builtinFile &&
                             m_.reporter.stream().tokens[function.nameToken].expansion == 0;
  const Scoped library(m_.reporter.libraryCall, entersLibrary ? &m_.reporter.visible(at) : nullptr);
  if (isConstructor(function) && frame.self.type != nullptr) initializeMembers(frame.self, &function, at);
  runBody(function, call);
  // A reference to a temporary that was made for an argument lives to the end of the caller's statement.
  if (!call.returnsPlace) locals.releaseTo(top);
  return resultOf(call);
}

void Evaluator::runBody(const Function& function, Call& call) {
  Threads& threads = m_.threads;
  const ThreadMask entered = threads.active;
  const std::size_t stretches = m_.recorder.stretchDepth();
  Exit none;
  {
    const Scoped own(call_, &call);
    const Scoped ownExits(exits_, {&none, &none, &call.returning});
    const Scoped restoreAssumed(threads.assumed, threads.assumed);
    execute(*function.body);
  }
  threads.active = entered;
  m_.recorder.closeStretchesTo(stretches);
  const Doubt& doubt = call.returning.doubt;
  doubt.end(m_);
  call.unsure |= doubt.threads;
  if (call.unsure.none()) return;
  for (Value& part : call.result)
    m_.alu.blend(part, Value::unknownOf(part.type, threads.assumption, part.target), call.unsure);
}

void Evaluator::returnFrom(const Stmt& stmt) {
  Call& call = *call_;
  const ThreadMask& active = m_.threads.active;
  if (stmt.expr != nullptr) {
    const std::vector<Value> parts = returnedParts(*stmt.expr);
    if (call.result.size() != parts.size()) {
      call.result = parts;
    } else {
      // A thread returns twice only if it took both arms of an unknown condition.
      call.unsure |= call.returning.taken & active;
      for (std::size_t at = 0; at < parts.size(); ++at) m_.alu.blend(call.result[at], parts[at], active);
    }
  }
  call.returning.taken |= active;
  if (call.isKernel) m_.threads.exited |= active;
  m_.threads.active = {};
}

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
  // Of a type from a missing header, the value that is returned says more than the declaration.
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
  const Type* type = call.resultType != nullptr ? call.resultType : m_.types.unknownFor(Reporter::untracked);
  if (type->isAggregate()) {
    const Value object = m_.memory.locals.create(type, Space::Stack, Reporter::untracked);
    std::size_t next = 0;
    type->forEachLeaf([&](const Type*, std::uint64_t offset) {
      if (next < call.result.size()) m_.memory.poke(object, offset, call.result[next++]);
    });
    return object;
  }
  if (!call.result.empty()) return call.result.front();
  const Value nothing = Value::unknownOf(type, Reporter::untracked);
  return type->kind == TypeKind::Reference ? Memory::pointee(nothing) : nothing;
}

/// A lambda holds a copy of the frame around it, in which what it captures by value is copied too.
Value Evaluator::closure(const Expr& expr) {
  const Key key{reinterpret_cast<std::uintptr_t>(&expr), static_cast<std::uint64_t>(callDepth_)};
  Frame& captured = instances_[key];
  if (captured.type == nullptr) {
    captured.type = &m_.types.add(
        {.kind = TypeKind::Closure, .name = "lambda", .size = 1, .lambda = expr.lambda, .frame = &captured});
  }
  if (m_.threads.active.any() && frame_->layout == expr.lambda->layout().outer) {
    m_.threads.spend(std::ssize(frame_->slots));
    captured.reset(*frame_->layout, frame_->outer);
    captured.slots = frame_->slots;
    captured.self = frame_->self;
    for (const Symbol* symbol : expr.lambda->copies) {
      Value& slot = captured.slots[symbol->slot];
      if (!slot.isPlace() || !slot.target.isLocal()) continue;
      const Value copy = m_.memory.locals.create(slot.type, Space::Stack, Reporter::untracked);
      m_.memory.store(copy, slot.type->isAggregate() ? slot : loaded(slot, expr), expr);
      slot = copy;
    }
  }
  return Value::constant(captured.type, 0);
}

}  // namespace bankscope::script


#include <fmt/format.h>

#include "script/eval/evaluator.h"

// Calls. A function's body is run anew for each call, as if it were inlined.

namespace bankscope::script {
namespace {

bool isConstructor(const Function& function) { return function.name.empty() && function.result == nullptr; }

/// Whether the function's last statement is its only exit, and returns a variable of its outermost block. Every
/// compiler builds such a variable in the caller's place.
bool isOnlyReturn(const Function& function, const Expr& returned) {
  const std::span<const Stmt* const> statements = function.body->children;
  const auto declares = [&](const Stmt* stmt) {
    return std::ranges::count(stmt->variables, returned.symbol->variable) > 0;
  };
  return !statements.empty() && statements.back()->expr == &returned && !returned.bracketed &&
         std::ranges::none_of(statements.first(statements.size() - 1), &Stmt::exits) &&
         std::ranges::any_of(statements, declares);
}

/// Whether the struct has a constructor such as `T(T&)`. The versions of C++ differ in whether a `return` may choose
/// it.
bool takesOnlyLvalues(const Record* record) {
  return record != nullptr && std::ranges::any_of(record->constructors, [](const Function* each) {
           const Expr* first = each->parameters.empty() ? nullptr : each->parameters.front()->type;
           return first != nullptr && first->isMutableReference() && !first->rvalue &&
                  first->core().kind != ExprKind::BuiltinType;
         });
}

}  // namespace

/// A name is tried in this order: the script's own overloads with those found through the arguments' types, CUDA's
/// built-in functions, and last an unseen function.
Value Evaluator::call(const Expr& expr) {
  const Expr& callee = *expr.left;
  if (callee.kind == ExprKind::Member) return callMember(expr);
  std::optional<Overloads> overloads = overloadsNamed(callee);
  if (!overloads) return callValue(evaluate(callee), expr);

  const std::vector<Argument> arguments = argumentsOf(expr, overloads->functions);
  const bool isMember = overloads->outer != nullptr && overloads->outer->descriptor != file_.descriptor;
  if (callee.kind == ExprKind::Name && !callee.qualified && !callee.bracketed && !isMember) {
    for (const Argument& argument : arguments) addAssociated(*overloads, callee.text, argument.value.type);
  }
  if (!overloads->functions.empty()) overloads->templateArguments = templateArguments(callee);
  overloads->onlyTemplates = callee.hasAngles;
  overloads->inTemplate = frame_->isInTemplate();
  Memo& memo = memoOf(expr);
  if (!std::exchange(memo.lookedUp, true)) memo.builtin = builtinNamed(callee.text);
  const bool isBuiltin = memo.builtin.run != nullptr && arguments.size() >= memo.builtin.fewestArguments;
  overloads->besideBuiltin =
      isBuiltin && !overloads->functions.empty() && callee.symbol == program_.fileScope->member(callee.text) &&
      (callee.text.starts_with("__") || callee.text == "min" || callee.text == "max" || callee.text == "abs");
  // Which function is called is not certain if one of that name could not be read, so all of them count as unseen.
  if (overloads->partlyLost) return callOutside(expr, arguments, isMember ? frame_->self : Value{});
  if (auto result = callOverloads(*overloads, arguments, expr)) return *result;
  if (isBuiltin && !isMember && !program_.lostNames.contains(callee.text))
    return callBuiltin(memo.builtin, arguments, expr);
  const bool passesOn = (callee.text == "move" || callee.text == "forward") && callee.symbol == nullptr;
  if (passesOn && arguments.size() == 1 && !arguments.front().isList())
    return passedOn(callee, arguments.front().value);
  return callOutside(expr, arguments, isMember ? frame_->self : Value{});
}

/// The result of `std::move` or `std::forward`.
Value Evaluator::passedOn(const Expr& expr, Value argument) {
  const Type* type = expr.text == "forward" && !expr.items.empty() ? typeOf(*expr.items.front()) : nullptr;
  if (type != nullptr && type->kind == TypeKind::Reference && !type->isRvalue) return argument;
  argument.category = argument.isPlace() ? Category::Expiring : Category::Usual;
  return argument;
}

Value Evaluator::callMember(const Expr& expr) {
  const Expr& callee = *expr.left;
  const Value object = placeOf(*callee.left);
  std::optional<Overloads> methods = methodsOf(object, callee.text);
  if (!methods && object.type->memberNamed(callee.text).type != nullptr)
    return callValue(member(object, callee.text, callee), expr);
  const std::vector<Argument> arguments = methods ? argumentsOf(expr, methods->functions) : argumentsOf(expr);
  if (methods) {
    methods->templateArguments = templateArguments(callee);
    methods->onlyTemplates = callee.hasAngles;
  }
  if (auto result = methods && !methods->partlyLost ? callOverloads(*methods, arguments, expr) : std::nullopt)
    return *result;
  return callOutside(expr, arguments, object);
}

/// Calls something that is not a function's name: a type, a lambda, or an object with `operator()`.
Value Evaluator::callValue(const Value& callee, const Expr& expr) {
  if (callee.role == Role::Type) {
    Value made = construct(callee.type, argumentsOf(expr), expr);
    if (callee.type->kind == TypeKind::Record) made.qualify(callee.qualifiers());
    return made;
  }
  std::optional<Overloads> overloads = methodsOf(callee, "()");
  if (callee.type->kind == TypeKind::Closure) {
    checkCaptures(callee, expr);
    overloads = {{&callee.type->lambda, 1}, callee.type->frame, callee.type->frame->self};
  }
  const std::vector<Argument> arguments = overloads ? argumentsOf(expr, overloads->functions) : argumentsOf(expr);
  if (auto result = overloads ? callOverloads(*overloads, arguments, expr) : std::nullopt) return *result;
  return callOutside(expr, arguments, callee);
}

Value Evaluator::callBuiltin(const Builtin& builtin, std::span<const Argument> arguments, const Expr& expr) {
  std::vector<Value> values;
  values.reserve(arguments.size());
  for (const Argument& argument : arguments) {
    const Value value = argument.value.type != nullptr ? argument.value : evaluate(*argument.expr);
    const bool converts = value.type->record != nullptr && !value.type->record->conversions.empty();
    const Value operand = converts ? callConversion(value, nullptr, *argument.expr).value_or(value) : value;
    values.push_back(value.role == Role::Type ? Value::unknownOf(value.type, untrackedReason)
                                              : loaded(operand, *argument.expr));
    // A template argument converts the operands first, as in `std::min<int>(a, b)`.
    if (!expr.left->items.empty() && values.back().type->isArithmetic())
      values.back() = converted(values.back(), typeOf(*expr.left->items.front()), expr);
  }
  m_.threads.spend(8);
  if (discarded_ != &expr && expr.left->text.starts_with("atomic")) ++polls_;
  Value result = builtin.run({m_, expr, expr.left->text, values, discarded_ == &expr});
  result.qualify({});
  result.category = result.isPlace() ? Category::Expiring : Category::Usual;
  return result;
}

/// Runs a function that has been chosen. `frame` already holds its template arguments.
Value Evaluator::invoke(const Function& function, Frame& frame, std::span<const Argument> arguments, const Expr& at) {
  LocalMemory& locals = m_.memory.locals;
  Frame* caller = frame_;
  const Scoped inside(frame_, &frame);
  const bool tooLong =
      m_.isHost() && !function.launches && function.span.end - function.span.begin > host_limits::functionTokens;
  Call call{.firstObject = locals.top(), .function = &function, .isDiscarded = discarded_ == &at};
  // A result type such as `-> decltype(p[0])` names the parameters, so it is evaluated only once they exist.
  const bool waits = function.result != nullptr && function.result->core().kind == ExprKind::Decltype;
  if (function.result != nullptr && !function.result->isDeduced() && !waits) declareResult(function, call);
  call.returnsPlace = call.resultType != nullptr
                          ? call.resultType->kind == TypeKind::Reference
                          : function.result != nullptr && function.result->kind == ExprKind::ReferenceTo;
  if (m_.threads.active.none() || tooLong) {
    if (call.resultType == nullptr && !tooLong) deduceResult(function, call, arguments, caller);
    for (const Argument& argument : arguments) m_.memory.escape(argument.value, Op::Load, at, "");
    m_.memory.escape(frame.self, Op::Load, at, "");
    return resultOf(call);
  }

  passArguments(function, arguments, caller);
  if (waits) {
    declareResult(function, call);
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
  endCaptures(function);
  // A temporary that was made for an argument lives until the caller's statement ends, and the result or the new object
  // may refer to it.
  const bool mayRefer =
      call.returnsPlace || isConstructor(function) ||
      (call.resultType != nullptr && (call.resultType->isPointer() || call.resultType->record != nullptr));
  const auto isReference = [](const Variable* parameter) { return parameter->type->kind == ExprKind::ReferenceTo; };
  if (!call.returnsPlace && !(mayRefer && std::ranges::any_of(function.parameters, isReference)))
    locals.releaseTo(call.firstObject);
  return resultOf(call);
}

void Evaluator::declareResult(const Function& function, Call& call) {
  const Value declared = typeValueOf(*function.result);
  call.resultType = declared.type;
  call.resultQualifiers = declared.qualifiers();
}

void Evaluator::passArguments(const Function& function, std::span<const Argument> arguments, Frame* caller) {
  for (std::size_t index = 0; index < function.parameters.size(); ++index) {
    const Variable& parameter = *function.parameters[index];
    Argument given = index < arguments.size() ? arguments[index] : Argument{};
    if (index >= arguments.size() && parameter.initializer != nullptr) given = argumentFrom(*parameter.initializer);
    Value slot = define(parameter, std::move(given), caller, Space::Stack);
    frame_->slots[parameter.symbol->slot] = std::move(slot);
  }
  for (const Argument& extra : arguments.subspan(std::min(arguments.size(), function.parameters.size())))
    handOver(extra, *extra.expr, Passing::ByValue);
}

/// Finds the result type of a function that no thread runs, where that is `auto` or a `decltype`. For `auto` it is
/// found only if the body is a single `return`.
void Evaluator::deduceResult(const Function& function, Call& call, std::span<const Argument> arguments, Frame* caller) {
  const auto& statements = function.body->children;
  const bool isWritten = function.result != nullptr && !function.result->isDeduced();
  const bool isShort =
      statements.size() == 1 && statements.front()->kind == StmtKind::Return && statements.front()->expr != nullptr;
  // The guard keeps a recursive function from being followed for ever.
  if ((!isWritten && !isShort) || isConstructor(function) || deducingResult_) return;
  const Scoped once(deducingResult_, true);
  passArguments(function, arguments, caller);
  if (isWritten) {
    declareResult(function, call);
  } else {
    const Value value = placeOf(*statements.front()->expr);
    call.resultType = function.result != nullptr ? deducedType(m_.types, *function.result, value).type
                                                 : m_.types.decayed(value.type, value.qualifiers());
  }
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
  const bool isList = expr.kind == ExprKind::List && call.resultType != nullptr;
  Argument given{.expr = &expr};
  if (isList) {
    given.value = construct(call.resultType, argumentsOf(expr), expr);
  } else {
    given.value = call.returnsPlace ? placeOf(expr) : evaluate(expr);
  }
  const Expr* written = call.function != nullptr ? call.function->result : nullptr;
  if (call.resultType == nullptr && written != nullptr && written->isDeduced())
    call.resultType = deducedType(m_.types, *written, given.value).type;
  if (call.returnsPlace) {
    Value place = referenceTo(call.resultType, given);
    const bool isRvalue = call.resultType != nullptr && call.resultType->isRvalue;
    call.resultType = m_.types.referenceTo(place.type, place.qualifiers(), isRvalue);
    place.category = isRvalue ? Category::Expiring : Category::Usual;
    return {place};
  }
  const Value value = returnedValue(std::move(given));
  if (!value.type->isAggregate()) return {value};
  std::vector<Value> parts;
  value.type->forEachLeaf([&](const Type* leaf, std::uint64_t offset) {
    const Value& part = parts.emplace_back(m_.memory.peek(value, offset, leaf, expr));
    // The struct is built anew in the caller, so a pointer into itself would lead to the old one.
    if (part.target == value.target && part.target.isLocal()) refuse(expr, "a returned struct that points into itself");
  });
  return parts;
}

Value Evaluator::returnedValue(Argument given) {
  Call& call = *call_;
  const Expr& expr = *given.expr;
  const Type& type = *given.value.type;
  if (type.kind == TypeKind::Closure && type.frame->descriptor == frame_->descriptor)
    refuse(expr, "a lambda that outlives the function that made it");
  // If the declared result type comes from a missing header, a returned pointer or struct tells us more than that does.
  // A number does not, since it may be converted.
  const bool isUnknown =
      call.resultType != nullptr && call.resultType->kind == TypeKind::Unknown && call.result.empty();
  if (call.resultType == nullptr || (isUnknown && !type.isArithmetic()))
    call.resultType = m_.types.decayed(&type, given.value.qualifiers());
  const bool isOwnStruct = type.record != nullptr && call.function != nullptr && expr.symbol != nullptr &&
                           expr.symbol->descriptor == frame_->descriptor && given.value.binding == Binding::Object &&
                           expr.symbol->variable != nullptr &&
                           expr.symbol->variable->type->kind != ExprKind::ReferenceTo;
  if (!isOwnStruct) return initializerOf(call.resultType, given);
  // nvcc returns a function's own variable without copying it where it can, and otherwise moves from it.
  if (call.resultType != &type || std::ranges::count(call.function->parameters, expr.symbol->variable) > 0) {
    if (takesOnlyLvalues(call.resultType->record))
      refuse(expr, "whether this result is copied from an lvalue or an rvalue");
    given.value.category = Category::Expiring;
    return initializerOf(call.resultType, given);
  }
  if ((type.copiesItself() || type.hasPartThatCopies) && !isOnlyReturn(*call.function, expr))
    refuse(expr, "whether nvcc calls the copy constructor for this result");
  return loaded(given.value, expr);
}

Value Evaluator::resultOf(const Call& call) {
  const Type* type = call.resultType != nullptr ? call.resultType : m_.types.unknownFor(untrackedReason);
  if (type->isAggregate()) {
    Value object = m_.memory.locals.create(type, Space::Stack, untrackedReason);
    object.category = Category::Temporary;
    object.qualify(call.resultQualifiers);
    // A result that is written `const auto` has no declared type.
    if (call.function != nullptr && call.function->result != nullptr && call.function->result->constant)
      object.isConst = true;
    std::size_t next = 0;
    type->forEachLeaf([&](const Type*, std::uint64_t offset) {
      if (next < call.result.size()) m_.memory.poke(object, offset, call.result[next++]);
    });
    return object;
  }
  if (!call.result.empty()) return call.result.front();
  Value nothing = Value::unknownOf(type, untrackedReason);
  if (type->kind != TypeKind::Reference) return nothing;
  Value place = Memory::pointee(nothing);
  if (type->isRvalue) place.category = Category::Expiring;
  return place;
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
  operands.mayBeSkipped = runningLoop_ != nullptr && m_.hasAssumedInLoop && m_.threads.assumed.any();
  launchFinder_.record(expr, std::move(operands));
  return m_.nothing();
}

}  // namespace bankscope::script

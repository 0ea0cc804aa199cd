#include <algorithm>

#include <fmt/format.h>

#include "script/builtins/builtins.h"
#include "script/eval/evaluator.h"
#include "script/syntax/typos.h"
#include "script/syntax/words.h"

// Code that we cannot see or do not run: functions from missing headers, statements that the parser skipped, and the
// host code and other kernels that run before the block. What it may change becomes unknown. It is reported as not
// analysed if it is handed shared memory or has some of its own. unseen/ holds what can be told of it beforehand.

namespace bankscope::script {
namespace {

/// Whether the expression names a part of a variable that cannot be changed, as `threadIdx.x` and `table[i]` do.
bool isReadOnly(const Expr* expr) {
  while (expr->kind == ExprKind::Member || expr->kind == ExprKind::Subscript) expr = expr->left;
  if (expr->kind != ExprKind::Name) return false;
  if (expr->symbol == nullptr) return isBuiltinVariable(expr->text);
  const Variable* variable = expr->symbol->variable;
  if (variable == nullptr || variable->type->kind == ExprKind::PointerTo) return false;
  return variable->constant || (variable->type->kind == ExprKind::ReferenceTo && !variable->type->isMutableReference());
}

/// Whether the script's declarations of the function tell how it takes its arguments. A definition that did not fit the
/// call tells nothing, unless that is because it has an ellipsis.
bool isDeclaredFor(const Expr& callee, const TokenStream& stream) {
  const auto tells = [&](const Function* each) {
    return each->body == nullptr || contains(stream.in({each->nameToken, each->body->span.begin}), "...");
  };
  return callee.symbol != nullptr && !callee.symbol->overloads.empty() &&
         std::ranges::all_of(callee.symbol->overloads, tells);
}

}  // namespace

void Evaluator::forgetLaunch() {
  kernelArguments_.ignoreValues();
  for (auto& [name, value] : threadVariables_) {
    if (value.isPlace()) m_.memory.locals.forget(value.target, faultReason);
    if (!value.isPlace() && !value.form.isConstant()) value = Value::unknownOf(value.type, faultReason);
  }
}

/// Makes a variable unknown that was just created outside functions, if other code may change it before this code runs.
void Evaluator::forgetIfChangedElsewhere(const Variable& variable, const Value& place) {
  if (variable.initializer == nullptr || !(variable.deviceMemory || inHostFunction_)) return;
  const bool isFromFlag = m_.reporter.stream().tokens[variable.initializer->span.begin].range.file == flagFile;
  if (isFromFlag || !variableUses_.isEverChanged(variable)) return;
  const std::string cure =
      place.type->isAggregate() ? "" : fmt::format("; give its value with -D {}=...", variable.name);
  m_.memory.locals.forget(
      place.target,
      m_.reasons.because(Cause::Untracked, TokenSpan::of(variable.nameToken),
                         fmt::format("'{}', which the file's code writes or hands on{}", variable.name, cure)));
}

/// Passes a lambda to code that we cannot see. A host lambda that launches a kernel is run anyway, to find that launch.
void Evaluator::handOverClosure(const Type& closure, const Expr& at) {
  if (m_.isHost() && closure.lambda->launches)
    callOverloads({{&closure.lambda, 1}, closure.frame, closure.frame->self}, {}, at);
  if (m_.threads.active.none()) return;
  const OwnEffects effects =
      giveUpCaptures(closure, m_.untracked(at, "a variable that a lambda may change when it is called"));
  if (effects.accessesShared) {
    m_.reporter.unsupported(
        at.span, "a function or lambda that uses shared memory, and goes where its calls cannot be followed");
    m_.recorder.markOrderUnknown();
  } else if (effects.synchronises) {
    noteUnseenBarrier(at.span, "this function or lambda may hold a barrier");
  }
}

/// Makes unknown what a lambda may change through its captures, and returns what else it may do.
OwnEffects Evaluator::giveUpCaptures(const Type& closure, ReasonId reason) {
  const auto level = m_.deeper();
  LocalMemory& locals = m_.memory.locals;
  const TokenSpan body = closure.lambda->body->span;
  OwnEffects effects = textSearch_.effectsOf(body);
  const auto giveUp = [&](const Value& captured, bool mayChange) {
    effects.accessesShared |= locals.sharedBehind(captured.target).isShared();
    locals.forgetBehind(captured.target, reason);
    if (mayChange) locals.forget(captured.target, reason);
  };
  if (closure.frame->self.type != nullptr) giveUp(closure.frame->self, true);
  for (const Expr* name : variableUses_.namesIn(body)) {
    m_.threads.spend(4);
    const Symbol& symbol = *name->symbol;
    const Frame* frame = closure.frame;
    while (frame != nullptr && frame->descriptor != symbol.descriptor) frame = frame->outer;
    if (frame == nullptr || symbol.slot >= frame->slots.size() || frame->slots[symbol.slot].type == nullptr) continue;
    const Value captured = frame->slots[symbol.slot];
    if (captured.type->kind == TypeKind::Closure && captured.type != &closure) {
      const OwnEffects inner = giveUpCaptures(*captured.type, reason);
      effects = {effects.accessesShared || inner.accessesShared, effects.synchronises || inner.synchronises};
    }
    giveUp(captured, !captured.isPlace() || variableUses_.mayChange(*name));
  }
  return effects;
}

/// Returns a value whose `target` is the memory that a callee can reach through this argument. A struct that is passed
/// by value gives away only what its pointers lead to.
Value Evaluator::reachableThrough(const Value& value, const Expr& at) {
  const bool isWhole = value.isPlace() && (value.type->unknown != 0 || value.type->record != nullptr);
  if (isWhole && value.target.isShared()) return value;
  Value copy = loaded(value, at);
  if (!copy.isPlace()) return copy;
  Value reach = m_.nothing();
  reach.target = m_.memory.locals.sharedBehind(copy.target);
  m_.memory.locals.forgetBehind(copy.target, m_.reasons.because(Cause::Library, at.span));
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
  const bool isHandedItself = value.isSharedPlace() && (mayBeMacro || passing == Passing::MaybeByReference);
  Value reach = isHandedItself ? value : reachableThrough(value, *argument.expr);
  const bool isWritable = !isReadOnly(argument.expr);
  if (reach.target.isBuffer() && reach.type->isPointer() && reach.type->pointee.isConst) reach.target = {};
  if (!isWritable && value.type->kind == TypeKind::Array) reach.target = m_.memory.locals.sharedBehind(reach.target);
  const ObjectId shared = m_.memory.locals.sharedBehind(reach.target);
  if (reach.target != ObjectId{}) {
    m_.memory.escape(reach, CalledName{name}.suggestsStore() ? Op::Store : Op::Load, call,
                     name.empty() ? "shared memory that goes into an object of an unknown type"
                                  : fmt::format("'{}' is not defined here, and is handed shared memory", name));
  }
  // An object may keep the address, and write through it at any later time.
  if (name.empty()) m_.memory.locals.loseTrack(reach.target);
  if (passing != Passing::ByValue && !value.isPlace()) forgetLvalues(*argument.expr, name);
  if (passing != Passing::ByValue && value.isPlace() && value.target != ObjectId{} && isWritable && !isHandedItself)
    forgetArgument(value, *argument.expr, name);
  return shared;
}

/// `++i` and `c ? i : j` have been evaluated for their values, but a reference would bind to the variables.
void Evaluator::forgetLvalues(const Expr& argument, std::string_view callee) {
  std::vector<const Expr*> names;
  if (argument.kind == ExprKind::Conditional) names = {argument.right, argument.third};
  if (argument.kind == ExprKind::Assign || (argument.kind == ExprKind::Increment && !argument.postfix))
    names = {argument.left};
  const auto isVariable = [](const Expr* name) { return name->kind == ExprKind::Name && !isReadOnly(name); };
  if (!std::ranges::all_of(names, isVariable)) return;
  for (const Expr* name : names) {
    if (const Value place = evaluate(*name); place.isPlace() && place.target.isLocal() && place.type->isArithmetic())
      forgetArgument(place, *name, callee);
  }
}

void Evaluator::forgetArgument(const Value& place, const Expr& argument, std::string_view callee) {
  m_.threads.spend(100);
  const std::string text = m_.reporter.stream().textOf(argument.span);
  const ReasonId reason = m_.untracked(
      argument, fmt::format("'{}', which {} may take by reference and change; paste its definition, or pass a const",
                            text, callee.empty() ? "code that is not read" : fmt::format("'{}'", callee)));
  if (place.target.isLocal()) {
    m_.memory.locals.forget(place.target, reason);
  } else if (place.type->kind != TypeKind::Array && place.type->size <= widestAccess) {
    m_.memory.clobber(place, place.type->size, reason);
  }
}

/// The tokens that name a type from a missing header. There are none for any other type.
std::span<const Token> Evaluator::nameOfUnknown(const Type* type) const {
  if (type == nullptr || type->kind != TypeKind::Unknown) return {};
  return m_.reporter.stream().in(m_.reasons[type->unknown].span);
}

Evaluator::Passing Evaluator::passingTo(const Expr& call, std::size_t place) {
  const Expr& callee = *call.left;
  const bool isLost = program_.lostFunctions.contains(callee.text);
  if (isLost ? textSearch_.lostOnesTakeValues(callee.text) : isDeclaredFor(callee, m_.reporter.stream())) {
    const bool mayChange = callee.symbol != nullptr && mayChangeArgument(callee.symbol->overloads, place);
    return mayChange ? Passing::MaybeByReference : Passing::ByValue;
  }
  if (calledNameOf(callee, m_.reporter.stream()).takesValues()) return Passing::ByValue;
  // If the result is thrown away, the function is probably called for what it does to its arguments.
  const bool isForEffect = discarded_ == &call || callee.text.ends_with("_ref") || callee.text == "tie";
  return isForEffect ? Passing::MaybeByReference : Passing::LoadedOrByReference;
}

/// Whether a constructor of this type from a missing header is known to take values, as a cast does.
bool Evaluator::isCastTo(const Type* type) const {
  std::span<const Token> name = nameOfUnknown(type);
  name = {name.begin(), std::ranges::find(name, "<", &Token::text)};
  if (name.empty() || m_.reasons[type->unknown].cause == Cause::TemplateParameter) return true;
  return CalledName{name.back().text, name.size() > 2 ? name.front().text : ""}.takesValues();
}

/// Makes an object of a type from a missing header.
Value Evaluator::constructOutside(const Type* type, std::span<const Argument> arguments, const Expr& at) {
  Value result = unknown(type->unknown);
  const Passing ofVariables = isCastTo(type) ? Passing::ByValue : Passing::LoadedOrByReference;
  for (const Argument& argument : arguments) {
    const Value& value = argument.value;
    const Passing passing = value.isSharedPlace() ? Passing::MaybeByReference : ofVariables;
    if (const ObjectId reached = handOver(argument, at, passing); reached.isShared()) result.target = reached;
    // The object may keep the reference, and write through it at any later time.
    if (passing != Passing::ByValue && value.isPlace() && !value.isConst && m_.threads.active.any())
      m_.memory.locals.loseTrack(value.target);
  }
  return result;
}

/// Whether a binary operator may be a function from a missing header that does more than compute: one that reads into
/// its right operand as `stream >> n` does, that is handed an address, or whose result is thrown away.
bool Evaluator::callsOutside(const Expr& expr, const Value& left, const Value& right, bool isForEffect) const {
  const bool isData = m_.reasons[left.type->unknown].cause == Cause::GlobalMemory && !isForEffect;
  if (isData || right.role == Role::Type) return false;
  const bool isAddress = right.type->target != nullptr;
  if (isAddress && expr.op != Operator::Add && expr.op != Operator::Subtract && !isComparison(expr.op)) return true;
  // `(T)&n` is parsed as an operator if T is not declared.
  const bool mayBeCast = expr.op == Operator::And && expr.left->bracketed && expr.left->kind == ExprKind::Name &&
                         expr.left->symbol == nullptr && !looksLikeMacro(expr.left->text);
  return mayBeCast || expr.op == Operator::ShiftRight ||
         (isForEffect && expr.op != Operator::ShiftLeft && right.target.isLocal());
}

Value Evaluator::operatorOutside(const Expr& expr, const Value& left, const Value& right, bool isForEffect) {
  Passing passing = isForEffect || expr.op == Operator::And ? Passing::MaybeByReference : Passing::LoadedOrByReference;
  if (expr.op == Operator::ShiftLeft) passing = Passing::ByValue;
  const ObjectId first = left.type->record != nullptr ? handOver({left, expr.left}, expr, passing) : left.target;
  const ObjectId second = handOver({right, expr.right}, expr, passing);
  const ReasonId reason = reasonOr(left.unknown, m_.reasons.because(Cause::Library, expr.span));
  return unknown(reason, first.isShared() ? first : second);
}

/// Only its reason shows that an untraced pointer may lead into shared memory, and an unknown condition would replace
/// that.
void Evaluator::refuseIfSuspect(const Value& pointer, const Expr& at) {
  if (pointer.type->isPointer() && m_.memory.issuer.isSuspect(pointer.unknown))
    refuse(at, "a pointer that may lead into shared memory, and depends on an unknown condition");
}

/// A number does not show which variable it is the address of, so a write through it would go unseen.
void Evaluator::loseAddress(const Value& pointer, const Expr& at) {
  const bool isConstantTable = pointer.target.space() == Space::Static && pointer.type->pointee.isConst;
  if (isConstantTable || m_.threads.active.none()) return;
  m_.memory.escape(pointer, Op::Load, at, "a pointer to shared memory whose own address is turned into a number");
  m_.memory.locals.forget(pointer.target, m_.untracked(at, "a variable whose address is turned into a number"));
  m_.memory.locals.loseTrack(pointer.target);
}

/// A texture or a surface holds data, as global memory does.
Value Evaluator::fetchTexture(const Expr& expr, std::span<const Argument> arguments) {
  const ReasonId reason = m_.reasons.because(Cause::GlobalMemory, expr.span);
  for (const Argument& argument : arguments) {
    const Value value = loaded(argument.isList() ? evaluate(*argument.expr) : argument.value, *argument.expr);
    // Some forms put what they fetch where a pointer says.
    if (!value.type->isPointer()) continue;
    const Value place = Memory::pointee(value);
    m_.memory.store(place, m_.memory.load(m_.memory.locals.create(place.type, Space::Stack, reason), expr),
                    *argument.expr);
  }
  const Type* type = expr.left->items.empty() ? m_.types.unknownFor(reason) : typeOf(*expr.left->items.front());
  return type->isAggregate() ? m_.memory.locals.create(type, Space::Stack, reason) : Value::unknownOf(type, reason);
}

/// Calls a function whose body we do not have. `object` is set for a member function.
Value Evaluator::callOutside(const Expr& expr, std::span<const Argument> arguments, const Value& object) {
  const Expr& callee = *expr.left;
  const CalledName called = calledNameOf(callee, m_.reporter.stream());
  m_.threads.spend(100 + 50 * std::ssize(arguments));
  // CUDA's own fetches take no pointer but the address of their result.
  const auto isOtherPointer = [](const Argument& each) {
    return !each.isList() && each.value.type->target != nullptr && each.expr->kind != ExprKind::AddressOf;
  };
  if (called.fetchesTexture() && std::ranges::none_of(arguments, isOtherPointer)) return fetchTexture(expr, arguments);
  Value result = object.type != nullptr && object.type->unknown != 0
                     ? unknown(object.type->unknown)
                     : undeclared(callee, called.isOfCuda() ? Cause::Library : Cause::UndeclaredFunction);
  const auto pass = [&](const Argument& argument, Passing passing) {
    if (const ObjectId reached = handOver(argument, expr, passing); reached.isShared()) result.target = reached;
  };
  if (object.type != nullptr)
    pass({object, callee.left != nullptr ? callee.left : &callee}, Passing::LoadedOrByReference);
  for (std::size_t at = 0; at < arguments.size(); ++at) pass(arguments[at], passingTo(expr, at));
  if (m_.threads.active.none() || m_.isHost()) return result;

  if (reportOutsideCall(expr, object.type, result.target)) {
    // It may return a pointer into its own shared memory. The object's reason is shared with all that its type has, so
    // the result gets one of its own.
    result = unknown(m_.reasons.because(Cause::Library, expr.span), result.target);
    m_.memory.issuer.suspect(result.unknown);
  }
  // A pointer that comes from no other pointer has to come from some variable, which may be a shared one.
  const auto isNumber = [](const Argument& each) { return !each.isList() && each.value.type->isArithmetic(); };
  const bool startsFromNothing = object.type == nullptr && std::ranges::all_of(arguments, isNumber);
  const bool suggestsShared = suggestsSharedMemory(called.name) ||
                              std::ranges::any_of(nameOfUnknown(object.type), suggestsSharedMemory, &Token::text);
  if (suggestsShared || (startsFromNothing && !called.takesValues())) m_.memory.issuer.suspect(result.unknown);
  // This is the reason that `escape` has given to a pointer whose address was handed over.
  if (suggestsShared) m_.memory.issuer.suspect(m_.reasons.because(Cause::Library, expr.span));
  return result;
}

/// Reports an unseen function that has shared memory of its own, or that may be a barrier. `reached` is the shared
/// array that it was handed, if any. Returns whether it has some of its own.
bool Evaluator::reportOutsideCall(const Expr& expr, const Type* object, ObjectId reached) {
  const Expr& callee = *expr.left;
  const std::string_view name = callee.text;
  // A function that is called for its effect may wait for the thread's copies.
  if (discarded_ == &expr && !CalledName{name}.isMatrixFunction())
    m_.recorder.syncCopies(expr, CopySync::Kind::WaitForAll);
  OwnEffects effects = textSearch_.effectsOfCalling(name);
  if (const std::span<const Token> type = nameOfUnknown(object); !type.empty())
    effects.accessesShared |= textSearch_.effectsOf(m_.reasons[object->unknown].span).accessesShared;
  // A static member's class stands in its name.
  if (callee.kind == ExprKind::Scoped)
    effects.accessesShared |= textSearch_.effectsOf(callee.left->span).accessesShared;

  if (reached.isShared() || effects.accessesShared) {
    m_.reporter.toldOf(name);
    if (object != nullptr && m_.reasons[object->unknown].cause == Cause::TemplateParameter) {
      m_.reporter.dependsOnUnknown(object->unknown, expr.span, UnknownPart::Function);
    } else if (!reached.isShared()) {
      m_.reporter.unsupported(expr.span,
                              "this call, which leads to code that is not read and has shared memory of its own");
    }
    if (!CalledName{name}.isMatrixFunction()) m_.recorder.markOrderUnknown();
    return !reached.isShared();
  }
  const bool mayWait = effects.synchronises || suggestsBarrier(name);
  if (!mayWait || !m_.reporter.isNew(DiagnosticCode::Syntax, expr.span)) return false;
  const auto meant =
      callee.kind == ExprKind::Name ? likelyMeant(m_.reporter.stream(), callee.span.begin) : std::nullopt;
  if (meant) {
    unmodelledBarrier(m_, expr, fmt::format("'{}' (did you mean '{}'?) may be a barrier", name, meant->right));
    m_.reporter.offer(expr.span, meant);
  } else {
    m_.reporter.toldOf(name);
    noteUnseenBarrier(expr.span, fmt::format("'{}' may be a barrier", name));
  }
  return false;
}

/// A barrier changes no count, so the report stays complete.
void Evaluator::noteUnseenBarrier(TokenSpan at, std::string_view what) {
  if (m_.isHost()) return;
  m_.recorder.markOrderUnknown();
  m_.reporter.report(DiagnosticCode::RacesUnchecked, at, fmt::format("{}, so races after it are not looked for", what));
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
    const ObjectId reached = m_.memory.locals.sharedBehind(slot.target);
    if (reached.isShared()) m_.memory.escape(unknown(reason, reached), Op::Load, *stmt.expr, problem.message);
    m_.memory.locals.forgetBehind(slot.target, reason);
    if (slot.target.space() == Space::Stack) m_.memory.locals.forget(slot.target, reason);
  }
  const auto tokens = m_.reporter.stream().in(stmt.span);
  m_.threads.spend(std::ssize(tokens));
  if (m_.isHost()) return;
  // An ellipsis stands for code that was left out, which may hold a barrier. So may any name that suggests one.
  if (!tokens.front().isIdentifier() || std::ranges::any_of(tokens, suggestsBarrier, &Token::text)) {
    m_.recorder.markOrderUnknown();
  } else {
    m_.recorder.syncCopies(*stmt.expr, CopySync::Kind::WaitForAll);
  }
  if (contains(tokens, "goto") || contains(tokens, "return")) {
    exits_.returning->assumeNotTaken(Assumption::about(m_, m_.threads.active, faultReason, *stmt.expr));
    m_.threads.assumed |= m_.threads.active;
    m_.threads.doubted |= m_.threads.active;
  }
}

}  // namespace bankscope::script

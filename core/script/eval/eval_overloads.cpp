#include <algorithm>

#include <fmt/format.h>

#include "script/eval/evaluator.h"

// From the name or the operator in a call to the functions that it may mean. resolve/ chooses among them.

namespace bankscope::script {

/// The script's functions that a callee names, or none if it is something else, such as a type or a variable.
std::optional<Overloads> Evaluator::overloadsNamed(const Expr& callee) {
  if (callee.kind == ExprKind::Scoped) return methodsOf(typeOf(*callee.left), callee.text, frame_->self);
  if (callee.kind != ExprKind::Name) return std::nullopt;
  const Symbol* symbol = callee.symbol;
  if (symbol == nullptr) {
    // The parser cannot see into every base, so this may be one of its methods. C++ never looks into one that depends
    // on a template parameter, but other compilers do, so that is tried only for a name that means nothing else.
    const bool isFree =
        callee.qualified || (frame_->self.type != nullptr && frame_->self.type->record != nullptr &&
                             frame_->self.type->record->dependentBase && builtinNamed(callee.text).run != nullptr);
    return isFree ? Overloads{} : methodsOf(frame_->self, callee.text).value_or(Overloads{});
  }
  if (symbol->kind != Symbol::Kind::Function) return std::nullopt;
  Frame* outer = frameOf(symbol->descriptor);
  if (symbol->withInherited && outer != nullptr) return methodsOf(outer->type, callee.text, frame_->self);
  Overloads overloads{.self = frame_->self};
  overloads.add(*symbol, outer);
  return overloads;
}

/// Argument-dependent lookup: adds the friends of an argument's struct, and the functions in its namespace. Its bases
/// and its template arguments count too.
void Evaluator::addAssociated(Overloads& overloads, std::string_view name, const Type* type) {
  while (type != nullptr && type->target != nullptr) type = type->target;
  if (type == nullptr || type->kind == TypeKind::Closure || (type->record == nullptr && type->enumeration == nullptr))
    return;
  const auto level = m_.deeper();
  const auto add = [&](const Scope& scope, Frame* frame) {
    overloads.partlyLost |= scope.lostNames.contains(name);
    const auto found = scope.names.find(name);
    if (found != scope.names.end() && found->second->kind == Symbol::Kind::Function)
      overloads.add(*found->second, frame);
  };
  const Scope* around = (type->record != nullptr ? type->record->scope : type->enumeration->scope)->outer;
  if (type->record != nullptr) add(*type->record->friends, type->frame);
  if (around->record != nullptr)
    add(*around->record->friends, type->record != nullptr ? type->frame->outer : type->frame);
  while (around->descriptor != file_.descriptor || around->local) around = around->outer;
  add(*around, &file_);
  if (type->record == nullptr) return;
  addAssociated(overloads, name, type->base);
  for (const Value& argument : type->frame->arguments) {
    if (argument.role == Role::Type) addAssociated(overloads, name, argument.type);
  }
}

/// Calls the script's own operator for these operands. Returns none if the operator has its built-in meaning.
std::optional<Value> Evaluator::callOperator(std::string_view name, std::span<const Argument> operands,
                                             const Expr& at) {
  const auto isRecord = [](const Argument& operand) {
    return !operand.isList() && operand.value.type->kind == TypeKind::Record;
  };
  const bool onRecord = std::ranges::any_of(operands, isRecord);
  if (!onRecord && !program_.enumOperators.contains(name)) return std::nullopt;
  Overloads overloads = methodsOf(operands.front().value, name).value_or(Overloads{});
  overloads.isOperator = true;
  overloads.inTemplate = frame_->isInTemplate();
  if (name != "=" && name != "[]" && name != "->") {
    if (const Symbol* symbol = program_.fileScope->member(name)) overloads.add(*symbol, &file_);
    overloads.partlyLost |= onRecord && program_.fileScope->lostNames.contains(name);
    for (const Argument& operand : operands) addAssociated(overloads, name, operand.value.type);
  }
  const Record* record = operands.front().value.type->record;
  if (overloads.partlyLost || (record != nullptr && record->scope->lostNames.contains(name)))
    return uncertainCall(operands, {}, at);
  if (overloads.functions.empty()) return std::nullopt;

  Frame& frame = frameForCall();
  const Scoped deeperCall(callDepth_, callDepth_ + 1);
  const Choice choice = resolver_.resolveOperator(overloads, name, operands, frame, at);
  const bool isImplicit = name == "=" && choice.function != nullptr && choice.function->isDefaultedOrDeleted;
  if (choice.outcome == Choice::Outcome::None || isImplicit) return std::nullopt;
  if (choice.outcome == Choice::Outcome::Found)
    return invoke(*choice.function, frame, operands.subspan(choice.function->isMethod ? 1 : 0), at);
  return uncertainCall(operands, {}, at, choice.outcome);
}

/// Calls an operator that has no built-in meaning on a struct, such as `[]`. If the script does not define it, the
/// object is treated as if it went to an unseen function.
Value Evaluator::requiredOperator(std::string_view name, std::span<const Argument> operands, const Expr& at) {
  if (auto result = callOperator(name, operands, at)) return *result;
  return unknown(untrackedReason, handOver(operands.front(), at, Passing::MaybeByReference));
}

Frame& Evaluator::frameForCall() {
  if (callDepth_ >= limits::callDepth)
    throw Fatal(DiagnosticCode::Limit, fmt::format("calls nest more than {} deep", limits::callDepth));
  if (callDepth_ == std::ssize(callFrames_)) callFrames_.emplace_back();
  return callFrames_[callDepth_];
}

/// Calls the overload that fits best. Returns none if no function accepts these arguments, or if its body is not here.
std::optional<Value> Evaluator::callOverloads(const Overloads& overloads, std::span<const Argument> arguments,
                                              const Expr& at) {
  if (overloads.functions.empty()) return std::nullopt;
  Frame& frame = frameForCall();
  const Scoped deeperCall(callDepth_, callDepth_ + 1);
  const Choice choice = resolver_.resolve(overloads, arguments, frame, at);
  const bool recurses =
      choice.function != nullptr && call_ != nullptr && choice.function == call_->function && !frame.isInTemplate();
  const auto isUnknown = [](const Argument& each) {
    return !each.isList() && !each.value.isPlace() && each.value.isWhollyUnknown();
  };
  // Either recursion would end only at the limit.
  if (recurses && exploringRounds_) {
    refuse(at, "a recursion in a loop whose bound is unknown");
  } else if (recurses && (m_.threads.active - m_.threads.assumed).none() && std::ranges::any_of(arguments, isUnknown)) {
    refuse(at, "a recursion whose depth is unknown");
  } else if (choice.outcome == Choice::Outcome::Found) {
    return invoke(*choice.function, frame, arguments, at);
  } else if (choice.outcome != Choice::Outcome::Uncertain) {
    return std::nullopt;
  }
  return uncertainCall(arguments, overloads.functions.front()->isMethod ? overloads.self : Value{}, at);
}

/// Runs none of the functions that a call may mean. All that any of them could change becomes unknown.
Value Evaluator::uncertainCall(std::span<const Argument> arguments, const Value& object, const Expr& at,
                               Choice::Outcome why) {
  const bool isUnseen = why == Choice::Outcome::Unseen;
  refuse(at, isUnseen ? "an operator whose body is not here"
                      : "the choice among the overloads or conversions here, which is not certain");
  Value result = unknown(faultReason);
  const auto pass = [&](const Argument& argument) {
    if (const ObjectId reached = handOver(argument, at, Passing::MaybeByReference); reached.isShared())
      result.target = reached;
  };
  if (object.type != nullptr) pass({object, &at});
  std::ranges::for_each(arguments, pass);
  return result;
}

}  // namespace bankscope::script

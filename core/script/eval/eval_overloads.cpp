#include <fmt/format.h>

#include "script/eval/evaluator.h"

namespace bankscope::script {
namespace {

/// Both are numbers, held in different ways. `long` and `int64_t` are not, though they are two types here.
bool differentNumbers(const Type& a, const Type& b) {
  return a.isArithmetic() && b.isArithmetic() && (a.kind != b.kind || a.size != b.size);
}

/// `float` to `double`, which is a promotion, and `long` to `int64_t`, which is no change at all.
bool losesNothing(const Type& from, const Type& to) {
  if (!from.isArithmetic() || from.kind != to.kind || to.size != 8) return false;
  return to.kind == TypeKind::Real || (from.size == 8 && from.isSigned == to.isSigned);
}

bool returnsVariable(const Function& function) {
  return function.result != nullptr && function.result->isMutableReference();
}

}  // namespace

std::optional<Evaluator::Overloads> Evaluator::methodsOf(const Value& object, std::string_view name) {
  const auto [symbol, holder] = memberSymbol(object.type, name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Function) return std::nullopt;
  return Overloads{symbol->overloads, holder->frame, object};
}

std::optional<Value> Evaluator::callOperator(std::string_view name, std::span<const Argument> operands,
                                             const Expr& at) {
  if (const auto methods = methodsOf(operands.front().value, name)) {
    if (auto result = callOverloads(*methods, operands.subspan(1), at)) return result;
  }
  const Symbol* symbol = program_.fileScope->member(name);
  if (auto result = callAssociated(name, operands, at)) return result;
  return symbol != nullptr ? callOverloads({symbol->overloads, &file_}, operands, at) : std::nullopt;
}

/// One that has no built-in meaning to fall back on.
Value Evaluator::requiredOperator(std::string_view name, std::span<const Argument> operands, const Expr& at) {
  if (auto result = callOperator(name, operands, at)) return *result;
  return unknown(untrackedReason, handOver(operands.front(), at, Passing::MaybeByReference));
}

/// Calls a function that only its arguments lead to: a friend of their struct, or one in the struct's namespace.
std::optional<Value> Evaluator::callAssociated(std::string_view name, std::span<const Argument> arguments,
                                               const Expr& at) {
  for (const Argument& argument : arguments) {
    const Type* type = argument.value.type;
    if (type == nullptr || type->record == nullptr) continue;
    Scope* around = type->record->scope->outer;
    const bool inNamespace = around != program_.fileScope && around->layout == file_.layout;
    for (const auto& [scope, outer] :
         {std::pair(type->record->friends, type->frame), std::pair(inNamespace ? around : nullptr, &file_)}) {
      const Symbol* symbol = scope != nullptr ? scope->member(name) : nullptr;
      if (symbol == nullptr) continue;
      if (auto result = callOverloads({symbol->overloads, outer}, arguments, at)) return result;
    }
  }
  return std::nullopt;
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

  const Function* best = choose(overloads, Among::Primaries, arguments, frame, at);
  if (best == nullptr) {
    // A template may be only declared, and defined for some arguments.
    best = choose(overloads, Among::Specializations, arguments, frame, at);
  } else if (const Function* special = specializationOf(*best, frame, overloads.functions)) {
    frame.enter(special->layout(), overloads.outer, overloads.self);
    best = special;
  }
  return best != nullptr ? std::optional(invoke(*best, frame, arguments, at)) : std::nullopt;
}

/// The one that fits best, with `frame` prepared for it. Null if none fits.
const Function* Evaluator::choose(const Overloads& overloads, Among among, std::span<const Argument> arguments,
                                  Frame& frame, const Expr& at) {
  const Function* best = nullptr;
  int bestScore = 0;
  bool ambiguous = false;
  for (const Function* function : overloads.functions) {
    if (function->specializes != (among == Among::Specializations)) continue;
    const std::optional<int> score = prepare(*function, overloads, arguments, frame);
    if (!score || (best != nullptr && *score < bestScore)) continue;
    // C++ tells two that tie by what is not followed here, such as `const`. If they read alike, that does no harm
    // as long as what can be assigned to is chosen.
    const bool ties = best != nullptr && *score == bestScore;
    const TokenStream& stream = m_.reporter.stream();
    if (ties) m_.threads.spend((best->body->span.end - best->body->span.begin) / 8);
    ambiguous = ties && (ambiguous || !std::ranges::equal(stream.in(best->body->span), stream.in(function->body->span),
                                                          {}, &Token::text, &Token::text));
    if (!ties || (returnsVariable(*function) && !returnsVariable(*best))) best = function;
    bestScore = *score;
  }
  if (ambiguous && m_.threads.active.any()) {
    m_.reporter.unsupported(m_.reporter.visible(at).span,
                            "the choice between this function's overloads, of which one is taken");
  }
  if (best != nullptr && best != overloads.functions.back()) prepare(*best, overloads, arguments, frame);
  return best;
}

/// Sets up a frame with the function's template arguments. Returns how well it fits, if it does.
std::optional<int> Evaluator::prepare(const Function& function, const Overloads& overloads,
                                      std::span<const Argument> arguments, Frame& frame) {
  const auto& parameters = function.parameters;
  const bool tooFew = arguments.size() < parameters.size() && parameters[arguments.size()]->initializer == nullptr;
  if (function.body == nullptr || tooFew || arguments.size() > parameters.size()) return std::nullopt;
  m_.threads.spend(8 + function.layout().slots / 2);
  frame.enter(function.layout(), overloads.outer, overloads.self);
  const std::span<const Value> given = overloads.templateArguments;
  const bool isTemplate = !function.layout().parameters.empty();
  if (function.specializes ? !given.empty() && !matches(function.pattern, given, frame)
                           : given.size() > function.layout().parameters.size())
    return std::nullopt;
  if (isTemplate) {
    bindTemplate(frame, given);
    deduceFrom(function, arguments, frame);
    if (!completeTemplate(frame) || isDisabled(function, frame)) return std::nullopt;
  }

  return scoreOf(function, overloads, arguments, frame);
}

/// How well the arguments fit the parameters, if they do. A template scores less than its like.
std::optional<int> Evaluator::scoreOf(const Function& function, const Overloads& overloads,
                                      std::span<const Argument> arguments, Frame& frame) {
  const auto& parameters = function.parameters;
  const Scoped inside(frame_, &frame);
  int score = function.layout().parameters.empty() ? 1 : 0;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Type* wanted = isDeduced(*parameters[at]->type) ? nullptr : typeOf(*parameters[at]->type);
    const bool anyType = wanted == nullptr || arguments[at].isList();
    const bool several = arguments[at].isList() && arguments[at].expr->items.size() > 1;
    if (several && wanted != nullptr && wanted->isArithmetic()) return std::nullopt;
    const int fit = anyType ? 2 : closeness(wanted, arguments[at].value);
    if (fit < 0 || (overloads.besideBuiltin && !anyType && differentNumbers(*wanted, *arguments[at].value.type)))
      return std::nullopt;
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
  if (from->derivesFrom(to) || m_.types.promoted(from) == to || losesNothing(*from, *to)) return 2;
  if (to->kind == TypeKind::Unknown || from->kind == TypeKind::Unknown) return 0;
  if (from->kind == TypeKind::Record || to->kind == TypeKind::Record) {
    const bool converts = (from->record != nullptr && (!from->record->conversions.empty() || from->base != nullptr)) ||
                          (to->record != nullptr && !to->record->constructors.empty()) || to->name == "dim3";
    return converts ? 0 : -1;
  }
  if (to->isPointer() != from->isPointer())
    return to->kind == TypeKind::Bool || (to->isPointer() && !argument.isPlace()) ? 0 : -1;
  if (!to->isPointer() || to->target == m_.types.voidType) return 1;
  return differentNumbers(*to->target, *from->target) ? -1 : 0;
}

}  // namespace bankscope::script

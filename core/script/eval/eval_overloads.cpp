#include <fmt/format.h>

#include "script/eval/evaluator.h"

namespace bankscope::script {
namespace {

/// Both are numbers, held in different ways. `long` and `int64_t` are not, though they are two types here.
bool differentNumbers(const Type& a, const Type& b) {
  return a.isArithmetic() && b.isArithmetic() && (a.kind != b.kind || a.size != b.size);
}

}  // namespace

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
    const Type* wanted = anyType ? nullptr : typeOf(*parameters[at]->type);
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
  if (from->derivesFrom(to) || m_.types.promoted(from) == to) return 2;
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

#include "script/resolve/overloads.h"

#include <algorithm>

namespace bankscope::script {
namespace {

/// Whether both are numbers, but of different kinds or sizes. `long` and `int64_t` are two types here, yet do not
/// differ.
bool differentNumbers(const Type& a, const Type& b) {
  return a.isArithmetic() && b.isArithmetic() && (a.kind != b.kind || a.size != b.size);
}

/// True for `float` to `double`, which is a promotion, and for `long` to `int64_t`, which are one type in C++.
bool losesNothing(const Type& from, const Type& to) {
  if (!from.isArithmetic() || from.kind != to.kind || to.size != 8) return false;
  return to.kind == TypeKind::Real || (from.size == 8 && from.isSigned == to.isSigned);
}

bool returnsVariable(const Function& function) {
  return function.result != nullptr && function.result->isMutableReference();
}

}  // namespace

std::pair<const Symbol*, const Type*> memberSymbol(const Type* type, std::string_view name) {
  for (; type != nullptr && type->record != nullptr; type = type->base) {
    const auto& names = type->record->scope->names;
    if (const auto found = names.find(name); found != names.end()) return {found->second, type};
  }
  return {};
}

std::optional<Overloads> methodsOf(const Value& object, std::string_view name) {
  const auto [symbol, holder] = memberSymbol(object.type, name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Function) return std::nullopt;
  return Overloads{symbol->overloads, holder->frame, object};
}

const Function* OverloadResolver::resolve(const Overloads& overloads, std::span<const Argument> arguments, Frame& frame,
                                          const Expr& at) {
  const Function* primary = resolvePrimary(overloads, arguments, frame, at);
  // A template may be declared without a body, and be defined only through its specializations.
  if (primary == nullptr) return bestOf(overloads, Candidates::Specializations, arguments, frame, at);
  const Function* special = templates_.specializeFunction(*primary, frame, overloads.functions);
  if (special == nullptr) return primary;
  frame.enter(special->descriptor(), overloads.outer, overloads.self);
  return special;
}

/// Returns the candidate with the highest score, and leaves `frame` prepared for it. Returns null if none is viable.
const Function* OverloadResolver::bestOf(const Overloads& overloads, Candidates candidates,
                                         std::span<const Argument> arguments, Frame& frame, const Expr& at) {
  const Function* best = nullptr;
  int bestScore = 0;
  bool ambiguous = false;
  for (const Function* function : overloads.functions) {
    if (function->specializes != (candidates == Candidates::Specializations)) continue;
    const std::optional<int> score = tryCandidate(*function, overloads, arguments, frame);
    if (!score || (best != nullptr && *score < bestScore)) continue;
    // C++ breaks a tie by things that are not tracked here, such as `const`. If both bodies have the same text, the
    // choice does no harm, as long as we take the one whose result can be assigned to.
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
  // Later candidates have overwritten the frame, so set it up again.
  if (best != nullptr && best != overloads.functions.back()) tryCandidate(*best, overloads, arguments, frame);
  return best;
}

/// Sets up `frame` with the function's template arguments. Returns its score, or none if it is not viable.
std::optional<int> OverloadResolver::tryCandidate(const Function& function, const Overloads& overloads,
                                                  std::span<const Argument> arguments, Frame& frame) {
  const auto& parameters = function.parameters;
  const bool tooFew = arguments.size() < parameters.size() && parameters[arguments.size()]->initializer == nullptr;
  if (function.body == nullptr || tooFew || arguments.size() > parameters.size()) return std::nullopt;
  m_.threads.spend(8 + function.descriptor().slots / 2);
  frame.enter(function.descriptor(), overloads.outer, overloads.self);
  const std::span<const Value> given = overloads.templateArguments;
  const bool isTemplate = !function.descriptor().parameters.empty();
  if (function.specializes ? !given.empty() && !templates_.matches(function.pattern, given, frame)
                           : given.size() > function.descriptor().parameters.size())
    return std::nullopt;
  if (isTemplate) {
    templates_.bind(frame, given);
    templates_.deduceFromCall(function, arguments, frame);
    if (!templates_.complete(frame) || templates_.isDisabled(function, frame)) return std::nullopt;
  }

  return scoreOf(function, overloads, arguments, frame);
}

/// The score that overloads.h describes, or none if some argument cannot be passed.
std::optional<int> OverloadResolver::scoreOf(const Function& function, const Overloads& overloads,
                                             std::span<const Argument> arguments, Frame& frame) {
  const auto& parameters = function.parameters;
  int score = function.descriptor().parameters.empty() ? 1 : 0;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Type* wanted =
        parameters[at]->type->isDeduced() ? nullptr : evaluator_.typeIn(frame, *parameters[at]->type).type;
    const bool anyType = wanted == nullptr || arguments[at].isList();
    const bool several = arguments[at].isList() && arguments[at].expr->items.size() > 1;
    if (several && wanted != nullptr && wanted->isArithmetic()) return std::nullopt;
    const std::optional<ConversionRank> rank =
        anyType ? ConversionRank::Promotion : rankOf(wanted, arguments[at].value);
    if (!rank || (overloads.besideBuiltin && !anyType && differentNumbers(*wanted, *arguments[at].value.type)))
      return std::nullopt;
    score += 4 * static_cast<int>(*rank) + (parameters[at]->type->kind == ExprKind::PointerTo ? 1 : 0);
  }
  return score;
}

/// None if the argument cannot be passed at all.
std::optional<OverloadResolver::ConversionRank> OverloadResolver::rankOf(const Type* parameter, const Value& argument) {
  const auto possibleIf = [](bool allowed) { return allowed ? std::optional(ConversionRank::Possible) : std::nullopt; };
  const Type* to = m_.types.decayed(parameter->kind == TypeKind::Reference ? parameter->target : parameter);
  const Type* from = m_.types.decayed(argument.type);
  if (to == from || (to->isPointer() && from->isPointer() && to->target == from->target)) return ConversionRank::Exact;
  if (from->derivesFrom(to) || m_.types.promoted(from) == to || losesNothing(*from, *to))
    return ConversionRank::Promotion;
  if (to->kind == TypeKind::Unknown || from->kind == TypeKind::Unknown) return ConversionRank::Possible;
  if (from->kind == TypeKind::Record || to->kind == TypeKind::Record) {
    return possibleIf((from->record != nullptr && (!from->record->conversions.empty() || from->base != nullptr)) ||
                      (to->record != nullptr && !to->record->constructors.empty()) || to->name == "dim3");
  }
  // A pointer converts to `bool`, and a number that is not a variable may be a null pointer constant.
  if (to->isPointer() != from->isPointer())
    return possibleIf(to->kind == TypeKind::Bool || (to->isPointer() && !argument.isPlace()));
  if (!to->isPointer() || to->target == m_.types.voidType) return ConversionRank::Conversion;
  return possibleIf(!differentNumbers(*to->target, *from->target));
}

}  // namespace bankscope::script

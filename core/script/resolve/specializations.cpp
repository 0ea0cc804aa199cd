#include <algorithm>

#include "script/resolve/templates.h"

// The choice among the specializations of a struct, a variable or a function.

namespace bankscope::script {
namespace {

/// The reason why one of the arguments is unknown, or 0 if all are known.
ReasonId firstUnknownReason(std::span<const Value> arguments) {
  for (const Value& argument : arguments) {
    const ReasonId reason = argument.role == Role::Type ? argument.type->unknown : argument.unknown;
    if (reason != 0 && argument.type->kind != TypeKind::Record) return reason;
  }
  return 0;
}

/// Whether the function's result or parameters name the template parameter.
bool signatureMentions(const Function& function, const Symbol* parameter) {
  const auto mentions = [&](const Expr* type) {
    return type != nullptr && type->anyPart([&](const Expr& part) { return part.symbol == parameter; });
  };
  return mentions(function.result) || std::ranges::any_of(function.parameters, mentions, &Variable::type);
}

}  // namespace

struct Templates::Specialization {
  /// Its place in the list that it came from.
  std::size_t index = 0;
  Patterns patterns;
  /// Whether it applies. It starts as `Maybe` if its patterns test an expression.
  Verdict applies = Verdict::Yes;
  Frame frame;
};

/// Whether the instance's arguments from `first` on equal their defaults. Given `template <class T, int N = 4> struct
/// A`, the specialization `A<char>` applies to `A<char, 4>` and not to `A<char, 2>`.
Verdict Templates::takesDefaults(const Frame& instance, std::size_t first) {
  if (first >= instance.descriptor->parameters.size()) return Verdict::Yes;
  const std::vector<Value> arguments = instance.templateArguments();
  Frame usual;
  usual.reset(*instance.descriptor, instance.outer);
  bind(usual, std::span(arguments).first(first));
  if (!complete(usual)) return Verdict::Maybe;
  const std::vector<Value> defaults = usual.templateArguments();
  Verdict verdict = Verdict::Yes;
  for (std::size_t at = first; at < arguments.size(); ++at) {
    verdict &= sameArgument(defaults[at], arguments[at]);
    // For an `auto` parameter, 1 and `true` are different arguments.
    if (arguments[at].role != Role::Type) verdict &= sameType(defaults[at].type, arguments[at].type);
  }
  return verdict;
}

void Templates::tryOn(Specialization& candidate, const Frame& general) {
  m_.threads.spend(4 + candidate.patterns.generic->slots / 4);
  candidate.frame.reset(*candidate.patterns.generic, general.outer);
  candidate.applies &= matches(candidate.patterns.items, general, candidate.frame);
  if (candidate.applies != Verdict::No) candidate.applies &= takesDefaults(general, candidate.patterns.items.size());
}

/// Leaves in `candidates` the one that C++ chooses, or none if that is the primary template. Returns why the choice is
/// not certain, or 0 if it is.
ReasonId Templates::choose(std::vector<Specialization>& candidates, const Frame& general, const Expr& at) {
  for (Specialization& candidate : candidates) tryOn(candidate, general);
  std::erase_if(candidates, [](const Specialization& each) { return each.applies == Verdict::No; });
  if (candidates.empty()) return 0;
  // In a valid program one of those that apply is more specialized than all the rest.
  const auto mayWin = [&](const Specialization& one) {
    m_.threads.spend(4 * std::ssize(candidates));
    return std::ranges::all_of(candidates, [&](const Specialization& other) {
      return &other == &one || other.applies != Verdict::Yes ||
             isMoreSpecialized(one.patterns, other.patterns) != Verdict::No;
    });
  };
  const auto winner = std::ranges::find_if(candidates, mayWin);
  if (winner != candidates.end() && winner->applies == Verdict::Yes &&
      std::none_of(winner + 1, candidates.end(), mayWin)) {
    std::iter_swap(candidates.begin(), winner);
    candidates.resize(1);
    return 0;
  }
  const std::string subject =
      fmt::format("which specialization '{}' is, which is not certain", m_.reporter.stream().textOf(at.span));
  return reasonOr(firstUnknownReason(general.templateArguments()), m_.unmodelled(at, subject));
}

VariableInstance Templates::specializeVariable(const Symbol& primary, Frame& general, const Expr& at) {
  std::vector<Specialization> candidates;
  candidates.reserve(primary.specializations.size());
  for (const Symbol* special : primary.specializations) {
    candidates.push_back({candidates.size(),
                          {special->descriptor, special->pattern},
                          special->testsExpression ? Verdict::Maybe : Verdict::Yes});
  }
  if (const ReasonId reason = choose(candidates, general, at)) return {.unknown = reason};
  if (candidates.empty()) return {&primary, &general};
  const Symbol* special = primary.specializations[candidates.front().index];
  return {special,
          &instances_.try_emplace(instanceKeyOf(special, &general), std::move(candidates.front().frame)).first->second};
}

bool Templates::specializeRecord(Type& type, const Expr& at) {
  const Frame& general = *type.frame;
  const auto& records = general.primary->specializations;
  std::vector<Specialization> candidates;
  candidates.reserve(records.size());
  for (const Record* record : records) {
    candidates.push_back({candidates.size(),
                          {record->scope->descriptor, record->pattern},
                          record->testsExpression ? Verdict::Maybe : Verdict::Yes});
  }
  if (const ReasonId reason = choose(candidates, general, at)) {
    type.giveUp(reason);
    return false;
  }
  if (candidates.empty()) return true;
  Frame& frame = candidates.front().frame;
  frame.type = &type;
  frame.primary = general.primary;
  frame.arguments = general.arguments;
  type.record = records[candidates.front().index];
  type.frame = &(instances_[instanceKeyOf(type.record, &general)] = std::move(frame));
  return true;
}

Verdict Templates::hasSameSignature(const Function& special, Frame& trial, const Function& primary, Frame& frame) {
  const auto same = [&](const Expr* own, const Expr* general) {
    if (own == nullptr || general == nullptr || own->isDeduced() || general->core().kind == ExprKind::Decltype)
      return Verdict::Yes;
    if (!general->isDependent() && sameSpelling(m_.reporter.stream(), own->span, general->span)) return Verdict::Yes;
    const Value a = evaluator_.typeIn(trial, *own);
    const Value b = evaluator_.typeIn(frame, *general);
    return sameType(m_.types.decayed(a.type, a.qualifiers()), m_.types.decayed(b.type, b.qualifiers()));
  };
  if (special.parameters.size() != primary.parameters.size() || special.isConst != primary.isConst) return Verdict::No;
  Verdict verdict = same(special.result, primary.result);
  for (std::size_t at = 0; at < special.parameters.size(); ++at)
    verdict &= same(special.parameters[at]->type, primary.parameters[at]->type);
  return verdict;
}

FunctionInstance Templates::specializeFunction(const Function& primary, Frame& frame,
                                               std::span<const Function* const> overloads) {
  FunctionInstance found;
  if (!primary.isTemplate()) return found;
  const auto& generic = primary.descriptor().parameters;
  for (const Function* other : overloads) {
    if (!other->specializes) continue;
    Frame trial;
    trial.reset(other->descriptor(), frame.outer);
    Verdict applies = matches(other->pattern, frame, trial);
    if (applies != Verdict::No) applies &= hasSameSignature(*other, trial, primary, frame);
    // What is neither written in its angle brackets nor deduced from its signature has its default.
    std::size_t usual = generic.size();
    while (usual > other->pattern.size() && !signatureMentions(primary, generic[usual - 1].symbol)) --usual;
    if (applies != Verdict::No) applies &= takesDefaults(frame, usual);
    if (applies == Verdict::Yes && other->body != nullptr) return {other};
    if (applies == Verdict::Yes) found.special = other;
    found.certain &= applies != Verdict::Maybe;
  }
  return found;
}

}  // namespace bankscope::script

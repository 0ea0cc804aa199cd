
#include "script/resolve/templates.h"

#include <algorithm>

#include "script/syntax/prelude.h"

namespace bankscope::script {
namespace {

bool sameArgument(const Value& a, const Value& b) {
  if (a.role == Role::Type || b.role == Role::Type) return a.role == b.role && a.type == b.type;
  return a.isUniform() && b.isUniform() && a.bits == b.bits;
}

/// Whether the two types are equal, or would be if their unknown parts turned out so.
bool mayBeSame(const Type* a, const Type* b) {
  if (a == b || a->kind == TypeKind::Unknown || b->kind == TypeKind::Unknown) return true;
  return a->kind == b->kind && a->target != nullptr && a->extent == b->extent && mayBeSame(a->target, b->target);
}

/// The reason why one of the arguments is unknown, or 0 if all are known. No specialization can be chosen without them.
ReasonId firstUnknownReason(std::span<const Value> arguments) {
  for (const Value& argument : arguments) {
    const ReasonId reason = argument.role == Role::Type ? argument.type->unknown : argument.unknown;
    if (reason != 0 && argument.type->kind != TypeKind::Record) return reason;
  }
  return 0;
}

}  // namespace

void Templates::bind(Frame& frame, std::span<const Value> given) {
  const auto& parameters = frame.descriptor->parameters;
  for (std::size_t at = 0; at < std::min(given.size(), parameters.size()); ++at) {
    const TemplateParameter& parameter = parameters[at];
    Value value = given[at];
    if (value.type == nullptr) continue;
    if (parameter.type == nullptr) {
      value = value.role == Role::Type ? value
                                       : Value::ofType(m_.types.unknownFor(reasonOr(value.unknown, untrackedReason)));
    } else if (value.role == Role::Type) {
      value = unknown(untrackedReason);
    } else if (const Type* type = evaluator_.typeIn(frame, *parameter.type).type; type->isArithmetic()) {
      value = m_.alu.convert(value, type);
    }
    frame.slots[parameter.symbol->slot] = value;
  }
}

bool Templates::complete(Frame& frame) {
  bool whole = true;
  std::vector<Value> arguments;
  for (const TemplateParameter& parameter : frame.descriptor->parameters) {
    const Symbol& symbol = *parameter.symbol;
    arguments.emplace_back();
    if (frame.slots[symbol.slot].type != nullptr) continue;
    whole &= parameter.defaultArgument != nullptr;
    if (parameter.defaultArgument == nullptr) {
      arguments.back() = unknown(m_.reasons.because(Cause::TemplateParameter, TokenSpan::of(symbol.token)));
    } else {
      const Expr& defaultArgument = *parameter.defaultArgument;
      arguments.back() = parameter.type == nullptr ? evaluator_.typeIn(frame, defaultArgument)
                                                   : evaluator_.valueIn(frame, defaultArgument);
    }
    bind(frame, arguments);
    arguments.back() = {};
  }
  return whole;
}

void Templates::deduceFromCall(const Function& function, std::span<const Argument> arguments, Frame& frame) {
  for (std::size_t at = 0; at < std::min(arguments.size(), function.parameters.size()); ++at) {
    const Expr& pattern = *function.parameters[at]->type;
    const Type* type = arguments[at].value.type;
    if (type != nullptr)
      deduce(pattern, Value::ofType(pattern.kind == ExprKind::ReferenceTo ? type : m_.types.decayed(type)), frame);
  }
}

/// Walks a type as it is written and an actual type side by side, and binds each template parameter that it meets. The
/// pattern `Tile<T, N>*` and the type `Tile<float, 8>*` give T = float and N = 8. The first binding of a parameter
/// wins.
void Templates::deduce(const Expr& pattern, const Value& actual, Frame& frame) {
  const auto level = m_.deeper();
  const Type& type = *actual.type;
  const Symbol* symbol = pattern.symbol;
  if (symbol != nullptr && symbol->descriptor == frame.descriptor && symbol->variable == nullptr &&
      symbol->record == nullptr && !symbol->lazy) {
    const bool fits = (symbol->kind == Symbol::Kind::TypeParameter) == (actual.role == Role::Type);
    if (frame.slots[symbol->slot].type == nullptr && fits) frame.slots[symbol->slot] = actual;
  } else if (pattern.kind == ExprKind::Volatile || pattern.kind == ExprKind::ReferenceTo) {
    deduce(*pattern.left, actual, frame);
  } else if (pattern.kind == ExprKind::PointerTo || pattern.kind == ExprKind::ArrayOf) {
    deduceThrough(pattern, type, frame);
  } else if (symbol != nullptr && symbol->record != nullptr && type.frame != nullptr &&
             type.frame->primary == symbol->record) {
    const std::vector<Value>& arguments = type.frame->arguments;
    for (std::size_t at = 0; at < std::min(arguments.size(), pattern.items.size()); ++at)
      deduce(*pattern.items[at], arguments[at], frame);
  }
}

/// Deduces through a pointer or an array. An array also gives its extent, as `T (&)[N]` needs.
void Templates::deduceThrough(const Expr& pattern, const Type& type, Frame& frame) {
  if (type.target != nullptr || type.kind == TypeKind::Unknown)
    deduce(*pattern.left, Value::ofType(type.target != nullptr ? type.target : &type), frame);
  if (pattern.right == nullptr || type.kind != TypeKind::Array) return;
  deduce(*pattern.right,
         type.extent == 0 && type.unknown != 0 ? unknown(type.unknown) : Value::constant(m_.types.intType, type.extent),
         frame);
}

/// Whether the instance's arguments from `first` on equal their defaults. Given `template <class T, int N = 4> struct
/// A`, the specialization `A<char>` applies to `A<char, 4>` and not to `A<char, 2>`.
bool Templates::takesDefaults(const Frame& instance, std::size_t first) {
  if (first >= instance.arguments.size()) return true;
  Frame usual;
  usual.reset(*instance.descriptor, instance.outer);
  bind(usual, std::span(instance.arguments).first(first));
  return !complete(usual) || std::ranges::equal(usual.templateArguments(), instance.arguments, sameArgument);
}

bool Templates::matches(std::span<const Expr* const> pattern, std::span<const Value> arguments, Frame& frame) {
  if (pattern.size() > arguments.size()) return false;
  for (std::size_t at = 0; at < pattern.size(); ++at) deduce(*pattern[at], arguments[at], frame);
  if (!complete(frame)) return false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (!sameArgument(evaluator_.typeOrValueIn(frame, *pattern[at]), arguments[at])) return false;
  }
  return true;
}

const Function* Templates::specializeFunction(const Function& primary, Frame& frame,
                                              std::span<const Function* const> overloads) {
  if (primary.descriptor().parameters.empty()) return nullptr;
  for (const Function* other : overloads) {
    if (!other->specializes || other->body == nullptr) continue;
    Frame trial;
    trial.reset(other->descriptor(), frame.outer);
    if (matches(other->pattern, frame.templateArguments(), trial) &&
        std::ranges::equal(parameterTypes(*other, trial), parameterTypes(primary, frame), mayBeSame))
      return other;
  }
  return nullptr;
}

std::vector<const Type*> Templates::parameterTypes(const Function& function, Frame& frame) {
  std::vector<const Type*> types;
  types.reserve(function.parameters.size());
  for (const Variable* parameter : function.parameters)
    types.push_back(m_.types.decayed(evaluator_.typeIn(frame, *parameter->type).type));
  return types;
}

bool Templates::isDisabled(const Function& function, Frame& frame) {
  const auto disables = [&](const Expr* type) {
    return type != nullptr && type->kind != ExprKind::Decltype &&
           evaluator_.dryRunIn(frame, *type)->name.starts_with(disabledType);
  };
  return disables(function.result) ||
         std::ranges::any_of(function.descriptor().parameters, [&](const TemplateParameter& parameter) {
           return disables(parameter.type != nullptr ? parameter.type : parameter.defaultArgument);
         });
}

InstanceKey instanceKeyOf(const void* declaration, const Frame* frame) {
  InstanceKey key{reinterpret_cast<std::uintptr_t>(declaration)};
  for (int hops = 0; frame != nullptr && hops < limits::nesting; ++hops, frame = frame->outer) {
    if (frame->descriptor == nullptr) continue;
    for (const TemplateParameter& parameter : frame->descriptor->parameters) {
      const Value& value = frame->slots[parameter.symbol->slot];
      key.push_back(reinterpret_cast<std::uintptr_t>(value.type));
      key.push_back(value.bits);
      key.push_back(value.unknown);
    }
  }
  return key;
}

VariableInstance Templates::specializeVariable(const Symbol& primary, Frame& general) {
  const Symbol* chosen = &primary;
  Frame* frame = &general;
  for (const Symbol* special : primary.specializations) {
    if (chosen != &primary && special->descriptor->parameters.size() >= chosen->descriptor->parameters.size()) continue;
    const std::vector<Value> arguments = general.templateArguments();
    if (const ReasonId reason = firstUnknownReason(arguments)) return {.unknown = reason};
    Frame trial;
    trial.reset(*special->descriptor, general.outer);
    if (!matches(special->pattern, arguments, trial)) continue;
    chosen = special;
    frame = &instances_.try_emplace(instanceKeyOf(special, &general), std::move(trial)).first->second;
  }
  return {chosen, frame};
}

Frame& Templates::instantiate(const FrameDescriptor& descriptor, Frame* outer, std::span<const Value> arguments) {
  Frame frame;
  frame.reset(descriptor, outer);
  bind(frame, arguments);
  complete(frame);
  checkTypeCount(instances_.size());
  const auto [found, added] = instances_.try_emplace(instanceKeyOf(&descriptor, &frame), std::move(frame));
  if (added) m_.threads.spend(100 + 8 * descriptor.slots);
  // A struct that is declared inside a function must see the constants of the present call, not those of the first.
  found->second.outer = outer;
  return found->second;
}

bool Templates::specializeRecord(Type& type) {
  const Frame& general = *type.frame;
  if (const ReasonId reason = firstUnknownReason(general.arguments)) {
    type.unknown = reason;
    return false;
  }
  for (const Record* record : general.primary->specializations) {
    const FrameDescriptor& descriptor = *record->scope->descriptor;
    if (type.record != general.primary && descriptor.parameters.size() >= type.frame->descriptor->parameters.size())
      continue;
    if (!takesDefaults(general, record->pattern.size())) continue;
    Frame trial{.type = &type, .primary = general.primary, .arguments = general.arguments};
    trial.reset(descriptor, general.outer);
    if (!matches(record->pattern, general.arguments, trial)) {
      // In the idiom `A<T, std::void_t<...>>`, the last argument is a test that gives `void` if it holds. If that test
      // is an unknown type, we cannot tell whether this specialization applies.
      if (record->pattern.empty() || general.arguments.empty() || general.arguments.back().type != m_.types.voidType)
        continue;
      const Type* condition = evaluator_.dryRunIn(trial, *record->pattern.back());
      if (condition->kind != TypeKind::Unknown) continue;
      type.unknown = condition->unknown;
      return false;
    }
    type.record = record;
    type.frame = &(instances_[instanceKeyOf(record, &general)] = std::move(trial));
  }
  return true;
}

}  // namespace bankscope::script

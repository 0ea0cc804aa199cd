
#include <algorithm>

#include "script/eval/evaluator.h"
#include "script/syntax/prelude.h"

namespace bankscope::script {
namespace {

bool sameArgument(const Value& a, const Value& b) {
  if (a.role == Role::Type || b.role == Role::Type) return a.role == b.role && a.type == b.type;
  return a.isUniform() && b.isUniform() && a.bits == b.bits;
}

bool mayBeSame(const Type* a, const Type* b) {
  if (a == b || a->kind == TypeKind::Unknown || b->kind == TypeKind::Unknown) return true;
  return a->kind == b->kind && a->target != nullptr && a->extent == b->extent && mayBeSame(a->target, b->target);
}

}  // namespace

std::vector<Value> Evaluator::templateArguments(const Expr& name) {
  std::vector<Value> arguments;
  if (name.items.empty()) return arguments;
  const Scoped someone(m_.threads.active, m_.threads.activeOrAll());
  for (const Expr* item : name.items) {
    const Value argument = evaluate(*item);
    const Value value = argument.role == Role::Type ? argument : loaded(argument, *item);
    const auto bits =
        value.role == Role::Value && value.type->isArithmetic() ? commonBits(m_.threads, value) : std::nullopt;
    if (value.role == Role::Type || value.type->kind == TypeKind::Closure) {
      arguments.push_back(value);
    } else {
      arguments.push_back(bits ? Value::constant(value.type, *bits)
                               : unknown(reasonOr(value.unknown, untrackedReason)));
    }
  }
  return arguments;
}

void Evaluator::bindTemplate(Frame& frame, std::span<const Value> given) {
  const Scoped inside(frame_, &frame);
  const auto& parameters = frame.layout->parameters;
  for (std::size_t at = 0; at < std::min(given.size(), parameters.size()); ++at) {
    const TemplateParameter& parameter = parameters[at];
    Value value = given[at];
    if (value.type == nullptr) continue;
    if (parameter.type == nullptr) {
      value = value.role == Role::Type ? value
                                       : Value::ofType(m_.types.unknownFor(reasonOr(value.unknown, untrackedReason)));
    } else if (value.role == Role::Type) {
      value = unknown(untrackedReason);
    } else if (const Type* type = typeOf(*parameter.type); type->isArithmetic()) {
      value = m_.alu.convert(value, type);
    }
    frame.slots[parameter.symbol->slot] = value;
  }
}

/// Fills in defaults. What is still missing becomes unknown, and makes it false.
bool Evaluator::completeTemplate(Frame& frame) {
  const Scoped inside(frame_, &frame);
  bool whole = true;
  std::vector<Value> arguments;
  for (const TemplateParameter& parameter : frame.layout->parameters) {
    const Symbol& symbol = *parameter.symbol;
    arguments.emplace_back();
    if (frame.slots[symbol.slot].type != nullptr) continue;
    whole &= parameter.fallback != nullptr;
    if (parameter.fallback == nullptr) {
      arguments.back() = unknown(m_.reasons.because(Cause::TemplateParameter, TokenSpan::of(symbol.token)));
    } else {
      const Expr& fallback = *parameter.fallback;
      arguments.back() = parameter.type == nullptr ? typeValueOf(fallback) : valueOf(fallback);
    }
    bindTemplate(frame, arguments);
    arguments.back() = {};
  }
  return whole;
}

/// Gives the frame's parameters that `pattern` names what stands in their place in `actual`.
void Evaluator::deduce(const Expr& pattern, const Value& actual, Frame& frame) {
  const auto level = deeper();
  const Type& type = *actual.type;
  const Symbol* symbol = pattern.symbol;
  if (symbol != nullptr && symbol->layout == frame.layout && symbol->variable == nullptr && symbol->record == nullptr &&
      !symbol->lazy) {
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

/// For a pointer or an array.
void Evaluator::deduceThrough(const Expr& pattern, const Type& type, Frame& frame) {
  if (type.target != nullptr || type.kind == TypeKind::Unknown)
    deduce(*pattern.left, Value::ofType(type.target != nullptr ? type.target : &type), frame);
  if (pattern.right == nullptr || type.kind != TypeKind::Array) return;
  deduce(*pattern.right,
         type.extent == 0 && type.unknown != 0 ? unknown(type.unknown) : Value::constant(m_.types.intType, type.extent),
         frame);
}

/// Whether its arguments from `first` on are the defaults, which a specialization that names fewer is for.
bool Evaluator::takesDefaults(const Frame& instance, std::size_t first) {
  if (first >= instance.arguments.size()) return true;
  Frame usual;
  usual.reset(*instance.layout, instance.outer);
  bindTemplate(usual, std::span(instance.arguments).first(first));
  return !completeTemplate(usual) || std::ranges::equal(usual.templateArguments(), instance.arguments, sameArgument);
}

/// Whether a specialization is for these arguments. Binds its own parameters.
bool Evaluator::matches(std::span<const Expr* const> pattern, std::span<const Value> arguments, Frame& frame) {
  if (pattern.size() > arguments.size()) return false;
  for (std::size_t at = 0; at < pattern.size(); ++at) deduce(*pattern[at], arguments[at], frame);
  if (!completeTemplate(frame)) return false;
  const Scoped inside(frame_, &frame);
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const Value wanted = evaluate(*pattern[at]);
    if (!sameArgument(wanted.role == Role::Type ? wanted : loaded(wanted, *pattern[at]), arguments[at])) return false;
  }
  return true;
}

/// The overload that is written out for the template arguments in `frame`. Null if there is none.
const Function* Evaluator::specializationOf(const Function& primary, Frame& frame,
                                            std::span<const Function* const> overloads) {
  if (primary.layout().parameters.empty()) return nullptr;
  for (const Function* other : overloads) {
    if (!other->specializes || other->body == nullptr) continue;
    Frame trial;
    trial.reset(other->layout(), frame.outer);
    if (matches(other->pattern, frame.templateArguments(), trial) &&
        std::ranges::equal(parameterTypes(*other, trial), parameterTypes(primary, frame), mayBeSame))
      return other;
  }
  return nullptr;
}

std::vector<const Type*> Evaluator::parameterTypes(const Function& function, Frame& frame) {
  const Scoped inside(frame_, &frame);
  std::vector<const Type*> types;
  types.reserve(function.parameters.size());
  for (const Variable* parameter : function.parameters) types.push_back(decayed(typeOf(*parameter->type)));
  return types;
}

/// By a `std::enable_if` in its result or among its template parameters.
bool Evaluator::isDisabled(const Function& function, Frame& frame) {
  const Scoped inside(frame_, &frame);
  const auto disables = [&](const Expr* type) {
    return type != nullptr && type->kind != ExprKind::Decltype && dryRun(*type).type->name.starts_with(disabledType);
  };
  return disables(function.result) ||
         std::ranges::any_of(function.layout().parameters, [&](const TemplateParameter& parameter) {
           return disables(parameter.type != nullptr ? parameter.type : parameter.fallback);
         });
}

/// Tells apart what `entity` is under each set of template arguments in force.
Evaluator::Key Evaluator::keyOf(const void* entity, const Frame* frame) {
  Key key{reinterpret_cast<std::uintptr_t>(entity)};
  for (int steps = 0; frame != nullptr && steps < limits::nesting; ++steps, frame = frame->outer) {
    if (frame->layout == nullptr) continue;
    for (const TemplateParameter& parameter : frame->layout->parameters) {
      const Value& value = frame->slots[parameter.symbol->slot];
      key.push_back(reinterpret_cast<std::uintptr_t>(value.type));
      key.push_back(value.bits);
      key.push_back(value.unknown);
    }
  }
  return key;
}

/// Of an alias or variable that is a template. The specialization that fits with the fewest parameters wins.
Value Evaluator::instanceValue(const Symbol& symbol, const Expr& at) {
  Frame& general = instanceOf(*symbol.templateLayout, at);
  const Symbol* chosen = &symbol;
  Frame* frame = &general;
  for (const Symbol* special : symbol.specializations) {
    if (chosen != &symbol && special->layout->parameters.size() >= chosen->layout->parameters.size()) continue;
    const std::vector<Value> arguments = general.templateArguments();
    if (const ReasonId reason = unknownAmong(arguments)) return unknown(reason);
    Frame trial;
    trial.reset(*special->layout, general.outer);
    if (!matches(special->pattern, arguments, trial)) continue;
    chosen = special;
    frame = &instances_.try_emplace(keyOf(special, &general), std::move(trial)).first->second;
  }
  return slotIn(*frame, *chosen, at);
}

/// Why it cannot be told which specialization these are for; 0 if it can.
ReasonId Evaluator::unknownAmong(std::span<const Value> arguments) {
  for (const Value& argument : arguments) {
    const ReasonId reason = argument.role == Role::Type ? argument.type->unknown : argument.unknown;
    if (reason != 0 && argument.type->kind != TypeKind::Record) return reason;
  }
  return 0;
}

/// The frame of a struct, or of an alias or variable that is a template, with the arguments that `at` gives.
Frame& Evaluator::instanceOf(const Layout& layout, const Expr& at) {
  m_.threads.spend(10 + layout.slots / 4);
  Frame frame;
  frame.reset(layout, frameOf(layout.outer));
  bindTemplate(frame, templateArguments(at));
  completeTemplate(frame);
  checkTypeCount(instances_.size());
  Frame* outer = frame.outer;
  const auto [found, added] = instances_.try_emplace(keyOf(&layout, &frame), std::move(frame));
  if (added) m_.threads.spend(100 + 8 * layout.slots);
  // A struct inside a function sees the present call's constants.
  found->second.outer = outer;
  return found->second;
}

}  // namespace bankscope::script

#include "script/resolve/templates.h"

#include <algorithm>

namespace bankscope::script {

void Templates::bind(Frame& frame, std::span<const Value> given) {
  const auto& parameters = frame.descriptor->parameters;
  for (std::size_t at = 0; at < std::min(given.size(), parameters.size()); ++at) {
    if (given[at].type != nullptr) bindOne(frame, parameters[at], given[at]);
  }
}

void Templates::bindOne(Frame& frame, const TemplateParameter& parameter, Value value) {
  if (parameter.type == nullptr) {
    value = value.role == Role::Type ? Value::ofType(value.type, value.qualifiers())
                                     : Value::ofType(m_.types.unknownFor(reasonOr(value.unknown, untrackedReason)));
  } else if (value.role == Role::Type) {
    value = unknown(untrackedReason);
  } else if (const Type* type = evaluator_.typeIn(frame, *parameter.type).type;
             type->isArithmetic() ||
             (type->kind == TypeKind::Unknown && !parameter.type->isDeduced() && value.type->isArithmetic())) {
    value = m_.alu.convert(value, type);
  }
  frame.slots[parameter.symbol->slot] = value;
}

bool Templates::complete(Frame& frame) {
  bool whole = true;
  for (const TemplateParameter& parameter : frame.descriptor->parameters) {
    const Symbol& symbol = *parameter.symbol;
    if (frame.slots[symbol.slot].type != nullptr) continue;
    const Expr* usual = parameter.defaultArgument;
    whole &= usual != nullptr;
    if (usual == nullptr) {
      bindOne(frame, parameter, unknown(m_.reasons.because(Cause::TemplateParameter, TokenSpan::of(symbol.token))));
    } else {
      bindOne(frame, parameter, evaluator_.typeOrValueIn(frame, *usual));
    }
  }
  return whole;
}

Verdict Templates::isEnabled(const Function& function, Frame& frame) {
  Verdict verdict = function.testsExpression ? Verdict::Maybe : Verdict::Yes;
  const auto check = [&](const Expr* written) {
    // Only a member of a type, or an instance of a template, can turn out not to exist.
    if (written == nullptr || (written->core().kind != ExprKind::Scoped && !written->core().hasAngles)) return;
    const Value type = Value::ofType(evaluator_.dryRunIn(frame, written->core()));
    if (isIllFormed(type)) verdict = Verdict::No;
    if (type.type->kind == TypeKind::Unknown && written->isDependent()) verdict &= Verdict::Maybe;
  };
  check(function.result);
  for (const Variable* parameter : function.parameters) check(parameter->type);
  for (const TemplateParameter& parameter : function.descriptor().parameters) {
    check(parameter.type);
    const Value& argument = frame.slots[parameter.symbol->slot];
    if (isIllFormed(argument)) verdict = Verdict::No;
    if (parameter.defaultArgument != nullptr && sameArgument(argument, argument) == Verdict::Maybe)
      verdict &= Verdict::Maybe;
  }
  return verdict;
}

ReasonId Templates::illFormed(const Expr& at) {
  const std::string subject = fmt::format("'{}', which does not exist", m_.reporter.stream().textOf(at.span));
  // The same text may be unknown for other causes in other instances, so this reason stands at its last token.
  return *illFormed_.insert(m_.reasons.because(Cause::Untracked, {at.span.end - 1, at.span.end}, subject)).first;
}

bool Templates::isIllFormed(const Value& value) const {
  if (illFormed_.empty() || value.type == nullptr) return false;
  const Type* type = value.type;
  while (type->target != nullptr) type = type->target;
  return illFormed_.contains(value.unknown) || (type->kind == TypeKind::Unknown && illFormed_.contains(type->unknown));
}

InstanceKey instanceKeyOf(const void* declaration, const Frame* frame) {
  InstanceKey key{reinterpret_cast<std::uintptr_t>(declaration)};
  for (int hops = 0; frame != nullptr && hops < limits::nesting; ++hops, frame = frame->outer) {
    if (frame->descriptor == nullptr) continue;
    for (const TemplateParameter& parameter : frame->descriptor->parameters) {
      const Value& value = frame->slots[parameter.symbol->slot];
      key.push_back(reinterpret_cast<std::uintptr_t>(value.type));
      key.push_back(value.bits);
      key.push_back(std::uint64_t{value.unknown} * 4 + (value.isConst ? 2 : 0) + (value.isVolatile ? 1 : 0));
    }
  }
  return key;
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

}  // namespace bankscope::script

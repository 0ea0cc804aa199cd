#include "script/resolve/templates.h"

// Deduction walks a pattern and an actual type side by side, and binds each template parameter that it meets. The
// pattern `Tile<T, N>*` and the type `Tile<float, 8>*` give T = float and N = 8.

namespace bankscope::script {

struct Templates::Deduction {
  Frame& frame;
  /// A bit for each parameter that had its value before, and so is not deduced. Those past the 64th count as open.
  std::uint64_t given = 0;
  /// A call's argument may be of a struct that derives from the pattern's.
  bool forCall = false;
  bool fails = false;
  bool doubtful = false;
  /// A bit for each parameter that C++ may deduce where we cannot: through an alias, or from an unknown type.
  std::uint64_t hidden = 0;

  static std::uint64_t bitOf(std::size_t index) { return index < 64 ? std::uint64_t{1} << index : 0; }

  /// The open parameters that the pattern mentions.
  std::uint64_t openIn(const Expr& pattern) const {
    std::uint64_t open = 0;
    pattern.anyPart([&](const Expr& part) {
      if (const auto index = parameterNamedBy(part, *frame.descriptor)) open |= bitOf(*index) & ~given;
      return false;
    });
    return open;
  }

  /// The actual type does not have the pattern's shape. That matters only if something was to be deduced from it.
  void mismatch(const Expr& pattern, const Type& actual) {
    if (actual.kind == TypeKind::Unknown) {
      hidden |= openIn(pattern);
    } else {
      fails |= openIn(pattern) != 0 && (pattern.core().kind == ExprKind::Name &&
                                        (pattern.core().symbol == nullptr || !pattern.core().symbol->lazy));
    }
  }

  Verdict verdict() const {
    if (fails) return Verdict::No;
    if (doubtful) return Verdict::Maybe;
    const auto& parameters = frame.descriptor->parameters;
    for (std::size_t at = 0; at < parameters.size() && hidden != 0; ++at) {
      if ((hidden & bitOf(at)) != 0 && frame.slots[parameters[at].symbol->slot].type == nullptr) return Verdict::Maybe;
    }
    return Verdict::Yes;
  }
};

Verdict Templates::deduceFromCall(const Function& function, std::span<const Argument> arguments, Frame& frame) {
  Deduction deduction{.frame = frame, .forCall = true};
  const auto& generic = frame.descriptor->parameters;
  for (std::size_t at = 0; at < generic.size(); ++at)
    deduction.given |= frame.slots[generic[at].symbol->slot].type != nullptr ? Deduction::bitOf(at) : 0;
  for (std::size_t at = 0; at < std::min(arguments.size(), function.parameters.size()); ++at) {
    const Expr& pattern = *function.parameters[at]->type;
    const Value& argument = arguments[at].value;
    if (arguments[at].isList()) {
      if (pattern.kind != ExprKind::Name || pattern.hasAngles) deduction.hidden |= deduction.openIn(pattern);
    } else if (pattern.kind != ExprKind::ReferenceTo) {
      const Type* type = m_.types.decayed(argument.type, argument.qualifiers());
      // A parameter `T a[]` is a pointer.
      const bool decays = pattern.kind == ExprKind::ArrayOf && type->isPointer();
      deduce(decays ? *pattern.left : pattern,
             decays ? Value::ofType(type->target, type->pointee) : Value::ofType(type), deduction);
    } else {
      // For an lvalue, the T of `T&&` is itself a reference.
      const bool forwards = pattern.rvalue && !pattern.left->constant && argument.isLvalue() &&
                            argument.type->kind != TypeKind::Unknown &&
                            parameterNamedBy(*pattern.left, *frame.descriptor);
      deduce(*pattern.left,
             forwards ? Value::ofType(m_.types.referenceTo(argument.type, argument.qualifiers()))
                      : Value::ofType(argument.type, argument.qualifiers()),
             deduction);
    }
  }
  return deduction.verdict();
}

void Templates::deduce(const Expr& pattern, Value actual, Deduction& deduction) {
  const auto level = m_.deeper();
  // A reference has no qualifiers, so `const T` does not fit one.
  deduction.fails |= (pattern.constant || pattern.kind == ExprKind::Volatile) &&
                     actual.type->kind == TypeKind::Reference && deduction.openIn(pattern) != 0;
  if (pattern.constant) actual.isConst = false;
  if (pattern.kind == ExprKind::Volatile) {
    actual.isVolatile = false;
    deduce(*pattern.left, std::move(actual), deduction);
  } else if (const auto index = parameterNamedBy(pattern, *deduction.frame.descriptor)) {
    // C++ deduces a value only for a parameter of its very type, but compilers do not always hold to that.
    const Expr* declared = deduction.frame.descriptor->parameters[*index].type;
    const bool isConverted = declared != nullptr && !declared->isDeduced() && actual.type->isIntegral() &&
                             (deduction.given & Deduction::bitOf(*index)) == 0 &&
                             sameType(evaluator_.typeIn(deduction.frame, *declared).type, actual.type) == Verdict::No;
    deduction.doubtful |= isConverted;
    // g++ may convert the value that it has deduced elsewhere, so a different one here rules nothing out.
    const bool failed = deduction.fails;
    deduceParameter(*index, actual, deduction);
    if (isConverted) deduction.fails = failed;
  } else if (&pattern.core() != &pattern) {
    deduceThrough(pattern, actual, deduction);
  } else if (pattern.kind == ExprKind::Name && pattern.symbol != nullptr && pattern.symbol->record != nullptr) {
    if (!pattern.items.empty()) deduceFromInstance(pattern, *actual.type, deduction);
  } else if (!pattern.items.empty()) {
    deduction.hidden |= deduction.openIn(pattern);
  }
}

void Templates::deduceParameter(std::size_t index, const Value& actual, Deduction& deduction) {
  if ((deduction.given & Deduction::bitOf(index)) != 0) return;
  const Value& slot = deduction.frame.slots[deduction.frame.descriptor->parameters[index].symbol->slot];
  // A known type tells more than an unknown one, and in a valid program both are the same.
  if (slot.type != nullptr && (slot.type->kind != TypeKind::Unknown || actual.type->kind == TypeKind::Unknown)) {
    deduction.fails |= sameArgument(slot, actual) == Verdict::No;
  } else {
    bindOne(deduction.frame, deduction.frame.descriptor->parameters[index], actual);
  }
}

/// Deduces through a pointer, a reference or an array. An array also gives its extent, as `T (&)[N]` needs.
void Templates::deduceThrough(const Expr& pattern, const Value& actual, Deduction& deduction) {
  const Type& type = *actual.type;
  if (type.kind == TypeKind::Unknown) {
    deduce(*pattern.left, actual, deduction);
    if (pattern.right != nullptr) deduce(*pattern.right, unknown(type.unknown), deduction);
  } else if (pattern.kind == ExprKind::ArrayOf && type.kind == TypeKind::Array) {
    deduce(*pattern.left, Value::ofType(type.target, actual.qualifiers()), deduction);
    const bool isUnknown = type.extent == 0 && type.unknown != 0;
    if (const auto index =
            pattern.right != nullptr ? parameterNamedBy(*pattern.right, *deduction.frame.descriptor) : std::nullopt)
      deduceParameter(*index, isUnknown ? unknown(type.unknown) : Value::constant(m_.types.sizeType, type.extent),
                      deduction);
  } else if ((pattern.kind == ExprKind::PointerTo && type.isPointer() && &type != m_.types.nullPointerType) ||
             (pattern.kind == ExprKind::ReferenceTo && type.kind == TypeKind::Reference)) {
    deduce(*pattern.left, Value::ofType(type.target, type.pointee), deduction);
  } else if (type.kind == TypeKind::Closure) {
    // A function is a closure here, and the type of a pointer to a function is not modelled.
    deduction.hidden |= deduction.openIn(pattern);
  } else {
    deduction.mismatch(pattern, type);
  }
}

void Templates::deduceFromInstance(const Expr& pattern, const Type& type, Deduction& deduction) {
  const auto isInstance = [&](const Type* each) {
    return each->frame != nullptr && each->frame->primary == pattern.symbol->record;
  };
  const Type* instance = &type;
  while (deduction.forCall && !isInstance(instance) && instance->base != nullptr) instance = instance->base;
  if (!isInstance(instance)) {
    const bool hasUnknownBase = instance->record != nullptr && instance->record->base != nullptr && deduction.forCall;
    deduction.mismatch(pattern, hasUnknownBase ? *m_.types.unknownFor(untrackedReason) : type);
    return;
  }
  const Scoped exactly(deduction.forCall, false);
  const std::vector<Value>& arguments = instance->frame->arguments;
  for (std::size_t at = 0; at < std::min(arguments.size(), pattern.items.size()); ++at)
    deduce(*pattern.items[at], arguments[at], deduction);
}

/// Whether a specialization, declared with `pattern` in its angle brackets, applies to the arguments of `general`. It
/// also binds the specialization's own parameters in `trial`: matching `<T*>` with `<int*>` gives T = int.
Verdict Templates::matches(std::span<const Expr* const> pattern, const Frame& general, Frame& trial) {
  const std::vector<Value> arguments = general.templateArguments();
  if (pattern.size() > arguments.size()) return Verdict::No;
  Deduction deduction{.frame = trial};
  for (std::size_t at = 0; at < pattern.size(); ++at) deduce(*pattern[at], arguments[at], deduction);
  if (deduction.verdict() != Verdict::Yes) return deduction.verdict();
  if (!complete(trial)) return Verdict::No;
  Verdict verdict = Verdict::Yes;
  for (std::size_t at = 0; at < pattern.size() && verdict != Verdict::No; ++at) {
    const Value wanted = evaluator_.typeOrValueIn(trial, *pattern[at]);
    // A parameter that stands alone was given this very argument, so it fits even if that is unknown.
    const bool isDeduced = parameterNamedBy(*pattern[at], *trial.descriptor) && !pattern[at]->constant &&
                           std::ranges::count(pattern, pattern[at]->symbol, &Expr::symbol) == 1 &&
                           wanted.type == arguments[at].type && wanted.unknown == arguments[at].unknown;
    const Expr* declared = general.descriptor->parameters[at].type;
    const bool typeMatters = declared != nullptr && declared->isDeduced();
    if (isIllFormed(wanted)) return Verdict::No;
    if (typeMatters) verdict &= sameType(wanted.type, arguments[at].type);
    if (!isDeduced || sameArgument(wanted, arguments[at]) == Verdict::No)
      verdict &= sameArgument(wanted, arguments[at]);
  }
  return verdict;
}

}  // namespace bankscope::script

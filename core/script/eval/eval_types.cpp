#include <fmt/format.h>

#include "script/eval/evaluator.h"

// Types. They are expressions like any other, and a struct is laid out when it is first used with some template
// arguments.

namespace bankscope::script {
namespace {

constexpr std::uint64_t widestAlignment = 4096;

std::string nameWith(std::string_view name, std::span<const Value> arguments) {
  constexpr std::size_t longest = 80;
  std::string text(name.empty() ? "struct" : name);
  for (const Value& argument : arguments) {
    text += &argument == arguments.data() ? "<" : ", ";
    text += argument.role == Role::Type ? argument.type->name : std::to_string(argument.signedAt(0));
  }
  if (text.size() > longest) text = fmt::format("{:.{}}...", text, longest);
  return arguments.empty() ? text : text + ">";
}

}  // namespace

Value Evaluator::derivedType(const Expr& expr) {
  TypeTable& types = m_.types;
  if (expr.kind == ExprKind::BuiltinType) {
    const Type*& type = memoOf(expr).type;
    if (type == nullptr) type = types.builtin(expr.text);
    return Value::ofType(type);
  }
  if (expr.kind == ExprKind::Auto) return Value::ofType(types.unknownFor(untrackedReason));
  if (expr.kind == ExprKind::EnumType) return symbolValue(*expr.symbol, expr);
  if (expr.kind == ExprKind::Decltype) return declaredTypeOf(*expr.left);

  Value inner = typeValueOf(*expr.left);
  const bool isReference = inner.type->kind == TypeKind::Reference;
  const bool isIllFormed = expr.kind == ExprKind::PointerTo
                               ? isReference
                               : expr.kind == ExprKind::ReferenceTo && inner.type == types.voidType;
  if (isIllFormed) return Value::ofType(types.unknownFor(templates_.illFormed(expr)));
  if (expr.kind == ExprKind::PointerTo) return Value::ofType(types.pointerTo(inner.type, inner.qualifiers()));
  if (expr.kind == ExprKind::ReferenceTo) {
    // A reference to a reference collapses, and is `&&` only if both are.
    return Value::ofType(
        isReference ? types.referenceTo(inner.type->target, inner.type->pointee, expr.rvalue && inner.type->isRvalue)
                    : types.referenceTo(inner.type, inner.qualifiers(), expr.rvalue));
  }
  if (expr.kind == ExprKind::Volatile) {
    inner.isVolatile = !isReference;
    return inner;
  }
  ReasonId reason = 0;
  const std::uint64_t extent = expr.right != nullptr ? constantOf(*expr.right, reason).value_or(0) : 0;
  if (static_cast<std::int64_t>(extent) < 0) {
    m_.reporter.report(DiagnosticCode::OutOfBounds, expr.right->span,
                       fmt::format("this array's size is {}", static_cast<std::int64_t>(extent)));
    reason = faultReason;
  }
  inner.type = types.arrayOf(isReference ? inner.type->target : inner.type, reason != 0 ? 0 : extent, reason);
  return inner;
}

/// Evaluates `decltype(operand)`. A name gives the type that it is declared with, and any other lvalue a reference.
Value Evaluator::declaredTypeOf(const Expr& operand) {
  const Scoped none(m_.threads.active, {});
  const Value value = placeOf(operand);
  const bool isName = !operand.bracketed && (operand.kind == ExprKind::Name || operand.kind == ExprKind::Scoped ||
                                             operand.kind == ExprKind::Member);
  const auto reference = [&](bool isRvalue) {
    return Value::ofType(m_.types.referenceTo(value.type, value.qualifiers(), isRvalue));
  };
  if (value.type->kind == TypeKind::Unknown) return Value::ofType(value.type);
  if (!isName) {
    if (value.isLvalue() || value.category == Category::Expiring) return reference(!value.isLvalue());
    return Value::ofType(value.type, value.isPlace() ? value.qualifiers() : Qualifiers{});
  }
  // A field does not take on the qualifiers of its object.
  const bool isField = operand.symbol != nullptr && operand.symbol->kind == Symbol::Kind::Field;
  const Type* owner = operand.kind == ExprKind::Member ? placeOf(*operand.left).type : nullptr;
  if (isField || (operand.kind == ExprKind::Scoped && value.isPlace())) owner = frame_->self.type;
  if (const Member field = owner != nullptr ? owner->memberNamed(operand.text) : Member{}; field.type != nullptr)
    return Value::ofType(field.type, field.qualifiers);
  if (value.binding != Binding::Object) return reference(value.binding == Binding::RvalueReference);
  return Value::ofType(value.type, value.qualifiers());
}

/// Evaluates an expression that should be a type. Anything else gives an unknown type.
Value Evaluator::typeValueOf(const Expr& expr) {
  if (expr.kind == ExprKind::Name && expr.symbol == nullptr)
    return Value::ofType(undeclared(expr, Cause::UndeclaredType).type, {.isConst = expr.constant});
  Value value = evaluate(expr);
  if (value.role == Role::Type) return value;
  if (value.type->unknown != 0) return Value::ofType(value.type, {.isConst = expr.constant});
  return Value::ofType(m_.types.unknownFor(m_.reasons.because(Cause::Library, expr.span)));
}

/// The alignment that an `alignas` asks for, or 1 if `expr` is null. If it is unknown, the result is 1 and `reason` is
/// set.
std::uint32_t Evaluator::alignmentOf(const Expr* expr, ReasonId& reason) {
  if (expr == nullptr) return 1;
  if (expr->kind == ExprKind::Comma) {
    const auto level = m_.deeper();
    return std::max(alignmentOf(expr->left, reason), alignmentOf(expr->right, reason));
  }
  const Value value = dryRun(*expr);
  if (value.role == Role::Type) reason = reasonOr(reason, value.type->unknown);
  const std::uint64_t wanted = value.role == Role::Type ? value.type->alignment : constantOf(*expr, reason).value_or(1);
  return std::has_single_bit(wanted) ? static_cast<std::uint32_t>(std::min(wanted, widestAlignment)) : 1;
}

Value Evaluator::recordType(const Record& primary, const Expr& at) {
  const FrameDescriptor& descriptor = *primary.scope->descriptor;
  if (!at.hasAngles && !descriptor.parameters.empty()) {
    // Inside a struct template, its name without arguments means the current instance.
    for (const Frame* frame = frame_; frame != nullptr; frame = frame->outer) {
      for (const Frame* part = frame; part != nullptr; part = part->base) {
        if (part->primary == &primary && part->type != nullptr) return Value::ofType(part->type);
      }
    }
    return unknown(
        m_.unmodelled(at, fmt::format("the template arguments of '{}', which are not written", primary.name)));
  }
  const std::vector<Value> arguments = templateArguments(at);
  for (const Value& argument : arguments) {
    if (templates_.isIllFormed(argument))
      return unknown(argument.role == Role::Type ? argument.type->unknown : argument.unknown);
  }
  Frame& frame = instanceOf(descriptor, arguments);
  if (frame.type != nullptr) return Value::ofType(frame.type);

  Type& type = m_.types.add({.kind = TypeKind::Record, .unknown = m_.reasons.because(Cause::Library, at.span)});
  frame.type = &type;
  frame.primary = &primary;
  frame.arguments = frame.templateArguments();
  type.name = nameWith(primary.name, frame.arguments);
  type.frame = &frame;
  type.record = &primary;
  if (!primary.specializations.empty() && !templates_.specializeRecord(type, at)) return Value::ofType(&type);
  const Scoped inside(frame_, type.frame);
  const Scoped everyone(m_.threads.active, m_.threads.all());
  const Scoped testing(testingSignature_, false);
  if (type.record->readable) layOut(type, at);
  return Value::ofType(&type);
}

void Evaluator::layOut(Type& type, const Expr& at) {
  const Record& record = *type.record;
  std::vector<Member> members;
  if (record.base != nullptr) {
    const Type* base = typeOf(*record.base);
    // A struct that is still being laid out cannot be a base.
    if (base->kind == TypeKind::Record && base->unknown == 0) {
      type.base = base;
      type.frame->base = base->frame;
    }
    members.push_back({.type = base});
  }
  for (const Variable* field : record.fields) {
    const Value declared = typeValueOf(*field->type);
    members.push_back(
        {.name = field->name, .type = declared.type, .declaration = field, .qualifiers = declared.qualifiers()});
  }
  ReasonId reason = 0;
  bool isSure = true;
  for (Member& member : members) {
    if (member.type->unknown != 0) member.type = m_.types.unknownFor(member.type->unknown);
    member.alignment = record.packing != 0 ? std::min(member.type->alignment, record.packing) : member.type->alignment;
    const std::uint32_t asked =
        member.declaration != nullptr ? alignmentOf(member.declaration->alignment, reason) : member.type->alignment;
    // `#pragma pack` overrides what a base or an `alignas` asks for, and the attribute `packed` does not.
    isSure &= record.packing == 0 || asked <= record.packing;
    // The attribute also passes over a member that C could not declare.
    isSure &= member.alignment == member.type->alignment ||
              (member.type->isPlain && member.type->kind != TypeKind::Reference);
    member.alignment = std::max(member.alignment, asked);
  }
  type.alignment = alignmentOf(record.alignment, reason);
  type.unknown = reason;
  type.isUnion = record.isUnion;
  type.isPlain = record.plain;
  type.layOut(std::move(members));
  checkTypeDepth(type);
  if (type.unknown == 0 && !(isSure && type.isLaidOutSurely()))
    type.doubt = m_.unmodelled(at, fmt::format("how nvcc lays out '{}'", type.name));
  if (type.base != nullptr && !record.dependentBase && inheritsOuterName(type))
    type.giveUp(m_.unmodelled(at, fmt::format("a name in '{}' that one of its bases declares too", type.name)));
}

/// The parser binds the names in a struct before its base is known. This tells whether the base turns out to declare
/// one that was bound to something else, or to be a specialization that lacks one of its template's names.
bool Evaluator::inheritsOuterName(const Type& type) {
  m_.threads.spend(std::ssize(type.record->outerNames));
  return std::ranges::any_of(type.record->outerNames, [&](const Expr* use) {
    if (use->symbol == nullptr || type.record->scope->names.contains(use->text)) return false;
    const Symbol* inherited = memberSymbol(type.base, use->text).first;
    const auto isItsTemplate = [&](const Scope* scope) {
      const auto found = scope->names.find(use->text);
      return found != scope->names.end() && found->second == use->symbol && scope->record != nullptr &&
             !scope->descriptor->parameters.empty();
    };
    return inherited != nullptr ? inherited != use->symbol
                                : std::ranges::any_of(type.record->scope->borrowed, isItsTemplate);
  });
}

}  // namespace bankscope::script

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

/// Whether `decltype` of this expression is a reference type.
bool isLvalue(const Expr& expr, const Value& value) {
  if (!value.isPlace() || value.type->unknown != 0) return false;
  if (expr.kind == ExprKind::Subscript || expr.kind == ExprKind::Dereference) return true;
  // A struct that is returned by value is a place too, but in local memory.
  if (expr.kind == ExprKind::Call) return !value.target.isLocal();
  return expr.symbol != nullptr && expr.symbol->variable != nullptr &&
         expr.symbol->variable->type->kind == ExprKind::ReferenceTo;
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
  if (expr.kind == ExprKind::Decltype) {
    const Value operand = dryRun(*expr.left);
    return Value::ofType(isLvalue(*expr.left, operand) ? types.referenceTo(operand.type, operand.isVolatile)
                                                       : operand.type);
  }

  Value inner = typeValueOf(*expr.left);
  const bool isReference = inner.type->kind == TypeKind::Reference;
  if (expr.kind == ExprKind::PointerTo) return Value::ofType(types.pointerTo(inner.type, inner.isVolatile));
  if (expr.kind == ExprKind::ReferenceTo)
    return isReference ? inner : Value::ofType(types.referenceTo(inner.type, inner.isVolatile));
  if (expr.kind == ExprKind::Volatile) {
    inner.isVolatile = true;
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

/// Evaluates an expression that should be a type. Anything else gives an unknown type.
Value Evaluator::typeValueOf(const Expr& expr) {
  if (expr.kind == ExprKind::Name && expr.symbol == nullptr)
    return Value::ofType(undeclared(expr, Cause::UndeclaredType).type);
  Value value = evaluate(expr);
  if (value.role == Role::Type) return value;
  return Value::ofType(value.type->unknown != 0 ? value.type
                                                : m_.types.unknownFor(m_.reasons.because(Cause::Library, expr.span)));
}

/// The alignment that an `alignas` asks for, or 1 if `expr` is null. If it is unknown, the result is 1 and `reason` is
/// set.
std::uint32_t Evaluator::alignmentOf(const Expr* expr, ReasonId& reason) {
  if (expr == nullptr) return 1;
  const Value value = dryRun(*expr);
  if (value.role == Role::Type) reason = reasonOr(reason, value.type->unknown);
  const std::uint64_t wanted = value.role == Role::Type ? value.type->alignment : constantOf(*expr, reason).value_or(1);
  return std::has_single_bit(wanted) ? static_cast<std::uint32_t>(std::min(wanted, widestAlignment)) : 1;
}

const Type* Evaluator::recordType(const Record& primary, const Expr& at) {
  const FrameDescriptor& descriptor = *primary.scope->descriptor;
  // Inside a struct template, its name without arguments means the current instance.
  const Frame* own = at.items.empty() && !descriptor.parameters.empty() ? frameOf(&descriptor) : nullptr;
  Frame& frame = own != nullptr && own->type != nullptr ? *own->type->frame : instanceOf(descriptor, at);
  if (frame.type != nullptr) return frame.type;

  Type& type = m_.types.add({.kind = TypeKind::Record, .unknown = m_.reasons.because(Cause::Library, at.span)});
  frame.type = &type;
  frame.primary = &primary;
  frame.arguments = frame.templateArguments();
  type.name = nameWith(primary.name, frame.arguments);
  type.frame = &frame;
  type.record = &primary;
  if (!primary.specializations.empty() && !templates_.specializeRecord(type)) return &type;
  const Scoped inside(frame_, type.frame);
  const Scoped everyone(m_.threads.active, m_.threads.all());
  if (type.record->readable) layOut(type);
  return &type;
}

void Evaluator::layOut(Type& type) {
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
  for (const Variable* field : record.fields)
    members.push_back({.name = field->name, .type = typeOf(*field->type), .declaration = field});
  ReasonId reason = 0;
  for (Member& member : members) {
    if (member.type->unknown != 0) member.type = m_.types.unknownFor(member.type->unknown);
    member.alignment = record.packing != 0 ? std::min(member.type->alignment, record.packing) : member.type->alignment;
    if (member.declaration != nullptr)
      member.alignment = std::max(member.alignment, alignmentOf(member.declaration->alignment, reason));
  }
  type.alignment = alignmentOf(record.alignment, reason);
  type.unknown = reason;
  type.isUnion = record.isUnion;
  type.layOut(std::move(members));
  checkTypeDepth(type);
}

}  // namespace bankscope::script

#include <fmt/format.h>

#include "script/eval/evaluator.h"

namespace bankscope::script {

Value Evaluator::partOf(const Value& place, const Type* type, std::uint64_t offset) {
  Value part = offset == 0 ? place : m_.alu.advanced(place, offset);
  part.type = type;
  return part;
}

Value Evaluator::member(const Value& object, std::string_view name, const Expr& at) {
  Memo& memo = memoOf(at);
  if (std::exchange(memo.type, object.type) != object.type) memo.member = object.type->memberNamed(name);
  if (memo.member.type != nullptr && object.isPlace() && object.type->unknown == 0) {
    Value part = partOf(object, memo.member.type, memo.member.offset);
    return part.type->kind == TypeKind::Reference ? dereference(part, at) : part;
  }
  if (const auto [symbol, holder] = memberSymbol(object.type, name);
      symbol != nullptr && symbol->kind == Symbol::Kind::Variable) {
    return slotIn(*holder->frame, *symbol, at);
  }
  ReasonId reason = object.role == Role::Value && object.unknown != 0 ? object.unknown : object.type->unknown;
  if (reason == 0) {
    const Cause cause = program_.skippedNames.contains(name) || object.type->kind != TypeKind::Record
                            ? Cause::Library
                            : Cause::UndeclaredName;
    reason = m_.reporter.because(cause, at.span, fmt::format("{}::{}", object.type->name, name));
  }
  Value result = unknown(reason, object.target);
  result.alike = object.isAlike() && !object.target.isLocal();
  if (object.isPlace() && !object.target.isLocal()) result.role = Role::Place;
  // An object of an unknown type may have been given a pointer to shared memory.
  if (object.target.isLocal()) result.target = m_.memory.peek(object, 0, result.type, at).target;
  return result;
}

Value Evaluator::addressOf(const Expr& operand) {
  const Value place = placeOf(operand);
  return place.type->kind == TypeKind::Closure ? place : m_.memory.addressOf(referenceTo(nullptr, {place, &operand}));
}

/// A reference's own place leads on like a pointer.
Value Evaluator::dereference(const Value& operand, const Expr& at) {
  if (operand.type->kind == TypeKind::Closure) return operand;
  if (operand.role != Role::Type && operand.type->kind == TypeKind::Record) {
    const std::array self{Argument{operand, &at}};
    if (auto result = callOperator("*", self, at)) return *result;
    if (auto result = callOperator("->", self, at)) return dereference(*result, at);
  }
  const Expr& source = at.left != nullptr ? *at.left : at;
  Value pointer = loaded(operand, source);
  if (pointer.isPlace()) pointer = converted(std::move(pointer), nullptr, at);
  if (pointer.type->isPointer() || pointer.type->kind == TypeKind::Reference)
    return Memory::pointee(std::move(pointer));
  // All that is undeclared is in global memory.
  const bool shared = pointer.target.isShared();
  Value place = unknown(
      shared ? std::max(pointer.unknown, Reporter::untracked) : m_.reporter.because(Cause::GlobalMemory, at.span),
      shared ? pointer.target : ObjectId{});
  place.role = Role::Place;
  place.alike = true;
  return place;
}

Value Evaluator::subscript(const Expr& expr) {
  const Value base = evaluate(*expr.left);
  const bool isArray = base.isPlace() && base.type->kind == TypeKind::Array;
  if (base.isPlace() && base.type->kind == TypeKind::Record && methodsOf(base, "[]")) {
    const std::array operands{Argument{base, expr.left}, argumentFrom(*expr.right)};
    return callOperator("[]", operands, expr).value_or(unknown(Reporter::untracked));
  }
  // A row of an undeclared array is no load.
  const bool isRow = base.isPlace() && base.type->kind == TypeKind::Unknown && !base.target.isLocal();
  Value first = isArray || isRow ? base : dereference(base, expr);
  if (isArray) first.type = base.type->target;

  Value index = valueOf(*expr.right);
  if (!index.type->isIntegral() && !index.isWhollyUnknown()) index = integerIndex(std::move(index), *expr.right);
  if (first.type->unknown != 0) {
    if (!first.target.isShared() && !first.target.isLocal()) noteUndeclaredArray(expr, index);
    Value offset = Value::unknownOf(index.type, index.isWhollyUnknown() ? index.unknown : first.type->unknown);
    offset.alike = index.isAlike();
    return m_.alu.advanced(first, offset, 0);
  }
  Value element = m_.alu.advanced(first, index, static_cast<std::int64_t>(first.type->size));
  if (!isArray && (index.column || index.bits != 0)) element.fault = 0;
  if (isArray && element.fault == 0 && base.target.isShared())
    element.fault = m_.memory.issuer.checkSubscript(base, index, expr);
  return element;
}

Value Evaluator::integerIndex(Value index, const Expr& at) {
  if (index.type->kind == TypeKind::Real && m_.threads.active.any()) {
    throw Fatal(DiagnosticCode::Syntax, fmt::format("an index must be an integer, and this is a {}", index.type->name),
                m_.reporter.stream().rangeOf(at.span));
  }
  return converted(std::move(index), m_.types.longLongType, at);
}

void Evaluator::noteUndeclaredArray(const Expr& expr, const Value& index) {
  constexpr std::size_t mostNoted = 8;
  std::size_t dimension = 0;
  const Expr* name = expr.left;
  for (; name->kind == ExprKind::Subscript; name = name->left) ++dimension;
  if (name->kind != ExprKind::Name || name->symbol != nullptr || m_.recorder.clock() != 0 || m_.threads.active.none() ||
      isHost())
    return;
  auto found =
      std::ranges::find(undeclaredArrays_, name->text, [](const UndeclaredArray& each) { return each.name->text; });
  if (found == undeclaredArrays_.end()) {
    if (undeclaredArrays_.size() == mostNoted) return;
    found = undeclaredArrays_.insert(found, {name});
  }
  found->extents.resize(std::max(found->extents.size(), dimension + 1));
  m_.threads.spendEachWarp(3);
  std::int64_t& largest = found->extents[dimension];
  (m_.threads.active - index.unknownAmong(m_.threads.active)).forEach([&](int thread) {
    largest = std::max(largest, std::min(index.signedAt(thread), addressLimit) + 1);
  });
}

/// Switches off the threads that choose a `_`.
Value Evaluator::table(const Expr& expr) {
  const Type* type = m_.types.longLongType;
  const Value choice = converted(valueOf(*expr.right), type, *expr.right);
  std::vector<Value> entries;
  entries.reserve(expr.items.size());
  for (const Expr* item : expr.items)
    entries.push_back(item != nullptr ? integerIndex(valueOf(*item), *item) : Value{});
  ThreadMask gaps;
  ThreadMask outside;
  ReasonId reason = choice.unknown;
  Value result = m_.alu.gather(type, Reporter::fault, [&](int thread) -> std::optional<std::uint64_t> {
    if (!choice.isKnownAt(thread)) return std::nullopt;
    if (choice.at(thread) >= entries.size()) {
      outside.add(thread);
      return std::nullopt;
    }
    const Value& entry = entries[choice.at(thread)];
    if (entry.type == nullptr) gaps.add(thread);
    if (!entry.isKnownAt(thread)) reason = entry.unknown;
    return entry.isKnownAt(thread) ? std::optional(entry.at(thread)) : std::nullopt;
  });
  if (result.unknown != 0 && reason != 0) result.unknown = reason;
  m_.threads.active -= gaps;
  if (outside.any() && m_.reporter.isNew(DiagnosticCode::OutOfBounds, expr.span)) {
    m_.reporter.report(DiagnosticCode::OutOfBounds, expr.span,
                       fmt::format("this table has {} {}, and the one asked for in {} is number {}, counting from 0; "
                                   "write _ for a lane that is switched off",
                                   entries.size(), entries.size() == 1 ? "entry" : "entries",
                                   m_.threads.nameOf(outside), choice.signedAt(outside.first())));
  }
  return result;
}

}  // namespace bankscope::script

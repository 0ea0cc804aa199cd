#include "script/resolve/verdict.h"

#include "script/machine/frame.h"

namespace bankscope::script {

Verdict sameType(const Type* a, const Type* b) {
  if (a->kind == TypeKind::Unknown || b->kind == TypeKind::Unknown) return Verdict::Maybe;
  if (a == b) return Verdict::Yes;
  if (a->kind != b->kind) return Verdict::No;
  if (a->target != nullptr) {
    const bool unknownExtent =
        a->kind == TypeKind::Array && ((a->extent == 0 && a->unknown != 0) || (b->extent == 0 && b->unknown != 0));
    const bool alike =
        a->pointee == b->pointee && a->isRvalue == b->isRvalue && (a->extent == b->extent || unknownExtent);
    // Equal parts would have made them one type, so the parts are at best unknown.
    return verdictOf(alike && (a->target != b->target || unknownExtent)) & Verdict::Maybe &
           sameType(a->target, b->target);
  }
  if (a->record == nullptr || b->record == nullptr || a->frame->primary != b->frame->primary) return Verdict::No;
  const auto& left = a->frame->arguments;
  const auto& right = b->frame->arguments;
  // Two instances of one template differ in some argument. If that is known, it settles the question.
  const auto differ = std::ranges::mismatch(left, right, [](const Value& x, const Value& y) {
    return x.type == y.type && x.bits == y.bits && x.qualifiers() == y.qualifiers();
  });
  if (differ.in1 == left.end()) return Verdict::No;
  return Verdict::Maybe & sameArgument(*differ.in1, *differ.in2);
}

Verdict sameArgument(const Value& a, const Value& b) {
  if (a.type->kind == TypeKind::Unknown || b.type->kind == TypeKind::Unknown) return Verdict::Maybe;
  if (a.role == Role::Type || b.role == Role::Type)
    return verdictOf(a.role == b.role && a.qualifiers() == b.qualifiers()) & sameType(a.type, b.type);
  if (!a.isUniform() || !b.isUniform()) return Verdict::Maybe;
  return verdictOf(a.bits == b.bits && (a.type == b.type || a.type->kind != TypeKind::Closure));
}

}  // namespace bankscope::script

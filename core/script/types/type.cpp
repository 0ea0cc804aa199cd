#include "script/types/type.h"

#include <algorithm>

#include "model/rounding.h"
#include "script/syntax/ast.h"

namespace bankscope::script {
namespace {

const Type& elementOf(const Type* type) { return type->kind == TypeKind::Array ? elementOf(type->target) : *type; }

/// Whether an object of the type has the empty struct `empty`, or one of its bases, at its start.
bool startsWith(const Type& type, const Type& empty) {
  const Type& element = elementOf(&type);
  // A union may have an empty struct anywhere among its members.
  if (element.isUnion || empty.derivesFrom(&element)) return true;
  return std::ranges::any_of(element.members, [&](const Member& member) {
    return member.offset == 0 && member.type->isAggregate() && startsWith(*member.type, empty);
  });
}

/// The bytes up to the end of its last member, without the padding after that.
std::uint64_t usedBytes(const Type& type) {
  if (type.stored.empty()) return 0;
  const Member& last = type.stored.back();
  return last.offset + (last.type == type.base && !last.type->isPlain ? usedBytes(*last.type) : last.type->size);
}

}  // namespace

bool Type::isEmpty() const { return kind == TypeKind::Record && unknown == 0 && stored.empty(); }

bool Type::copiesItself() const { return record != nullptr && record->copiesItself; }

bool Type::assignsItself() const { return record != nullptr && record->assignsItself; }

bool Type::isLaidOutSurely() const {
  if (base == nullptr || members.size() < 2) return true;
  const Member& first = members[1];
  if (!base->isEmpty() && !base->isPlain && roundedUp(usedBytes(*base), first.alignment) < first.offset) return false;
  return !base->isEmpty() || !startsWith(*first.type, *base);
}

Member Type::memberNamed(std::string_view word) const {
  if (const auto found = std::ranges::find(members, word, &Member::name); found != members.end()) return *found;
  for (const Member& member : members) {
    Member inner = member.name.empty() ? member.type->memberNamed(word) : Member{};
    inner.offset += member.offset;
    if (inner.type != nullptr) return inner;
  }
  return {};
}

Leaf Type::leafAt(std::uint64_t byte) const {
  Leaf leaf{this};
  while (leaf.type->unknown == 0) {
    const Type& outer = *leaf.type;
    const std::uint64_t within = byte - leaf.offset;
    if (within >= outer.size) return {};
    if (!outer.isAggregate()) return leaf;
    if (outer.kind == TypeKind::Array) {
      const std::uint64_t index = static_cast<std::uint32_t>(within) / static_cast<std::uint32_t>(outer.target->size);
      leaf = {outer.target, leaf.offset + index * outer.target->size, leaf.index + index * outer.target->scalars};
      continue;
    }
    const auto after = std::ranges::upper_bound(outer.stored, within, {}, &Member::offset);
    if (after == outer.stored.begin()) return {};
    const Member& member = *std::prev(after);
    leaf = {member.type, leaf.offset + member.offset, leaf.index + member.firstScalar};
  }
  return {};
}

void Type::layOut(std::vector<Member> fields) {
  members = std::move(fields);
  std::uint64_t end = 0;
  scalars = 0;
  for (Member& member : members) {
    const Type& type = *member.type;
    if (unknown == 0) unknown = type.unknown;
    alignment = std::max(alignment, member.alignment);
    depth = std::max(depth, type.depth + 1);
    member.offset = isUnion ? 0 : roundedUp(end, member.alignment);
    const Type& element = elementOf(&type);
    isPlain &= element.isPlain && element.kind != TypeKind::Reference;
    hasPartThatCopies |= element.copiesItself() || element.hasPartThatCopies;
    hasPartThatAssigns |= element.assignsItself() || element.hasPartThatAssigns;
    doubt = reasonOr(doubt, type.doubt);
    const bool emptyBase = &type == base && &member == members.data() && type.isEmpty();
    if (emptyBase || (isUnion && type.size <= end)) continue;
    if (isUnion) stored.clear();
    member.firstScalar = isUnion ? 0 : scalars;
    stored.push_back(member);
    scalars = std::min(member.firstScalar + type.scalars, largestSize);
    end = std::min(member.offset + type.size, largestSize);
  }
  size = unknown != 0 ? 0 : roundedUp(std::max<std::uint64_t>(end, 1), alignment);
  if (unknown != 0) scalars = 1;
}

}  // namespace bankscope::script

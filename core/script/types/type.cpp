#include "script/types/type.h"

#include <algorithm>

#include "model/rounding.h"

namespace bankscope::script {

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
    const bool emptyBase = &type == base && type.scalars == 0;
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

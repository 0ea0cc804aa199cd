#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bankscope::script {

struct Frame;
struct Function;
struct Record;
struct Type;
struct Variable;

/// Why a value or a size is unknown: an index among the run's `Reasons`. 0 where it is known.
using ReasonId = std::uint32_t;

/// An error that has been reported, so that nothing more need be said.
inline constexpr ReasonId faultReason = 1;
/// A value that is never followed, such as a half's.
inline constexpr ReasonId untrackedReason = 2;

constexpr ReasonId reasonOr(ReasonId reason, ReasonId ifNone) { return reason != 0 ? reason : ifNone; }

/// Sizes stop growing here, so that they cannot overflow.
inline constexpr std::uint64_t largestSize = std::uint64_t{1} << 56;

enum class TypeKind : std::uint8_t {
  Void,
  Bool,
  Integer,
  Real,
  /// half, bfloat16 and others whose arithmetic is not followed.
  Inexact,
  Pointer,
  Reference,
  Array,
  Record,
  Closure,
  /// From a missing header, or the type of an undeclared name.
  Unknown,
};

struct Member {
  std::string_view name;
  const Type* type = nullptr;
  std::uint64_t offset = 0;
  /// Null in a vector type and for a base.
  const Variable* declaration = nullptr;
  /// The index of its first scalar among the struct's.
  std::uint64_t firstScalar = 0;
  /// Its type's, unless an attribute or packing changes that.
  std::uint32_t alignment = 1;
};

/// One scalar inside an object.
struct Leaf {
  const Type* type = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t index = 0;
};

/// Each type exists once, so types compare by address.
struct Type {
  TypeKind kind = TypeKind::Unknown;
  std::string name;
  std::uint64_t size = 0;
  std::uint32_t alignment = 1;
  bool isSigned = false;
  /// Of a pointer or reference.
  bool toVolatile = false;
  bool isUnion = false;
  /// Set where its size is unknown.
  ReasonId unknown = 0;
  /// What it points to, or its element.
  const Type* target = nullptr;
  /// 0 for `[]`.
  std::uint64_t extent = 0;
  std::uint64_t scalars = 1;
  int depth = 0;
  /// A base and an anonymous struct or union are members without a name.
  std::vector<Member> members;
  /// Those that hold its scalars: all of a struct's, and the largest of a union's.
  std::vector<Member> stored;
  const Type* base = nullptr;
  const Record* record = nullptr;
  const Function* lambda = nullptr;
  /// Holds a struct's template arguments and static members, or what a lambda captured.
  Frame* frame = nullptr;

  bool isIntegral() const { return kind == TypeKind::Integer || kind == TypeKind::Bool; }
  bool isArithmetic() const { return isIntegral() || kind == TypeKind::Real || kind == TypeKind::Inexact; }
  bool isPointer() const { return kind == TypeKind::Pointer; }
  bool isAggregate() const { return kind == TypeKind::Array || kind == TypeKind::Record; }
  bool derivesFrom(const Type* other) const { return this == other || (base != nullptr && base->derivesFrom(other)); }

  /// Also one of a base or an anonymous member, with its offset in this type. Its `type` is null if there is none.
  Member memberNamed(std::string_view word) const;
  /// The scalar that holds a byte; its `type` is null for padding, and outside.
  Leaf leafAt(std::uint64_t byte) const;
  /// Places members that have a name, a type and an alignment, and takes its size from them.
  void layOut(std::vector<Member> fields);

  template <class Visit>
  void forEachLeaf(Visit&& visit, std::uint64_t offset = 0) const {
    if (scalars == 0) return;
    if (!isAggregate() || unknown != 0) {
      visit(this, offset);
    } else if (kind == TypeKind::Array) {
      for (std::uint64_t at = 0; at < extent; ++at) target->forEachLeaf(visit, offset + at * target->size);
    } else {
      for (const Member& member : stored) member.type->forEachLeaf(visit, offset + member.offset);
    }
  }
};

}  // namespace bankscope::script

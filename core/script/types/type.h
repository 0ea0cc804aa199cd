#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bankscope::script {

struct Enumeration;
struct Frame;
struct Function;
struct Record;
struct Type;
struct Variable;

/// Says why a value or a size is unknown, as an index into the run's `Reasons`. 0 means that it is known.
using ReasonId = std::uint32_t;

/// The value comes from an error that has been reported, so nothing more need be said.
inline constexpr ReasonId faultReason = 1;
/// The value is of a kind that is never tracked, such as a `half`.
inline constexpr ReasonId untrackedReason = 2;

constexpr ReasonId reasonOr(ReasonId reason, ReasonId ifNone) { return reason != 0 ? reason : ifNone; }

/// Sizes stop growing here, so that they cannot overflow.
inline constexpr std::uint64_t largestSize = std::uint64_t{1} << 56;

enum class TypeKind : std::uint8_t {
  Void,
  Bool,
  /// An enum is of the kind of its underlying type.
  Integer,
  /// `float` and `double`.
  Real,
  /// `half`, `bfloat16` and other numbers whose size is known, but whose values are not tracked.
  Inexact,
  Pointer,
  Reference,
  Array,
  Record,
  Closure,
  /// A type from a missing header, or the type of an undeclared name.
  Unknown,
};

/// A `Type` never has these itself. They stand beside it: in a `Value`, a `Member`, or a pointer or reference to it.
struct Qualifiers {
  bool isConst = false;
  bool isVolatile = false;

  bool includes(Qualifiers other) const { return (isConst || !other.isConst) && (isVolatile || !other.isVolatile); }
  Qualifiers operator|(Qualifiers other) const { return {isConst || other.isConst, isVolatile || other.isVolatile}; }
  bool operator==(const Qualifiers&) const = default;
};

struct Member {
  std::string_view name;
  const Type* type = nullptr;
  std::uint64_t offset = 0;
  /// Null for a component of a vector type, and for a base class.
  const Variable* declaration = nullptr;
  /// The index of its first scalar among the struct's.
  std::uint64_t firstScalar = 0;
  /// The alignment of its type, unless an attribute or packing changes that.
  std::uint32_t alignment = 1;
  Qualifiers qualifiers;
};

/// One scalar inside an object, with its offset in bytes and its index among the object's scalars.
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
  /// For a pointer or reference, the qualifiers of its target.
  Qualifiers pointee;
  /// For a reference: it is `&&`.
  bool isRvalue = false;
  bool isUnion = false;
  /// C could declare it, so a struct that derives from it leaves the padding at its end alone.
  bool isPlain = true;
  /// Some base, member or element has a copy constructor of its own, or such an `operator=`.
  bool hasPartThatCopies = false;
  bool hasPartThatAssigns = false;
  /// Why its size is unknown, or 0 if it is known.
  ReasonId unknown = 0;
  /// Why its size and offsets may not be nvcc's, or 0 if they are. A variable of the type still works, but its size is
  /// unknown and it cannot be in shared memory.
  ReasonId doubt = 0;
  /// The type that a pointer or reference leads to, or an array's element type.
  const Type* target = nullptr;
  /// An array's number of elements, or 0 for `[]`.
  std::uint64_t extent = 0;
  std::uint64_t scalars = 1;
  int depth = 0;
  /// A base class and an anonymous struct or union are members without a name.
  std::vector<Member> members;
  /// The members that have storage of their own: all of a struct's, and only the largest of a union's.
  std::vector<Member> stored;
  const Type* base = nullptr;
  /// For an enum, and for a character type such as `wchar_t`, the integer type that holds its values.
  const Type* underlying = nullptr;
  const Enumeration* enumeration = nullptr;
  const Record* record = nullptr;
  const Function* lambda = nullptr;
  /// Holds a struct's template arguments and static members, an enum's enumerators, or what a lambda captured.
  Frame* frame = nullptr;

  bool isIntegral() const { return kind == TypeKind::Integer || kind == TypeKind::Bool; }
  bool isArithmetic() const { return isIntegral() || kind == TypeKind::Real || kind == TypeKind::Inexact; }
  bool isPointer() const { return kind == TypeKind::Pointer; }
  bool isAggregate() const { return kind == TypeKind::Array || kind == TypeKind::Record; }
  /// Whether it is a struct that takes no room as a base.
  bool isEmpty() const;
  bool copiesItself() const;
  bool assignsItself() const;
  bool derivesFrom(const Type* other) const { return this == other || (base != nullptr && base->derivesFrom(other)); }

  /// Finds a member, also inside a base class or an anonymous member. Its offset counts from the start of this type,
  /// and its `type` is null if there is no such member.
  Member memberNamed(std::string_view word) const;
  /// The scalar that holds a byte. Its `type` is null if the byte is padding or lies outside the object.
  Leaf leafAt(std::uint64_t byte) const;
  /// Turns a struct whose meaning is not certain into an unknown type.
  void giveUp(ReasonId reason) { *this = {.name = name, .unknown = reason, .frame = frame}; }
  /// Whether `layOut` has given the offsets that nvcc does. Its rules for a base are more than are modelled: a member
  /// may go into the padding at a base's end, and never shares an address with an empty base of its own type.
  bool isLaidOutSurely() const;
  /// Gives each member its offset, and this type its size. The members must have their names, types and alignments
  /// already.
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

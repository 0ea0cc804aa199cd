#pragma once

#include <array>
#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>

#include "script/lex/literals.h"
#include "script/types/type.h"

namespace bankscope::script {

/// Each of these throws `Fatal` past its limit.
void checkTypeDepth(const Type& type);
void checkTypeCount(std::size_t types);

/// Makes and owns the types of one run.
class TypeTable {
 public:
  TypeTable();

  /// `name` must be a scalar's usual name, or one that `isBuiltinType` accepts.
  const Type* builtin(std::string_view name);
  const Type* typeOf(const NumberLiteral& number);
  const Type* pointerTo(const Type* target, Qualifiers qualifiers = {}) {
    return derived(TypeKind::Pointer, target, qualifiers, false);
  }
  const Type* referenceTo(const Type* target, Qualifiers qualifiers, bool isRvalue = false) {
    return derived(TypeKind::Reference, target, qualifiers, isRvalue);
  }
  /// If the extent is unknown, `unknownExtent` says why.
  const Type* arrayOf(const Type* element, std::uint64_t extent, ReasonId unknownExtent = 0);
  const Type* unknownFor(ReasonId reason);
  /// Adds a struct or closure type, which the caller goes on to fill in.
  Type& add(Type type);

  /// An array decays to a pointer to its element. Any other type stays as it is.
  const Type* decayed(const Type* type, Qualifiers qualifiers = {}) {
    return type->kind == TypeKind::Array ? pointerTo(type->target, qualifiers) : type;
  }
  /// The type after C++'s integer promotions.
  const Type* promoted(const Type* type) const {
    if (type->underlying != nullptr) type = type->underlying;
    return type->isIntegral() && type->size < 4 ? intType : type;
  }
  /// The type of `a + b`, by C++'s usual arithmetic conversions.
  const Type* common(const Type* a, const Type* b) const;
  /// The unsigned integer of 1, 2, 4 or 8 bytes.
  const Type* unsignedOf(std::uint64_t bytes);

  /// Call this before any type that contains a `long` is made, since those are not laid out again.
  void setLongBytes(int bytes);

  const Type* voidType = nullptr;
  const Type* boolType = nullptr;
  const Type* intType = nullptr;
  const Type* unsignedType = nullptr;
  const Type* longLongType = nullptr;
  /// `size_t` and `ptrdiff_t`. They are `long` where that has 8 bytes, and otherwise `long long`.
  const Type* sizeType = nullptr;
  const Type* differenceType = nullptr;
  const Type* nullPointerType = nullptr;
  const Type* floatType = nullptr;
  const Type* doubleType = nullptr;

 private:
  const Type* derived(TypeKind kind, const Type* target, Qualifiers qualifiers, bool isRvalue);

  std::deque<Type> types_;
  std::unordered_map<std::string_view, Type*> named_;
  /// For each type, the pointers and references to it.
  std::unordered_map<const Type*, std::array<const Type*, 12>> derived_;
  std::map<std::tuple<const Type*, std::uint64_t, ReasonId>, const Type*> arrays_;
  std::vector<const Type*> unknowns_;
};

}  // namespace bankscope::script

#include "script/types/type_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "script/run_limits.h"
#include "script/types/builtin_types.h"

namespace bankscope::script {
namespace {

struct Scalar {
  std::string_view name;
  TypeKind kind;
  std::uint32_t size;
  bool isSigned;
};

constexpr auto scalarTypes = std::to_array<Scalar>({{"void", TypeKind::Void, 1, false},
                                                    {"bool", TypeKind::Bool, 1, false},
                                                    {"char", TypeKind::Integer, 1, true},
                                                    {"signed char", TypeKind::Integer, 1, true},
                                                    {"unsigned char", TypeKind::Integer, 1, false},
                                                    {"short", TypeKind::Integer, 2, true},
                                                    {"unsigned short", TypeKind::Integer, 2, false},
                                                    {"int", TypeKind::Integer, 4, true},
                                                    {"unsigned", TypeKind::Integer, 4, false},
                                                    {"long", TypeKind::Integer, 8, true},
                                                    {"unsigned long", TypeKind::Integer, 8, false},
                                                    {"long long", TypeKind::Integer, 8, true},
                                                    {"unsigned long long", TypeKind::Integer, 8, false},
                                                    {"float", TypeKind::Real, 4, true},
                                                    {"double", TypeKind::Real, 8, true},
                                                    {"half", TypeKind::Inexact, 2, false},
                                                    {"bfloat16", TypeKind::Inexact, 2, false},
                                                    {"fp8", TypeKind::Inexact, 1, false},
                                                    {"__int128", TypeKind::Inexact, 16, false}});

/// Whether a built-in name is a type of its own, which an overload can tell from the scalar that holds its values.
bool isDistinct(std::string_view name) {
  return name == "byte" || name == "wchar_t" || name.starts_with("char") || name.starts_with("__nv_fp");
}

std::uint64_t cappedProduct(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > largestSize / b ? largestSize : a * b;
}

}  // namespace

TypeTable::TypeTable() {
  for (const Scalar& scalar : scalarTypes) {
    named_[scalar.name] = &add({.kind = scalar.kind,
                                .name = std::string(scalar.name),
                                .size = scalar.size,
                                .alignment = scalar.size,
                                .isSigned = scalar.isSigned});
  }
  voidType = named_["void"];
  boolType = named_["bool"];
  intType = named_["int"];
  unsignedType = named_["unsigned"];
  longLongType = named_["long long"];
  floatType = named_["float"];
  doubleType = named_["double"];
  named_["nullptr_t"] =
      &add({.kind = TypeKind::Pointer, .name = "nullptr_t", .size = 8, .alignment = 8, .target = voidType});
  nullPointerType = named_["nullptr_t"];
  setLongBytes(8);
}

void checkTypeDepth(const Type& type) {
  if (type.depth > limits::nesting)
    throw Fatal(DiagnosticCode::Limit, fmt::format("types nest more than {} deep", limits::nesting));
}

void checkTypeCount(std::size_t types) {
  if (types > limits::types)
    throw Fatal(DiagnosticCode::Limit, fmt::format("the script makes more than {} types", limits::types));
}

Type& TypeTable::add(Type type) {
  checkTypeDepth(type);
  checkTypeCount(types_.size() + 1);
  return types_.emplace_back(std::move(type));
}

const Type* TypeTable::builtin(std::string_view name) {
  if (const auto found = named_.find(name); found != named_.end()) return found->second;
  const BuiltinType described = *builtinTypeNamed(name);
  const Type* scalar = builtin(described.scalar);
  if (described.components == 0 && isDistinct(name)) {
    Type& own = add(*scalar);
    own.name = name;
    own.underlying = scalar->isIntegral() ? scalar : nullptr;
    return named_[own.name] = &own;
  }
  if (described.components == 0 && described.scalar.ends_with("long long"))
    return scalar->isSigned ? differenceType : sizeType;
  if (described.components == 0) return scalar;
  // Several names may stand for one vector: half2 and __half2.
  if (name.starts_with("__") && isBuiltinType(name.substr(2))) return builtin(name.substr(2));
  if (name.ends_with("Complex")) return builtin(scalar == floatType ? "float2" : "double2");

  const std::uint64_t natural =
      described.components == 3 ? scalar->size : std::min<std::uint64_t>(scalar->size * described.components, 16);
  Type& vector = add({.kind = TypeKind::Record,
                      .name = std::string(name),
                      .alignment = std::max(described.alignment, static_cast<std::uint32_t>(natural))});
  std::vector<Member> components;
  components.reserve(described.components);
  for (std::uint32_t at = 0; at < described.components; ++at)
    components.push_back(
        {.name = std::string_view("xyzw").substr(at, 1), .type = scalar, .alignment = scalar->alignment});
  vector.layOut(std::move(components));
  return named_[vector.name] = &vector;
}

const Type* TypeTable::typeOf(const NumberLiteral& number) {
  if (number.isReal) return number.isSingle ? floatType : doubleType;
  // An integer literal has the first of these types that can hold it and that its suffix and base allow.
  constexpr std::array<std::string_view, 6> names{"int",           "unsigned",  "long",
                                                  "unsigned long", "long long", "unsigned long long"};
  for (const std::string_view name : std::span(names).subspan(2 * number.longs)) {
    const Type* type = builtin(name);
    const bool allowed = type->isSigned ? !number.isUnsigned : number.isUnsigned || !number.isDecimal;
    const std::uint64_t bits = 8 * type->size - (type->isSigned ? 1 : 0);
    if (allowed && std::cmp_less_equal(std::bit_width(number.integer), bits)) return type;
  }
  return sizeType;
}

const Type* TypeTable::derived(TypeKind kind, const Type* target, Qualifiers qualifiers, bool isRvalue) {
  const bool pointer = kind == TypeKind::Pointer;
  const Type*& known = derived_[target][(pointer ? 8 : 0) + (isRvalue ? 4 : 0) + (qualifiers.isConst ? 2 : 0) +
                                        (qualifiers.isVolatile ? 1 : 0)];
  if (known == nullptr) {
    known = &add({.kind = kind,
                  .name = target->name + (pointer ? "*" : "&"),
                  .size = 8,
                  .alignment = 8,
                  .pointee = qualifiers,
                  .isRvalue = isRvalue,
                  .target = target,
                  .depth = target->depth + 1});
  }
  return known;
}

const Type* TypeTable::arrayOf(const Type* element, std::uint64_t extent, ReasonId unknownExtent) {
  const Type*& known = arrays_[{element, extent, unknownExtent}];
  if (known != nullptr) return known;
  const ReasonId unknown = reasonOr(unknownExtent, element->unknown);
  return known = &add({.kind = TypeKind::Array,
                       .name = element->name,
                       .size = unknown != 0 ? 0 : cappedProduct(element->size, extent),
                       .alignment = element->alignment,
                       .isPlain = element->isPlain,
                       .hasPartThatCopies = element->copiesItself() || element->hasPartThatCopies,
                       .unknown = unknown,
                       .doubt = element->doubt,
                       .target = element,
                       .extent = extent,
                       .scalars = unknown != 0 ? 1 : cappedProduct(element->scalars, extent),
                       .depth = element->depth + 1});
}

const Type* TypeTable::unknownFor(ReasonId reason) {
  if (reason >= unknowns_.size()) unknowns_.resize(reason + 1);
  if (unknowns_[reason] == nullptr) unknowns_[reason] = &types_.emplace_back(Type{.name = "?", .unknown = reason});
  return unknowns_[reason];
}

const Type* TypeTable::common(const Type* a, const Type* b) const {
  a = promoted(a);
  b = promoted(b);
  if (a == b) return a;
  if (a->kind != b->kind) {
    const auto rank = [](const Type* type) {
      return type->kind == TypeKind::Real ? 2 : static_cast<int>(type->kind == TypeKind::Inexact);
    };
    return rank(a) > rank(b) ? a : b;
  }
  if (a->size != b->size) return a->size > b->size ? a : b;
  if (a->kind != TypeKind::Integer) return a;
  // Of two integers of one size the higher rank wins, and it is unsigned if either is.
  const bool isSigned = a->isSigned && b->isSigned;
  if (a->size == 8 && (a->name.ends_with("long long") || b->name.ends_with("long long")))
    return isSigned ? longLongType : named_.at("unsigned long long");
  return a->isSigned ? b : a;
}

const Type* TypeTable::unsignedOf(std::uint64_t bytes) {
  if (bytes > 2) return bytes == 4 ? unsignedType : sizeType;
  return builtin(bytes == 1 ? "unsigned char" : "unsigned short");
}

void TypeTable::setLongBytes(int bytes) {
  for (Type* type : {named_["long"], named_["unsigned long"]}) type->size = type->alignment = bytes;
  differenceType = bytes == 8 ? named_["long"] : longLongType;
  sizeType = named_[bytes == 8 ? "unsigned long" : "unsigned long long"];
}

}  // namespace bankscope::script

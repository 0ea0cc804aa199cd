#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "script/types/type.h"
#include "script/values/symbolic.h"
#include "script/values/thread_mask.h"

namespace bankscope::script {

/// The storage of a value that differs between threads: one number for each thread of the block.
struct Varying {
  std::vector<std::uint64_t> bits;
  /// The threads in which the value is unknown. This is valid only if `Value::unknown` is set.
  ThreadMask unknown;
  std::uint32_t users = 0;
  /// The free list that it returns to when its last user lets go.
  std::vector<Varying*>* spares = nullptr;
};

/// A counted reference to a `Varying`. They are recycled, so the evaluator hardly ever allocates.
class VaryingRef {
 public:
  VaryingRef() = default;
  explicit VaryingRef(Varying* varying) : varying_(varying) {
    if (varying_ != nullptr) ++varying_->users;
  }
  VaryingRef(const VaryingRef& other) : VaryingRef(other.varying_) {}
  VaryingRef(VaryingRef&& other) noexcept : varying_(std::exchange(other.varying_, nullptr)) {}
  VaryingRef& operator=(VaryingRef other) noexcept {
    std::swap(varying_, other.varying_);
    return *this;
  }
  [[gnu::always_inline]] ~VaryingRef() {
    if (varying_ != nullptr) release();
  }

  explicit operator bool() const { return varying_ != nullptr; }
  Varying* operator->() const { return varying_; }

 private:
  [[gnu::noinline]] void release() {
    if (--varying_->users == 0) varying_->spares->push_back(varying_);
  }

  Varying* varying_ = nullptr;
};

/// The address space of an object. `Static` and `Stack` are the threads' own variables. In global memory each buffer
/// that has an address is an object, and object 0 stands for all the rest.
enum class Space : std::uint8_t { Global, Shared, Static, Stack };

/// Identifies a variable or a shared array. A pointer's 64 bits are this number, above a 40-bit address. For shared
/// memory that is the real address, and for any other object an offset from its start.
struct ObjectId {
  static constexpr int indexBits = 22;
  static constexpr int addressBits = 40;

  std::uint32_t number = 0;

  static ObjectId of(Space space, std::size_t index) {
    return {static_cast<std::uint32_t>(space) << indexBits | static_cast<std::uint32_t>(index)};
  }
  /// The object that a pointer's bits lead into. It rounds to the nearest, since the address may be negative.
  static ObjectId in(std::uint64_t pointer) {
    return {static_cast<std::uint32_t>((pointer + (std::uint64_t{1} << (addressBits - 1))) >> addressBits)};
  }
  Space space() const { return static_cast<Space>(number >> indexBits); }
  std::uint32_t index() const { return number & ((1U << indexBits) - 1); }
  bool isShared() const { return space() == Space::Shared; }
  bool isBuffer() const { return number - 1 < (1U << indexBits) - 1; }
  bool isLocal() const { return space() >= Space::Static; }
  std::uint64_t origin() const { return std::uint64_t{number} << addressBits; }
  bool operator==(const ObjectId&) const = default;
};

/// What a `Value` stands for.
enum class Role : std::uint8_t {
  /// A number or a pointer.
  Value,
  /// An lvalue: the object of `type` at the address in `bits`. Arrays and structs are always places.
  Place,
  /// The type `type` itself, as the expression `float*` gives it.
  Type,
};

/// Tells C++'s value categories apart, for the choice among overloads.
enum class Category : std::uint8_t {
  /// A place is an lvalue, and a value is not.
  Usual,
  /// A constant or a lambda that has a name. It is an lvalue, although it has no place.
  Named,
  /// A whole struct that was just made. A variable that it initializes takes it over, with no copy.
  Temporary,
  /// Any other place that is an rvalue, such as the result of `std::move`.
  Expiring,
};

/// How the variable that a name refers to is declared, which only `decltype` can tell.
enum class Binding : std::uint8_t { Object, LvalueReference, RvalueReference };

/// The result of an expression in all threads at once. It is valid only in the threads that were active when it was
/// made.
///
///      varying   unknown   the value is
///      null      0         `bits`, in every thread
///      null      set       unknown in every thread
///      set       0         `varying->bits[thread]`
///      set       set       the same, but unknown in the threads of `varying->unknown`
struct Value {
  const Type* type = nullptr;
  /// scalar_bits.h says how each type is held in 64 bits.
  std::uint64_t bits = 0;
  /// This replaces `bits` if the threads differ.
  VaryingRef varying;
  /// What a compiler would know of the value. Only the estimate of the count as compiled depends on it.
  Symbolic form;
  /// Why the value is unknown, or 0 if it is known in all threads.
  ReasonId unknown = 0;
  /// The object that a pointer or place leads into. It is kept even if the address is unknown or cast to an integer, so
  /// that no access to shared memory goes unnoticed.
  ObjectId target;
  /// Not 0 if this address was computed with a subscript that was out of bounds. See `Faults::checkSubscript`.
  std::uint32_t fault = 0;
  Role role = Role::Value;
  Category category = Category::Usual;
  Binding binding = Binding::Object;
  // The flags share a byte, since values are copied all the time.
  /// The threads point into different objects. If any of those is in shared memory, `target` is such a one.
  bool mixed : 1 = false;
  /// The value is unknown, but is known to be the same in all threads, as a kernel's argument is.
  bool alike : 1 = false;
  /// The qualifiers of a place, a type or a named constant.
  bool isConst : 1 = false;
  bool isVolatile : 1 = false;

  static Value constant(const Type* type, std::uint64_t bits) {
    return {.type = type, .bits = bits, .form = Symbolic::constant(bits)};
  }
  static Value unknownOf(const Type* type, ReasonId reason, ObjectId target = {}) {
    return {.type = type, .form = Symbolic::irrelevant(), .unknown = reason, .target = target};
  }
  static Value ofType(const Type* type, Qualifiers qualifiers = {}) {
    return {.type = type, .role = Role::Type, .isConst = qualifiers.isConst, .isVolatile = qualifiers.isVolatile};
  }

  Qualifiers qualifiers() const { return {isConst, isVolatile}; }
  void qualify(Qualifiers to) {
    isConst = to.isConst;
    isVolatile = to.isVolatile;
  }
  bool isLvalue() const { return category == (isPlace() ? Category::Usual : Category::Named); }

  bool isUniform() const { return !varying && unknown == 0; }
  bool isWhollyUnknown() const { return !varying && unknown != 0; }
  bool isAlike() const { return !varying && (unknown == 0 || alike); }
  bool isPlace() const { return role == Role::Place; }
  bool isSharedPlace() const { return isPlace() && target.isShared(); }

  std::uint64_t at(int thread) const { return varying ? varying->bits[thread] : bits; }
  std::int64_t signedAt(int thread) const { return static_cast<std::int64_t>(at(thread)); }
  /// For a pointer or place, these give the object that a thread's address leads into, and the address within it.
  ObjectId objectAt(int thread) const { return mixed ? ObjectId::in(at(thread)) : target; }
  std::int64_t addressAt(int thread) const { return static_cast<std::int64_t>(at(thread) - objectAt(thread).origin()); }
  bool isKnownAt(int thread) const { return unknown == 0 || (varying && !varying->unknown.has(thread)); }
  bool isKnownIn(const ThreadMask& threads) const { return unknown == 0 || unknownAmong(threads).none(); }
  ThreadMask unknownAmong(const ThreadMask& threads) const {
    if (unknown == 0) return {};
    return varying ? threads & varying->unknown : threads;
  }
};

/// A struct, seen as one of its bases.
inline Value sliced(Value place, const Type* base) {
  if (place.type != base && place.category == Category::Temporary) place.category = Category::Expiring;
  place.type = base;
  return place;
}

}  // namespace bankscope::script

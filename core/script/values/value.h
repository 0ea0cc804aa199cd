#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "script/types/type.h"
#include "script/values/symbolic.h"
#include "script/values/thread_mask.h"

namespace bankscope::script {

/// One number for each thread of the block.
struct Varying {
  std::vector<std::uint64_t> bits;
  /// Counts only where the value says that some are unknown.
  ThreadMask unknown;
  std::uint32_t users = 0;
  /// Where it goes when its last user does.
  std::vector<Varying*>* spares = nullptr;
};

/// Shares a column. Columns are used again and again, so the evaluator allocates next to nothing.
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
  ~VaryingRef() {
    if (varying_ != nullptr && --varying_->users == 0) varying_->spares->push_back(varying_);
  }

  explicit operator bool() const { return varying_ != nullptr; }
  Varying* operator->() const { return varying_; }

 private:
  Varying* varying_ = nullptr;
};

/// Where an object lives. Nothing is known of global memory, so all of it is one object.
enum class Space : std::uint8_t { Global, Shared, Static, Stack };

/// A pointer's bits are its object's number, above an address: a true one for shared memory, else from 0.
struct ObjectId {
  static constexpr int indexBits = 22;
  static constexpr int addressBits = 40;

  std::uint32_t number = 0;

  static ObjectId of(Space space, std::size_t index) {
    return {static_cast<std::uint32_t>(space) << indexBits | static_cast<std::uint32_t>(index)};
  }
  /// An address may be negative.
  static ObjectId in(std::uint64_t pointer) {
    return {static_cast<std::uint32_t>((pointer + (std::uint64_t{1} << (addressBits - 1))) >> addressBits)};
  }
  Space space() const { return static_cast<Space>(number >> indexBits); }
  std::uint32_t index() const { return number & ((1U << indexBits) - 1); }
  bool isShared() const { return space() == Space::Shared; }
  bool isLocal() const { return space() >= Space::Static; }
  std::uint64_t origin() const { return std::uint64_t{number} << addressBits; }
  bool operator==(const ObjectId&) const = default;
};

enum class Role : std::uint8_t {
  Value,
  /// An object of `type`, at the address in `bits`. Arrays and structs are always places.
  Place,
  /// `type` itself.
  Type,
};

/// What an expression gives, in all threads at once. Only the threads that were active then may use it.
struct Value {
  const Type* type = nullptr;
  /// Integers are extended to 64 bits by their sign; reals are in their own format.
  std::uint64_t bits = 0;
  /// Takes the place of `bits` where threads differ.
  VaryingRef varying;
  Symbolic form;
  /// Without a column, unknown in every thread.
  ReasonId unknown = 0;
  /// What a pointer or place leads into, even if it is unknown. It also follows an integer made from one.
  ObjectId target;
  /// A subscript on the way here left its dimension: an index among the memory's faults, from 1.
  std::uint32_t fault = 0;
  Role role = Role::Value;
  /// Threads point into different objects, of which `target` is a shared one if any is.
  bool mixed = false;
  bool isVolatile = false;
  /// Though unknown, it is the same in all threads.
  bool alike = false;

  static Value constant(const Type* type, std::uint64_t bits) {
    return {.type = type, .bits = bits, .form = Symbolic::constant(bits)};
  }
  static Value unknownOf(const Type* type, ReasonId reason, ObjectId target = {}) {
    return {.type = type, .form = Symbolic::irrelevant(), .unknown = reason, .target = target};
  }
  static Value ofType(const Type* type) { return {.type = type, .role = Role::Type}; }

  bool isUniform() const { return !varying && unknown == 0; }
  bool isWhollyUnknown() const { return !varying && unknown != 0; }
  bool isAlike() const { return !varying && (unknown == 0 || alike); }
  bool isPlace() const { return role == Role::Place; }
  bool isSharedPlace() const { return isPlace() && target.isShared(); }

  std::uint64_t at(int thread) const { return varying ? varying->bits[thread] : bits; }
  std::int64_t signedAt(int thread) const { return static_cast<std::int64_t>(at(thread)); }
  /// Of a pointer or place: the object that it leads into, and the address there.
  ObjectId objectAt(int thread) const { return mixed ? ObjectId::in(at(thread)) : target; }
  std::int64_t addressAt(int thread) const { return static_cast<std::int64_t>(at(thread) - objectAt(thread).origin()); }
  bool isKnownAt(int thread) const { return unknown == 0 || (varying && !varying->unknown.has(thread)); }
  ThreadMask unknownAmong(const ThreadMask& threads) const {
    if (unknown == 0) return {};
    return varying ? threads & varying->unknown : threads;
  }
};

}  // namespace bankscope::script

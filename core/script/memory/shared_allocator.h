#pragma once

#include <deque>

#include "script/record/recorder.h"
#include "script/values/value.h"

namespace bankscope::script {

struct SharedObject {
  SharedArray array;
  const Type* type = nullptr;
  /// The bytes that it may reach. For all that is carved from the dynamic allocation, that whole allocation.
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t touchedEnd = 0;
  /// Its size is unknown or beyond any GPU, so that its accesses cannot be counted.
  bool unusable = false;
  TokenSpan name;
};

/// Places a block's shared variables, and tells whether they fit.
class SharedAllocator {
 public:
  explicit SharedAllocator(Reporter& reporter) : reporter_(reporter) {}

  /// With no `dynamicBytes`, the dynamic allocation is as large as what is touched.
  void start(const Arch& arch, std::optional<std::uint64_t> dynamicBytes);
  const Arch& arch() const { return arch_; }

  /// Its place.
  Value declare(const Variable& variable, const Type* type, std::uint32_t alignment);
  /// The array of a bare index expression.
  Value declareImplicit(std::string_view name, const Type* element, TokenSpan span);
  /// If a pointer or place leads to one spot of the dynamic allocation, the same into a new array that starts there.
  Value carve(Value address, const Variable& variable);

  /// Null for any other id.
  SharedObject* find(ObjectId id) {
    return id.isShared() && id.index() < objects_.size() ? &objects_[id.index()] : nullptr;
  }
  std::optional<ObjectId> holderOf(std::int64_t address) const;

  /// Puts the arrays and their sizes into the header, and gives what was recorded, with its final addresses.
  Recording finish(TraceHeader& trace, Recorder& recorder);

 private:
  Value add(SharedObject object);
  void reportOverCapacity(TokenSpan at, std::string message);
  void checkCapacity(std::uint64_t bytes, TokenSpan at);
  void checkStaticCapacity(TokenSpan at);
  void sizeDynamicArrays(const Recorder& recorder);
  void settleDynamicBytes();
  void moveLateArrays(TraceHeader& trace, Recording& recording) const;

  Reporter& reporter_;
  Arch arch_;
  std::deque<SharedObject> objects_;
  std::optional<std::uint64_t> dynamicBytes_;
  /// The first `extern __shared__`.
  std::optional<std::size_t> pool_;
  std::uint64_t staticBytes_ = 0;
  std::int64_t next_ = 0;
  bool overCapacity_ = false;
};

}  // namespace bankscope::script

#pragma once

#include <deque>
#include <functional>

#include "script/record/recorder.h"
#include "script/values/value.h"

namespace bankscope::script {

/// One shared array while the block runs.
struct SharedObject {
  SharedArray array;
  const Type* type = nullptr;
  /// The addresses that an access through it may reach. For an array carved from the dynamic allocation, that is the
  /// whole allocation.
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t touchedEnd = 0;
  /// Its size is unknown or beyond any GPU, so that its accesses cannot be counted.
  bool unusable = false;
  /// It is loaded, or is used in a way that could hide a load. A compiler removes an array that is only stored to.
  bool mayBeRead = false;
  TokenSpan name;
};

/// A static shared variable, in one instance of the function that declares it.
struct StaticVariable {
  std::uint32_t nameToken = 0;
  std::uint64_t bytes = 0;
  std::uint32_t alignment = 1;

  bool operator==(const StaticVariable&) const = default;
};

/// Gives a block's shared variables their addresses, and checks that they fit the GPU.
class SharedAllocator {
 public:
  explicit SharedAllocator(Reporter& reporter) : reporter_(reporter) {}

  /// If `dynamicBytes` is not given, the dynamic allocation is taken to be as large as the part that is accessed.
  void start(const Arch& arch, std::optional<std::uint64_t> dynamicBytes);
  const Arch& arch() const { return arch_; }

  /// Allocates a `__shared__` variable, and returns its place.
  Value declare(const Variable& variable, const Type* type, std::uint32_t alignment);
  /// Allocates the array that a bare index expression indexes. It grows to fit the largest index.
  Value declareImplicit(std::string_view name, const Type* element, TokenSpan span);
  /// If `address` is the same spot of the dynamic allocation in all threads, this starts a new array there, named after
  /// the variable. It returns the address, which then leads into that array.
  Value carve(Value address, const Variable& variable);

  /// Returns null if the id is not that of a shared array.
  SharedObject* find(ObjectId id) {
    return id.isShared() && id.index() < objects_.size() ? &objects_[id.index()] : nullptr;
  }
  std::optional<ObjectId> holderOf(std::int64_t address) const;

  /// The static variables that the run may have read, or all that it has declared if it may have missed an access.
  std::vector<StaticVariable> usedVariables(const Recorder& recorder) const;
  /// Says which variables take up room in the compiled kernel. Without this call, all do that were declared.
  void setCompiledVariables(std::vector<StaticVariable> variables) { compiled_ = std::move(variables); }

  /// Puts the arrays and their sizes into the header, and gives what was recorded, with its final addresses.
  Recording finish(TraceHeader& trace, Recorder& recorder);

 private:
  Value add(SharedObject object);
  void reportOverCapacity(TokenSpan at, std::string message);
  void checkCapacity(std::uint64_t bytes, TokenSpan at);
  std::vector<StaticVariable> variablesWhere(const std::function<bool(ArrayId)>& test) const;
  std::uint64_t checkedStaticBytes();
  void sizeDynamicArrays(const Recorder& recorder);
  void settleDynamicBytes();
  static void doubtUnplacedCopies(TraceHeader& trace, std::span<Site> sites);
  void moveLateArrays(TraceHeader& trace, Recording& recording) const;

  Reporter& reporter_;
  Arch arch_;
  std::deque<SharedObject> objects_;
  std::optional<std::uint64_t> dynamicBytes_;
  /// The index of the first `extern __shared__` array. All others start at its address.
  std::optional<std::size_t> pool_;
  std::optional<std::vector<StaticVariable>> compiled_;
  std::int64_t next_ = 0;
  bool overCapacity_ = false;
};

}  // namespace bankscope::script

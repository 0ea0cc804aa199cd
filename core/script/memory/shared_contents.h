#pragma once

#include "script/memory/shared_allocator.h"
#include "script/values/per_thread.h"

namespace bankscope::script {

/// What shared memory is known to hold, so that a stored index can be read back.
class SharedContents {
 public:
  SharedContents(Threads& threads, SharedAllocator& allocator, Reporter& reporter)
      : threads_(threads), allocator_(allocator), reporter_(reporter) {}

  /// The scalar `offset` bytes into a place that leads into one object.
  Value read(const Value& place, std::uint64_t offset, const Type* type, const Expr& at);
  /// Returns the threads that write what is already there.
  ThreadMask write(const Value& place, std::uint64_t offset, const Value& value);
  /// Any of the object's bytes may have been written.
  void forget(ObjectId id, ReasonId reason);

 private:
  /// Of one allocation.
  struct Summary {
    bool anyKnown = false;
    /// Of the last unknown value stored.
    ReasonId reason = 0;
    /// Where the pointers stored in it lead.
    ObjectId target;
  };

  Summary& summaryOf(const SharedObject& object) { return summaries_[object.begin]; }
  /// None if the bytes are not all inside the object.
  static std::optional<std::size_t> addressOf(const SharedObject& object, const Value& place, int thread,
                                              std::uint64_t offset, std::uint64_t size);
  std::optional<std::uint64_t> bitsAt(std::size_t address, std::uint64_t size) const;
  bool put(std::size_t address, std::uint64_t size, std::optional<std::uint64_t> bits);
  ThreadMask repeatsOfAlike(const Value& place) const;

  Threads& threads_;
  SharedAllocator& allocator_;
  Reporter& reporter_;
  std::unordered_map<std::int64_t, Summary> summaries_;
  /// A byte, or a number above 255 if it is unknown. It grows as known values are stored.
  std::vector<std::uint16_t> bytes_;
};

}  // namespace bankscope::script

#pragma once

#include <unordered_map>

#include "script/memory/access.h"
#include "script/memory/shared_allocator.h"

namespace bankscope::script {

/// The threads in which one access is out of bounds or misaligned.
struct FaultingThreads {
  ThreadMask outside;
  ThreadMask misaligned;
};

/// Reports the accesses that are out of bounds or misaligned.
class Faults {
 public:
  Faults(Threads& threads, SharedAllocator& allocator, Reporter& reporter)
      : threads_(threads), allocator_(allocator), reporter_(reporter) {}

  /// Checks an index against its own dimension. Returns a number for `Value::fault` if it is outside, and otherwise 0.
  /// Nothing is reported yet, since `&tile[32]` is legal as long as the element is not accessed.
  std::uint32_t checkSubscript(const Value& array, const Value& index, const Expr& at);
  /// For an index that is unknown in all threads: warns if some data would take it past the end, and notes what data
  /// would fit. `first` is element 0, and `extent` is 0 if that was reached through a pointer.
  void checkUnknownIndex(const Value& first, std::uint64_t extent, const Value& index, const Expr& at);
  /// Reports these threads, and any bad subscript that `place` was computed with. Threads that run only on an
  /// assumption are left out, since they may never get here.
  void report(const Value& place, const Access& access, FaultingThreads faulting, Site& site, TokenSpan span);

 private:
  struct BadSubscript {
    ThreadMask threads;
    std::int64_t index = 0;
    const Type* array = nullptr;
    const Expr* subscript = nullptr;
  };

  std::string describe(const BadSubscript& fault, const ThreadMask& threads, const SharedObject& object) const;
  std::string describeOutside(const Value& place, const Access& access, const ThreadMask& threads);

  Threads& threads_;
  SharedAllocator& allocator_;
  Reporter& reporter_;
  std::vector<BadSubscript> faults_;
  /// Maps `Expr::id` to a number for `Value::fault`. Each subscript keeps only its latest fault, so a loop takes no
  /// more memory.
  std::unordered_map<std::uint32_t, std::uint32_t> faultIds_;
};

/// A hint to end a message with, if the index looks like a small negative number in an unsigned type. Otherwise empty.
std::string wrapHint(std::int64_t index);

}  // namespace bankscope::script

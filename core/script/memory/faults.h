#pragma once

#include <unordered_map>

#include "script/memory/access.h"
#include "script/memory/shared_allocator.h"

namespace bankscope::script {

/// The threads in which one access goes wrong.
struct FaultingThreads {
  ThreadMask outside;
  ThreadMask misaligned;
};

/// Reports the accesses that are out of bounds or misaligned.
class Faults {
 public:
  Faults(Threads& threads, SharedAllocator& allocator, Reporter& reporter)
      : threads_(threads), allocator_(allocator), reporter_(reporter) {}

  /// For `Value::fault`, if `index` leaves the array. That is a bug only once the element is accessed.
  std::uint32_t checkSubscript(const Value& array, const Value& index, const Expr& at);
  /// Also any subscript on the way to `place` that left its array. Threads that run on an assumption prove nothing.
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
  /// By `Expr::id`: one for each subscript, overwritten each time.
  std::unordered_map<std::uint32_t, std::uint32_t> faultIds_;
};

/// Says that an index is a negative number in an unsigned type, if it looks like one.
std::string wrapHint(std::int64_t index);

}  // namespace bankscope::script

#pragma once

#include "script/memory/shared_allocator.h"
#include "script/values/per_thread.h"
#include "trace/atomics.h"

namespace bankscope::script {

/// An atomic operation in all threads. The operands have the type that is operated on.
struct AtomicOperands {
  AtomicKind kind = AtomicKind::Add;
  Value operand;
  /// What a compare-and-swap expects.
  Value expected;
  bool isResultUsed = true;

  std::optional<AtomicUpdate> at(int thread, ScalarType type) const {
    if (!operand.isKnownAt(thread) || !expected.isKnownAt(thread)) return std::nullopt;
    return AtomicUpdate{kind, type, operand.at(thread), expected.at(thread)};
  }
};

/// Tracks the known contents of shared memory, so that an index which a kernel stores there can be read back.
class SharedContents {
 public:
  SharedContents(Threads& threads, SharedAllocator& allocator, Reporter& reporter)
      : threads_(threads), allocator_(allocator), reporter_(reporter) {}

  /// Reads the scalar `offset` bytes into a place. The place must lead into the same array in all threads.
  Value read(const Value& place, std::uint64_t offset, const Type* type, const Expr& at);
  /// Returns the threads that write what is already there.
  ThreadMask write(const Value& place, std::uint64_t offset, const Value& value);
  /// Returns what the atomic replaces. The place must be a scalar of that type.
  Value update(const Value& place, const AtomicOperands& atomic, ScalarType type, TokenSpan span);
  /// Makes a whole array unknown, after a write that may have gone anywhere in it.
  void forget(ObjectId id, ReasonId reason);

  AtomicOrder order;

 private:
  /// What is known about one static array, or about the whole dynamic allocation.
  struct Summary {
    bool anyKnown = false;
    /// Why the last unknown value that was stored here is unknown. A read of unknown bytes gives this reason.
    ReasonId reason = 0;
    /// The object that the pointers stored here lead to.
    ObjectId target;
    /// The form that all unknown values stored here have had, which may hold their bound.
    std::optional<Symbolic> form;
    std::uint64_t formBytes = 0;
  };

  Summary& summaryOf(const SharedObject& object) { return summaries_[object.begin]; }
  /// A thread's address, or none if that is unknown or the bytes are not all inside the object.
  static std::optional<std::size_t> addressOf(const SharedObject& object, const Value& place, int thread,
                                              std::uint64_t offset, std::uint64_t size);
  std::optional<std::uint64_t> bitsAt(std::size_t address, std::uint64_t size) const;
  bool put(std::size_t address, std::uint64_t size, std::optional<std::uint64_t> bits, bool isAssumed);
  void forgetValues(const SharedObject& object, ReasonId reason);
  void forgetContested(const SharedObject& object, const Value& place, std::uint64_t offset, const Value& value);
  ThreadMask repeatsOfAlike(const Value& place) const;

  Threads& threads_;
  SharedAllocator& allocator_;
  Reporter& reporter_;
  std::unordered_map<std::int64_t, Summary> summaries_;
  ReasonId contested_ = 0;
  /// Both are indexed by address, and grow as values are stored.
  std::vector<std::uint8_t> bytes_;
  std::vector<std::uint8_t> states_;
};

}  // namespace bankscope::script

#pragma once

#include <vector>

#include "script/values/alu.h"

namespace bankscope::script {

/// Variables, temporaries and constant tables: a value for each scalar in each.
class LocalMemory {
 public:
  /// From `remember`, for `restore`.
  struct Checkpoint {
    std::size_t trail = 0;
    std::uint64_t time = 0;
    std::size_t objects = 0;
  };

  LocalMemory(Threads& threads, TypeTable& types, Alu& alu) : threads_(threads), types_(types), alu_(alu) {}

  /// Its place. All its scalars are unknown for `reason`, or zero if that is 0.
  Value create(const Type* type, Space space, ReasonId reason);
  std::size_t top() const { return top_; }
  /// Ends the life of the stack's objects from `top` on.
  void releaseTo(std::size_t top) {
    if (top < top_) release(top);
  }
  /// All threads share it, so that what one writes is unknown to the others.
  void shareAmongThreads(ObjectId id) { find(id)->gridWide = true; }

  /// The scalar `offset` bytes into a place that leads into one object.
  Value read(const Value& place, std::uint64_t offset, const Type* type);
  void write(const Value& place, std::uint64_t offset, const Value& value);
  /// The value of a variable that is one scalar; null for any other.
  Value* scalarIn(const Value& place);

  /// Counts writes.
  std::uint64_t clock() const { return clock_; }
  /// Makes a whole object unknown in the active threads.
  void forget(ObjectId id, ReasonId reason);
  /// Makes all that was written since then unknown.
  void forgetSince(std::uint64_t time, const ThreadMask& threads, ReasonId reason);

  /// Starts to keep what is overwritten, until `restore` gives it back to `threads`.
  Checkpoint remember();
  void restore(const Checkpoint& outer, const ThreadMask& threads);

 private:
  struct Cell {
    Value value;
    std::uint64_t written = 0;
    /// Where it led before it was written on an assumption, if that was shared memory. It may still lead there.
    ObjectId formerTarget;
  };
  struct Object {
    const Type* type = nullptr;
    std::vector<Cell> cells;
    /// Those that were active at its start. No others can name it.
    ThreadMask threads;
    std::uint64_t written = 0;
    bool gridWide = false;

    /// A struct may have been laid out only after the object was made.
    Leaf leafAt(std::uint64_t byte) const {
      const Leaf leaf = type->leafAt(byte);
      return leaf.index < cells.size() ? leaf : Leaf{};
    }
  };
  struct Overwritten {
    ObjectId object;
    std::size_t cell = 0;
    Value value;
    std::uint64_t written = 0;
  };

  Object* find(ObjectId id);
  void release(std::size_t top);
  Value readAt(const Object& object, std::uint64_t byte, const Type* type);
  Value readEach(const Object& object, const Value& place, std::uint64_t offset, const Type* type);
  void writeAt(ObjectId id, std::uint64_t byte, const Value& value);
  void assign(const Object& object, Value& into, const Value& value, const ThreadMask& threads);
  void set(ObjectId id, std::size_t index, const Value& value);
  Value bytesOf(const Value& value, std::uint64_t from, std::uint64_t count);

  Threads& threads_;
  TypeTable& types_;
  Alu& alu_;
  /// Objects from `top_` on are kept for their capacity.
  std::vector<Object> stack_;
  std::size_t top_ = 0;
  std::vector<Object> statics_;
  std::uint64_t scalars_ = 0;
  std::uint64_t clock_ = 0;
  std::vector<Overwritten> trail_;
  /// Its time is 0 while nothing is kept.
  Checkpoint keeping_;
};

}  // namespace bankscope::script

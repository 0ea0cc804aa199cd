#pragma once

#include <array>
#include <vector>

#include "script/memory/global_contents.h"

namespace bankscope::script {

/// Holds the threads' variables, temporaries and constant tables. An object is not stored as bytes but as one `Value`
/// for each of its scalars, so that each can be unknown or keep its symbolic form.
class LocalMemory {
 public:
  /// `remember` returns this, to be handed to `restore`.
  struct Checkpoint {
    std::size_t trail = 0;
    std::uint64_t time = 0;
    std::size_t objects = 0;
  };

  LocalMemory(Threads& threads, TypeTable& types, Alu& alu, GlobalContents& globals)
      : threads_(threads), types_(types), alu_(alu), globals_(globals) {}

  /// Creates an object and returns its place. Its scalars start as unknown for `reason`, or as zero if `reason` is 0.
  Value create(const Type* type, Space space, ReasonId reason);
  std::size_t top() const { return top_; }
  /// Destroys the objects that were put on the stack since `top()` had this value.
  void releaseTo(std::size_t top) {
    if (top < top_) release(top);
  }
  /// Marks a `__device__` variable, which the whole grid shares. Any write to it makes it unknown in all threads.
  void shareAmongThreads(ObjectId id) { find(id)->gridWide = true; }

  /// Reads the scalar `offset` bytes into a place. The place must lead into the same object in all threads.
  Value read(const Value& place, std::uint64_t offset, const Type* type);
  void write(const Value& place, std::uint64_t offset, const Value& value);
  /// The stored value of a variable that is a single scalar, or null for any other place.
  Value* scalarIn(const Value& place);

  /// Advances with every write, so that `forgetSince` can tell what is newer.
  std::uint64_t clock() const { return clock_; }
  bool isWrittenSince(ObjectId id, std::uint64_t time) { return find(id) != nullptr && find(id)->written > time; }
  /// Makes a whole object unknown in the active threads.
  void forget(ObjectId id, ReasonId reason);
  /// Does the same to every object that the pointers in this one lead to, directly or not.
  void forgetBehind(ObjectId id, ReasonId reason);
  /// Returns `id` if it is a shared array, and otherwise one that its pointers lead to, directly or not, if any.
  ObjectId sharedBehind(ObjectId id);
  /// Makes an object unknown for good. Call it when a pointer may lead there and can no longer show that, since a write
  /// through that pointer would go unseen.
  void loseTrack(ObjectId id) {
    if (Object* object = find(id)) object->isLost = true;
    globals_.loseTrack(id);
  }
  /// Makes every scalar on the stack that was written after `time` unknown in these threads. If all threads
  /// `choseAlike` whether to write, a scalar that has always been the same in all of them is known to stay so.
  void forgetSince(std::uint64_t time, const ThreadMask& threads, ReasonId reason, bool choseAlike = false);
  /// Each scalar on the stack that was written after `time`, by its object and its index, with where it now leads.
  std::vector<std::array<std::uint32_t, 3>> writesSince(std::uint64_t time);

  /// Starts to log the values that are overwritten, so that `restore` can give them back to some threads. A thread that
  /// takes both arms of a branch needs this. Calls may nest, and each returns the checkpoint around it.
  Checkpoint remember();
  void restore(const Checkpoint& outer, const ThreadMask& threads);

 private:
  struct Cell {
    Value value;
    std::uint64_t written = 0;
    /// The shared array that it pointed to before a write that was only assumed. It may still point there.
    ObjectId formerTarget;
    /// A value that it held before the present one may have differed between threads.
    bool hasDiffered = false;
  };
  struct Object {
    const Type* type = nullptr;
    std::vector<Cell> cells;
    /// The threads that were active when it was created. No others can refer to it.
    ThreadMask threads;
    std::uint64_t written = 0;
    bool gridWide = false;
    /// Some scalar of it has had a target.
    bool holdsAddress = false;
    bool isLost = false;

    /// Checks the index, since a struct's type may have been completed only after this object was created.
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
  std::vector<ObjectId> targetsBehind(ObjectId id);
  ObjectId anyTargetIn(const Object& object);
  void writeSomewhere(ObjectId id, const Value& value, ReasonId reason);
  Value readAt(const Object& object, std::uint64_t byte, const Type* type);
  Value readEach(const Object& object, const Value& place, std::uint64_t offset, const Type* type);
  void writeAt(ObjectId id, std::uint64_t byte, const Value& value);
  void assign(const Object& object, Value& into, const Value& value, const ThreadMask& threads);
  void set(ObjectId id, std::size_t index, const Value& value);
  Value bytesOf(const Value& value, std::uint64_t from, std::uint64_t count);

  Threads& threads_;
  TypeTable& types_;
  Alu& alu_;
  /// The pointers here may lead into buffers too.
  GlobalContents& globals_;
  /// The objects from `top_` on are dead, and are kept so that their storage can be reused.
  std::vector<Object> stack_;
  std::size_t top_ = 0;
  std::vector<Object> statics_;
  std::uint64_t scalars_ = 0;
  std::uint64_t clock_ = 0;
  /// The log of overwritten values that `restore` works from.
  std::vector<Overwritten> trail_;
  /// The innermost checkpoint. Its `time` is 0 if there is none.
  Checkpoint keeping_;
};

}  // namespace bankscope::script

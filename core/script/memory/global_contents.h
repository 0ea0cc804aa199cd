#pragma once

#include "script/record/reporter.h"
#include "script/values/alu.h"
#include "trace/global_memory.h"

namespace bankscope::script {

/// The type of the numbers in an object. An array or a struct has one only if all its scalars are alike, with no gaps.
std::optional<ScalarType> scalarTypeOf(const Type& type);
const Type* typeFor(TypeTable& types, ScalarType scalar);

/// The source reader's way to `GlobalMemory`, for all threads at once.
///
/// Pointers into global memory get addresses only where those matter: if some buffer has data, or if the script makes
/// asynchronous copies. Otherwise they stay unknown, which spares the arithmetic on them.
class GlobalContents {
 public:
  GlobalContents(Threads& threads, Alu& alu, Reporter& reporter) : threads_(threads), alu_(alu), reporter_(reporter) {}

  void start(GlobalMemory memory, bool needsAddresses);
  GlobalMemory& memory() { return memory_; }
  bool hasAddresses() const { return hasAddresses_; }
  /// Whether a setting names this very buffer.
  bool isNamed(const Buffer& buffer) const;

  /// Makes a pointer of that type to the start of a buffer, which is declared at `name`. Throws `Fatal` if its data
  /// does not fit.
  Value pointerTo(const Buffer& buffer, const Type* type, TokenSpan name);

  /// The place must lead into the same buffer in all threads, or into none that is known.
  Value read(const Value& place, std::uint64_t offset, const Type* type, const Expr& at);
  void write(const Value& place, std::uint64_t offset, const Value& value);
  /// `updateOf` gives a thread's atomic operation, if that is known.
  void update(const Value& place, std::uint32_t bytes, const std::function<std::optional<AtomicUpdate>(int)>& updateOf);
  /// Something may have written anywhere in the buffer.
  void forget(ObjectId id);
  /// A pointer whose address is unknown may lead into this buffer, although it shows another.
  void loseTrack(ObjectId id);
  /// Call it for a write at an unknown address, which may lead into any buffer that a pointer has lost track of.
  void forgetLost();

 private:
  static BufferId bufferOf(ObjectId id) { return id.index() - 1; }
  static GlobalMemory::Access accessOf(const Value& place, std::uint64_t offset, std::uint64_t bytes, int thread);
  Value unknownData(const Value& place, const Type* type, const Expr& at);
  void noteAddresses(const Value& place, std::uint64_t offset, std::uint64_t bytes);
  ReasonId reasonFor(GlobalMemory::Doubt doubt, const Value& place, const Expr& at);
  /// Returns false if it is not certain where a write goes, after making unknown all that it may reach.
  bool isCertainWrite(const Value& place);

  Threads& threads_;
  Alu& alu_;
  Reporter& reporter_;
  GlobalMemory memory_;
  bool hasAddresses_ = false;
  /// For each buffer, the reason that names its pointer.
  std::vector<ReasonId> pointers_;
  std::vector<bool> isLost_;
  /// For each buffer, why the last unknown value that was stored in it is unknown.
  std::vector<ReasonId> storedReasons_;
};

}  // namespace bankscope::script

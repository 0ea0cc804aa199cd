#pragma once

#include "script/memory/issuer.h"
#include "script/memory/local_memory.h"
#include "script/memory/shared_contents.h"

namespace bankscope::script {

/// Loads and stores through places in any space.
class Memory {
 public:
  Memory(Threads& threads, TypeTable& types, Alu& alu, Recorder& recorder, Reporter& reporter)
      : locals(threads, types, alu),
        allocator(reporter),
        contents(threads, allocator, reporter),
        faults(threads, allocator, reporter),
        issuer(threads, allocator, faults, recorder, reporter),
        threads_(threads),
        types_(types),
        alu_(alu),
        reporter_(reporter) {}

  /// A scalar's value; for a struct, a local place that holds it. `usedBytes` is as in `CompilerFacts`.
  Value load(const Value& place, const Expr& at, std::uint16_t usedBytes = allBytesUsed);
  /// `value` is of the place's type, as `load` gives it.
  void store(const Value& place, const Value& value, const Expr& at);

  /// The same for one scalar inside a place, with no request.
  Value peek(const Value& place, std::uint64_t offset, const Type* type, const Expr& at);
  ThreadMask poke(const Value& place, std::uint64_t offset, const Value& value);
  /// Some bytes at a place get a value that is not known.
  void clobber(const Value& place, std::uint64_t bytes, ReasonId reason);

  /// What a pointer points to.
  static Value pointee(Value pointer);
  Value addressOf(Value place);
  /// The object of `type` that lies `offset` bytes into a place.
  Value partOf(const Value& place, const Type* type, std::uint64_t offset);

  /// The place that a 32-bit shared address or a pointer leads to. None if nothing is known of it.
  std::optional<Value> sharedPlaceAt(const Value& address, const Type* type);

  /// A pointer or place goes where it cannot be followed, and anything may happen to what it leads to.
  /// If that is shared memory, `at` is reported as not analysed.
  void escape(const Value& address, Op op, const Expr& at, std::string_view what);

  LocalMemory locals;
  SharedAllocator allocator;
  SharedContents contents;
  Faults faults;
  Issuer issuer;

 private:
  template <class Visit>
  void forEachObject(const Value& place, Visit visit);

  Threads& threads_;
  TypeTable& types_;
  Alu& alu_;
  Reporter& reporter_;
};

}  // namespace bankscope::script

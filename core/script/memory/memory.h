#pragma once

#include "script/memory/issuer.h"
#include "script/memory/local_memory.h"
#include "script/memory/shared_contents.h"

namespace bankscope::script {

/// Loads and stores through a place in any address space. An access to shared memory also issues requests.
class Memory {
 public:
  Memory(Threads& threads, TypeTable& types, Alu& alu, Recorder& recorder, Reporter& reporter)
      : globals(threads, alu, reporter),
        locals(threads, types, alu, globals),
        allocator(reporter),
        contents(threads, allocator, reporter),
        faults(threads, allocator, reporter),
        issuer(threads, allocator, faults, recorder, reporter),
        threads_(threads),
        types_(types),
        alu_(alu),
        reporter_(reporter) {}

  /// Returns a scalar's value, or for a struct a local place that holds its contents. `usedBytes` has a bit for each
  /// byte that the script goes on to use.
  Value load(const Value& place, const Expr& at, std::uint16_t usedBytes = allBytesUsed);
  /// `value` must have the place's type. For a struct it is a place, such as `load` returns.
  void store(const Value& place, const Value& value, const Expr& at);

  /// These read and write one scalar inside a place without issuing a request. `poke` returns the threads that wrote
  /// what shared memory held already.
  Value peek(const Value& place, std::uint64_t offset, const Type* type, const Expr& at);
  ThreadMask poke(const Value& place, std::uint64_t offset, const Value& value);
  /// Makes some bytes at a place unknown.
  void clobber(const Value& place, std::uint64_t bytes, ReasonId reason);

  /// Applies an atomic to a place of a scalar type without issuing a request, and returns what it replaces.
  Value update(const Value& place, const AtomicOperands& atomic, const Expr& at);
  void passBarrier() {
    contents.order.passBarrier();
    globals.memory().passBarrier();
  }

  /// The place that a pointer points to.
  static Value pointee(Value pointer);
  Value addressOf(Value place);
  /// The object of `type` that lies `offset` bytes into a place.
  Value partOf(const Value& place, const Type* type, std::uint64_t offset);

  /// The place in shared memory that a pointer or a 32-bit shared address leads to. None if it cannot be traced to an
  /// array.
  std::optional<Value> sharedPlaceAt(const Value& address, const Type* type);

  /// Call this when an address is handed to code that we cannot follow. Whatever it leads to, also through further
  /// pointers, becomes unknown. If that is shared memory, `at` is reported as not analysed.
  void escape(const Value& address, Op op, const Expr& at, std::string_view what);

  GlobalContents globals;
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

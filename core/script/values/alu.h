#pragma once

#include <functional>

#include "script/types/type_table.h"
#include "script/values/per_thread.h"
#include "script/values/scalar_bits.h"

namespace bankscope::script {

/// Divides the active threads by the value of a condition. It is true in `yes`, unknown in `unsure`, and false in the
/// rest.
struct ConditionMasks {
  ThreadMask yes;
  ThreadMask unsure;
};

/// Does C++'s arithmetic and conversions in all active threads at once. A result is unknown wherever an operand is.
class Alu {
 public:
  using ScalarFunction = std::function<std::uint64_t(std::uint64_t, std::uint64_t, std::uint64_t)>;

  Alu(Threads& threads, TypeTable& types) : threads_(threads), types_(types) {}

  /// What may be known of the address of a buffer in global memory.
  struct BufferAddress {
    /// Why all else about it is unknown.
    ReasonId reason = 0;
    /// Then it is not null, and not the address of another buffer that has data.
    bool hasData = false;
  };
  /// Call this for each buffer, in the order of their numbers.
  void addBuffer(BufferAddress buffer) { buffers_.push_back(buffer); }

  Value convert(Value value, const Type* type);
  /// Reads the same bits as another type of the same size.
  Value reinterpret(Value value, const Type* type);
  /// Works on numbers and pointers. `&&` and `||` are branches, so the evaluator handles them.
  Value binary(Operator op, const Value& a, const Value& b);
  Value binary(Operator op, const Value& a, std::uint64_t b) {
    return binary(op, a, Value::constant(a.type, fitted(b, *a.type)));
  }
  /// A pointer or place, moved by `index` times `stride` bytes.
  Value advanced(const Value& address, const Value& index, std::int64_t stride);
  Value advanced(const Value& address, std::uint64_t bytes);
  /// Applies any function thread by thread, for operations that have no operator. Unused operands may be left out.
  Value apply(const Type* type, const ScalarFunction& function, const Value& a, const Value& b = {},
              const Value& c = {});
  ConditionMasks masksOf(const Value& value);

 private:
  Value integers(Operator op, const Value& a, const Value& b, const Type& operands, const Type* result);
  Value onBuffers(Operator op, const Value& a, const Value& b, const Type& operands, const Type* result);
  Value reals(Operator op, const Value& a, const Value& b);
  Value pointers(Operator op, const Value& a, const Value& b);
  Value toInteger(Value value, const Type* type);
  Value toPointer(Value value, const Type* type);
  void inheritUnknown(Value& result, const Value& a, const Value& b);

  Threads& threads_;
  TypeTable& types_;
  std::vector<BufferAddress> buffers_;
};

}  // namespace bankscope::script

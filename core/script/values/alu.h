#pragma once

#include <functional>
#include <optional>

#include "script/types/type_table.h"
#include "script/values/threads.h"

namespace bankscope::script {

/// The active threads, by what a condition is in them. It is false in the rest.
struct Truth {
  ThreadMask yes;
  ThreadMask unsure;
};

double realFrom(std::uint64_t bits, const Type& type);
std::uint64_t bitsOfReal(double value, const Type& type);
/// The low bits that a type holds, extended as values of that type are.
std::uint64_t fitted(std::uint64_t bits, const Type& type);

/// C++'s arithmetic in the active threads. What is made from an unknown value is unknown.
class Alu {
 public:
  using ScalarFunction = std::function<std::uint64_t(std::uint64_t, std::uint64_t, std::uint64_t)>;

  /// `untracked` is the reason for values that are never followed, such as a half's.
  Alu(Threads& threads, TypeTable& types, ReasonId untracked)
      : threads_(threads), types_(types), untracked_(untracked) {}

  Value convert(Value value, const Type* type);
  /// The same bits as another type of that size.
  Value reinterpret(Value value, const Type* type);
  /// On numbers and pointers; not `&&` or `||`.
  Value binary(Operator op, const Value& a, const Value& b);
  Value binary(Operator op, const Value& a, std::uint64_t b) {
    return binary(op, a, Value::constant(a.type, fitted(b, *a.type)));
  }
  /// A pointer or place, moved by `index` times `stride` bytes.
  Value advanced(const Value& address, const Value& index, std::int64_t stride);
  Value advanced(const Value& address, std::uint64_t bytes);
  /// For all that has no operator. Operands that are not needed may be left out.
  Value apply(const Type* type, const ScalarFunction& function, const Value& a, const Value& b = {},
              const Value& c = {});
  /// Asks `function(thread)` in each active thread; where it has no answer, the value is unknown for `reason`.
  Value gather(const Type* type, ReasonId reason, const std::function<std::optional<std::uint64_t>(int)>& function);

  /// Gives `threads` another value, and leaves the rest theirs.
  void blend(Value& into, const Value& from, const ThreadMask& threads);
  Truth truthOf(const Value& value);
  /// Its bits, if they are known and the same in all active threads.
  std::optional<std::uint64_t> commonBits(const Value& value);

 private:
  Value integers(Operator op, const Value& a, const Value& b, const Type& operands, const Type* result);
  Value reals(Operator op, const Value& a, const Value& b);
  Value pointers(Operator op, const Value& a, const Value& b);
  Value toInteger(Value value, const Type* type);
  Value toPointer(Value value, const Type* type);
  void markUnknown(Value& result, const Value& a, const Value& b);
  void settle(Value& result, ReasonId reason, const ThreadMask& unknown) const;
  void spread(Value& value);

  Threads& threads_;
  TypeTable& types_;
  ReasonId untracked_;
};

}  // namespace bankscope::script

#pragma once

#include <optional>

#include "script/values/threads.h"

// An unknown integer may still have a highest value that some data gives it: a byte from global memory reaches 255, and
// `x & 63` reaches 63. Such a value is never below 0. This is only for the warning `may-overrun`, and changes no count.
//
// The form of an unknown value says nothing else, so the bound is kept there.

namespace bankscope::script {

inline std::optional<std::int64_t> highestOf(const Value& value) {
  return value.isWhollyUnknown() && value.form.isBound() ? std::optional(value.form.offset) : std::nullopt;
}

/// Gives a value that was just loaded the bound of its type, if that is a single byte. Wider types mostly hold far less
/// than they could.
inline void boundByType(Value& value) {
  if (value.type->size == 1 && value.type->kind == TypeKind::Integer && !value.type->isSigned)
    value.form = Symbolic::atMost(0xFF);
}

/// The form of `a op b`, where that is unknown in all threads.
Symbolic boundOf(Operator op, const Value& a, const Value& b, const Threads& threads);

}  // namespace bankscope::script

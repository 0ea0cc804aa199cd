#pragma once

#include <algorithm>
#include <cstdint>

#include "script/values/value.h"

namespace bankscope::script {

/// The answer to a question that may depend on something unknown, or on C++ that is not modelled.
enum class Verdict : std::uint8_t { No, Maybe, Yes };

inline Verdict verdictOf(bool holds) { return holds ? Verdict::Yes : Verdict::No; }
inline Verdict operator&(Verdict a, Verdict b) { return std::min(a, b); }
inline Verdict& operator&=(Verdict& a, Verdict b) { return a = a & b; }
inline Verdict operator!(Verdict a) { return a == Verdict::Maybe ? a : verdictOf(a == Verdict::No); }

/// Whether two types are the same. An unknown type may be any other.
Verdict sameType(const Type* a, const Type* b);
/// Whether two template arguments are the same.
Verdict sameArgument(const Value& a, const Value& b);

}  // namespace bankscope::script

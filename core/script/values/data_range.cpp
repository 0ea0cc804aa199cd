#include "script/values/data_range.h"

#include <algorithm>

namespace bankscope::script {
namespace {

/// A larger bound only says that the value has many bits.
constexpr std::int64_t largestBound = 0xFFFF;

std::optional<std::int64_t> highestKnown(const Value& value, const Threads& threads) {
  if (value.unknown != 0 || !value.type->isIntegral() || threads.active.none()) return std::nullopt;
  std::uint64_t highest = value.at(threads.active.first());
  if (value.varying) threads.active.forEach([&](int thread) { highest = std::max(highest, value.at(thread)); });
  return highest <= largestBound ? std::optional<std::int64_t>(highest) : std::nullopt;
}

/// What a mask, a remainder or a shift leaves of any value.
std::optional<std::int64_t> boundOfAny(Operator op, const Type& type, std::int64_t known) {
  if (op == Operator::And) return known;
  if (op == Operator::Remainder) return known - 1;
  const bool shiftsInZeros = op == Operator::ShiftRight && !type.isSigned && type.size == 4 && known < 32;
  return shiftsInZeros ? std::optional(std::int64_t{0xFFFFFFFF} >> known) : std::nullopt;
}

std::optional<std::int64_t> boundOfBounded(Operator op, std::int64_t highest, std::int64_t known) {
  switch (op) {
    case Operator::Add:
      return highest + known;
    case Operator::Multiply:
      return highest * known;
    case Operator::ShiftLeft:
      return highest << std::min<std::int64_t>(known, 32);
    case Operator::ShiftRight:
      return highest >> std::min<std::int64_t>(known, 32);
    case Operator::Divide:
      return known > 0 ? std::optional(highest / known) : std::nullopt;
    case Operator::Remainder:
      return std::min(highest, known - 1);
    case Operator::And:
      return highest & known;
    case Operator::Or:
      return highest | known;
    default:
      return std::nullopt;
  }
}

}  // namespace

Symbolic boundOf(Operator op, const Value& a, const Value& b, const Threads& threads) {
  const bool commutes = op == Operator::Add || op == Operator::Multiply || op == Operator::And || op == Operator::Or;
  if (!a.isWhollyUnknown()) return commutes ? boundOf(op, b, a, threads) : Symbolic::irrelevant();
  const std::optional<std::int64_t> highest = highestOf(a);
  const bool mayBound = op == Operator::And || op == Operator::Remainder || op == Operator::ShiftRight;
  if ((!highest && !mayBound) || (b.varying && op != Operator::Add)) return Symbolic::irrelevant();
  const std::optional<std::int64_t> known = highestKnown(b, threads);
  if (!known) return Symbolic::irrelevant();
  const std::optional<std::int64_t> bound =
      highest ? boundOfBounded(op, *highest, *known) : boundOfAny(op, *a.type, *known);
  return bound && *bound >= 0 && *bound <= largestBound ? Symbolic::atMost(static_cast<std::uint32_t>(*bound))
                                                        : Symbolic::irrelevant();
}

}  // namespace bankscope::script

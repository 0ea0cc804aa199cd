#include "trace/atomics.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

namespace bankscope {

std::optional<AtomicKind> atomicKindNamed(std::string_view name) {
  constexpr auto names =
      std::to_array<std::string_view>({"add", "sub", "exch", "min", "max", "inc", "dec", "cas", "and", "or", "xor"});
  const auto* found = std::ranges::find_if(names, [&](std::string_view each) {
    return std::ranges::equal(name, each, {}, [](unsigned char letter) { return std::tolower(letter); });
  });
  return found == names.end() ? std::nullopt : std::optional(static_cast<AtomicKind>(found - names.begin()));
}

std::uint64_t AtomicUpdate::appliedTo(std::uint64_t old) const {
  using enum AtomicKind;
  const auto fitted = [&](std::uint64_t bits) { return bits & ~std::uint64_t{0} >> (64 - 8 * type.bytes); };
  old = fitted(old);
  const std::uint64_t given = fitted(operand);
  switch (kind) {
    case Add:
      if (!type.isReal()) return fitted(old + given);
      return bitsOf(std::get<double>(numberIn(old, type)) + std::get<double>(numberIn(given, type)), type);
    case Sub:
      return fitted(old - given);
    case Exch:
      return given;
    case Min:
    case Max: {
      const bool isLess =
          type.kind == ScalarType::Kind::Unsigned ? old < given : numberIn(old, type) < numberIn(given, type);
      return isLess == (kind == Min) ? old : given;
    }
    case Inc:
      return old >= given ? 0 : old + 1;
    case Dec:
      return old == 0 || old > given ? given : old - 1;
    case Cas:
      return old == fitted(expected) ? given : old;
    case And:
      return old & given;
    case Or:
      return old | given;
    case Xor:
      break;
  }
  return old ^ given;
}

std::optional<AtomicKind> AtomicUpdate::commutesAs(std::uint64_t old) const {
  using enum AtomicKind;
  if (kind == Exch || kind == Cas) return std::nullopt;
  if (type.isReal()) {
    // A sum is rounded differently in each order, unless no step rounds at all. That is so for counts.
    const double most = type.bytes == 2 ? 256 : 1 << 24;
    const auto isCount = [&](std::uint64_t bits) {
      const double value = std::get<double>(numberIn(bits, type));
      return value >= 0 && value < most && value == std::floor(value);
    };
    return kind == Add && isCount(old) && isCount(operand) && isCount(appliedTo(old)) ? std::optional(Add)
                                                                                      : std::nullopt;
  }
  if (kind == Inc) return appliedTo(old) != 0 ? std::optional(Inc) : std::nullopt;
  if (kind == Dec) return appliedTo(old) + 1 == old ? std::optional(Dec) : std::nullopt;
  return kind == Sub ? Add : kind;
}

void AtomicOrder::announce(Address address, int thread) {
  if (address / 4 >= words_.size()) words_.resize(address / 4 + 1);
  Word& word = words_[address / 4];
  const auto warp = static_cast<std::int16_t>(thread / warpLanes);
  lastInterval_ = interval_;
  if (word.interval != interval_) word = {interval_, static_cast<std::int16_t>(thread), warp};
  if (word.thread == thread) return;
  isMisjudged_ |= word.isResultClaimed;
  word.thread = several;
  if (word.warp != warp) word.warp = several;
}

bool AtomicOrder::claimResult(Address address) {
  Word& word = words_[address / 4];
  const bool isSure = trustsResults_ && word.thread != several;
  word.isResultClaimed |= isSure;
  if (isSure) lastClaim_ = interval_;
  return isSure;
}

bool AtomicOrder::settle(Address address, std::optional<AtomicKind> commutesAs) {
  Word& word = words_[address / 4];
  word.isOrdered |= !commutesAs || (word.kind && word.kind != commutesAs);
  word.kind = commutesAs;
  return !word.isOrdered || word.thread != several;
}

}  // namespace bankscope

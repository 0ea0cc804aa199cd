#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "model/lanes.h"

// What the 32 lanes of a warp hold. Each lane's value is known or unknown, and nothing known ever rests on an unknown.

namespace bankscope::sass {

/// Why the unknown lanes of a value are unknown: a bit for each reason. reasons.h gives out the other bits, and words
/// them all.
using Causes = std::uint64_t;

namespace cause {
/// These two are no reasons, and known values have them too. They mark whatever is worked out from the place of shared
/// or local memory among generic addresses, so that an unknown pointer without them can only lead to global memory.
inline constexpr Causes sharedWindow = 1 << 0;
inline constexpr Causes localWindow = 1 << 1;
inline constexpr Causes windows = sharedWindow | localWindow;

inline constexpr Causes data = 1 << 2;
/// The order in which blocks, warps, or the lanes of an atomic get to memory.
inline constexpr Causes order = 1 << 3;
/// The clock, or the multiprocessor that runs the block.
inline constexpr Causes hardware = 1 << 4;
/// A constant that the host or the driver fills in.
inline constexpr Causes constant = 1 << 5;
inline constexpr Causes unwritten = 1 << 6;
/// There were more reasons than bits.
inline constexpr Causes other = 1 << 7;

/// These are marks too. Each is for something that is taken for granted, and a note says so if the count rests on it.
inline constexpr Causes defaultGrid = 1 << 8;
inline constexpr Causes initialiser = 1 << 9;
inline constexpr Causes buffer = 1 << 10;
inline constexpr Causes premises = defaultGrid | initialiser | buffer;

/// These mark whatever is worked out from a pointer to a buffer. With many buffers, several share a mark.
inline constexpr int bufferMarks = 12;
constexpr Causes markOfBuffer(std::uint32_t id) { return Causes{1} << (11 + id % bufferMarks); }
inline constexpr Causes buffers = ((Causes{1} << bufferMarks) - 1) << 11;

inline constexpr Causes marks = windows | premises | buffers;
inline constexpr int firstFreeBit = 11 + bufferMarks;
}  // namespace cause

template <class T>
struct Lanes {
  std::array<T, warpLanes> of{};
  LaneMask known = 0;
  /// More lanes, of which only the lowest 16 bits are known. The compiler keeps a `short`, a `char` or a `bool` in a
  /// register whose upper half holds whatever was there before.
  LaneMask halfKnown = 0;
  Causes causes = cause::unwritten;

  static Lanes all(T value) {
    Lanes lanes{.known = allLanes, .causes = 0};
    lanes.of.fill(value);
    return lanes;
  }
  static Lanes unknown(Causes why) { return {.causes = why}; }

  bool knows(LaneMask lanes) const { return (lanes & ~known) == 0; }
  LaneMask lowHalfKnown() const { return known | halfKnown; }
  void forget(LaneMask lanes, Causes why) {
    known &= ~lanes;
    halfKnown &= ~lanes;
    causes |= lanes != 0 ? why : 0;
  }
};

/// What one register holds, and what two hold, the lower word in the first.
using Word = std::uint32_t;
using Pair = std::uint64_t;
using Words = Lanes<Word>;
using Pairs = Lanes<Pair>;
/// Numbers of any floating-point format, since a double holds them all exactly.
using Reals = Lanes<double>;

/// Applies a function lane by lane. A lane's result is known if all its inputs are. The function also meets the values
/// of unknown lanes, which are arbitrary.
template <class Function, class... Input>
auto laneWise(Function function, const Lanes<Input>&... inputs) {
  Lanes<std::invoke_result_t<Function, Input...>> result{.known = (inputs.known & ...),
                                                         .causes = (inputs.causes | ...)};
  if (result.known == 0) return result;
  for (int lane = 0; lane < warpLanes; ++lane) result.of[lane] = function(inputs.of[lane]...);
  return result;
}

/// As `laneWise`, for a function such as a sum, whose lowest 16 bits rest only on those of its inputs.
template <class Function, class... Input>
Words laneWiseUpward(Function function, const Input&... inputs) {
  Words result{
      .known = (inputs.known & ...), .halfKnown = (inputs.lowHalfKnown() & ...), .causes = (inputs.causes | ...)};
  if (result.halfKnown == 0) return result;
  result.halfKnown &= ~result.known;
  for (int lane = 0; lane < warpLanes; ++lane) result.of[lane] = function(inputs.of[lane]...);
  return result;
}

/// For a use that reads no more than the lowest `bits` of a value.
inline Words usingBits(Words value, int bits) {
  if (bits <= 16) value.known |= value.halfKnown;
  return value;
}

/// A predicate. A lane that is in neither mask is unknown.
struct Truths {
  LaneMask on = 0;
  LaneMask off = 0;
  Causes causes = cause::unwritten;

  static Truths where(LaneMask lanes) { return {.on = lanes, .off = ~lanes, .causes = 0}; }
  static Truths unknown(Causes why) { return {.causes = why}; }

  LaneMask known() const { return on | off; }

  Truths operator!() const { return {off, on, causes}; }
  Truths operator&(const Truths& other) const { return {on & other.on, off | other.off, causes | other.causes}; }
  Truths operator|(const Truths& other) const { return {on | other.on, off & other.off, causes | other.causes}; }
  Truths operator^(const Truths& other) const { return (*this & !other) | (other & !*this); }
};

/// The lanes for which the test holds.
template <class Test, class... Input>
Truths laneTest(Test test, const Lanes<Input>&... inputs) {
  const LaneMask known = (inputs.known & ...);
  LaneMask holds = 0;
  for (int lane = 0; known != 0 && lane < warpLanes; ++lane) holds |= LaneMask{test(inputs.of[lane]...)} << lane;
  return {holds & known, ~holds & known, (inputs.causes | ...)};
}

/// Where the condition is unknown, the result is known only if both choices are the same.
template <class T>
Lanes<T> select(const Truths& condition, const Lanes<T>& whenOn, const Lanes<T>& whenOff) {
  Lanes<T> result{.known = (condition.on & whenOn.known) | (condition.off & whenOff.known),
                  .halfKnown = (condition.on & whenOn.halfKnown) | (condition.off & whenOff.halfKnown),
                  .causes = condition.causes | (condition.off == allLanes ? 0 : whenOn.causes) |
                            (condition.on == allLanes ? 0 : whenOff.causes)};
  for (int lane = 0; lane < warpLanes; ++lane)
    result.of[lane] = (hasLane(condition.on, lane) ? whenOn : whenOff).of[lane];
  for (const int lane : LanesOf(~condition.known() & whenOn.known & whenOff.known)) {
    if (whenOn.of[lane] == whenOff.of[lane]) result.known |= laneBit(lane);
  }
  return result;
}

inline Truths select(const Truths& condition, const Truths& whenOn, const Truths& whenOff) {
  return (condition & whenOn) | (whenOff & !condition) | (whenOn & whenOff);
}

/// 1 where it is on and 0 where it is off.
inline Words wordsOf(const Truths& truths) {
  Words words{.known = truths.known(), .causes = truths.causes};
  for (const int lane : LanesOf(truths.on)) words.of[lane] = 1;
  return words;
}

inline Pairs pairsOf(const Words& low, const Words& high) {
  return laneWise([](std::uint32_t l, std::uint32_t h) { return std::uint64_t{h} << 32 | l; }, low, high);
}
inline Words lowWords(const Pairs& pairs) {
  return laneWise([](std::uint64_t pair) { return static_cast<std::uint32_t>(pair); }, pairs);
}
inline Words highWords(const Pairs& pairs) {
  return laneWise([](std::uint64_t pair) { return static_cast<std::uint32_t>(pair >> 32); }, pairs);
}

/// The number in the lowest 1 to 64 bits, widened with its sign or with zeros.
constexpr std::uint64_t extended(std::uint64_t value, int bits, bool isSigned) {
  const std::uint64_t top = value << (64 - bits);
  return isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(top) >> (64 - bits)) : top >> (64 - bits);
}

}  // namespace bankscope::sass

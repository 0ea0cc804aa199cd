#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "trace/global_writes.h"
#include "trace/scalar.h"

// What blocks leave in global memory, element by element, and how two such outputs differ.

namespace bankscope::grading {

struct OutputElement {
  std::uint64_t bits = 0;
  /// One bit for each of its bytes that was written.
  std::uint8_t writtenBytes = 0;
  bool isKnown = true;
};

/// The lowest byte that is read or written, and the one after the highest.
struct ByteReach {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  bool isEmpty() const { return begin == end; }
  bool holds(ByteReach other) const { return other.isEmpty() || (begin <= other.begin && other.end <= end); }
  void extend(ByteReach other) {
    if (!other.isEmpty()) *this = isEmpty() ? other : ByteReach{std::min(begin, other.begin), std::max(end, other.end)};
  }
};

struct OutputBuffer {
  ScalarType type;
  std::map<std::int64_t, OutputElement> elements;
  /// It may have been written elsewhere too.
  bool hasUnknownWrites = false;
  bool hasAtomics = false;
  ByteReach reach;
};

/// The key is the buffer's name in the reference.
using Output = std::map<std::string, OutputBuffer>;

/// Adds what one block has written to a buffer. An element that two blocks write is unknown unless they agree.
void addWrites(OutputBuffer& buffer, const WrittenBuffer& writes);

/// Names an element whose value or place is unknown, such as "out[3]".
std::optional<std::string> firstUnknownIn(const Output& output);

struct Difference {
  /// A later one outranks an earlier one.
  enum class Kind : std::uint8_t {
    None,
    /// Real numbers differ, by no more than a sum does whose terms come in another order.
    Rounding,
    /// An element's value or place is unknown.
    Unknown,
    /// Other elements are written, as another block's might be: as many, or none of the same.
    Places,
    /// Only some of the elements are written, or more than those.
    Extent,
    Certain,
  };

  Kind kind = Kind::None;
  /// A clause such as "out[1] is 7, and should be 42".
  std::string text;
};

/// Says which input has these bits, if it can.
using InputNamer = std::function<std::optional<std::string>(std::uint64_t bits)>;

/// With `wholeNumbers`, the inputs were small integers. Their sums are exact in any order, so a real result that is a
/// whole number must then be met to less than a half.
Difference differenceOf(const Output& wanted, const Output& given, bool wholeNumbers,
                        const InputNamer& inputNamer = {});

}  // namespace bankscope::grading

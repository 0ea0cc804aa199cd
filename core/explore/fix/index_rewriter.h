#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "explore/fix/helper.h"

namespace bankscope::fixing {

/// The ways to pass an index through its helper `f`. The choice matters because nvcc merges `a[f(x) + 1]` with
/// `a[f(x)]` into a wider access, but seldom `a[f(x + 1)]`.
enum class IndexStyle : std::uint8_t {
  /// Writes `f(x) + i` where accesses merge. That is right if `i` stays within a run that the layout keeps together.
  TermOutside,
  /// Writes `f(x + i / 4 * 4) + i % 4` where accesses merge. That is right for any `i`.
  RemainderOutside,
  /// Writes `f(x + i)`. With a pointer it writes `p = a + f(x)` and `p[f(i)]`, which is right if `x` is a multiple of
  /// the layout's period.
  Whole,
  /// Leaves a pointer `p = a + x` alone, and writes `a[f(p - a + i)]` for `p[i]`. That is right for any `x`.
  FromTheStart,
};

/// Wraps a target's subscripts in calls to the helpers of a layout.
class IndexRewriter {
 public:
  IndexRewriter(const FixContext& context, const Layout& layout);

  /// Returns the edits of all subscripts, and the helpers' definitions.
  Edits edits(IndexStyle style) const;

  /// Returns the edits of the subscripts that treat the target as a flat array. There are none if the layout cannot be
  /// expressed on a flat index.
  Edits flatEdits() const;

  /// Whether a pointer that has already moved is subscripted again, by amounts that may differ in another launch. The
  /// helper must then take the two together, as only `IndexStyle::FromTheStart` does.
  bool needsWholeOffsets() const;

  /// Says in a clause why the edits would not compile or would change the meaning, in a way that a trial run might
  /// miss.
  std::optional<std::string> whyUnsafe(IndexStyle style) const;

  /// Says the same of a subscript after a cast, whose index cannot be turned into a count of elements.
  std::optional<std::string> whyCastIsUnsafe() const;

 private:
  std::optional<std::string> whyUnsafe(const Subscript& subscript, IndexStyle style) const;
  bool flatIndexLacksBits(const Subscript& subscript) const;
  std::optional<std::uint32_t> unitBytesOf(const Subscript& subscript) const;
  bool takes(const IndexHelper& helper, const Subscript& subscript) const;
  bool goesBackToTheStart(const Subscript& subscript, IndexStyle style) const;
  bool canBeRepeated(const Subscript& subscript, std::size_t dimension) const;
  std::string textOf(Span index) const;
  std::vector<SiteId> sitesAround(Span index) const;

  Edits editsOf(const Subscript& subscript, const IndexHelper& helper, IndexStyle style) const;
  Edits around(Span span, std::string before, std::string after) const;
  Edits throughCast(const Subscript& subscript, const std::string& call) const;
  Edits fromTheStart(const Subscript& subscript, const std::string& call) const;
  std::optional<Edits> keepingTermOutside(Span index, const std::string& call, IndexStyle style) const;

  const FixContext& context_;
  const Tokens& tokens_;
  const Target& target_;
  const Uses& uses_;
  std::vector<IndexHelper> helpers_;
  std::optional<IndexHelper> flatHelper_;
  /// The bits of a cell that a swizzle reads.
  std::uint32_t sources_ = 0;
  /// How many adjacent elements the layout keeps together, up to the size of the widest access.
  std::uint32_t run_;
};

}  // namespace bankscope::fixing

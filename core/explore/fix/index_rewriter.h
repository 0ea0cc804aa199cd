#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "explore/fix/helper.h"

namespace bankscope::fixing {

/// How an index goes through its helper. nvcc merges `a[f(x) + 1]` with `a[f(x)]`, but seldom `a[f(x + 1)]`.
enum class IndexStyle : std::uint8_t {
  /// `f(x) + i` where accesses merge, if `i` stays within a run that the layout keeps together.
  TermOutside,
  /// `f(x + i / 4 * 4) + i % 4` where accesses merge, for any `i`.
  RemainderOutside,
  /// `f(x + i)`. Through a pointer `p = a + f(x)` and `p[f(i)]`, which is right if `x` is a multiple of the period.
  Whole,
  /// Through a pointer `p = a + x` and `a[f(p - a + i)]`, for any `x`.
  FromTheStart,
};

/// Sends a target's steps through the helpers of a layout.
class IndexRewriter {
 public:
  IndexRewriter(const FixContext& context, const Layout& layout);

  /// With the helpers' definitions.
  Edits edits(IndexStyle style) const;

  /// Those of the steps that take the target for a flat array. None if the layout cannot be put in such terms.
  Edits flatEdits() const;

  /// Whether a pointer that has already moved is subscripted again, by amounts that may differ in another launch. The
  /// helper must then take the two together, as only `IndexStyle::FromTheStart` does.
  bool needsWholeOffsets() const;

  /// Why the edits would not compile or not mean the same, in a way that a run need not show. As a clause.
  std::optional<std::string> whyUnsafe(IndexStyle style) const;

 private:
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
  /// The elements that stay side by side, up to the widest access.
  std::uint32_t run_;
};

}  // namespace bankscope::fixing

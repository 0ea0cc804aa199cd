#pragma once

#include <optional>
#include <string>
#include <vector>

#include "edit/text_edit.h"
#include "explore/fix/uses.h"

namespace bankscope::fixing {

/// A script that ran, with its targets and the places in its text that bear on each.
struct Source {
  /// The analysis must outlive it.
  explicit Source(const Analysis& analysed);

  const Analysis& analysis;
  Tokens tokens;
  std::vector<Target> targets;
  /// One for each target.
  std::vector<Uses> uses;
};

/// One way to write a layout into the text. Only a run can tell whether it is right.
struct Rewrite {
  Edits edits;
  /// The constant that it changes, as it then reads: "PAD = 1".
  std::string constant;
};

/// Adds to an expression, or to the number that ends it.
Edits addingTo(const Tokens& tokens, Span expression, std::int64_t amount);

/// Adds to a constant. None unless it bears only on shared extents and indices, since the proof sees nothing else.
std::optional<Rewrite> addingToConstant(const Source& source, int declaration, std::int64_t amount);

/// The same for the constant that ends a sum, such as the PAD of `32 + PAD`, if it is declared before that token.
std::optional<Rewrite> addingThroughConstant(const Source& source, Span expression, std::int64_t amount, int before);

/// Whether nothing but shared extents and indices depends on what is declared there.
bool isConfined(const Source& source, int declaration);

}  // namespace bankscope::fixing

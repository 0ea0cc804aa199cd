#pragma once

#include <stop_token>
#include <vector>

#include "edit/text_edit.h"
#include "explore/fix/uses.h"

namespace bankscope::fixing {

/// A script that ran, one of its targets, and the places in its text that bear on that.
struct FixContext {
  /// The analysis and the analyzer must outlive it.
  FixContext(const Analysis& analysed, std::size_t targetIndex, const Analyzer& itsAnalyzer, std::stop_token stopToken);

  /// Of the script with these edits, given in any order.
  Analysis analyzeWith(const Edits& edits) const;

  /// Whether a file that the script includes might use this name.
  bool includesMention(std::string_view name) const;

  const Analysis& analysis;
  const Analyzer& analyzer;
  std::stop_token stop;
  Tokens tokens;
  /// The target's place in `targetsOf`.
  std::size_t index;
  Target target;
  Uses uses;
  /// The indices and the lengths of rows, of all the script's arrays that are free to change.
  std::vector<Span> layoutSpans;
};

}  // namespace bankscope::fixing

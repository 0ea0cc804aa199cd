#pragma once

#include <stop_token>
#include <vector>

#include "edit/text_edit.h"
#include "explore/fix/uses.h"

namespace bankscope::fixing {

/// What the rewriting of one target works from: the script's analysis and tokens, the target's uses, and a way to run
/// an edited script.
struct FixContext {
  /// The analysis and the analyzer must outlive this object.
  FixContext(const Analysis& analysed, std::size_t targetIndex, const Analyzer& itsAnalyzer, std::stop_token stopToken);

  /// Analyses the script with these edits, which may be in any order.
  Analysis analyzeWith(const Edits& edits) const;

  /// Whether a template's parameter may have another value than in the analysed instance, by all that the file and the
  /// settings say.
  bool mayVary(int templateParameter) const;
  bool hasSeveralInstances() const;

  /// Whether a file that the script includes might use this name.
  bool includesMention(std::string_view name) const;

  const Analysis& analysis;
  const Analyzer& analyzer;
  std::stop_token stop;
  Tokens tokens;
  SiteIndex sites;
  /// The target's index in `targetsOf(analysis)`.
  std::size_t index;
  Target target;
  Uses uses;
  /// The indices and row lengths of all the script's arrays whose extents may change. A constant that is used only in
  /// these affects nothing but layout.
  std::vector<Span> layoutSpans;
  struct LayoutIndex {
    Span span;
    /// It counts through all the rows of its array.
    bool isFlat = false;
    bool unexecuted = false;
  };
  /// The indices among those.
  std::vector<LayoutIndex> layoutIndices;
};

}  // namespace bankscope::fixing

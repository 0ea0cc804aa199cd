#pragma once

#include <map>
#include <optional>
#include <set>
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

  /// Whether the name at this token led to any access in the analysed launch. Each answer takes a run of the script, so
  /// only a limited number are given.
  std::optional<bool> leadsToAccess(int name) const;
  UseSearch useSearch(std::set<int> separate) const;

  struct ArrayUses {
    Target target;
    Uses uses;
  };
  struct Layouts {
    /// All the script's arrays whose extents may change.
    std::vector<ArrayUses> arrays;
    /// For each token, whether it is in one of their indices or row lengths. A constant that is used only there affects
    /// nothing but layout.
    std::vector<bool> holdsToken;
  };
  const Layouts& layouts() const;

  const Analysis& analysis;
  const Analyzer& analyzer;
  std::stop_token stop;
  Tokens tokens;
  SiteIndex sites;
  /// The target's index in `targetsOf(analysis)`.
  std::size_t index;
  Target target;
  Uses uses;

 private:
  Uses checkedUsesOf(const Target& each) const;

  // These are worked out when they are first wanted.
  mutable std::map<int, bool> leadsToAccess_;
  mutable std::optional<Layouts> layouts_;
};

}  // namespace bankscope::fixing

#pragma once

#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "pipeline/analysis.h"

namespace bankscope {

/// Narrows the requests of one reading. What is left open takes them all.
struct RequestChoice {
  ReadingKind reading = ReadingKind::Written;
  /// A line of the script itself, from 1.
  std::optional<int> line;
  /// A site as the report numbers them, which is as written. As compiled, it stands for all that is compiled from that
  /// site. Sites as compiled that come from none are numbered after those as written.
  std::optional<int> site;
  std::optional<int> warp;
  /// Counts that site's requests in one warp.
  std::optional<int> step;

  bool isOpen() const { return !line && !site && !warp && !step; }
  bool operator==(const RequestChoice&) const = default;
};

/// The first of the chosen requests with the most conflicts, then wavefronts; or why the choice leaves none.
tl::expected<RequestId, std::string> costliestRequest(const Analysis& analysis, const RequestChoice& choice = {});

/// The number by which a choice names a site of that reading.
int siteNumberOf(const Analysis& analysis, ReadingKind reading, SiteId site);

/// The sites of that reading which a choice's number stands for.
std::vector<SiteId> sitesNumbered(const Analysis& analysis, ReadingKind reading, int number);

/// The site, warp and step that single out a request of that reading.
RequestChoice choiceOf(const Analysis& analysis, ReadingKind reading, RequestId request);

/// The same, left open where the costliest request is that one anyway.
RequestChoice shortestChoiceOf(const Analysis& analysis, ReadingKind reading, RequestId request);

/// The same choice in the analysis of an edited text. It is left open if its site is gone.
RequestChoice choiceAfterEdit(const Analysis& after, const Analysis& before, RequestChoice choice);

/// The preferred request if a fix helps it, and else the one that it helps most. Both must issue the same requests,
/// in the same order.
RequestId requestHelpedBy(const Reading& before, const Reading& after, std::optional<RequestId> preferred);

}  // namespace bankscope

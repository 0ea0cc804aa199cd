#pragma once

#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "analysis/analysis.h"

namespace bankscope {

/// Narrows a script's requests. What is left open takes them all.
struct RequestChoice {
  /// A line of the script itself, from 1.
  std::optional<int> line;
  std::optional<int> site;
  std::optional<int> warp;
  /// Counts a site's requests in one warp.
  std::optional<int> step;

  bool operator==(const RequestChoice&) const = default;
};

/// The first of the chosen requests with the most conflicts, then wavefronts; or why the choice leaves none.
tl::expected<RequestId, std::string> costliestRequest(const Analysis& analysis, const RequestChoice& choice = {});

/// The site, warp and step that single out a request.
RequestChoice choiceOf(const Trace& trace, RequestId request);

/// The same, left open where the costliest request is that one anyway.
RequestChoice shortestChoiceOf(const Analysis& analysis, RequestId request);

/// The preferred request if a fix helps it, and else the one that it helps most. Both must issue the same requests,
/// in the same order.
RequestId requestHelpedBy(const Analysis& before, const Analysis& after, std::optional<RequestId> preferred);

}  // namespace bankscope

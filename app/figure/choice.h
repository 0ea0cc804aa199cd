#pragma once

#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "pipeline/analysis.h"

namespace bankscope {

/// Selects among the requests of one reading. A field that is not set matches every request.
struct RequestChoice {
  ReadingKind reading = ReadingKind::Written;
  /// A line of the script itself, from 1.
  std::optional<int> line;
  /// A site's number in the report, which lists the sites as written. In the compiled reading, the number stands for
  /// every site that was compiled from that one. Compiled sites with no origin in the source are numbered after the
  /// written ones.
  std::optional<int> site;
  std::optional<int> warp;
  /// The position among the requests that one warp issues at the site, from 0.
  std::optional<int> step;

  bool isOpen() const { return !line && !site && !warp && !step; }
  bool operator==(const RequestChoice&) const = default;
};

/// Returns the matching request with the most conflicts, then the most wavefronts; the earliest wins a tie. The error
/// says why none matches.
tl::expected<RequestId, std::string> costliestRequest(const Analysis& analysis, const RequestChoice& choice = {});

/// Returns the value of `RequestChoice::site` that names a site of the given reading.
int siteNumberOf(const Analysis& analysis, ReadingKind reading, SiteId site);

/// Returns the sites of the given reading that a value of `RequestChoice::site` stands for.
std::vector<SiteId> sitesNumbered(const Analysis& analysis, ReadingKind reading, int number);

/// Returns the site, warp and step that identify exactly this request.
RequestChoice choiceOf(const Analysis& analysis, ReadingKind reading, RequestId request);

/// Like `choiceOf`, but leaves fields unset if the costliest request that then matches is still this one.
RequestChoice shortestChoiceOf(const Analysis& analysis, ReadingKind reading, RequestId request);

/// Translates a choice into a reading of an edited text, by default the one that it is of. If its site is gone, the
/// result matches every request.
RequestChoice choiceAfterEdit(const Analysis& after, const Analysis& before, RequestChoice choice,
                              std::optional<ReadingKind> reading = {});

/// Returns `preferred` if the fix saves it any wavefronts, and otherwise the request that saves the most. Both readings
/// must issue the same requests in the same order.
RequestId requestHelpedBy(const Reading& before, const Reading& after, std::optional<RequestId> preferred);

}  // namespace bankscope

#pragma once

#include "figure/export/content.h"
#include "figure/export/options.h"

namespace bankscope::io {

/// The arguments of one call of `render`, apart from its script. The export dialog fills one in too.
struct FigureCall {
  FigureSubject subject;
  FigureStyle style;
  FigurePage page;
  std::optional<std::string> output;
  /// The folder for a picture of each wavefront.
  std::optional<std::string> frames;
  /// The path of another script, to be shown as the "after" side.
  std::optional<std::string> after;
  /// The text of the "after" script, in place of a path.
  std::optional<std::string> afterText;
  /// The path of saved measurements.
  std::optional<std::string> measured;

  bool operator==(const FigureCall&) const = default;
};

/// Reads the "after" script and the measurements that the call names, and works out its figure. It may run on any
/// thread.
tl::expected<FigureContent, std::string> gatherFor(const FigureCall& call, FigureSource source,
                                                   const std::stop_token& stop = {});

/// The flags of `render` that give this call, without those that are defaults.
std::vector<std::string> argumentsOf(const FigureCall& call);

}  // namespace bankscope::io

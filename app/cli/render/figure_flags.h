#pragma once

#include "cli/flags.h"
#include "figure/export/options.h"

namespace bankscope::cli {

/// All that `render` is told of a figure, besides its script. The export dialog fills one in too.
struct FigureCall {
  FigureSubject subject;
  FigureStyle style;
  FigurePage page;
  std::optional<std::string> output;
  /// The folder for a picture of each wavefront.
  std::optional<std::string> frames;
  /// The path of another script, to set beside it.
  std::optional<std::string> after;
  /// The path of saved measurements.
  std::optional<std::string> measured;

  bool operator==(const FigureCall&) const = default;
};

/// Which flags were given, where their absence says something.
struct GivenFlags {
  bool view = false;
  bool format = false;
};

void declareFigureFlags(Flags& flags, FigureCall& call, GivenFlags& given);

/// The flags that give this call, without those that are defaults.
std::vector<std::string> argumentsOf(const FigureCall& call);

/// As a POSIX shell reads it.
std::string shellLine(const std::vector<std::string>& words);

}  // namespace bankscope::cli

#pragma once

#include "cli/flags.h"
#include "io/figure_call.h"

namespace bankscope::cli {

/// Records whether these flags were given, since `render` works out its own defaults for them when they were not.
struct GivenFlags {
  bool view = false;
  bool format = false;
  /// The constant that `--vary` names without a range, which is then that of its slider.
  std::optional<std::string> slider;
};

void declareFigureFlags(Flags& flags, io::FigureCall& call, GivenFlags& given);

}  // namespace bankscope::cli

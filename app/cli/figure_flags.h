#pragma once

#include "cli/flags.h"
#include "io/figure_call.h"

namespace bankscope::cli {

/// Which flags were given, where their absence says something.
struct GivenFlags {
  bool view = false;
  bool format = false;
};

void declareFigureFlags(Flags& flags, io::FigureCall& call, GivenFlags& given);

}  // namespace bankscope::cli

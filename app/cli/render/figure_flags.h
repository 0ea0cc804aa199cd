#pragma once

#include "cli/flags.h"
#include "cli/render/figure_call.h"

namespace bankscope::cli {

/// Which flags were given, where their absence says something.
struct GivenFlags {
  bool view = false;
  bool format = false;
};

void declareFigureFlags(Flags& flags, FigureCall& call, GivenFlags& given);

/// The flags that give this call, without those that are defaults.
std::vector<std::string> argumentsOf(const FigureCall& call);

}  // namespace bankscope::cli

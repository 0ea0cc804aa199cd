#pragma once

#include <string>

#include <tl/expected.hpp>

#include "pipeline/analysis.h"

namespace bankscope {

/// Returns a self-contained CUDA program that times the script's requests as written, and prints the timings beside the
/// prediction. The analysed text must need no -D. It fails if no site can be run.
tl::expected<std::string, std::string> cudaProgramFor(const Analysis& analysis);

}  // namespace bankscope

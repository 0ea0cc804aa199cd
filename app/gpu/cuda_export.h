#pragma once

#include <string>

#include <tl/expected.hpp>

#include "pipeline/analysis.h"

namespace bankscope {

/// A self-contained program that times the script's requests as written, and prints them beside the prediction.
/// The analysis must be of a text that needs no -D. It fails if no site can be run.
tl::expected<std::string, std::string> cudaProgramFor(const Analysis& analysis);

}  // namespace bankscope

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "toolchain/failure.h"
#include "toolchain/tools.h"

namespace bankscope::toolchain {

/// Gives a file that a tool names its number in the failure's sources.
using FileNumberer = std::function<FileId(std::string_view name, Sources& sources)>;

/// Turns what nvcc or ptxas printed into `compile` errors at their places. If it printed none of those, the failure is
/// the tool's own.
BuildFailure compileFailureOf(Tool tool, std::string_view messages, const FileNumberer& numberOf);

/// A `toolchain` error that quotes what the tool said.
BuildFailure toolFailureOf(Tool tool, std::string_view messages);

/// An error if the preprocessor warned that a file defines this macro again.
std::optional<BuildFailure> redefinitionOf(std::string_view macro, std::string_view messages,
                                           const FileNumberer& numberOf);

}  // namespace bankscope::toolchain

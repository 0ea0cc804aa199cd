#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/flags.h"

namespace bankscope::cli {

/// What `--help` says around the flags.
struct Usage {
  /// "bankscope analyze"
  std::string name;
  std::string description;
  std::string footer;
};

/// Passes each argument to its flag's setter. Returns the help text if `--help` was given, or an error if the arguments
/// are wrong.
tl::expected<std::optional<std::string>, std::string> parseArguments(std::span<const std::string> arguments,
                                                                     const Flags& flags, const Usage& usage);

}  // namespace bankscope::cli

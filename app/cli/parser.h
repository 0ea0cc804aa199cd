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

/// Hands each argument to its flag. Gives the help if that was asked for, and an error if the call is wrong.
tl::expected<std::optional<std::string>, std::string> parseArguments(std::span<const std::string> arguments,
                                                                     const Flags& flags, const Usage& usage);

}  // namespace bankscope::cli

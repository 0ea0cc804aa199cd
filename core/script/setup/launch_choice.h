#pragma once

#include "script/setup/settings.h"

namespace bankscope::script {

/// Finds the host's launch of the instance that the settings name, and fills what they leave open from it. A launch
/// whose block is known is preferred, and then the first. Reports an error if that launch would fail.
std::optional<HostLaunch> takeHostLaunch(const Parsed& parsed, const Function& kernel, Settings& settings);

/// The launch's arguments, or none if there is no launch.
inline std::span<const Argument> argumentsOf(const std::optional<HostLaunch>& launch) {
  return launch ? launch->arguments : std::span<const Argument>();
}

}  // namespace bankscope::script

#pragma once

#include <string>
#include <string_view>

#include "script/outline.h"

namespace bankscope {

/// Writes a script that includes the file `name`, and has the settings of `text`. If that has none, it names the GPU,
/// so that it has a line for the controls to add to.
std::string launchScriptText(std::string_view name, std::string_view text, const Outline& outline, const Arch& arch);

/// The same for a file of machine code, whose text has nothing but settings and is kept whole.
std::string launchScriptText(std::string_view name, std::string_view settings);

/// Drops the lines of settings.
std::string withoutSettings(std::string_view text);

}  // namespace bankscope

#pragma once

#include <span>

#include "script/preprocess/preprocessor.h"

namespace bankscope::script {

/// Adds the settings of a directive, which start at its token `first`.
void readSettingsLine(std::span<const Token> line, std::size_t first, Preprocessed& result);

SettingUse settingFromFlag(const Setting& setting, TokenStream& stream);

}  // namespace bankscope::script

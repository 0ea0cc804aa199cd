#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

/// Says how to make a loop shorter. If its bound comes from an argument or a constant, that is named, with its value.
std::string adviceToShorten(const Parsed& parsed, const Stmt* loop);

}  // namespace bankscope::script

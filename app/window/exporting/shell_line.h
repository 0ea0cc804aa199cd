#pragma once

#include <string>
#include <vector>

namespace bankscope {

/// As bash and zsh read it, and any POSIX shell unless a word has a carriage return or is not UTF-8.
std::string shellLine(const std::vector<std::string>& words);

}  // namespace bankscope

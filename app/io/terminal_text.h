#pragma once

#include <string>
#include <string_view>

namespace bankscope::io {

/// Users' text with each control character replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// The characters in UTF-8 text.
std::size_t widthOf(std::string_view text);

/// The start of the UTF-8 character that holds byte `at`.
std::size_t characterStart(std::string_view text, std::size_t at);

}  // namespace bankscope::io

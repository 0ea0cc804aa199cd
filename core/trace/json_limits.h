#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bankscope {

/// A parser takes up to a hundred times a text's size, so a file of JSON is held to these limits before it is parsed:
/// the depth of nesting, the number of values, and the length of a stretch with no new string in it. The message
/// names the limit that is passed.
std::optional<std::string> whyJsonTooLarge(std::string_view text);

}  // namespace bankscope

#pragma once

#include <iosfwd>

#include <nlohmann/json_fwd.hpp>

namespace bankscope::io {

using Json = nlohmann::ordered_json;

/// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
void printJson(std::ostream& stream, const Json& json);

/// The same on one line.
void printJsonLine(std::ostream& stream, const Json& json);

}  // namespace bankscope::io

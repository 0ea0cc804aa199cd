#pragma once

#include <QString>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace bankscope {

/// Replaces the file with all of the bytes, or else leaves the old file intact. The error names the path and the cause.
tl::expected<void, std::string> writeAtomically(const QString& path, std::string_view bytes);

}  // namespace bankscope

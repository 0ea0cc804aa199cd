#pragma once

#include <QString>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace bankscope {

/// Writes all of it or leaves the old file whole. The error names the path and the cause.
tl::expected<void, std::string> writeAtomically(const QString& path, std::string_view bytes);

}  // namespace bankscope

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "toolchain/failure.h"

namespace bankscope::toolchain {

/// Reads a whole regular file. One that is larger than the limit is refused unread. The error calls it `what`.
Result<std::string> bytesOf(const std::filesystem::path& file, std::uintmax_t limit, std::string_view what);

/// A hash, in hexadecimal digits.
std::string digestOf(std::string_view bytes);

/// Stands for the contents of a file that is too large to hash each time: its real path, size and time of change.
std::string stampOf(const std::filesystem::path& file);

}  // namespace bankscope::toolchain

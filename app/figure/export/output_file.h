#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace bankscope {

/// What to do about a pipe that nothing reads. A command waits, as the shell's `>` does, and the window must not.
enum class IdlePipe : std::uint8_t { Fail, Wait };

/// Replaces a regular file with all of the bytes, or else leaves the old file intact. A link stays a link. Anything
/// else, such as a pipe, a device or `/dev/stdout`, is written through and never replaced. The error names the path and
/// the cause.
tl::expected<void, std::string> writeOutput(const std::filesystem::path& path, std::string_view bytes,
                                            IdlePipe idle = IdlePipe::Fail);

/// Whether `writeOutput` would write through, so that the bytes cannot be read back from that path.
bool isStream(const std::filesystem::path& path);

}  // namespace bankscope

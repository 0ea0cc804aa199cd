#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace bankscope::toolchain {

/// The files that a preprocessed text says it has entered, each once, as the preprocessor named them.
std::vector<std::string> filesEnteredIn(std::string_view preprocessed);

/// What a build depends on besides its own text: pairs of a path and the digest of that file. The digest is empty for a
/// file that must stay absent.
using HeaderStates = std::vector<std::string>;

/// Notes these headers, and each place in `folders` where a new file would be found in the place of one of them. There
/// is no result if one has changed since `start`, when the build began.
std::optional<HeaderStates> statesOf(std::span<const std::filesystem::path> headers,
                                     std::span<const std::filesystem::path> folders,
                                     std::filesystem::file_time_type start);

bool areUnchanged(std::span<const std::string> states);

}  // namespace bankscope::toolchain

#pragma once

#include <filesystem>
#include <string>

namespace bankscope::test {

/// A path under the repository's root.
std::filesystem::path sourcePath(const std::filesystem::path& relative);
/// A path under tests/data.
std::filesystem::path dataPath(const std::filesystem::path& relative);
/// One of the programs that the build made.
std::filesystem::path programPath(const std::string& name);

/// Throws if the file cannot be read.
std::string contentsOf(const std::filesystem::path& path);

/// Removes the times at which a PDF was made, which are all that may differ between two exports.
std::string withoutPdfDates(std::string file);

}  // namespace bankscope::test

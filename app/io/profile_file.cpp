#include "io/profile_file.h"

#include <filesystem>
#include <fstream>

#include "io/files.h"
#include "io/ncu.h"

namespace bankscope::io {
namespace {

bool isBinaryReport(const std::string& path) {
  std::error_code ignored;
  std::string start(4, ' ');
  // A pipe can be read only once.
  if (std::filesystem::is_regular_file(path, ignored)) std::ifstream(path, std::ios::binary).read(start.data(), 4);
  return start == std::string_view("NVR\0", 4);
}

}  // namespace

tl::expected<Profile, std::string> readProfileFile(const std::string& path) {
  if (isBinaryReport(path)) return importedReport(path);
  const tl::expected<SourceFile, ReadFailure> file = readText(path);
  if (!file) return tl::unexpected(file.error().message);
  return readProfile(file->text);
}

}  // namespace bankscope::io

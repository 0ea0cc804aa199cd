#include "support/files.h"

#include <fstream>
#include <iterator>
#include <stdexcept>

namespace bankscope::test {

std::filesystem::path sourcePath(const std::filesystem::path& relative) { return SOURCE_DIR / relative; }
std::filesystem::path dataPath(const std::filesystem::path& relative) { return sourcePath("tests/data") / relative; }
std::filesystem::path programPath(const std::string& name) { return std::filesystem::path(BIN_DIR) / name; }

std::string contentsOf(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace bankscope::test

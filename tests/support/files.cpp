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

std::string withoutPdfDates(std::string file) {
  for (const std::string_view opening : {"Date (D:", "Date=\""}) {
    for (std::size_t at = 0; (at = file.find(opening, at)) != std::string::npos;)
      file.erase(at, file.find_first_of(")\"", at + opening.size()) - at);
  }
  return file;
}

}  // namespace bankscope::test

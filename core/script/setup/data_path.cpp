#include "script/setup/data_path.h"

namespace bankscope::script {
namespace {

namespace fs = std::filesystem;

/// Only a quote and a backslash can be escaped. Any other backslash stays, as people write it in a Windows path.
std::string pathSpelled(std::string_view string) {
  std::string text;
  for (std::size_t at = 1; at + 1 < string.size(); ++at) {
    if (string[at] == '\\' && (string[at + 1] == '\\' || string[at + 1] == '"')) ++at;
    text += string[at];
  }
  return text;
}

bool leadsOut(const fs::path& relative) { return relative.empty() || *relative.begin() == ".."; }

}  // namespace

tl::expected<DataFile, std::string> openNamedFile(const Parsed& parsed, const Token& string, bool isFlag) {
  const std::string name = pathSpelled(string.text);
  std::u8string spelled(name.begin(), name.end());
  if (!isFlag) std::ranges::replace(spelled, u8'\\', u8'/');
  fs::path path = spelled;
  if (!isFlag) {
    const std::string& script = parsed.source.stream.files.front().name;
    const fs::path folder = fs::path(std::u8string(script.begin(), script.end())).parent_path() / ".";
    const bool isPlain = !path.has_root_path() && !leadsOut(path.lexically_normal());
    path = folder / path;
    // A link may lead out of the folder too.
    std::error_code error;
    if (!isPlain || leadsOut(fs::relative(path, folder, error))) {
      return tl::unexpected(fmt::format(
          "'{}' is outside the script's folder; put it there, or give it on the command line with --data", name));
    }
  }
  parsed.outline.dataFiles.push_back(path.lexically_normal().string());
  return openDataFile(path, name);
}

}  // namespace bankscope::script

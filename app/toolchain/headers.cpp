#include "toolchain/headers.h"

#include <set>

#include "toolchain/bytes.h"

namespace bankscope::toolchain {
namespace {

std::string stateOf(const std::filesystem::path& file) {
  constexpr std::uintmax_t largest = std::uintmax_t{1} << 30;
  const Result<std::string> bytes = bytesOf(file, largest, "");
  return bytes ? digestOf(*bytes) : "";
}

}  // namespace

std::vector<std::string> filesEnteredIn(std::string_view preprocessed) {
  // A file is entered at a line such as: # 1 "a \"b\".h" 1 3
  constexpr std::string_view opening = "\n# 1 \"";
  std::set<std::string> names;
  for (std::size_t at = 0; (at = preprocessed.find(opening, at)) != std::string_view::npos;) {
    std::string name;
    for (at += opening.size(); at + 1 < preprocessed.size() && preprocessed[at] != '"'; ++at)
      name += preprocessed[at] == '\\' ? preprocessed[++at] : preprocessed[at];
    if (preprocessed.substr(at).starts_with("\" 1")) names.insert(std::move(name));
  }
  return {names.begin(), names.end()};
}

std::optional<HeaderStates> statesOf(std::span<const std::filesystem::path> headers,
                                     std::span<const std::filesystem::path> folders,
                                     std::filesystem::file_time_type start) {
  std::set<std::filesystem::path> files(headers.begin(), headers.end());
  for (const std::filesystem::path& header : headers) {
    // How the `#include` spelled it is not known, so its last one, two and three parts are all tried.
    constexpr int mostParts = 3;
    std::filesystem::path spelled = header.filename();
    std::filesystem::path rest = header.parent_path();
    for (int parts = 0; parts < mostParts && rest.has_filename(); ++parts, rest = rest.parent_path()) {
      for (const std::filesystem::path& folder : folders) files.insert(folder / spelled);
      spelled = rest.filename() / spelled;
    }
  }
  HeaderStates states;
  for (const std::filesystem::path& file : files) {
    states.insert(states.end(), {file.string(), stateOf(file)});
    std::error_code absent;
    const auto changed = std::filesystem::last_write_time(file, absent);
    if (!absent && changed >= start && changed <= std::filesystem::file_time_type::clock::now()) return std::nullopt;
  }
  return states;
}

bool areUnchanged(std::span<const std::string> states) {
  for (std::size_t at = 0; at + 1 < states.size(); at += 2) {
    if (stateOf(states[at]) != states[at + 1]) return false;
  }
  return true;
}

}  // namespace bankscope::toolchain

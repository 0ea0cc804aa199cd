#include "script/preprocess/includes.h"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "script/run_limits.h"

namespace bankscope::script {
namespace {

std::filesystem::path pathFrom(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

}  // namespace

std::string_view checkedText(const SourceFile& source, std::uint32_t file) {
  const std::string_view text = source.text;
  if (const auto why = whyNotText(text)) throw Fatal(DiagnosticCode::Io, *why, SourceRange{file});
  if (text.size() > limits::fileBytes) {
    throw Fatal(DiagnosticCode::Limit, fmt::format("this file is larger than {} MiB", limits::fileBytes >> 20),
                SourceRange{file});
  }
  return text;
}

std::optional<std::uint32_t> Includes::open(const Token& path) {
  if (!path.text.starts_with('"') || path.kind != TokenKind::String) return std::nullopt;
  std::string name(path.text.substr(1, path.text.size() - 2));
  std::ranges::replace(name, '\\', '/');
  if (auto file = read(pathFrom(files_[path.range.file].name).parent_path() / pathFrom(name))) return file;
  for (const std::filesystem::path& folder : folders_) {
    if (auto file = read(folder / pathFrom(name))) return file;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> Includes::read(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  const std::filesystem::path identity = std::filesystem::canonical(path, error);
  if (const auto found = known_.find(identity); found != known_.end()) return found->second;

  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::ifstream input(path, std::ios::binary);
  if (error || !input) return std::nullopt;
  std::string text(std::min<std::uintmax_t>(size, limits::fileBytes + 1), '\0');
  text.resize(input.read(text.data(), static_cast<std::streamsize>(text.size())).gcount());
  const std::u8string name = path.lexically_normal().u8string();
  files_.push_back({std::string(name.begin(), name.end()), std::move(text)});
  return known_[identity] = static_cast<std::uint32_t>(files_.size() - 1);
}

}  // namespace bankscope::script

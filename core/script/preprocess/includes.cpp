#include "script/preprocess/includes.h"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "script/preprocess/known_headers.h"
#include "script/run_limits.h"

namespace bankscope::script {
namespace {

std::filesystem::path pathFrom(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

bool isFile(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

std::filesystem::path identityOf(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

std::optional<std::string> textOnDisk(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::ifstream input(path, std::ios::binary);
  if (error || !input) return std::nullopt;
  std::string text(std::min<std::uintmax_t>(size, limits::fileBytes + 1), '\0');
  text.resize(input.read(text.data(), static_cast<std::streamsize>(text.size())).gcount());
  return text;
}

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

std::optional<HeaderName> HeaderName::in(std::span<const Token> tokens) {
  if (tokens.empty()) return std::nullopt;
  const std::string_view first = tokens.front().text;
  HeaderName header{.isAngled = first == "<"};
  if (header.isAngled) {
    const auto close = std::ranges::find(tokens, ">", &Token::text);
    if (close == tokens.end()) return std::nullopt;
    for (const Token& token : std::span(tokens.begin() + 1, close))
      header.name.append(token.spaceBefore && !header.name.empty() ? " " : "").append(token.text);
  } else if (tokens.front().kind == TokenKind::String && first.starts_with('"')) {
    header.name = first.substr(1, first.size() - 2);
  } else {
    return std::nullopt;
  }
  std::ranges::replace(header.name, '\\', '/');
  return header;
}

std::optional<std::filesystem::path> Includes::find(const HeaderName& header, std::uint32_t from) const {
  const std::filesystem::path name = pathFrom(header.name);
  std::filesystem::path beside = pathFrom(files_[from].name).parent_path() / name;
  const auto isThere = [&](const std::filesystem::path& path) {
    constexpr std::size_t mostAbsent = 500;
    if (isFile(path) || unsavedAt(path) != nullptr) return true;
    if (absent_.size() < mostAbsent) absent_.insert(path.lexically_normal().string());
    return false;
  };
  if (!header.isAngled && isThere(beside)) return beside;
  for (const std::filesystem::path& folder : folders_) {
    // A project may have a "math.h" of its own, but the toolkit's folder has only the toolkit's headers.
    if (isThere(folder / name) && !(comesWithCompiler(header.name) && isFile(folder / "cuda_runtime.h")))
      return folder / name;
  }
  return std::nullopt;
}

bool Includes::exists(const HeaderName& header, std::uint32_t from) const {
  return comesWithCompiler(header.name) || find(header, from);
}

std::optional<std::uint32_t> Includes::open(const HeaderName& header, std::uint32_t from) {
  if (header.isAngled && (comesWithCompiler(header.name) || isKnownLibrary(header.name))) return std::nullopt;
  const std::optional<std::filesystem::path> path = find(header, from);
  return path ? read(*path) : std::nullopt;
}

const SourceFile* Includes::unsavedAt(const std::filesystem::path& path) const {
  if (unsaved_.empty()) return nullptr;
  const auto found = std::ranges::find(unsaved_, identityOf(path).string(), &SourceFile::name);
  return found == unsaved_.end() ? nullptr : &*found;
}

std::optional<std::uint32_t> Includes::read(const std::filesystem::path& path) {
  const std::filesystem::path identity = identityOf(path);
  if (const auto found = known_.find(identity); found != known_.end()) return found->second;

  const SourceFile* unsaved = unsavedAt(path);
  std::optional<std::string> text = unsaved != nullptr ? unsaved->text : textOnDisk(path);
  if (!text) return std::nullopt;
  const std::u8string name = path.lexically_normal().u8string();
  files_.push_back({std::string(name.begin(), name.end()), std::move(*text)});
  return known_[identity] = static_cast<std::uint32_t>(files_.size() - 1);
}

}  // namespace bankscope::script

#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "script/lex/token.h"
#include "script/options.h"

namespace bankscope::script {

/// Returns a file's text. Throws `Fatal` if the file is too large, binary or in UTF-16.
std::string_view checkedText(const SourceFile& source, std::uint32_t file);

/// What an `#include` or a `__has_include` asks for.
struct HeaderName {
  std::string name;
  /// It is in angle brackets, and so is not looked for beside the file that includes it.
  bool isAngled = false;

  /// Reads `"name"` or `<name>` from the start of the tokens.
  static std::optional<HeaderName> in(std::span<const Token> tokens);
  std::string spelled() const { return isAngled ? '<' + name + '>' : '"' + name + '"'; }
};

/// Finds headers and reads them, each once. `from` is the number of the file that asks.
class Includes {
 public:
  /// Looking for a header takes about as long as reading this many tokens.
  static constexpr std::size_t costOfSearch = 50;

  /// `absent` gathers the paths that are tried in vain.
  Includes(std::deque<SourceFile>& files, const ScriptOptions& options, std::set<std::string>& absent)
      : files_(files), folders_(options.includeFolders), unsaved_(options.unsavedHeaders), absent_(absent) {}

  /// Whether nvcc would find the header.
  bool exists(const HeaderName& header, std::uint32_t from) const;
  /// Returns the file's number. Returns none if the file is missing, and for the headers in known_headers.h, which are
  /// not read.
  std::optional<std::uint32_t> open(const HeaderName& header, std::uint32_t from);

 private:
  std::optional<std::filesystem::path> find(const HeaderName& header, std::uint32_t from) const;
  std::optional<std::uint32_t> read(const std::filesystem::path& path);
  const SourceFile* unsavedAt(const std::filesystem::path& path) const;

  std::deque<SourceFile>& files_;
  std::span<const std::filesystem::path> folders_;
  std::span<const SourceFile> unsaved_;
  std::set<std::string>& absent_;
  std::map<std::filesystem::path, std::uint32_t> known_;
};

}  // namespace bankscope::script

#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <span>

#include "script/lex/token.h"

namespace bankscope::script {

/// The text of a file that can be a script. Throws `Fatal` for one that is too large, binary or in UTF-16.
std::string_view checkedText(const SourceFile& source, std::uint32_t file);

/// Finds and reads the files of `#include "..."`, each once.
class Includes {
 public:
  Includes(std::deque<SourceFile>& files, std::span<const std::filesystem::path> folders)
      : files_(files), folders_(folders) {}

  /// Its index among the files; none if it is missing, or not named in quotes.
  std::optional<std::uint32_t> open(const Token& path);

 private:
  std::optional<std::uint32_t> read(const std::filesystem::path& path);

  std::deque<SourceFile>& files_;
  std::span<const std::filesystem::path> folders_;
  std::map<std::filesystem::path, std::uint32_t> known_;
};

}  // namespace bankscope::script

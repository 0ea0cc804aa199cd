#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <span>

#include "script/lex/token.h"

namespace bankscope::script {

/// Returns a file's text. Throws `Fatal` if the file is too large, binary or in UTF-16.
std::string_view checkedText(const SourceFile& source, std::uint32_t file);

/// Finds and reads the files of `#include "..."`, each once.
class Includes {
 public:
  Includes(std::deque<SourceFile>& files, std::span<const std::filesystem::path> folders)
      : files_(files), folders_(folders) {}

  /// Returns the file's number. Returns none if the file is missing, or if it is named in angle brackets.
  std::optional<std::uint32_t> open(const Token& path);

 private:
  std::optional<std::uint32_t> read(const std::filesystem::path& path);

  std::deque<SourceFile>& files_;
  std::span<const std::filesystem::path> folders_;
  std::map<std::filesystem::path, std::uint32_t> known_;
};

}  // namespace bankscope::script

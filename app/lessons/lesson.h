#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "lessons/goals.h"

namespace bankscope {

/// The script and the solution are raw bytes, and the other texts are Markdown in UTF-8. Only the title and the script
/// are required.
struct Lesson {
  std::string name;
  std::string title;
  std::string script;
  std::string text;
  std::string question;
  std::string answer;
  std::string thingsToTry;
  /// Only an exercise has these three.
  std::optional<Goals> goals;
  std::vector<std::string> hints;
  std::string solution;
  /// Where its pictures are, and its number in the course. A built-in lesson's folder is one of Qt's resources.
  std::filesystem::path folder;
  int number = 0;

  bool isRepair() const { return goals && !goals->prediction; }
  bool operator==(const Lesson&) const = default;
};

/// A lesson is a Markdown file: "# Title", paragraphs, and the sections "## Question", "## Answer" and "## Try". Its
/// first fenced block is the script. A fenced block of `goals` makes it an exercise, which may also have "## Hint" and
/// "## Solution". The error says what the file lacks.
tl::expected<Lesson, std::string> parseLesson(std::string name, std::string_view markdown);

}  // namespace bankscope

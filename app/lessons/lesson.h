#pragma once

#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace bankscope {

/// The script is raw bytes, and the other parts are Markdown in UTF-8. Only the title and the script are required.
struct Lesson {
  std::string name;
  std::string title;
  std::string script;
  std::string text;
  std::string question;
  std::string answer;
  std::string exercise;

  bool operator==(const Lesson&) const = default;
};

/// A lesson is a Markdown file: "# Title", paragraphs, and the sections "## Question", "## Answer" and "## Try". Its
/// first fenced block is the script. The error says what the file lacks.
tl::expected<Lesson, std::string> parseLesson(std::string name, std::string_view markdown);

}  // namespace bankscope

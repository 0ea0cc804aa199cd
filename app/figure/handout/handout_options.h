#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "figure/names.h"

namespace bankscope {

enum class Paper : std::uint8_t { A4, Letter };

inline constexpr Names<2> paperNames{"a4", "letter"};

/// The answers of this many questions still fit on one line of the marking table.
inline constexpr int mostQuestions = 18;
inline constexpr int mostStudents = 300;
inline constexpr int largestSeed = 999'999'999;
inline constexpr int mostGridRows = 32;

struct HandoutOptions {
  int questions = 6;
  /// The first student's seed. Each further student has the next one.
  int seed = 1;
  int students = 1;
  /// Asks about an access on this line of a script, and not about its costliest.
  std::optional<int> line;

  Paper paper = Paper::A4;
  std::string title = "Shared memory banks";
  /// The rows of each question's grid. They are the same for every answer, so they give none away.
  int rows = 4;
  /// The student works out each lane's word too.
  bool blankWords = false;
  /// Each question shows its script, and not only the line of the access.
  bool listing = false;

  bool operator==(const HandoutOptions&) const = default;
};

}  // namespace bankscope

#pragma once

#include <cstdint>

namespace bankscope {

/// How much of the answer a view gives away.
enum class AnswerMode : std::uint8_t {
  Shown,
  /// No colours and no wavefronts but those served so far, while a class guesses.
  Concealed,
  /// A worksheet: each lane's index, and an empty grid to fill in.
  Worksheet,
  /// The worksheet, filled in.
  AnswerKey,
};

inline bool showsAnswer(AnswerMode answerMode) {
  return answerMode == AnswerMode::Shown || answerMode == AnswerMode::AnswerKey;
}
inline bool isWorksheetOrKey(AnswerMode answerMode) {
  return answerMode == AnswerMode::Worksheet || answerMode == AnswerMode::AnswerKey;
}

}  // namespace bankscope

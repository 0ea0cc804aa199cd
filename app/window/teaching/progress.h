#pragma once

#include <optional>

#include "lessons/lesson.h"

// What a student has done, kept with the preferences.

namespace bankscope::progress {

/// A lesson is done once its answer has been shown, and an exercise once it has been solved.
bool isDone(const Lesson& lesson);
void markDone(const Lesson& lesson);

/// The text that the student last had in an exercise.
std::optional<std::string> attemptAt(const Lesson& exercise);
/// Only the latest attempts are kept. This returns false if the text is too long to keep.
bool keepAttempt(const Lesson& exercise, const std::string& text);

}  // namespace bankscope::progress

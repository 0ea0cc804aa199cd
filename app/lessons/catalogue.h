#pragma once

#include <QString>
#include <string>
#include <vector>

#include "lessons/lesson.h"
#include "replay/replay.h"

namespace bankscope {

struct Catalogue {
  std::vector<Lesson> lessons;
  /// One for each file that was left out: its name, and why.
  std::vector<std::string> problems;
};

/// A folder's .md files by the numbers that start their names, and then by name. "02-strides.md" is the lesson
/// "strides".
Catalogue catalogueIn(const QString& folder);

const std::vector<Lesson>& builtInLessons();

/// The measurements that ship with the built-in lesson of that name. None for any other name.
std::vector<Measurement> recordingOf(const QString& lesson);

}  // namespace bankscope

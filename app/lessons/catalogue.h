#pragma once

#include <QString>
#include <filesystem>
#include <string>
#include <vector>

#include "lessons/lesson.h"
#include "replay/replay.h"

namespace bankscope {

struct Catalogue {
  std::vector<Lesson> lessons;
  /// One message for each file that was left out, with its name and the reason.
  std::vector<std::string> problems;
};

/// Reads a folder's .md files, sorted by the number that starts each name and then by name. "02-strides.md" is the
/// lesson "strides".
Catalogue catalogueIn(const std::filesystem::path& folder);

/// Takes a lesson's name or the name of its file, and returns the lesson's.
std::string lessonNameOf(const std::string& nameOrFile);

const std::vector<Lesson>& builtInLessons();
const std::vector<Lesson>& builtInExercises();

/// Returns the measurements that ship with the built-in lesson of that name, or none if there is no such lesson.
std::vector<Measurement> recordingOf(const QString& lesson);

}  // namespace bankscope

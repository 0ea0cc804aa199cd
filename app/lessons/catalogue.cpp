#include "lessons/catalogue.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>
#include <algorithm>
#include <fstream>
#include <limits>
#include <tuple>

#include <fmt/format.h>

#include "gpu/saved_measurements.h"

namespace bankscope {
namespace {

constexpr std::size_t lessonBytesLimit = 1 << 20;
constexpr std::size_t mostLessons = 200;

struct Entry {
  int number = 0;
  QString name;
  std::filesystem::path file;
};

Entry entryFor(const std::filesystem::path& file) {
  static const QRegularExpression numbered(R"(^(\d+)[-_. ]+(.+)$)");
  const QString stem = QString::fromStdString(file.stem().string());
  const QRegularExpressionMatch match = numbered.match(stem);
  if (!match.hasMatch()) return {std::numeric_limits<int>::max(), stem, file};
  return {match.captured(1).toInt(), match.captured(2), file};
}

bool isLessonFile(const std::filesystem::directory_entry& entry) {
  const QString name = QString::fromStdString(entry.path().filename().string()).toLower();
  std::error_code ignored;
  return name.endsWith(".md") && !name.startsWith('.') && !name.startsWith("readme.") && entry.is_regular_file(ignored);
}

tl::expected<Lesson, std::string> readLesson(const Entry& entry) {
  std::ifstream file(entry.file, std::ios::binary);
  if (!file) return tl::make_unexpected(std::generic_category().message(errno));
  std::string text(lessonBytesLimit + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > lessonBytesLimit) return tl::make_unexpected("it is larger than the limit of 1 MiB");
  return parseLesson(entry.name.toStdString(), text);
}

/// A course is numbered from 1, unless its first file has the number 0.
void add(std::vector<Lesson>& course, Lesson lesson, const Entry& entry) {
  lesson.folder = entry.file.parent_path();
  lesson.number = course.empty() ? std::min(entry.number, 1) : course.back().number + 1;
  course.push_back(std::move(lesson));
}

std::vector<Lesson> builtIn(const QString& folder) {
  std::vector<Lesson> course;
  for (const QFileInfo& each : QDir(folder).entryInfoList({"*.md"}, QDir::Files, QDir::Name)) {
    QFile file(each.filePath());
    if (!file.open(QIODevice::ReadOnly)) continue;
    const Entry entry = entryFor(each.filesystemFilePath());
    add(course, parseLesson(entry.name.toStdString(), file.readAll().toStdString()).value(), entry);
  }
  return course;
}

}  // namespace

Catalogue catalogueIn(const std::filesystem::path& folder) {
  std::vector<Entry> entries;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(folder, error)) {
    if (isLessonFile(file)) entries.push_back(entryFor(file.path()));
    if (entries.size() > mostLessons)
      return {
          .problems = {fmt::format("{}: it holds more than the limit of {} lessons", folder.string(), mostLessons)}};
  }
  // By number, so that 10 follows 9 even without a leading zero.
  std::ranges::sort(entries, {},
                    [](const Entry& each) { return std::tuple(each.number, each.name.toLower(), each.file); });

  Catalogue catalogue;
  for (const Entry& entry : entries) {
    if (auto lesson = readLesson(entry)) {
      add(catalogue.lessons, std::move(*lesson), entry);
    } else {
      catalogue.problems.push_back(entry.file.filename().string() + ": " + lesson.error());
    }
  }
  if (entries.empty()) catalogue.problems.push_back(folder.string() + ": no lessons here; each is a .md file");
  return catalogue;
}

std::string lessonNameOf(const std::string& nameOrFile) {
  return entryFor(nameOrFile.ends_with(".md") ? nameOrFile : nameOrFile + ".md").name.toStdString();
}

const std::vector<Lesson>& builtInLessons() {
  static const std::vector<Lesson> lessons = builtIn(":/lessons");
  return lessons;
}

const std::vector<Lesson>& builtInExercises() {
  static const std::vector<Lesson> exercises = builtIn(":/exercises");
  return exercises;
}

std::vector<Measurement> recordingOf(const QString& lesson) {
  QFile file(":/measurements/" + lesson + ".json");
  if (!file.open(QIODevice::ReadOnly)) return {};
  return savedMeasurementsIn(file.readAll().toStdString()).value();
}

}  // namespace bankscope

#include "lessons/catalogue.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>
#include <algorithm>
#include <limits>

#include "gpu/saved_measurements.h"

namespace bankscope {
namespace {

constexpr qint64 lessonBytesLimit = 1 << 20;

struct Entry {
  int number = 0;
  QString name;
  QFileInfo file;
};

Entry entryFor(const QFileInfo& file) {
  static const QRegularExpression numbered(R"(^(\d+)[-_. ]+(.+)$)");
  const QRegularExpressionMatch match = numbered.match(file.completeBaseName());
  if (!match.hasMatch()) return {std::numeric_limits<int>::max(), file.completeBaseName(), file};
  return {match.captured(1).toInt(), match.captured(2), file};
}

tl::expected<Lesson, std::string> readLesson(const Entry& entry) {
  if (entry.file.size() > lessonBytesLimit) return tl::make_unexpected("it is larger than the limit of 1 MiB");
  QFile file(entry.file.filePath());
  if (!file.open(QIODevice::ReadOnly)) return tl::make_unexpected(file.errorString().toStdString());
  return parseLesson(entry.name.toStdString(), file.readAll().toStdString());
}

}  // namespace

Catalogue catalogueIn(const QString& folder) {
  std::vector<Entry> entries;
  for (const QFileInfo& file : QDir(folder).entryInfoList({"*.md"}, QDir::Files, QDir::Name | QDir::IgnoreCase)) {
    if (file.baseName().compare("README", Qt::CaseInsensitive) != 0) entries.push_back(entryFor(file));
  }
  // By number, so that 10 follows 9 even without a leading zero.
  std::ranges::stable_sort(entries, {}, &Entry::number);

  Catalogue catalogue;
  for (const Entry& entry : entries) {
    if (auto lesson = readLesson(entry)) {
      catalogue.lessons.push_back(std::move(*lesson));
    } else {
      catalogue.problems.push_back(entry.file.fileName().toStdString() + ": " + lesson.error());
    }
  }
  if (entries.empty()) catalogue.problems.push_back(folder.toStdString() + ": no lessons here; each is a .md file");
  return catalogue;
}

const std::vector<Lesson>& builtInLessons() {
  static const std::vector<Lesson> lessons = catalogueIn(":/lessons").lessons;
  return lessons;
}

std::vector<Measurement> recordingOf(const QString& lesson) {
  QFile file(":/measurements/" + lesson + ".json");
  if (!file.open(QIODevice::ReadOnly)) return {};
  return savedMeasurementsIn(file.readAll().toStdString()).value();
}

}  // namespace bankscope

#include "window/teaching/progress.h"

#include "window/document/native_path.h"
#include "window/preferences.h"

namespace bankscope::progress {
namespace {

constexpr auto doneKey = "lessons/done";
constexpr auto attemptsKey = "lessons/attempts";
/// Together they stay well within the limit on the file of preferences.
constexpr qsizetype mostDone = 1000;
constexpr qsizetype mostAttempts = 32;
constexpr std::size_t attemptBytesLimit = 4 << 10;

QString keyOf(const Lesson& lesson) { return qtPath((lesson.folder / lesson.name).string()); }

}  // namespace

bool isDone(const Lesson& lesson) { return preferences::stored(doneKey).toStringList().contains(keyOf(lesson)); }

void markDone(const Lesson& lesson) {
  if (!isDone(lesson))
    preferences::store(doneKey,
                       (QStringList{keyOf(lesson)} + preferences::stored(doneKey).toStringList()).mid(0, mostDone));
}

// The attempts are a list of pairs of a key and a text, with the latest first.

std::optional<std::string> attemptAt(const Lesson& exercise) {
  for (const QVariant& each : preferences::stored(attemptsKey).toList()) {
    const QStringList pair = each.toStringList();
    if (pair.value(0) == keyOf(exercise)) return pair.value(1).toStdString();
  }
  return std::nullopt;
}

bool keepAttempt(const Lesson& exercise, const std::string& text) {
  if (text.size() > attemptBytesLimit || preferences::whyUnused()) return false;
  QVariantList attempts = preferences::stored(attemptsKey).toList();
  attempts.removeIf([&](const QVariant& each) { return each.toStringList().value(0) == keyOf(exercise); });
  if (text != exercise.script) attempts.prepend(QStringList{keyOf(exercise), QString::fromStdString(text)});
  preferences::store(attemptsKey, attempts.mid(0, mostAttempts));
  return true;
}

}  // namespace bankscope::progress

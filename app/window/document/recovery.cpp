#include "window/document/recovery.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QUuid>

#include "figure/export/output_file.h"

namespace bankscope {
namespace {

/// A copy with headers has a format of its own, since a release that ignored them would lose them.
constexpr int plainFormat = 1;
constexpr int formatWithHeaders = 2;
/// The largest script takes two thirds of this in base64.
constexpr qint64 copyBytesLimit = 4 << 20;

QDir recoveryFolder() { return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved"; }

std::unique_ptr<QLockFile> tryLocking(const QString& path) {
  auto lock = std::make_unique<QLockFile>(path + ".lock");
  // The lock is stale only when its program has gone, however old it is.
  lock->setStaleLockTime(0);
  return lock->tryLock() ? std::move(lock) : nullptr;
}

/// The text is bytes that need not be UTF-8, which JSON cannot hold as they are.
QJsonObject jsonOf(const UnsavedText& text) {
  const QString bytes = QString::fromLatin1(QByteArray::fromStdString(text.bytes).toBase64());
  return {{"path", text.path}, {"base64", bytes}, {"sha256", QString::fromLatin1(text.version)}};
}

UnsavedText unsavedTextIn(const QJsonObject& copy) {
  return {copy["path"].toString(), QByteArray::fromBase64(copy["base64"].toString().toLatin1()).toStdString(),
          copy["sha256"].toString().toLatin1()};
}

std::string encoded(const UnsavedText& text) {
  QJsonObject copy = jsonOf(text);
  QJsonArray headers;
  for (const UnsavedText& header : text.headers) headers.append(jsonOf(header));
  copy["format"] = headers.isEmpty() ? plainFormat : formatWithHeaders;
  if (!headers.isEmpty()) copy["headers"] = headers;
  return QJsonDocument(copy).toJson().toStdString();
}

std::optional<UnsavedText> readCopy(const QString& path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) return std::nullopt;
  const bool isTooLarge = file.size() > copyBytesLimit;
  const QJsonObject copy = isTooLarge ? QJsonObject() : QJsonDocument::fromJson(file.readAll()).object();
  if (copy["format"] != plainFormat && copy["format"] != formatWithHeaders) {
    qWarning("The unsaved text in %s is left there, since %s", qUtf8Printable(path),
             isTooLarge ? "it is larger than the limit of 4 MiB" : "it is damaged, or from a newer release");
    return std::nullopt;
  }
  UnsavedText text = unsavedTextIn(copy);
  const QJsonArray headers = copy["headers"].toArray();
  for (const auto& header : headers) text.headers.push_back(unsavedTextIn(header.toObject()));
  return text;
}

bool writeCopy(const QString& path, const std::optional<UnsavedText>& text) {
  return text ? writeOutput(path.toStdString(), encoded(*text)).has_value()
              : QFile::remove(path) || !QFile::exists(path);
}

struct Orphan {
  QString path;
  std::unique_ptr<QLockFile> lock;
  UnsavedText text;
};

std::optional<Orphan> newestOrphan() {
  for (const QFileInfo& file : recoveryFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
    std::unique_ptr<QLockFile> lock = tryLocking(file.filePath());
    if (auto text = lock ? readCopy(file.filePath()) : std::nullopt)
      return Orphan{file.filePath(), std::move(lock), *text};
  }
  return std::nullopt;
}

}  // namespace

RecoveryFile::RecoveryFile()
    : path_(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")), worker_(std::in_place) {
  recoveryFolder().mkpath(".");
  lock_ = tryLocking(path_);
}

RecoveryFile::~RecoveryFile() {
  worker_.reset();
  QFile::remove(path_);
}

void RecoveryFile::keep(std::optional<UnsavedText> text) {
  worker_->run([path = path_, text = std::move(text)](const std::stop_token&) { return writeCopy(path, text); },
               [path = path_](bool done) {
                 if (!done) qWarning("Cannot keep a copy of unsaved text in %s", qUtf8Printable(path));
               });
}

void RecoveryFile::keepAtOnce(const std::optional<UnsavedText>& text) {
  worker_->finishWith([&] { writeCopy(path_, text); });
}

std::optional<UnsavedText> RecoveryFile::adoptOrphan() {
  std::optional<Orphan> orphan = newestOrphan();
  if (!orphan) return std::nullopt;
  path_ = orphan->path;
  lock_ = std::move(orphan->lock);
  return orphan->text;
}

bool RecoveryFile::orphanExists() { return newestOrphan().has_value(); }

}  // namespace bankscope

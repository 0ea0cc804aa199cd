#include "window/document/saved_file.h"

#include <QCryptographicHash>

#include <fmt/format.h>

#include "figure/export/output_file.h"
#include "script/run_limits.h"
#include "window/document/native_path.h"

namespace bankscope {

tl::expected<io::ScriptFile, std::string> scriptAt(const QString& path) {
  // A pipe would hold the window until something writes to it.
  if (isStream(nativePath(path))) return tl::make_unexpected("this is not a regular file");
  auto file = io::readScript(nativePath(path));
  if (!file) return tl::make_unexpected(file.error().message);
  if (constexpr std::size_t limit = script::limits::fileBytes; file->script.text.size() > limit) {
    return tl::make_unexpected(fmt::format("the file is larger than the limit of {} MiB", limit >> 20));
  }
  return std::move(*file);
}

QByteArray digestOf(std::string_view bytes) {
  return QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha256).toHex();
}

void SavedFile::set(std::string_view bytes) {
  hasByteOrderMark = bytes.starts_with(byteOrderMark);
  text = withoutByteOrderMark(bytes);
  knownVersion = digestOf(bytes);
}

std::string SavedFile::bytesOf(std::string_view edited) const {
  return std::string(hasByteOrderMark ? byteOrderMark : "").append(edited);
}

bool SavedFile::wouldLoseAnotherVersion(const QString& path, std::string_view edited) const {
  if (std::error_code error; !std::filesystem::is_regular_file(nativePath(path), error)) return false;
  const auto file = io::readText(nativePath(path));
  return !file || (file->text != bytesOf(edited) && digestOf(file->text) != knownVersion);
}

}  // namespace bankscope

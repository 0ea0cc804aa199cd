#include "toolchain/cache.h"

#include <QDir>
#include <QSaveFile>
#include <QStandardPaths>
#include <charconv>

#include <fmt/format.h>

#include "toolchain/bytes.h"

namespace bankscope::toolchain {
namespace {

/// Only files with this ending are ever removed. A new format of entry takes a new one.
constexpr std::string_view entryEnding = ".build1";

/// Each string follows its length.
std::string packed(const Cache::Strings& strings) {
  std::string bytes;
  for (const std::string& each : strings) bytes.append(std::to_string(each.size())).append(":").append(each);
  return bytes;
}

std::optional<Cache::Strings> unpacked(std::string_view bytes) {
  Cache::Strings strings;
  while (!bytes.empty()) {
    std::size_t size = 0;
    const std::size_t start = std::from_chars(bytes.data(), bytes.data() + bytes.size(), size).ptr - bytes.data() + 1;
    if (start > bytes.size() || size > bytes.size() - start) return std::nullopt;
    strings.emplace_back(bytes.substr(start, size));
    bytes.remove_prefix(start + size);
  }
  return strings;
}

}  // namespace

Cache::Cache(const std::filesystem::path& folder, std::uintmax_t bytesLimit)
    : folder_(folder), bytesLimit_(bytesLimit) {
  if (folder.empty())
    folder_ =
        QDir(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)).filesystemPath() / "bankscope";
}

std::filesystem::path Cache::pathOf(const Strings& key) const {
  return folder_ / digestOf(packed(key)).append(entryEnding);
}

std::optional<Cache::Strings> Cache::find(const Strings& key) const {
  const std::filesystem::path path = pathOf(key);
  const Result<std::string> bytes = bytesOf(path, bytesLimit_, "");
  // An entry is its value's digest, a line feed and the value.
  const std::size_t digestEnd = bytes ? bytes->find('\n') : std::string::npos;
  if (digestEnd == std::string::npos) return std::nullopt;
  const std::string_view value = std::string_view(*bytes).substr(digestEnd + 1);
  if (digestOf(value) != bytes->substr(0, digestEnd)) return std::nullopt;
  std::error_code ignored;
  std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
  return unpacked(value);
}

void Cache::keep(const Strings& key, const Strings& value) const {
  const std::string bytes = packed(value);
  if (bytes.size() > bytesLimit_ / 2) return;
  std::error_code ignored;
  // The entries hold the user's code.
  if (std::filesystem::create_directories(folder_, ignored))
    std::filesystem::permissions(folder_, std::filesystem::perms::owner_all, ignored);
  QSaveFile file(QFile::decodeName(pathOf(key).c_str()));
  if (!file.open(QIODevice::WriteOnly)) return;
  file.write((digestOf(bytes) + '\n').c_str());
  file.write(bytes.data(), std::ssize(bytes));
  if (file.commit()) trim();
}

void Cache::trim() const {
  // The second star takes in what a program that was killed while writing has left.
  const QString entries = QString::fromStdString(fmt::format("*{}*", entryEnding));
  std::uintmax_t bytes = 0;
  for (const QFileInfo& entry : QDir(folder_).entryInfoList({entries}, QDir::Files, QDir::Time)) {
    bytes += entry.size();
    if (bytes > bytesLimit_) QFile::remove(entry.filePath());
  }
}

}  // namespace bankscope::toolchain

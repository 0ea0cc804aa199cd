#include "toolchain/bytes.h"

#include <QCryptographicHash>
#include <fstream>

#include <fmt/format.h>

namespace bankscope::toolchain {

Result<std::string> bytesOf(const std::filesystem::path& file, std::uintmax_t limit, std::string_view what) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) return failure(DiagnosticCode::Io, fmt::format("cannot read {}: {}", what, error.message()));
  if (size > limit)
    return failure(DiagnosticCode::Limit, fmt::format("{} is larger than the limit of {} MiB", what, limit >> 20));
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    return failure(DiagnosticCode::Io, fmt::format("cannot read {}", what));
  return bytes;
}

std::string digestOf(std::string_view bytes) {
  return QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha1).toHex().toStdString();
}

std::string stampOf(const std::filesystem::path& file) {
  std::error_code error;
  return fmt::format("{} {} {}", std::filesystem::canonical(file, error).string(),
                     std::filesystem::file_size(file, error),
                     std::filesystem::last_write_time(file, error).time_since_epoch().count());
}

}  // namespace bankscope::toolchain

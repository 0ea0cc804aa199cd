#include "figure/export/atomic_file.h"

#include <QSaveFile>

#include <fmt/format.h>

namespace bankscope {

tl::expected<void, std::string> writeAtomically(const QString& path, std::string_view bytes) {
  QSaveFile file(path);
  const auto size = static_cast<qint64>(bytes.size());
  if (file.open(QIODevice::WriteOnly) && file.write(bytes.data(), size) == size && file.commit()) return {};
  return tl::unexpected(fmt::format("cannot write '{}': {}", path.toStdString(), file.errorString().toStdString()));
}

}  // namespace bankscope

#include "figure/export/options.h"

#include <QFileInfo>

namespace bankscope {

std::optional<Format> formatOfPath(std::string_view path) {
  return valueIn<Format>(formatNames, QFileInfo(QString::fromUtf8(path)).suffix().toLower().toStdString());
}

}  // namespace bankscope

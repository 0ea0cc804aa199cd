#include "window/document/native_path.h"

namespace bankscope {
namespace {

constexpr char16_t firstEscape = 0xDC00;

}  // namespace

QString qtPath(std::string_view native) {
  if (QByteArrayView(native).isValidUtf8()) return QString::fromUtf8(QByteArrayView(native));
  QString path;
  while (!native.empty()) {
    std::size_t length = 1;
    while (length <= 4 && !QByteArrayView(native.substr(0, length)).isValidUtf8()) ++length;
    if (length <= 4) {
      path += QString::fromUtf8(QByteArrayView(native.substr(0, length)));
    } else {
      path += QChar(firstEscape + static_cast<unsigned char>(native.front()));
      length = 1;
    }
    native.remove_prefix(length);
  }
  return path;
}

std::string nativePath(const QString& path) {
  std::string native;
  for (qsizetype at = 0; at < path.size(); ++at) {
    if (path[at].isLowSurrogate()) {
      native += static_cast<char>(path[at].unicode() - firstEscape);
    } else if (path[at].isHighSurrogate()) {
      native += path.mid(at++, 2).toStdString();
    } else {
      native += QString(path[at]).toStdString();
    }
  }
  return native;
}

}  // namespace bankscope

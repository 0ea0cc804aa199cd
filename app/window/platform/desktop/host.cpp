#include "window/platform/host.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace bankscope::platform {

Host host() { return {}; }

bool takesKey(const QKeySequence& /*keys*/) { return false; }

std::optional<QString> pageAddress() { return std::nullopt; }

bool openTab(const std::string& /*fragment*/) { return false; }

tl::expected<void, std::string> copyPicture(std::unique_ptr<QMimeData> picture) {
  QGuiApplication::clipboard()->setMimeData(picture.release());
  return {};
}

void withClipboard(const std::function<void()>& paste) { paste(); }

}  // namespace bankscope::platform

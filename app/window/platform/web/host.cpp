#include "window/platform/host.h"

#include <QKeySequence>
#include <QMimeData>

#include "window/platform/web/page.h"

namespace bankscope::platform {

Host host() { return {.runsPrograms = false, .quits = false, .copiesPicturesWhole = false}; }

bool takesKey(const QKeySequence& keys) {
  // web/page/keyboard.js leaves the same keys to the browser.
  static const QStringList taken{"Ctrl+N", "Ctrl+T",       "Ctrl+W",   "Ctrl+Q",        "Ctrl+L",
                                 "Ctrl+R", "Ctrl+Shift+R", "Ctrl+Tab", "Ctrl+Shift+Tab"};
  return taken.contains(keys.toString());
}

std::optional<QString> pageAddress() { return QString::fromEcmaString(page()["address"]); }

bool openTab(const std::string& fragment) {
  page().call<void>("openTab", fragment);
  return true;
}

tl::expected<void, std::string> copyPicture(std::unique_ptr<QMimeData> picture) {
  const QByteArray png = picture->data("image/png");
  if (page().call<bool>("copyPicture", viewOf(png))) return {};
  return tl::unexpected<std::string>("the browser lets only a page with https copy pictures, so save the figure");
}

void withClipboard(const std::function<void()>& /*paste*/) {
  // The page then pastes into whatever has the focus, as it does for Ctrl+V.
  page().call<void>("paste");
}

}  // namespace bankscope::platform

#pragma once

#include <QString>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <tl/expected.hpp>

class QKeySequence;
class QMimeData;

// What the desktop or the browser that hosts the window lets it do.

namespace bankscope::platform {

struct Host {
  /// Whether it can start a compiler or a probe.
  bool runsPrograms = true;
  bool quits = true;
  /// A browser encodes a copied picture anew, and so drops the script inside it.
  bool copiesPicturesWhole = true;
};

Host host();

/// Whether the host takes this key for itself, so that no menu should promise it.
bool takesKey(const QKeySequence& keys);

/// The address of the page that the window is on, if it is on one.
std::optional<QString> pageAddress();

/// Opens a link's fragment in a tab of its own. It returns false where the host has windows instead.
bool openTab(const std::string& fragment);

/// The data must have the format "image/png".
tl::expected<void, std::string> copyPicture(std::unique_ptr<QMimeData> picture);

/// Calls `paste` once Qt's clipboard holds what the system's does. A browser may ask the user first.
void withClipboard(const std::function<void()>& paste);

}  // namespace bankscope::platform

#pragma once

#include <cstdint>
#include <string_view>

#include "io/link.h"

namespace bankscope {

class MainWindow;

enum class LinkUse : std::uint8_t {
  /// It names the lesson while that has its own script, and otherwise holds the script.
  Share,
  /// It names the lesson, and holds the script too if that has changed.
  Return,
};

io::Link linkTo(MainWindow& window, LinkUse use);

/// Asks for the page's address first, if the preferences have none.
void copyLink(MainWindow& window);
void askForPageAddress(MainWindow& window);

/// Asks what to do with unsaved text first. A link that cannot be opened gets a message, and changes nothing.
void openLink(MainWindow& window, std::string_view address);
void askForLink(MainWindow& window);

/// Goes back to a link that was made for `LinkUse::Return`. Text that the window has recovered stays.
void returnTo(MainWindow& window, const io::Link& link);

}  // namespace bankscope

#pragma once

class QWidget;

namespace bankscope {

/// What the mouse and keys do in the picture, which no menu shows.
void showKeys(QWidget& window);

void showAbout(QWidget& window);

}  // namespace bankscope

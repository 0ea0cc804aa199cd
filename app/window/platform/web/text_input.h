#pragma once

namespace bankscope::platform {

/// Joins the application to web/page/keyboard.js, which takes the place of Qt's own input method and clipboard. Those
/// paste as if each line were typed, lose the keyboard until a click, and copy nothing that has two formats.
void connectTextInput();

}  // namespace bankscope::platform

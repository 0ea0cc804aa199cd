#pragma once

#include <QByteArray>
#include <QString>

#include <emscripten/val.h>

namespace bankscope::platform {

/// The object of web/page/main.js through which the program reaches the browser.
inline emscripten::val page() { return emscripten::val::module_property("page"); }

/// The folder, in the browser's memory, that holds what the user has opened or saved. web/page/files.js fills it.
inline constexpr QLatin1StringView userFolder("/files/");

/// The view lasts only until the bytes change or the program allocates memory.
inline emscripten::val viewOf(const QByteArray& bytes) {
  return emscripten::val(
      emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.constData())));
}

}  // namespace bankscope::platform

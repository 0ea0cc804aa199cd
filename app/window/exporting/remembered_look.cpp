#include "window/exporting/remembered_look.h"

#include "window/chrome/plain_text.h"
#include "window/preferences.h"

namespace bankscope {

// Each key is named, and its value spelt, as the flag of `render`.

void rememberLook(const io::FigureCall& call) {
  preferences::store("export/theme", qtText(nameIn(themeNames, call.style.theme)));
  preferences::store("export/title", call.style.title != "");
  preferences::store("export/explanation", call.style.explanation);
  preferences::store("export/links", call.style.links);
  preferences::store("export/legend", call.style.legend);
  preferences::store("export/format", qtText(nameIn(formatNames, call.page.format)));
  preferences::store("export/width", call.page.width ? qtText(call.page.width->text()) : QString("auto"));
  if (call.page.format == Format::Png) preferences::store("export/scale", call.page.scale);
  preferences::store("export/transparent", call.page.transparent);
}

io::FigureCall withRememberedLook(io::FigureCall call) {
  const auto textOf = [&](const char* key) { return preferences::stored(key).toString().toStdString(); };
  const auto recall = [&](const char* key, bool& value) { value = preferences::stored(key, value).toBool(); };
  call.style.theme = valueIn<ThemeKind>(themeNames, textOf("export/theme")).value_or(call.style.theme);
  if (!preferences::stored("export/title", true).toBool()) call.style.title = "";
  recall("export/explanation", call.style.explanation);
  recall("export/links", call.style.links);
  recall("export/legend", call.style.legend);
  call.page.format = valueIn<Format>(formatNames, textOf("export/format")).value_or(call.page.format);
  if (const auto width = parseWidth(textOf("export/width"))) call.page.width = *width;
  call.page.scale = preferences::stored("export/scale", call.page.scale).toDouble();
  recall("export/transparent", call.page.transparent);
  return call;
}

}  // namespace bankscope

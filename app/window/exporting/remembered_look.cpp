#include "window/exporting/remembered_look.h"

#include <QSettings>

#include "window/chrome/widgets.h"

namespace bankscope {

// Each key is named, and its value spelt, as the flag of `render`.

void rememberLook(const cli::FigureCall& call) {
  QSettings settings;
  settings.beginGroup("export");
  settings.setValue("theme", qtText(nameIn(themeNames, call.style.theme)));
  settings.setValue("title", call.style.title != "");
  settings.setValue("explanation", call.style.explanation);
  settings.setValue("links", call.style.links);
  settings.setValue("legend", call.style.legend);
  settings.setValue("format", qtText(nameIn(formatNames, call.page.format)));
  settings.setValue("width", call.page.width ? qtText(call.page.width->text()) : QString("auto"));
  if (call.page.format == Format::Png) settings.setValue("scale", call.page.scale);
  settings.setValue("transparent", call.page.transparent);
}

cli::FigureCall withRememberedLook(cli::FigureCall call) {
  QSettings settings;
  settings.beginGroup("export");
  const auto textOf = [&](const char* key) { return settings.value(key).toString().toStdString(); };
  const auto recall = [&](const char* key, bool& value) { value = settings.value(key, value).toBool(); };
  call.style.theme = valueIn<ThemeKind>(themeNames, textOf("theme")).value_or(call.style.theme);
  if (!settings.value("title", true).toBool()) call.style.title = "";
  recall("explanation", call.style.explanation);
  recall("links", call.style.links);
  recall("legend", call.style.legend);
  call.page.format = valueIn<Format>(formatNames, textOf("format")).value_or(call.page.format);
  if (const auto width = parseWidth(textOf("width"))) call.page.width = *width;
  call.page.scale = settings.value("scale", call.page.scale).toDouble();
  recall("transparent", call.page.transparent);
  return call;
}

}  // namespace bankscope

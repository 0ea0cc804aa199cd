#include "window/problem_text.h"

#include <QFileInfo>

#include "window/chrome/widgets.h"

namespace bankscope {

QString placeOf(const Trace& trace, SourceRange range) {
  const QString line = QString::number(trace.startOf(range).line);
  if (range.file == 0) return "Line " + line;
  return QFileInfo(qtText(trace.files[range.file].name)).fileName() + ", line " + line;
}

}  // namespace bankscope

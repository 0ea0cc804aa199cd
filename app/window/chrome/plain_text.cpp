#include "window/chrome/plain_text.h"

#include <QTextDocument>
#include <algorithm>

#include "trace/numbers.h"

namespace bankscope {

QString groupedNumber(std::int64_t number) { return qtText(grouped(number)); }

QString plainTooltip(const QString& text) {
  // Qt wraps a tooltip into a narrow column, which suits only a long line.
  const bool isShort = std::ranges::all_of(text.split('\n'), [](const QString& line) { return line.size() <= 70; });
  return text.isEmpty() ? text : Qt::convertFromPlainText(text, isShort ? Qt::WhiteSpacePre : Qt::WhiteSpaceNormal);
}

QString plainMenuText(QString text) { return text.replace('&', "&&"); }

}  // namespace bankscope

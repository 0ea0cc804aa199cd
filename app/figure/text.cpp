#include "figure/text.h"

#include <QCache>
#include <QCoreApplication>
#include <QFontMetricsF>
#include <QTextLayout>

#include "figure/theme.h"

namespace bankscope {
namespace {

using ShapeCache = QCache<std::pair<QString, int>, ShapedText>;

ShapeCache& shapeCache() {
  constexpr int mostTexts = 8192;
  static ShapeCache cache(mostTexts);
  // Fonts must not outlive the application.
  if (cache.isEmpty()) qAddPostRoutine([] { cache.clear(); });
  return cache;
}

}  // namespace

QFont TextStyle::font() const {
  const QFont::Weight weight = bold ? QFont::Bold : QFont::Normal;
  return code ? codeFont(pixels, weight) : textFont(pixels, weight);
}

const ShapedText& shaped(const QString& text, TextStyle style) {
  const std::pair key{text, style.pixels * 4 + (style.bold ? 2 : 0) + (style.code ? 1 : 0)};
  ShapeCache& cache = shapeCache();
  if (const ShapedText* known = cache.object(key)) return *known;

  QTextLayout layout(text, style.font());
  layout.beginLayout();
  QTextLine line = layout.createLine();
  line.setNumColumns(static_cast<int>(text.size()));
  line.setPosition({0, -line.ascent()});
  layout.endLayout();
  auto* entry = new ShapedText{layout.glyphRuns(), layout.font(), line.horizontalAdvance()};
  cache.insert(key, entry);
  return *entry;
}

double widthOf(const QString& text, TextStyle style) { return shaped(text, style).width; }

QString elided(const QString& text, TextStyle style, double width) {
  if (widthOf(text, style) <= width) return text;
  return QFontMetricsF(style.font()).elidedText(text, Qt::ElideRight, width);
}

QStringList wrapped(const QString& text, TextStyle style, double width) {
  if (text.isEmpty()) return {};
  if (widthOf(text, style) <= width) return {text};
  QTextLayout layout(text, style.font());
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  layout.setTextOption(option);
  QStringList lines;
  layout.beginLayout();
  for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
    line.setLineWidth(width);
    lines << text.mid(line.textStart(), line.textLength());
  }
  layout.endLayout();
  return lines;
}

QString firstFitting(const QStringList& candidates, TextStyle style, double width) {
  const auto found =
      std::ranges::find_if(candidates, [&](const QString& each) { return widthOf(each, style) <= width; });
  return found == candidates.end() ? QString() : *found;
}

QString printable(std::string_view text) {
  QString line = QString::fromUtf8(text);
  for (QChar& character : line) {
    if (character.category() == QChar::Other_Control || character.isNonCharacter()) character = u' ';
  }
  return line;
}

}  // namespace bankscope

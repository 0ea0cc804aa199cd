#pragma once

#include <QFont>
#include <QGlyphRun>
#include <QStringList>
#include <string_view>

namespace bankscope {

struct TextStyle {
  int pixels = 12;
  bool bold = false;
  bool code = false;

  QFont font() const;
  bool operator==(const TextStyle&) const = default;
};

/// In less than this width, headings, legends and listings are set smaller.
inline bool isNarrow(double width) { return width < 760; }

/// Text with its glyphs already found. Shaping is most of the cost of drawing a label, and labels repeat.
struct ShapedText {
  /// From the start of the baseline.
  QList<QGlyphRun> glyphs;
  QFont font;
  double width = 0;
};

/// Valid until the next call. Like all drawing, for the application's own thread.
const ShapedText& shaped(const QString& text, TextStyle style);

double widthOf(const QString& text, TextStyle style);

/// Cut short with an ellipsis if it is wider.
QString elided(const QString& text, TextStyle style, double width);

/// Broken between words, and within those that are too long.
QStringList wrapped(const QString& text, TextStyle style, double width);

/// The first that is no wider, or nothing.
QString firstFitting(const QStringList& candidates, TextStyle style, double width);

/// A script's UTF-8 as one line, without the control characters that XML cannot hold.
QString printable(std::string_view text);

}  // namespace bankscope

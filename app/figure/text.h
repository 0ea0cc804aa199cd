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
  /// Their positions are relative to the start of the baseline.
  QList<QGlyphRun> glyphs;
  QFont font;
  double width = 0;
};

/// The reference is valid until the next call. Like all drawing, this must be done on the GUI thread.
const ShapedText& shaped(const QString& text, TextStyle style);

double widthOf(const QString& text, TextStyle style);

/// Cuts the text short with an ellipsis if it is wider than `width`.
QString elided(const QString& text, TextStyle style, double width);

/// Breaks the text into lines between words, and inside a word that is too long for a line.
QStringList wrapped(const QString& text, TextStyle style, double width);

/// Returns the first candidate that fits in `width`, or an empty string.
QString firstFitting(const QStringList& candidates, TextStyle style, double width);

/// Converts a script's UTF-8 text to one line, replacing the control characters that XML cannot hold with spaces.
QString printable(std::string_view text);

}  // namespace bankscope

#pragma once

#include <QFont>
#include <QGlyphRun>
#include <QStringList>
#include <string_view>

#include "model/lanes.h"

namespace bankscope {

struct TextStyle {
  int pixels = 12;
  bool bold = false;
  bool code = false;

  QFont font() const;
  bool operator==(const TextStyle&) const = default;
};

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

/// As short as a cell needs it: "3", "0–7", "0,16", "0,4…28".
QString laneList(LaneMask lanes);

/// "lane 3", "lanes 0–7"
QString namedLanes(LaneMask lanes);

}  // namespace bankscope

#pragma once

#include <QColor>
#include <QFont>
#include <cstdint>

namespace bankscope {

enum class ThemeKind : std::uint8_t { Light, Dark, Print };

/// The colours of figures and of the window. The blue and vermilion come from Okabe and Ito's palette, which
/// colour-blind readers can tell apart. In the print theme they also differ in lightness.
struct Theme {
  ThemeKind kind = ThemeKind::Light;
  /// The background behind the cards.
  QColor page;
  /// The background of a view, a plot or a panel.
  QColor card;
  QColor border;
  QColor text;
  /// Labels and explanations.
  QColor muted;
  /// What is switched off or not in use.
  QColor faint;
  QColor accent;
  QColor onAccent;

  /// The fill of a wavefront that any layout would need.
  QColor needed;
  QColor onNeeded;
  /// The colour of `needed` for text and lines, which is legible on `card` and on `neededWash`.
  QColor neededText;
  QColor neededWash;
  QColor conflict;
  QColor onConflict;
  QColor conflictText;
  QColor conflictWash;
  /// The corner that marks a conflict by shape.
  QColor conflictMark;
  /// A lane that is not yet shown as either needed or in conflict.
  QColor neutral;
  QColor onNeutral;
  /// A bank with nothing to do.
  QColor idle;
  /// The background of column headings.
  QColor header;
  /// The conflict-free bar of a plot.
  QColor baseline;
  QColor measured;

  QColor good;
  QColor warning;
  QColor error;

  struct Syntax {
    QColor keyword;
    QColor type;
    QColor number;
    QColor string;
    QColor comment;
    QColor preprocessor;
  } syntax;
};

const Theme& themeOf(ThemeKind kind);

/// Interpolates between two colours: a `share` of 0 gives `from`, and 1 gives `to`.
QColor blend(const QColor& from, const QColor& to, double share);

/// These fonts are sized in pixels and not hinted, so that text takes the same room on screen and in every file format.
QFont textFont(int pixels, QFont::Weight weight = QFont::Normal);
QFont codeFont(int pixels, QFont::Weight weight = QFont::Normal);

}  // namespace bankscope

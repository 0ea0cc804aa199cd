#pragma once

#include <QColor>
#include <QFont>
#include <cstdint>

namespace bankscope {

enum class ThemeKind : std::uint8_t { Light, Dark, Print };

/// Blue and vermilion are Okabe and Ito's, which colour-blind eyes tell apart. In print they differ in lightness too.
struct Theme {
  ThemeKind kind = ThemeKind::Light;
  /// Behind the cards.
  QColor page;
  /// Behind a view, a plot or a panel.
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
  /// The same as text or a line on a card or on its wash.
  QColor neededText;
  QColor neededWash;
  QColor conflict;
  QColor onConflict;
  QColor conflictText;
  QColor conflictWash;
  /// The corner that marks a conflict by shape.
  QColor conflictMark;
  /// A lane whose fate is not told yet.
  QColor neutral;
  QColor onNeutral;
  /// A bank with nothing to do.
  QColor idle;
  /// The heads of columns.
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

/// `share` of the way from one colour to the other.
QColor blend(const QColor& from, const QColor& to, double share);

/// Sized in pixels and not hinted, so that text takes the same room on a screen and in every kind of file.
QFont textFont(int pixels, QFont::Weight weight = QFont::Normal);
QFont codeFont(int pixels, QFont::Weight weight = QFont::Normal);

}  // namespace bankscope

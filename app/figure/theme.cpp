#include "figure/theme.h"

#include <cmath>

namespace bankscope {
namespace {

Theme lightTheme() {
  return {.kind = ThemeKind::Light,
          .page = QColor(0xF4F5F9),
          .card = QColor(0xFFFFFF),
          .border = QColor(0xE0E4EC),
          .text = QColor(0x1D2230),
          .muted = QColor(0x5F6985),
          .faint = QColor(0x949DB2),
          .accent = QColor(0x0072B2),
          .onAccent = QColor(0xFFFFFF),
          .needed = QColor(0x0072B2),
          .onNeeded = QColor(0xFFFFFF),
          .neededText = QColor(0x0069A5),
          .neededWash = QColor(0xE0EEF6),
          .conflict = QColor(0xD55E00),
          .onConflict = QColor(0xFFFFFF),
          .conflictText = QColor(0xBC5000),
          .conflictWash = QColor(0xFCEFE6),
          .conflictMark = QColor(0x4A2410),
          .neutral = QColor(0x5F6985),
          .onNeutral = QColor(0xFFFFFF),
          .idle = QColor(0xF3F4F8),
          .header = QColor(0xE7EAF1),
          .baseline = QColor(0xC5CBD8),
          .measured = QColor(0x1D2230),
          .good = QColor(0x007A58),
          .warning = QColor(0x946200),
          .error = QColor(0xC0263B),
          .syntax = {.keyword = QColor(0x7A3EA6),
                     .type = QColor(0x0069A5),
                     .number = QColor(0xA34A00),
                     .string = QColor(0x007A58),
                     .comment = QColor(0x6B7590),
                     .preprocessor = QColor(0x5F6985)}};
}

Theme darkTheme() {
  return {.kind = ThemeKind::Dark,
          .page = QColor(0x12151C),
          .card = QColor(0x1B1F2A),
          .border = QColor(0x303748),
          .text = QColor(0xE9ECF3),
          .muted = QColor(0xA3ACC2),
          .faint = QColor(0x6C768F),
          .accent = QColor(0x56B4E9),
          .onAccent = QColor(0x0B1722),
          .needed = QColor(0x56B4E9),
          .onNeeded = QColor(0x0B1722),
          .neededText = QColor(0x6FC1F0),
          .neededWash = QColor(0x1E3447),
          .conflict = QColor(0xF28A3D),
          .onConflict = QColor(0x211003),
          .conflictText = QColor(0xF59E5C),
          .conflictWash = QColor(0x3A2A22),
          .conflictMark = QColor(0xFFF1E3),
          .neutral = QColor(0xA3ACC2),
          .onNeutral = QColor(0x12151C),
          .idle = QColor(0x242936),
          .header = QColor(0x303748),
          .baseline = QColor(0x566079),
          .measured = QColor(0xE9ECF3),
          .good = QColor(0x3FCFA0),
          .warning = QColor(0xEBC04D),
          .error = QColor(0xFF7D8A),
          .syntax = {.keyword = QColor(0xCBA0F0),
                     .type = QColor(0x6FC1F0),
                     .number = QColor(0xF5B27D),
                     .string = QColor(0x6FD6B0),
                     .comment = QColor(0x8993AB),
                     .preprocessor = QColor(0xA3ACC2)}};
}

/// Needed cells are pale with black digits and conflicts are dark with white ones, so a greyscale copy loses nothing.
Theme printTheme() {
  Theme theme = lightTheme();
  theme.kind = ThemeKind::Print;
  theme.page = QColor(0xFFFFFF);
  theme.border = QColor(0xBDBDBD);
  theme.text = theme.measured = QColor(Qt::black);
  theme.muted = QColor(0x3D3D3D);
  theme.faint = QColor(0x7A7A7A);
  theme.needed = QColor(0x93C6E8);
  theme.onNeeded = QColor(Qt::black);
  theme.neededText = QColor(0x2C77AB);
  theme.conflict = theme.conflictText = QColor(0x7E2F00);
  theme.conflictMark = QColor(0xF5B27D);
  theme.neutral = QColor(0xCFCFCF);
  theme.onNeutral = QColor(Qt::black);
  theme.idle = QColor(0xF1F1F1);
  theme.header = QColor(0xE2E2E2);
  theme.baseline = QColor(0xCFCFCF);
  return theme;
}

QFont fontOf(const char* family, QFont::StyleHint hint, int pixels, QFont::Weight weight) {
  QFont font(QString::fromLatin1(family));
  font.setStyleHint(hint, QFont::NoSubpixelAntialias);
  font.setPixelSize(pixels);
  font.setWeight(weight);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

}  // namespace

const Theme& themeOf(ThemeKind kind) {
  static const std::array themes{lightTheme(), darkTheme(), printTheme()};
  return themes[static_cast<std::size_t>(kind)];
}

QColor blend(const QColor& from, const QColor& to, double share) {
  const auto mixed = [&](int a, int b) { return static_cast<int>(std::lround(std::lerp(a, b, share))); };
  return {mixed(from.red(), to.red()), mixed(from.green(), to.green()), mixed(from.blue(), to.blue())};
}

QFont textFont(int pixels, QFont::Weight weight) { return fontOf("DejaVu Sans", QFont::SansSerif, pixels, weight); }

QFont codeFont(int pixels, QFont::Weight weight) {
  return fontOf("DejaVu Sans Mono", QFont::Monospace, pixels, weight);
}

}  // namespace bankscope

#pragma once

#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "figure/names.h"
#include "figure/view.h"

namespace bankscope {

enum class Unit : std::uint8_t { Pixels, Millimetres, Centimetres, Inches, Points };

inline constexpr Names<5> unitNames{"px", "mm", "cm", "in", "pt"};

/// As in CSS.
inline constexpr double pixelsPerInch = 96;

struct Length {
  double value = 0;
  Unit unit = Unit::Pixels;

  double pixels() const;
  Length in(Unit other) const;
  /// "700", "85mm"
  std::string text() const;

  bool operator==(const Length&) const = default;
};

/// In pixels.
inline constexpr double narrowestFigure = 160;
inline constexpr double widestFigure = 4000;

/// The error says what it takes instead, as that of a flag does.
tl::expected<Length, std::string> parseWidth(std::string_view text);

enum class ScriptShown : std::uint8_t {
  /// Nor does the file carry it.
  None,
  /// The access, and which of its requests this is.
  Access,
  Listing,
};

enum class Arrangement : std::uint8_t {
  /// Before and after in a row if both stay legible; all else in a column.
  Automatic,
  Row,
  Column,
};

inline constexpr Names<3> arrangementNames{"auto", "row", "column"};

/// How a figure looks.
struct FigureStyle {
  ThemeKind theme = ThemeKind::Light;
  /// None: the verdict. Empty: no title.
  std::optional<std::string> title;
  ScriptShown script = ScriptShown::Access;
  bool explanation = true;
  bool links = true;
  bool legend = true;
  AnswerMode answerMode = AnswerMode::Shown;
  Arrangement arrangement = Arrangement::Automatic;

  bool operator==(const FigureStyle&) const = default;
};

inline constexpr double smallestScale = 0.25;
inline constexpr double largestScale = 16;

enum class Format : std::uint8_t { Png, Svg, Pdf };

inline constexpr Names<3> formatNames{"png", "svg", "pdf"};

/// By its ending, in any case.
std::optional<Format> formatOfPath(std::string_view path);

/// The file that a figure goes into.
struct FigurePage {
  Format format = Format::Png;
  /// None: as wide as its content at a usual size.
  std::optional<Length> width;
  /// A PNG's dots to a pixel. It leaves the printed size alone, and so means nothing to the other formats.
  double scale = 1;
  bool transparent = false;

  bool operator==(const FigurePage&) const = default;
};

}  // namespace bankscope

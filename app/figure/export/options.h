#pragma once

#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "figure/names.h"
#include "figure/view.h"

namespace bankscope {

enum class Unit : std::uint8_t { Pixels, Millimetres, Centimetres, Inches, Points };

inline constexpr Names<5> unitNames{"px", "mm", "cm", "in", "pt"};

/// A pixel is 1/96 inch, as in CSS.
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

/// The limits of a figure's width, in pixels.
inline constexpr double narrowestFigure = 160;
inline constexpr double widestFigure = 4000;

/// The error describes what is accepted, so that it can follow "--width takes".
tl::expected<Length, std::string> parseWidth(std::string_view text);

enum class ScriptShown : std::uint8_t {
  /// The script is not shown, and not embedded in the file either.
  None,
  /// The access, and which of its requests this is.
  Access,
  Listing,
};

enum class Arrangement : std::uint8_t {
  /// Before and after stand in a row if both stay legible. Everything else stands in a column.
  Automatic,
  Row,
  Column,
};

inline constexpr Names<3> arrangementNames{"auto", "row", "column"};

/// How a figure looks.
struct FigureStyle {
  ThemeKind theme = ThemeKind::Light;
  /// If this is not set, the verdict is the title. An empty string means no title.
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

enum class Format : std::uint8_t { Png, Svg, Pdf, Gif };

inline constexpr Names<4> formatNames{"png", "svg", "pdf", "gif"};

inline bool isRaster(Format format) { return format == Format::Png || format == Format::Gif; }

/// The limits of how long a GIF shows a frame. Browsers slow down what is much shorter.
inline constexpr double shortestFrameSeconds = 0.05;
inline constexpr double longestFrameSeconds = 10;

/// Returns the format that the path's extension names, ignoring case.
std::optional<Format> formatOfPath(std::string_view path);

/// The file that a figure goes into.
struct FigurePage {
  Format format = Format::Png;
  /// If this is not set, the figure is as wide as its content at the usual size.
  std::optional<Length> width;
  /// How many dots a PNG or GIF has for each pixel. It does not change the printed size, so the others ignore it.
  double scale = 1;
  bool transparent = false;
  /// How long a GIF shows each frame. If this is not set, it follows from the number of frames.
  std::optional<double> frameSeconds;

  bool operator==(const FigurePage&) const = default;
};

}  // namespace bankscope

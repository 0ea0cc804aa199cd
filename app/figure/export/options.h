#pragma once

#include <optional>
#include <string>

#include "figure/export/length.h"
#include "figure/names.h"
#include "figure/view.h"

namespace bankscope {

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

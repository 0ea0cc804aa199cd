#pragma once

#include <string>

#include <tl/expected.hpp>

#include "figure/names.h"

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

}  // namespace bankscope

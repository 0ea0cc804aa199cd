#pragma once

#include <QColor>
#include <QRectF>
#include <cstdint>
#include <functional>
#include <vector>

#include "figure/theme.h"

class QPainter;

namespace bankscope::plots {

inline constexpr int tickPixels = 12;

struct Tick {
  double at = 0;
  QString label;
};

struct Axis {
  double from = 0;
  double to = 1;
  std::vector<Tick> ticks;
  bool grid = false;
  bool logarithmic = false;
};

struct Bar {
  double key = 0;
  double value = 0;
  QColor colour;
};

enum class Symbol : std::uint8_t { Disc, Ring, Diamond, Cross, None };

struct Dot {
  double key = 0;
  double value = 0;
  QColor colour;
  Symbol symbol = Symbol::Disc;
  double pixels = 9;
  /// The length of the error bar that is centred on the dot.
  double spread = 0;
};

/// Bars and dots over two axes. Nothing may reach past the axes, since SVG output has no clipping.
struct Chart {
  /// The area within the axes. Their labels stand outside it.
  QRect area;
  Axis keys;
  Axis values;
  /// If set, keys run downwards and values to the right.
  bool sideways = false;
  /// Whether to draw the line on which a value equals its key.
  bool diagonal = false;
  double barPixels = 20;
  std::vector<Bar> bars;
  std::vector<Dot> dots;

  QPointF pixelOf(double key, double value) const;
};

/// Draws the chart once with QCustomPlot and records it. The result replays the same shapes and text on any device, any
/// number of times.
std::function<void(QPainter&)> record(const Chart& chart, const Theme& theme);

}  // namespace bankscope::plots

#pragma once

#include <map>
#include <stop_token>

#include "figure/export/embedded_script.h"
#include "figure/picture.h"
#include "replay/replay.h"

namespace bankscope {

/// A plot's values, ready to be drawn at any width.
struct PlotPanel {
  QString title;
  /// It shows measured values.
  bool measured = false;
  /// The cycles of its longest bar.
  double longest = 0;
  /// Of that width, with room for a bar of `reach` cycles, so that before and after can share a scale.
  std::function<Picture(double width, double reach, const Theme&)> picture;
};

/// What one script gives a figure.
struct FigureSide {
  Scene scene;
  std::string script;
  /// Of the access, from 1; 0 if it is in an included file.
  int line = 0;
  /// Of the "after": what was done to it, if that is known.
  std::string change;
  std::map<Panel, PlotPanel> plots;
};

/// All that a figure shows, as plain values.
struct FigureContent {
  Panels panels;
  /// One, or before and after.
  std::vector<FigureSide> sides;
  EmbeddedScript embedded;

  bool showsMeasurements() const;
};

/// What a figure is made from.
struct FigureSource {
  std::shared_ptr<const Analysis> analysis;
  /// What it came from. A sweep, a fix and an "after" are run by the same.
  Analyzer analyzer;
  /// Another script, to set beside it.
  std::optional<SourceFile> after;
  /// Plots show those that are of their very requests.
  std::vector<Measurement> measurements;
};

/// Draws nothing, so it may run on any thread. The error says why there is no such figure.
tl::expected<FigureContent, std::string> gatherFigure(const FigureSource& source, const FigureSubject& subject,
                                                      const std::stop_token& stop = {});

}  // namespace bankscope

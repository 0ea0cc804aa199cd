#pragma once

#include <map>
#include <stop_token>

#include "figure/export/embedded_script.h"
#include "figure/picture.h"
#include "replay/replay.h"

namespace bankscope {

class Timeline;

/// A plot's values, ready to be drawn at any width.
struct PlotPanel {
  QString title;
  /// Whether the plot shows measured values.
  bool measured = false;
  /// The cycles of its longest bar.
  double longest = 0;
  /// Draws the plot at this width. Its axis extends to at least `reach` cycles, so that before and after can share a
  /// scale.
  std::function<Picture(double width, double reach, const Theme&)> picture;
  /// Only a sweep has this. It returns the same plot with one value marked.
  std::function<PlotPanel(std::int64_t value)> marking;
};

/// The part of a figure that comes from one script.
struct FigureSide {
  Scene scene;
  std::string script;
  /// The line of the access, from 1, or 0 if it is in an included file.
  int line = 0;
  /// On the "after" side, this describes how the script was changed, if that is known.
  std::string change;
  std::map<Panel, PlotPanel> plots;
  /// This is null unless the figure shows it. `request` is the one that it marks.
  std::shared_ptr<const Timeline> timeline;
  RequestId request = 0;
  /// The edits that wrote the command's settings into `script`. They may have moved an access down.
  Edits settings;

  /// Works out `line`, given the trace that `request` is in.
  int lineOfRequestIn(const Trace& trace) const;
};

/// One frame of an animation.
struct FigureStep {
  /// "STRIDE = 3", "wavefront 2 of 4"
  std::string label;
  /// They take the place of the figure's own.
  std::vector<FigureSide> sides;
  /// How many wavefronts have been served, if the animation is of those.
  std::optional<int> served;
};

/// All that a figure shows, as plain values.
struct FigureContent {
  Panels panels;
  /// A figure has one side, or two if it compares before and after.
  std::vector<FigureSide> sides;
  /// A figure of a file of machine code has no script to carry.
  std::optional<EmbeddedScript> embedded;
  /// This is empty unless the figure is an animation.
  std::vector<FigureStep> steps;
  /// In an animation of a constant, this tells of the first value at which the script has a bug.
  std::optional<std::string> bug;

  bool showsMeasurements() const;
};

/// What a figure is made from.
struct FigureSource {
  std::shared_ptr<const Analysis> analysis;
  /// The analyzer that produced `analysis`. It also runs any sweep, fix or "after" script.
  Analyzer analyzer;
  /// Another script, to be shown as the "after" side.
  std::optional<SourceFile> after;
  /// A plot shows a measurement only if it was taken of exactly the plot's requests.
  std::vector<Measurement> measurements;
  /// Fixes are searched for in the source. If `analyzer` compiles, this is the one that does not.
  std::optional<Analyzer> sourceAnalyzer;
  /// Whether the script holds only the settings for a file of machine code.
  bool isMachineCodeFile = false;
};

/// Whether a constant or an argument of this name could be given another value.
bool canChange(const Analysis& analysis, const std::string& name);

/// " on line 3: ..." tells of the analysis's first error, if it has one.
std::optional<std::string> firstErrorOf(const Analysis& analysis);

/// Finds the same request after an edit. If it is gone, falls back on the costliest of its site, and then of the
/// script.
tl::expected<RequestId, std::string> counterpartOf(const Analysis& after, const Analysis& before,
                                                   const RequestChoice& choice);

/// Works out all that a figure shows. It draws nothing, so it may run on any thread. The error says why the figure
/// cannot be made.
tl::expected<FigureContent, std::string> gatherFigure(const FigureSource& source, const FigureSubject& wanted,
                                                      const std::stop_token& stop = {});

}  // namespace bankscope

#pragma once

#include <QRectF>
#include <QStringList>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "figure/focus.h"
#include "figure/scene.h"
#include "figure/theme.h"

class QPainter;

namespace bankscope {

/// The first four show one request. The timeline shows the whole block, and is laid out by `TimelineView`.
enum class ViewKind : std::uint8_t { Wavefronts, Memory, Array, Bits, Timeline };

/// Below this width, 32 columns cannot hold two digits each, so the whole view is scaled down instead.
inline constexpr double narrowestLayout = 488;

/// Which part of memory a view has cells for. Pass the result of `View::grid` back in the options to keep the cells
/// still while the request changes.
struct Grid {
  /// For the memory view, the rows to show in rising order, where a row spans the banks once and row 0 starts at
  /// address 0. For the array view, its first and last row. If this is empty, the view chooses.
  std::vector<std::uint32_t> rows;
  /// For the array view, the number of elements in a row. If this is 0, the view chooses.
  std::uint32_t pitch = 0;

  bool operator==(const Grid&) const = default;
};

/// The zoom and scroll position of the array view. Get one from `View::zoomed`, `panned` or `showing`.
struct Camera {
  /// The width of a cell.
  double cell = 0;
  /// The column and row at the top left.
  QPointF origin;

  bool operator==(const Camera&) const = default;
};

/// The options that affect a view's layout. Lengths are in the painter's units.
struct ViewOptions {
  double width = 1130;
  /// The view fits itself into this height, and exceeds it only if it would become illegible. If this is not set, the
  /// view is as tall as looks best.
  std::optional<double> height;
  /// Enlarges text and all else, within the same width and height. 1.3 suits a projector.
  double scale = 1;
  /// Text smaller than this is stretched to this height and keeps its width, so that it stays legible in a figure that
  /// is scaled down.
  double smallestText = 0;
  AnswerMode answerMode = AnswerMode::Shown;
  bool links = true;
  bool legend = true;
  /// Makes the wavefronts view draw only its rows, which can fit in as little as 120 pixels.
  bool compact = false;
  /// Prepares the memory and array views for drawing on: they show a strip of all lanes, spare rows and a cell for
  /// every possible element, and fold no rows.
  bool editing = false;
  Grid grid;
  /// If this is not set, the view brings all the lanes into sight.
  std::optional<Camera> camera;

  bool operator==(const ViewOptions&) const = default;
};

/// The state that changes how a view is painted but not its layout.
struct ViewState {
  Focus focus;
  /// How many wavefronts have been served, from 0 to `Cost::wavefronts`. If this is not set, all are shown and none is
  /// highlighted.
  std::optional<int> served;
  /// The element under the keyboard cursor, which is drawn with a ring.
  std::optional<Address> cursor;
  /// While editing, the lane that the next click places.
  std::optional<int> nextLane;

  bool operator==(const ViewState&) const = default;
};

struct Hit {
  enum class Part : std::uint8_t {
    /// A lane in the strip of lanes, or a column of the bits view.
    Lane,
    /// The head of a bank's column.
    Bank,
    /// The label of a wavefront's row.
    Wavefront,
    /// A cell of the grid. In the memory and array views `focus.element` is always set, and aligned for the request.
    Cell,
  };

  Part part = Part::Cell;
  /// Everything at that point, such as all the lanes of a broadcast.
  Focus focus;
  /// The lane that a drag would pick up, even if several share the cell.
  std::optional<int> lane;

  bool operator==(const Hit&) const = default;
};

/// A scene, laid out. It keeps its own copy of the scene, and is cheap enough to make anew for every change.
/// Its top left is (0, 0); it has no margin and paints no background.
class View {
 public:
  virtual ~View() = default;

  /// The width is the one that was asked for. The height may be less than was offered.
  virtual QSizeF size() const = 0;
  /// The height of the column headings, which should stay in place while the rest scrolls. It may be 0.
  virtual double headHeight() const = 0;
  /// Skips what is outside the painter's clip.
  virtual void draw(QPainter& painter, const Theme& theme, const ViewState& state = {}) const = 0;

  virtual std::optional<Hit> hitAt(QPointF point) const = 0;
  /// These return nothing for what this view does not show. A lane's rectangle is its place in the strip of lanes.
  virtual std::optional<QRectF> rectOfLane(int lane) const = 0;
  virtual std::optional<QRectF> rectOfElement(Address element) const = 0;
  /// Wavefronts are counted from 0.
  virtual std::optional<QRectF> rectOfWavefront(int wavefront) const = 0;
  /// Returns the element that many cells to the right and down, for the arrow keys. It stops at the edge of the grid.
  virtual Address elementBeside(Address element, int right, int down) const = 0;
  virtual Grid grid() const = 0;

  /// This and the next two return a value for `ViewOptions::camera`. Only the array view has a camera.
  virtual std::optional<Camera> zoomed(QPointF about, double factor) const = 0;
  /// Returns the camera after a drag by this distance.
  virtual std::optional<Camera> panned(QPointF by) const = 0;
  /// Returns the camera moved just far enough to bring the element into sight.
  virtual std::optional<Camera> showing(Address element) const = 0;
};

/// Banks and their bits do not explain a copy that bypasses the cache, so two of the views draw it in a way of its own.
inline bool showsCopy(ViewKind kind, const Scene& scene) {
  return scene.request.source && (kind == ViewKind::Wavefronts || kind == ViewKind::Bits);
}

/// A scene has no timeline, so that kind gives the wavefronts view.
std::unique_ptr<View> layOut(ViewKind kind, const Scene& scene, const ViewOptions& options);

/// The titles are in the order of `ViewKind`.
inline QStringList viewTitles() { return {"Wavefronts", "Memory", "Array", "Bits", "Timeline"}; }

}  // namespace bankscope

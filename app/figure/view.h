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

enum class ViewKind : std::uint8_t { Wavefronts, Memory, Array, Bits };

/// Narrower than this, 32 columns cannot hold two figures each, so the whole view shrinks instead.
inline constexpr double narrowestLayout = 488;

/// Which part of memory has cells. Hand `View::grid` back to keep it still while the request changes.
struct Grid {
  /// Memory view: sweeps over the banks, counted from address 0, rising. Array view: its first and last row.
  /// If empty, the view chooses.
  std::vector<std::uint32_t> rows;
  /// Array view: the elements of a row. If 0, the view chooses.
  std::uint32_t pitch = 0;

  bool operator==(const Grid&) const = default;
};

/// What the array view looks at. Get one from `View::zoomed`, `panned` or `showing`.
struct Camera {
  /// The width of a cell.
  double cell = 0;
  /// The column and row at the top left.
  QPointF origin;

  bool operator==(const Camera&) const = default;
};

/// All that moves or sizes something. Lengths are in the painter's units.
struct ViewOptions {
  double width = 1130;
  /// The view fits into this as far as it stays legible, and only then is taller. None: as tall as looks best.
  std::optional<double> height;
  /// Enlarges text and all else, within the same width and height. 1.3 suits a projector.
  double scale = 1;
  /// Smaller text is drawn this tall, and no wider than it was, to stay legible in a figure that is shrunk.
  double smallestText = 0;
  AnswerMode answerMode = AnswerMode::Shown;
  bool links = true;
  bool legend = true;
  /// Wavefronts view: the rows alone, in as little as 120 pixels.
  bool compact = false;
  /// Memory and array views: a strip of all lanes, no folds, spare rows, and a cell for every possible element.
  bool editing = false;
  Grid grid;
  /// None: all the lanes in sight.
  std::optional<Camera> camera;

  bool operator==(const ViewOptions&) const = default;
};

/// All that changes how a view is drawn, and moves nothing.
struct ViewState {
  Focus focus;
  /// How many wavefronts have been served, from 0 to `Cost::wavefronts`. None: all, and none stands out.
  std::optional<int> served;
  /// The keyboard's ring, around an element.
  std::optional<Address> cursor;
  /// While editing, the lane that the next click places.
  std::optional<int> nextLane;

  bool operator==(const ViewState&) const = default;
};

struct Hit {
  enum class Part : std::uint8_t {
    /// In the strip of lanes, or a column of the bits view.
    Lane,
    /// The head of a bank's column.
    Bank,
    /// The label of a wavefront's row.
    Wavefront,
    /// A cell of the grid. In the memory and array views `focus.element` is always set, and aligned for the request.
    Cell,
  };

  Part part = Part::Cell;
  /// All that is there: every lane of a broadcast.
  Focus focus;
  /// The one lane to pick up, of perhaps several on a cell.
  std::optional<int> lane;

  bool operator==(const Hit&) const = default;
};

/// A scene, laid out. It keeps its own copy of the scene, and is cheap enough to make anew for every change.
/// Its top left is (0, 0); it has no margin and paints no background.
class View {
 public:
  virtual ~View() = default;

  /// As wide as was asked for. It may be less tall than was offered.
  virtual QSizeF size() const = 0;
  /// How much of its top names the columns, and is worth keeping in sight while the rest scrolls. It may be 0.
  virtual double headHeight() const = 0;
  /// Skips what is outside the painter's clip.
  virtual void draw(QPainter& painter, const Theme& theme, const ViewState& state = {}) const = 0;

  virtual std::optional<Hit> hitAt(QPointF point) const = 0;
  /// None where this view does not show it. A lane's is its place in the strip.
  virtual std::optional<QRectF> rectOfLane(int lane) const = 0;
  virtual std::optional<QRectF> rectOfElement(Address element) const = 0;
  /// Counted from 0.
  virtual std::optional<QRectF> rectOfWavefront(int wavefront) const = 0;
  /// The cell so many to the right and down, for arrow keys; the same one at the grid's edge.
  virtual Address elementBeside(Address element, int right, int down) const = 0;
  virtual Grid grid() const = 0;

  /// For `ViewOptions::camera`. Only the array view has one.
  virtual std::optional<Camera> zoomed(QPointF about, double factor) const = 0;
  /// After a drag by so much.
  virtual std::optional<Camera> panned(QPointF by) const = 0;
  /// Moved as little as brings the element into sight.
  virtual std::optional<Camera> showing(Address element) const = 0;
};

std::unique_ptr<View> layOut(ViewKind kind, const Scene& scene, const ViewOptions& options);

/// In the order of `ViewKind`.
inline QStringList viewTitles() { return {"Wavefronts", "Memory", "Array", "Bits"}; }

}  // namespace bankscope

#include "figure/views/memory_rows.h"

#include <numeric>
#include <set>

#include "figure/views/columns.h"

namespace bankscope::views {
namespace {

using Rows = std::vector<std::uint32_t>;

constexpr std::uint32_t spareRows = 2;
/// Beyond this many rows, even a view that is being drawn on folds them. Otherwise finding its lanes would take too
/// much scrolling.
constexpr std::uint32_t mostUnfolded = 80;
constexpr double comfortablePitch = 20;
/// With at most this many folds, each has room for a label.
constexpr int fewFolds = 4;

Rows firstRows(std::uint32_t count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0U);
  return rows;
}

std::set<std::uint32_t> touchedRows(const Scene& scene) {
  std::set<std::uint32_t> rows;
  for (const int lane : LanesOf(servedLanes(scene.request)))
    rows.insert(scene.request.address[lane] / scene.arch.rowBytes());
  return rows;
}

std::uint32_t endOf(const std::set<std::uint32_t>& rows) { return rows.empty() ? 0 : *rows.rbegin() + 1; }

/// Counts the rows up to the end of the last array. An implicit array is ignored, since it has no end worth showing.
std::uint32_t declaredRows(const Scene& scene) {
  std::uint64_t end = 0;
  for (const SceneArray& array : scene.arrays) {
    if (!array.declared.implicit) end = std::max(end, std::uint64_t{array.declared.base} + array.declared.bytes);
  }
  return static_cast<std::uint32_t>((end + scene.arch.rowBytes() - 1) / scene.arch.rowBytes());
}

Rows rowsToDrawOn(const Scene& scene, std::uint32_t fitting) {
  const std::set<std::uint32_t> touched = touchedRows(scene);
  const auto capacity = static_cast<std::uint32_t>(scene.arch.capacity.blockBytes / scene.arch.rowBytes());
  const std::uint32_t used = endOf(touched);
  if (used <= mostUnfolded) return firstRows(std::min(std::max(used + spareRows, fitting), capacity));
  std::set<std::uint32_t> rows = touched;
  rows.insert(0);
  for (const std::uint32_t row : touched) {
    if (row + 1 < capacity) rows.insert(row + 1);
  }
  return {rows.begin(), rows.end()};
}

/// Returns all rows of memory if they fit. Otherwise returns the touched rows, plus each array's first row and any gaps
/// of one row if those fit too.
Rows rowsToShow(const Scene& scene, std::uint32_t fitting) {
  const std::set<std::uint32_t> touched = touchedRows(scene);
  const std::uint32_t used = endOf(touched);
  const std::uint32_t declared = declaredRows(scene);
  const std::uint32_t all = declared > 0 ? std::max(declared, used) : used + 1;
  if (all <= std::max(fitting, 2U)) return firstRows(all);

  std::set<std::uint32_t> rows = touched;
  for (const SceneArray& array : scene.arrays) rows.insert(array.declared.base / scene.arch.rowBytes());
  if (rows.size() + scene.arrays.size() > fitting && !touched.empty()) rows = touched;
  std::set<std::uint32_t> filled = rows;
  for (const std::uint32_t row : rows) {
    if (row == 1 || (row > 1 && rows.contains(row - 2))) filled.insert(row - 1);
  }
  if (filled.size() <= std::max<std::size_t>(fitting, rows.size() + fewFolds)) rows = filled;
  return {rows.begin(), rows.end()};
}

MemoryRows unplaced(const Scene& scene, const Rows& chosen) {
  MemoryRows result;
  std::uint32_t next = 0;
  for (const std::uint32_t index : chosen) {
    result.rows.push_back({.index = index, .folded = index - next});
    next = index + 1;
  }
  result.foldedAfter = std::max(declaredRows(scene), next) - next;
  const auto rowBytes = static_cast<std::uint64_t>(scene.arch.rowBytes());
  for (const SceneArray& array : scene.arrays) {
    const auto row = std::ranges::lower_bound(result.rows, array.declared.base / rowBytes, {}, &MemoryRow::index);
    if (array.declared.implicit || row == result.rows.end()) continue;
    if (row->index * rowBytes < std::uint64_t{array.declared.base} + array.declared.bytes) row->named.push_back(&array);
  }
  return result;
}

void place(MemoryRows& memory, double pitch, int parts) {
  const auto folds = std::ranges::count_if(memory.rows, [](const MemoryRow& row) { return row.folded > 0; });
  memory.pitch = pitch;
  memory.parts = parts;
  memory.foldHeight = (folds <= fewFolds && pitch >= 11) || pitch >= 24 ? 15 : std::floor(pitch / 4);
  double y = 0;
  for (MemoryRow& row : memory.rows) {
    row.top = y + (row.folded > 0 ? memory.foldHeight : 0) + (row.named.empty() ? 0 : MemoryRows::nameHeight);
    y = row.top + pitch;
  }
  memory.height = y + (memory.foldedAfter > 0 ? memory.foldHeight : -rowGapFor(pitch));
}

/// Places the rows at the largest height that fits, and returns true. If none fits, uses the smallest and returns
/// false.
bool placeWithin(MemoryRows& memory, double room, int tallest, int lowest, int parts) {
  for (int cell = std::max(tallest, lowest); cell >= lowest; --cell) {
    place(memory, parts == 1 ? cell : parts * cell + 4, parts);
    if (memory.height <= room) return true;
  }
  return false;
}

}  // namespace

const MemoryRow* MemoryRows::find(std::uint32_t index) const {
  const auto row = std::ranges::lower_bound(rows, index, {}, &MemoryRow::index);
  return row != rows.end() && row->index == index ? &*row : nullptr;
}

MemoryRows memoryRowsOf(const Scene& scene, const ViewOptions& options, double room, double widestPitch) {
  const int parts = std::max(1, scene.arch.bankBytes / scene.request.bytes);
  const double usualPitch = parts == 1 ? comfortablePitch : parts * 14 + 4;
  const auto fitting =
      static_cast<std::uint32_t>(std::clamp(room / (usualPitch + (options.editing ? 4 : 0)), 0.0, 16.0));
  Rows chosen = options.grid.rows;
  if (chosen.empty()) chosen = options.editing ? rowsToDrawOn(scene, fitting) : rowsToShow(scene, fitting);
  MemoryRows memory = unplaced(scene, chosen);

  if (parts > 1 && (placeWithin(memory, room, 20, 12, parts) || options.editing)) return memory;
  const int lowest = options.editing || !options.height ? 14 : 9;
  if (!placeWithin(memory, room, static_cast<int>(options.editing ? 26 : widestPitch), lowest, 1))
    place(memory, std::max(lowest, 12), 1);
  return memory;
}

QString declarationOf(const SharedArray& array) {
  QString text = (printable(array.elementType) + u' ' + printable(array.name)).trimmed();
  for (const std::uint32_t extent : array.extents) text += QStringLiteral("[%1]").arg(extent);
  return text;
}

}  // namespace bankscope::views

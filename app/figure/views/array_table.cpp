#include "figure/views/array_table.h"

#include <algorithm>

#include "figure/text.h"

namespace bankscope::views {
namespace {

constexpr std::uint32_t mostRows = 1U << 20;

SceneArray arrayOf(const Scene& scene) {
  if (scene.array) return scene.arrays[*scene.array];
  // With no array to go by, memory is shown as elements of the request's own width.
  const auto bytes = static_cast<std::uint32_t>(scene.request.bytes);
  return {.declared = {.bytes = static_cast<std::uint32_t>(scene.arch.capacity.blockBytes),
                       .elementBytes = bytes,
                       .implicit = true},
          .pitch = pitchSuggestedBy(scene.request, scene.arch, bytes)};
}

}  // namespace

ArrayTable::ArrayTable(const Scene& scene, const ViewOptions& options)
    : array_(arrayOf(scene)), laneBytes_(scene.request.bytes) {
  if (options.grid.pitch > 0 && declared().implicit) array_.pitch = options.grid.pitch;
  if (scene.swizzle && !options.editing) {
    swizzle_ = *scene.swizzle;
    if (array_.pitch != swizzle_.pitch) array_ = {.declared = array_.declared, .pitch = swizzle_.pitch};
  }
  for (const int lane : LanesOf(servedLanes(scene.request))) {
    if (scene.request.address[lane] >= declared().base) touched_ |= cellsOf(scene.request.address[lane]);
  }
  if (touched_.isNull()) touched_ = {0, 0, 1, 1};
  rows_ = rowsFor(options);
}

int ArrayTable::rowsFor(const ViewOptions& options) const {
  const std::uint32_t elements = declared().bytes / declared().elementBytes;
  const auto all = static_cast<int>(std::min((elements + array_.pitch - 1) / array_.pitch, mostRows));
  const int used = touched_.bottom() + 1;
  if (!declared().implicit) return std::max(all, used);
  if (!options.grid.rows.empty()) return static_cast<int>(options.grid.rows.back()) + 1;
  // An implicit array has no end worth showing, but a drawing needs rows to spare.
  return std::max(used, std::min(all, options.editing ? std::max(used + 2, 8) : 4));
}

Address ArrayTable::addressOf(QPoint cell) const {
  const auto row = static_cast<std::uint32_t>(cell.y());
  const std::uint32_t column = static_cast<std::uint32_t>(cell.x()) ^ swizzle_.flipOf(row);
  return declared().base + (row * array_.pitch + column) * declared().elementBytes;
}

QRect ArrayTable::cellsOf(Address element) const {
  const std::uint32_t index = (std::max(element, declared().base) - declared().base) / declared().elementBytes;
  const std::uint32_t column = index % array_.pitch ^ swizzle_.flipOf(index / array_.pitch);
  const std::uint32_t count = std::clamp(laneBytes_ / declared().elementBytes, 1U, array_.pitch - column);
  return {static_cast<int>(column), static_cast<int>(index / array_.pitch), static_cast<int>(count), 1};
}

QString ArrayTable::rowLabel(int row) const {
  const std::vector<std::uint32_t>& extents = declared().extents;
  if (extents.size() < 2) return QStringLiteral("[%1]").arg(row * qint64{array_.pitch});
  const std::string name = elementNameAt(declared(), addressOf({0, row}));
  const std::size_t first = declared().name.size();
  std::size_t end = first;
  for (std::size_t dimension = 1; dimension < extents.size(); ++dimension) end = name.find(']', end) + 1;
  return printable(std::string_view(name).substr(first, end - first));
}

QString ArrayTable::columnLabel(int column) const {
  return (declared().extents.size() < 2 ? "+" : "") + QString::number(column);
}

}  // namespace bankscope::views

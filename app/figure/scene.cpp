#include "figure/scene.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "analysis/member_array.h"
#include "analysis/timeline/wording.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

/// An array with more elements than this is over any GPU's capacity, so the search for padding stops here.
constexpr std::uint32_t mostElements = 1U << 18;
/// With shorter rows than this, any stride would look like a pad.
constexpr std::uint32_t shortestPaddedRow = 8;

std::vector<bool> touchedElements(const Reading& reading, ArrayId id, const SharedArray& array) {
  std::vector<bool> touched(std::min(array.bytes / array.elementBytes, mostElements));
  for (std::size_t site = 0; site < reading.report.sites.size(); ++site) {
    if (reading.trace.sites[site].array != id) continue;
    for (const PatternUse& use : reading.report.sites[site].uses) {
      const Request& request = reading.trace.patterns[use.pattern];
      for (const int lane : LanesOf(servedLanes(request))) {
        const std::size_t offset = request.address[lane] - array.base;
        const std::size_t end = std::min((offset + request.bytes - 1) / array.elementBytes + 1, touched.size());
        for (std::size_t element = offset / array.elementBytes; element < end; ++element) touched[element] = true;
      }
    }
  }
  return touched;
}

/// Counts the untouched columns at the end of each row. They are padding only if every column before them is touched,
/// and those are at least twice as many.
std::uint32_t paddingOf(const std::vector<bool>& touched, std::uint32_t pitch) {
  if (pitch > touched.size() / 2) return 0;
  std::vector<bool> columns(pitch);
  for (std::size_t element = 0; element < touched.size(); ++element) {
    if (touched[element]) columns[element % pitch] = true;
  }
  const auto firstFree = std::ranges::find(columns, false);
  const auto used = static_cast<std::uint32_t>(firstFree - columns.begin());
  const bool onlyAtEnd = std::find(firstFree, columns.end(), true) == columns.end();
  return onlyAtEnd && pitch - used <= used / 2 ? pitch - used : 0;
}

/// Where the second row of a padded flat array starts: a second run of touched elements, as long as the first. It is 0
/// without one.
std::uint32_t secondRowIn(const std::vector<bool>& touched) {
  const auto gap = std::ranges::find(touched, false);
  const auto next = std::find(gap, touched.end(), true);
  const bool isRow = std::find(next, touched.end(), false) - next == gap - touched.begin();
  return isRow && next != touched.end() ? static_cast<std::uint32_t>(next - touched.begin()) : 0;
}

SceneArray shownArray(const Reading& reading, ArrayId id, const Site& site, const Request& request) {
  SceneArray array{.declared =
                       site.array == id ? innermostArrayOf(reading.trace, site, request) : reading.trace.arrays[id]};
  SharedArray& declared = array.declared;
  const Arch& arch = reading.trace.launch.arch;
  array.pitch = pitchSuggestedBy(request, arch, declared.elementBytes);
  if (declared.implicit) {
    declared.bytes = std::max<std::uint32_t>(declared.bytes, arch.capacity.blockBytes);
    return array;
  }
  const std::vector<bool> touched = touchedElements(reading, id, declared);
  if (declared.extents.size() > 1) {
    array.pitch = std::max(declared.extents.back(), 1U);
  } else if (const std::uint32_t run = secondRowIn(touched); run > shortestPaddedRow && paddingOf(touched, run) > 0) {
    array.pitch = run;
  } else {
    array.pitch = std::clamp(declared.bytes / declared.elementBytes, 1U, array.pitch);
    return array;
  }
  // An access that was not analysed might touch any element, so only a complete trace can show padding.
  if (reading.trace.complete) array.padding = paddingOf(touched, array.pitch);
  return array;
}

}  // namespace

std::uint32_t pitchSuggestedBy(const Request& request, const Arch& arch, std::uint32_t elementBytes) {
  std::map<std::int64_t, int> strides;
  const LaneMask lanes = servedLanes(request);
  for (const int lane : LanesOf(lanes & (lanes >> 1))) {
    ++strides[std::abs(std::int64_t{request.address[lane + 1]} - request.address[lane])];
  }
  for (const auto& [bytes, count] : strides) {
    const std::int64_t elements = bytes / elementBytes;
    const bool usual = count > 2 && 2 * count >= laneCount(lanes);
    if (usual && bytes >= 64 && elements >= 4 && elements <= 1024) return static_cast<std::uint32_t>(elements);
  }
  return std::clamp<std::uint32_t>(std::bit_ceil(arch.rowBytes() / elementBytes), 8, warpLanes);
}

bool SceneArray::pads(Address byte) const {
  const std::uint32_t offset = byte - declared.base;
  if (offset / declared.elementBytes % pitch >= pitch - padding) return true;
  const std::uint32_t within = offset % declared.elementBytes;
  return !declared.fields.empty() && std::ranges::none_of(declared.fields, [&](const Field& field) {
    return within >= field.offset && within < field.offset + field.bytes;
  });
}

bool SceneArray::isPadded() const {
  std::uint32_t members = 0;
  for (const Field& field : declared.fields) members += field.bytes;
  return padding > 0 || (members > 0 && members < declared.elementBytes);
}

const SceneArray* Scene::arrayAt(Address byte) const {
  // Arrays carved from one allocation may overlap.
  if (array && arrays[*array].holds(byte)) return &arrays[*array];
  for (const SceneArray& each : std::views::reverse(arrays)) {
    if (each.holds(byte)) return &each;
  }
  return nullptr;
}

std::string requestPlaceOf(const Trace& trace, RequestId request) {
  const std::string loops = loopValuesOf(trace, request);
  return fmt::format("warp {}{}{}", trace.requests[request].warp, loops.empty() ? "" : ", ", loops);
}

Scene sceneOf(const Analysis& analysis, ReadingKind reading, RequestId request) {
  Scene scene = sceneOf(analysis.reading(reading), request);
  if (scene.race.empty()) scene.race = raceTitleOf(analysis.leading());
  return withRequest(std::move(scene), analysis.reading(reading).trace.patternOf(request));
}

Scene sceneOf(const Reading& reading, RequestId request) {
  const Trace& trace = reading.trace;
  const Site& site = trace.siteOf(request);
  const bool alone = reading.report.sites[trace.requests[request].site].counts.requests < 2;
  Scene scene{.arch = trace.launch.arch,
              .array = site.array,
              .swizzle = site.array ? swizzleOf(reading, *site.array) : std::nullopt,
              .code = site.text,
              .place = alone ? "" : requestPlaceOf(trace, request),
              .estimate = site.estimate,
              .assumed = site.assumed,
              .isDataDependent = site.isDataDependent,
              .isComplete = reading.report.complete,
              .reader = trace.reader,
              .compiler = trace.compiler,
              .race = raceTitleOf(reading)};
  for (ArrayId id = 0; id < trace.arrays.size(); ++id) {
    scene.arrays.push_back(shownArray(reading, id, site, trace.patternOf(request)));
  }
  return withRequest(std::move(scene), trace.patternOf(request));
}

Scene blankScene(const Analysis& analysis) {
  const ExpressionOutline expression = analysis.outline.expression.value_or(ExpressionOutline{});
  const Arch& arch = analysis.launch().arch;
  const std::span<const int> widths = widthsOf(expression.op);
  const bool possible = std::ranges::find(widths, expression.elementBytes) != widths.end();
  const Request request{.op = expression.op, .bytes = possible ? expression.elementBytes : widths.front()};
  const auto elementBytes = static_cast<std::uint32_t>(request.bytes);
  const auto bytes = static_cast<std::uint32_t>(arch.capacity.blockBytes);
  const SceneArray array{.declared = {.name = "a",
                                      .bytes = bytes,
                                      .elementType = expression.element,
                                      .elementBytes = elementBytes,
                                      .extents = {bytes / elementBytes},
                                      .implicit = true},
                         .pitch = pitchSuggestedBy(request, arch, elementBytes)};
  return withRequest({.arch = arch, .arrays = {array}, .array = 0}, request);
}

Scene withRequest(Scene scene, const Request& request) {
  scene.request = request;
  scene.schedule = scheduleOf(request, scene.arch);
  scene.cost = costOf(request, scene.arch);
  scene.explanation =
      explain(request, scene.schedule, scene.arch, scene.array ? &scene.arrays[*scene.array].declared : nullptr);
  Explanation& explanation = scene.explanation;
  if (!scene.isComplete && scene.cost.ways == 1) {
    explanation.verdict =
        fmt::format("Not complete: this request takes {}", counted(scene.cost.wavefronts, "wavefront"));
    explanation.reason = "The rest of the block may have conflicts. " + explanation.reason;
  }
  if (scene.isDataDependent) explanation.verdict += ", on this data";
  if (!scene.race.empty()) explanation.verdict.insert(0, scene.race + " · ");
  return scene;
}

}  // namespace bankscope

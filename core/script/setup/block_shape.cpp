#include "script/setup/block_shape.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "script/setup/kernels.h"

namespace bankscope::script {
namespace {

/// These keep a guess to a few milliseconds. Most kernels declare and fill their arrays in their first steps.
constexpr std::int64_t trialSteps = 100'000;
constexpr std::size_t mostTrials = 12;
/// Each trial looks through the script and runs its host code again, so there are none past these.
constexpr std::size_t mostTokens = 300'000;
constexpr std::int64_t mostHostSteps = 1'000'000;

constexpr std::uint32_t usualRows = 8;

using Extents = std::vector<std::uint32_t>;

/// The first argument of `__launch_bounds__` in a function's heading. It is empty if there is none.
TokenSpan boundsIn(const TokenStream& stream, const Function& function) {
  const std::uint32_t end = function.body != nullptr ? function.body->span.begin : function.span.end;
  for (std::uint32_t at = function.span.begin; at < end; ++at) {
    if (stream.tokens[at].is("__launch_bounds__") && stream.tokens[at + 1].is("("))
      return {at + 2, stream.closerOf(at + 1)};
  }
  return {};
}

std::optional<std::uint32_t> launchBoundsOf(const Parsed& parsed, const Function& kernel, const Settings& settings,
                                            std::span<const Argument> launched) {
  TokenStream& stream = parsed.source.stream;
  TokenSpan bounds = boundsIn(stream, kernel);
  // The bounds may stand on a prototype alone.
  const Symbol* symbol = kernel.scope->outer->member(kernel.name);
  if (bounds.empty() && symbol != nullptr && symbol->overloads.size() == 2 &&
      symbol->overloads.front()->body == nullptr &&
      symbol->overloads.front()->parameters.size() == kernel.parameters.size())
    bounds = boundsIn(stream, *symbol->overloads.front());
  if (bounds.empty()) return std::nullopt;

  const std::vector<Token> tokens(stream.in(bounds).begin(), stream.in(bounds).end());
  std::optional<std::uint32_t> threads;
  parsed.evaluator.attempt([&] {
    const Expr& first = *parseList(parsed.source, parsed.program, stream.append(tokens), kernel.scope).front();
    parsed.evaluator.signatureOf(kernel, settings.templateArguments, launched);
    const Value value = parsed.evaluator.inHeadingOf(kernel, first);
    if (value.role == Role::Value && value.isUniform() && value.type->isIntegral() && value.bits > 0 &&
        std::cmp_less_equal(value.bits, settings.arch.capacity.blockThreads))
      threads = static_cast<std::uint32_t>(value.bits);
  });
  return threads;
}

/// An extent just past a power of two, such as 33 or 18, most likely has a pad or a halo.
std::uint32_t withoutPad(std::uint32_t extent) {
  const std::uint32_t power = std::bit_floor(extent);
  return extent - power <= power / 4 && extent % 64 != 0 ? power : extent;
}

std::uint32_t elementsIn(const Extents& extents) {
  std::uint64_t count = 1;
  for (const std::uint32_t extent : extents) count = std::min<std::uint64_t>(count * extent, addressLimit);
  return static_cast<std::uint32_t>(count);
}

/// The extents of the arrays whose size does not itself follow from the block, the largest array first.
std::vector<Extents> extentsIn(const Trace& trace, const Settings& settings) {
  std::vector<Extents> all;
  for (const SharedArray& array : trace.arrays) {
    if (array.extents.empty() || array.bytes == 0 || (array.dynamic && !settings.dynamicBytes)) continue;
    std::ranges::transform(array.extents, std::back_inserter(all.emplace_back()), withoutPad);
  }
  std::ranges::stable_sort(all, std::greater(), elementsIn);
  return all;
}

/// A thread for each element, or for every second, fourth and so on. Less than a warp is the last resort.
std::vector<Dim3> flatShapesFor(std::span<const Extents> arrays) {
  std::vector<Dim3> shapes{{.x = warpLanes}};
  for (const Extents& extents : arrays) {
    const std::uint32_t count = elementsIn(extents);
    shapes.push_back({.x = count});
    shapes.push_back({.x = extents.back()});
    for (std::uint32_t size = std::bit_floor(count); size > warpLanes; size /= 2) shapes.push_back({.x = size});
  }
  std::ranges::sort(shapes, std::greater(), &Dim3::x);
  return shapes;
}

/// A tile's own shape, its transpose, and its width with fewer rows, as in a transpose that moves several rows a
/// thread.
std::vector<Dim3> tileShapesFor(std::span<const Extents> arrays) {
  std::vector<Dim3> shapes;
  for (const Extents& extents : arrays) {
    const std::uint32_t count = elementsIn(extents);
    const bool isFlat = extents.size() == 1;
    const std::uint32_t x =
        isFlat ? std::min<std::uint32_t>(1U << std::bit_width(count) / 2, warpLanes) : extents.back();
    const std::uint32_t y = isFlat ? std::min(count / x, x) : extents[extents.size() - 2];
    shapes.insert(shapes.end(), {{x, y}, {y, x}, {x, y / 2}, {x, y / 4}});
  }
  std::erase_if(shapes, [](Dim3 shape) { return shape.y < 2; });
  shapes.resize(std::min(shapes.size(), mostTrials - 3));
  shapes.insert(shapes.end(), {{16, 16}, {warpLanes, usualRows}, {8, 8}});
  // Few blocks are anything but whole warps or a square.
  std::ranges::stable_partition(shapes,
                                [](Dim3 shape) { return shape.volume() % warpLanes == 0 || shape.x == shape.y; });
  return shapes;
}

std::vector<Dim3> cubeShapesFor(std::span<const Extents> arrays) {
  std::vector<Dim3> shapes;
  for (const Extents& extents : arrays) {
    if (extents.size() < 3) continue;
    const auto last = extents.rbegin();
    shapes.insert(shapes.end(), {{last[0], last[1], last[2]}, {last[2], last[1], last[0]}});
  }
  shapes.insert(shapes.end(), {{8, 8, 4}, {8, 4, 2}, {4, 4, 4}});
  return shapes;
}

/// The shapes to try, the likeliest first. With launch bounds, each has just that many threads.
std::vector<Dim3> candidatesFor(int dimensions, std::span<const Extents> arrays, const Arch& arch,
                                std::optional<std::uint32_t> bounds) {
  std::vector<Dim3> shapes = dimensions == 3 ? cubeShapesFor(arrays) : std::vector<Dim3>();
  std::ranges::copy(dimensions == 1 ? flatShapesFor(arrays) : tileShapesFor(arrays), std::back_inserter(shapes));
  std::vector<Dim3> candidates;
  for (Dim3 shape : shapes) {
    if (bounds) shape.y = *bounds / std::max(shape.x * shape.z, 1U);
    const bool isLaunchable = !whyNoBlock(shape, arch) && (!bounds || shape.volume() == *bounds);
    if (isLaunchable && candidates.size() < mostTrials && std::ranges::count(candidates, shape) == 0)
      candidates.push_back(shape);
  }
  return candidates;
}

Dim3 guessFromArrays(const Parsed& parsed, int dimensions, const Settings& settings,
                     std::optional<std::uint32_t> bounds) {
  Dim3 usual{warpLanes, dimensions == 1 ? 1 : usualRows};
  if (bounds) usual = *bounds % warpLanes == 0 ? Dim3{warpLanes, *bounds / warpLanes} : Dim3{.x = *bounds};
  if (parsed.machine.threads.spent() > mostHostSteps || parsed.source.stream.tokens.size() > mostTokens) return usual;
  const Trace first = runTrial(parsed, {.block = usual, .steps = trialSteps});
  const std::vector<Dim3> candidates = candidatesFor(dimensions, extentsIn(first, settings), settings.arch, bounds);
  const auto staysInBounds = [](const Trace& trace) {
    return std::ranges::count(trace.diagnostics, DiagnosticCode::OutOfBounds, &Diagnostic::code) == 0;
  };
  for (const Dim3 shape : candidates) {
    if (shape == usual ? staysInBounds(first) : staysInBounds(runTrial(parsed, {.block = shape, .steps = trialSteps})))
      return shape;
  }
  return candidates.empty() ? usual : candidates.front();
}

}  // namespace

InferredBlock inferBlock(const Parsed& parsed, const Function& kernel, const Settings& settings,
                         std::span<const Argument> launched) {
  const int dimensions = dimensionsUsedBy(parsed, &kernel);
  const std::optional<std::uint32_t> bounds = launchBoundsOf(parsed, kernel, settings, launched);
  if (bounds && dimensions == 1) return {.shape = {.x = *bounds}, .isGuess = false};
  return {parsed.guessedBlock ? *parsed.guessedBlock : guessFromArrays(parsed, dimensions, settings, bounds)};
}

Dim3 usualBlockOf(const Parsed& parsed) { return {warpLanes, dimensionsUsedBy(parsed, nullptr) == 1 ? 1 : usualRows}; }

}  // namespace bankscope::script

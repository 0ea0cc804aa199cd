#include "figure/row_swizzle.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace bankscope {
namespace {

constexpr std::uint32_t widestRow = 512;
constexpr std::size_t samplesPerSite = 6;
constexpr std::size_t mostSamples = 48;

std::vector<const Request*> samplesOf(const Reading& reading, ArrayId id) {
  std::vector<const Request*> samples;
  for (std::size_t site = 0; site < reading.report.sites.size() && samples.size() < mostSamples; ++site) {
    if (reading.trace.sites[site].array != id) continue;
    const std::vector<PatternUse>& uses = reading.report.sites[site].uses;
    // The step is odd, so that the samples do not fall in step with a loop of 2^n iterations.
    const std::size_t step = uses.size() / samplesPerSite | 1U;
    for (std::size_t use = 0; use < uses.size(); use += step)
      samples.push_back(&reading.trace.patterns[uses[use].pattern]);
  }
  return samples;
}

/// Counts the distinct columns of the whole warp, plus those of each group of eight lanes. Either count alone would
/// leave some bits of the swizzle undetermined.
int columnsOf(const Request& request, const SharedArray& array, const RowSwizzle& swizzle) {
  std::array<std::uint8_t, widestRow> quartersIn{};
  int count = 0;
  for (const int lane : LanesOf(servedLanes(request))) {
    const std::uint32_t index = (request.address[lane] - array.base) / array.elementBytes;
    std::uint8_t& quarters = quartersIn[index % swizzle.pitch ^ swizzle.flipOf(index / swizzle.pitch)];
    const unsigned quarter = 1U << (lane / 8);
    count += static_cast<int>(quarters == 0) + static_cast<int>((quarters & quarter) == 0);
    quarters |= quarter;
  }
  return count;
}

/// Returns how many columns the swizzle saves over all samples. That is 0 unless it halves the columns of some request
/// and increases those of none.
int gainOf(const std::vector<const Request*>& samples, const std::vector<int>& plain, const SharedArray& array,
           const RowSwizzle& swizzle) {
  int gain = 0;
  bool halved = false;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const int columns = columnsOf(*samples[i], array, swizzle);
    if (columns > plain[i]) return 0;
    halved = halved || 2 * columns <= plain[i];
    gain += plain[i] - columns;
  }
  return halved ? gain : 0;
}

/// Counts the lanes that, with the swizzle undone, stand right under the lane before them.
int stepsDownOf(const std::vector<const Request*>& samples, const SharedArray& array, const RowSwizzle& swizzle) {
  int steps = 0;
  for (const Request* request : samples) {
    const auto indexOf = [&](int lane) {
      const std::uint32_t index = (request->address[lane] - array.base) / array.elementBytes;
      const std::uint32_t row = index / swizzle.pitch;
      return row * swizzle.pitch + (index % swizzle.pitch ^ swizzle.flipOf(row));
    };
    const LaneMask lanes = servedLanes(*request);
    for (const int lane : LanesOf(lanes & (lanes >> 1))) steps += indexOf(lane + 1) - indexOf(lane) == swizzle.pitch;
  }
  return steps;
}

/// Lists the swizzles to try, simplest first. None of them splits an access or moves an element out of its row.
std::vector<RowSwizzle> candidatesFor(std::uint32_t pitch, std::uint32_t widestElements) {
  const int columnBits = std::countr_zero(pitch);
  std::vector<RowSwizzle> candidates;
  for (int bits = 1; bits <= 5; ++bits) {
    for (int rowBit = 0; rowBit <= 4; ++rowBit) {
      for (int bit = std::countr_zero(std::bit_ceil(widestElements)); bit + bits <= columnBits; ++bit) {
        candidates.push_back({pitch, bits, rowBit, bit});
      }
    }
  }
  return candidates;
}

std::vector<std::uint32_t> pitchesOf(const SharedArray& array, const Arch& arch) {
  if (array.extents.size() > 1) return {array.extents.back()};
  const std::uint32_t sweep = arch.rowBytes() / array.elementBytes;
  return {sweep, 2 * sweep, 4 * sweep, 8 * sweep, sweep / 2, sweep / 4};
}

}  // namespace

std::string RowSwizzle::columnText() const {
  return fmt::format("c ^ (r{} % {}{})", rowBit == 0 ? "" : fmt::format(" / {}", 1 << rowBit), 1 << bits,
                     columnBit == 0 ? "" : fmt::format(" * {}", 1 << columnBit));
}

std::optional<RowSwizzle> swizzleOf(const Reading& reading, ArrayId id) {
  const auto usesXor = [](const SourceFile& file) { return file.text.find('^') != std::string::npos; };
  if (std::ranges::none_of(reading.trace.sources.files, usesXor)) return std::nullopt;
  const SharedArray& array = reading.trace.arrays[id];
  const std::vector<const Request*> samples = samplesOf(reading, id);
  std::uint32_t widestElements = 1;
  for (const Request* request : samples) widestElements = std::max(widestElements, request->bytes / array.elementBytes);

  std::optional<RowSwizzle> best;
  // Rows of several lengths explain the same addresses. The programmer's are those in which neighbouring lanes go down
  // a column, so that comes before the gain.
  std::pair bestScore{0, 0};
  for (const std::uint32_t pitch : pitchesOf(array, reading.trace.launch.arch)) {
    if (pitch == 0 || pitch > widestRow) continue;
    std::vector<int> plain(samples.size());
    std::ranges::transform(samples, plain.begin(),
                           [&](const Request* request) { return columnsOf(*request, array, {pitch}); });
    std::optional<RowSwizzle> bestOfPitch;
    int bestGain = 0;
    for (const RowSwizzle& candidate : candidatesFor(pitch, widestElements)) {
      if (const int gain = gainOf(samples, plain, array, candidate); gain > bestGain) {
        bestOfPitch = candidate;
        bestGain = gain;
      }
    }
    if (!bestOfPitch) continue;
    const std::pair score{stepsDownOf(samples, array, *bestOfPitch), bestGain};
    if (score <= bestScore) continue;
    best = bestOfPitch;
    bestScore = score;
  }
  return best;
}

}  // namespace bankscope

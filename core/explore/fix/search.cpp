#include "explore/fix/search.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

#include "model/pausing.h"

namespace bankscope::fixing {
namespace {

/// The search looks at this many distinct requests; its winners are then costed on all.
constexpr std::size_t sampleSize = 512;

/// Five bits of an index are enough to choose among 32 banks.
constexpr int bankBits = 5;

/// For each bit of a cell, the lower bits that it is XORed into.
using XorMatrix = std::array<std::uint32_t, 32>;

Swizzle swizzleOf(const XorMatrix& matrix) {
  std::map<int, std::uint32_t> sourcesByShift;
  for (int source = 0; source < std::ssize(matrix); ++source) {
    for (int target : LanesOf(matrix[source])) sourcesByShift[source - target] |= 1U << source;
  }
  Swizzle swizzle;
  for (const auto& [shift, sources] : sourcesByShift) swizzle.terms.push_back({sources, shift});
  return swizzle;
}

/// Makes the matrix of CuTe's `Swizzle<bits, base, shift>`.
XorMatrix cuteMatrix(int bits, int base, int shift) {
  XorMatrix matrix{};
  for (int target = base; target < base + bits; ++target) matrix[target + shift] = 1U << target;
  return matrix;
}

/// Goes through the layouts of one kind after another, and keeps the best of each.
class Search {
 public:
  Search(const Analysis& analysis, const Target& target, std::stop_token stop)
      : trace_(analysis.written.trace),
        target_(target),
        shape_(target.shape),
        written_(analysis, target, ReadingKind::Written),
        compiled_(analysis, target, ReadingKind::Compiled),
        sample_(compiled_.sampled(sampleSize)),
        stop_(std::move(stop)) {
    for (const SiteId site : target.sites) widest_ = std::max<std::uint32_t>(widest_, trace_.sites[site].bytes);
    for (const SiteId site : target.sites) {
      for (const SiteId compiled : sitesUnder(analysis, ReadingKind::Compiled, site))
        widestMerged_ = std::max<std::uint32_t>(widestMerged_, analysis.compiled.trace.sites[compiled].bytes);
    }
    widest_ = std::max(widest_, target.castBytes);
    cost_ = sample_.wavefronts();
  }

  void pads() {
    for (std::size_t dimension = shape_.last(); dimension > 0; --dimension) {
      // A pad longer than one row of the banks only repeats the effect of a shorter one.
      const std::uint32_t rowBytes = trace_.launch.arch.rowBytes();
      const int most = static_cast<int>(rowBytes / std::gcd(strideOf(dimension), rowBytes));
      for (const bool keepsWhole : {true, false}) {
        for (int by = 1; by <= most; ++by) {
          if (keepsMergedWhole(by * strideOf(dimension)) == keepsWhole) offer(Pad{dimension, by});
        }
      }
    }
    finish();
  }

  void skews(const std::vector<std::uint32_t>& pitches) {
    const bool flat = shape_.extents.size() == 1;
    std::vector<std::uint32_t> periods = flat ? pitches : std::vector<std::uint32_t>{};
    for (std::uint32_t every = 2; every < shape_.extents.back(); every *= 2) periods.push_back(every);
    std::vector<Skew> all;
    for (const std::uint32_t every : periods) {
      for (const std::uint32_t by : {1, 2, 3, 4, 8, 16}) {
        if (2 * by <= every && every < shape_.extents.back()) all.push_back({every, by});
      }
    }
    std::ranges::stable_sort(all, [](const Skew& a, const Skew& b) { return a.by * b.every < b.by * a.every; });
    std::ranges::stable_partition(all,
                                  [&](const Skew& each) { return keepsMergedWhole(each.by * shape_.elementBytes); });
    // A skew needs a helper function, so where rows can simply be padded it must beat the best pad.
    if (!flat && !found_.empty()) cost_ = lastCost_;
    for (const Skew& skew : all) offer(skew);
    finish();
  }

  void swaps() {
    for (std::size_t second = shape_.last(); second > 0; --second) {
      for (std::size_t first = second; first-- > 0;) offer(Swap{first, second});
    }
    finish();
  }

  void structPads() {
    const SharedArray& array = trace_.arrays[target_.array];
    if (array.fields.empty() || !target_.member.empty()) return;
    for (const bool keepsWhole : {true, false}) {
      for (const std::uint32_t bytes : {4, 8, 12, 16}) {
        if (keepsMergedWhole(bytes) == keepsWhole) offer(StructPad{bytes});
      }
    }
    finish();
  }

  void swizzles() {
    const std::uint32_t movable = movableBits();
    XorMatrix best{};
    for (int bits = 1; bits <= bankBits; ++bits) {
      for (int shift = bits; shift < cellBits(); ++shift) {
        for (int base = 0; base + shift + bits <= cellBits(); ++base) {
          if ((((1U << bits) - 1) << base & ~movable) != 0) continue;
          if (const XorMatrix matrix = cuteMatrix(bits, base, shift); offer(swizzleOf(matrix))) best = matrix;
        }
      }
    }
    keep();
    const std::int64_t named = cost_;
    // The descent can stall in a local minimum, so it starts both from the best CuTe swizzle and from no swizzle.
    descend(best, named, movable);
    if (best != XorMatrix{}) descend({}, sample_.wavefronts(), movable);
    finish();
  }

  std::vector<Candidate> found() && { return std::move(found_); }

 private:
  /// Of two layouts with the same wavefronts the first is kept. So those that need no more requests are tried first.
  bool keepsMergedWhole(std::uint32_t padBytes) const { return padBytes % widestMerged_ == 0; }

  int cellBits() const { return shape_.lowBitOf(0) + std::bit_width(shape_.extents.front() - 1); }

  std::uint32_t strideOf(std::size_t dimension) const {
    return std::accumulate(shape_.extents.begin() + dimension + 1, shape_.extents.end(), shape_.elementBytes,
                           std::multiplies{});
  }

  /// The bits of a cell that choose a bank, and can be flipped without leaving the array or breaking an access.
  std::uint32_t movableBits() const {
    const std::uint32_t rowBytes = trace_.launch.arch.rowBytes();
    const bool rounds = shape_.extents.size() == 1 && target_.growable;
    std::uint32_t movable = 0;
    for (std::size_t dimension = 0; dimension < shape_.extents.size(); ++dimension) {
      const std::uint32_t extent = shape_.extents[dimension];
      const int bits = rounds ? std::bit_width(extent - 1) : std::countr_zero(extent);
      for (int bit = 0; bit < bits; ++bit) {
        const std::uint32_t stride = strideOf(dimension) << bit;
        if (stride >= widest_ && stride % rowBytes != 0) movable |= 1U << (shape_.lowBitOf(dimension) + bit);
      }
    }
    while (std::popcount(movable) > bankBits) movable &= ~std::bit_floor(movable);
    return movable;
  }

  /// Coordinate descent: gives each source bit in turn its best set of target bits, until no change helps.
  void descend(XorMatrix matrix, std::int64_t cost, std::uint32_t movable) {
    for (std::int64_t before = Workload::unbounded; cost < before && cost_ > sample_.floor();) {
      before = cost;
      for (int source = 1; source < cellBits() && !shouldStop(stop_); ++source) {
        const std::uint32_t below = movable & ((1U << source) - 1);
        XorMatrix trial = matrix;
        trial[source] = 0;
        // Counts through the subsets of `below`.
        do {
          if (const auto wavefronts = sample_.wavefrontsUnder(swizzleOf(trial), cost)) {
            cost = *wavefronts;
            matrix = trial;
          }
          trial[source] = (trial[source] - below) & below;
        } while (trial[source] != 0);
      }
    }
    offer(swizzleOf(pruned(matrix, cost)));
  }

  /// Drops the terms that later ones have made unnecessary.
  XorMatrix pruned(XorMatrix matrix, std::int64_t cost) const {
    for (std::uint32_t& targets : matrix) {
      for (int target : LanesOf(targets)) {
        targets ^= 1U << target;
        if (!sample_.wavefrontsUnder(swizzleOf(matrix), cost + 1)) targets ^= 1U << target;
      }
    }
    return matrix;
  }

  /// A cast may rely on an array's start being aligned, which a new size of the array before it could undo.
  bool keepsOthersAligned(std::uint64_t bytes) const {
    return std::ranges::all_of(trace_.sites, [&](const Site& site) {
      if (!site.array || (site.array == target_.array && target_.member.empty())) return true;
      const bool cast =
          !target_.member.empty() || std::cmp_greater(site.bytes, trace_.arrays[*site.array].elementBytes);
      return !cast || bytes % site.bytes == shape_.bytes() % site.bytes;
    });
  }

  /// An access to a part of a vector does not show that the whole vector must stay aligned.
  bool keepsCastsAligned(const Layout& layout) const {
    const auto isWhole = [&](std::uint32_t bytes) { return bytes % target_.castBytes == 0; };
    if (const auto* pad = std::get_if<Pad>(&layout)) return isWhole(pad->by * strideOf(pad->dimension));
    if (const auto* pad = std::get_if<StructPad>(&layout)) return isWhole(pad->bytes);
    const auto* skew = std::get_if<Skew>(&layout);
    return skew == nullptr || (isWhole(skew->by * shape_.elementBytes) && isWhole(skew->every * shape_.elementBytes));
  }

  bool fits(const Layout& layout) const {
    if (!keepsCastsAligned(layout)) return false;
    const std::uint64_t bytes = shapeUnder(shape_, layout).bytes();
    if (bytes == shape_.bytes() || trace_.arrays[target_.array].implicit) return true;
    const Launch& launch = trace_.launch;
    const std::uint64_t more = bytes - shape_.bytes();
    const bool dynamic = trace_.arrays[target_.array].dynamic;
    return target_.growable && bytes <= 2 * shape_.bytes() + 2048 && keepsOthersAligned(bytes) &&
           std::cmp_less_equal(launch.sharedBytes() + more, launch.arch.capacity.blockBytes) &&
           (dynamic || launch.arch.specific || launch.staticBytes + more <= staticSharedLimit);
  }

  /// Costs a layout, and remembers it and returns true if it is the best of its kind so far. Among equal wavefronts,
  /// the sectors of copies decide.
  bool offer(const Layout& layout) {
    if (shouldStop(stop_) || !fits(layout)) return false;
    const std::optional<std::int64_t> wavefronts =
        sample_.wavefrontsUnder(layout, cost_ + (fetchesSectors_ && best_ ? 1 : 0));
    if (!wavefronts) return false;
    if (*wavefronts == cost_ && sample_.sectorsUnder(layout) >= sample_.sectorsUnder(best_->layout)) return false;
    // The layout must also keep the accesses as written whole, even those that the optimiser narrows.
    const std::optional<std::int64_t> written = written_.wavefrontsUnder(layout);
    if (!written) return false;
    cost_ = *wavefronts;
    best_ = {layout, *written};
    return true;
  }

  void keep() {
    // Some swizzle always gains a little by chance, so a layout must remove more than a tenth of the conflicts.
    const std::int64_t bound = compiled_.wavefronts() - (compiled_.wavefronts() - compiled_.floor()) / 10;
    const auto compiled = best_ ? compiled_.wavefrontsUnder(best_->layout, bound) : std::nullopt;
    if (compiled) found_.push_back({best_->layout, best_->written, *compiled});
    best_.reset();
  }

  void finish() {
    keep();
    lastCost_ = cost_;
    cost_ = sample_.wavefronts();
  }

  const Trace& trace_;
  const Target& target_;
  const Shape& shape_;
  Workload written_;
  Workload compiled_;
  Workload sample_;
  bool fetchesSectors_ = sample_.fetchesSectors();
  std::stop_token stop_;
  /// The width in bytes of the target's widest access as written.
  std::uint32_t widest_ = 1;
  std::uint32_t widestMerged_ = 1;

  /// The best layout so far of the kind being searched. `cost_` is the sample's wavefronts under it, and `lastCost_`
  /// the same for the best of the previous kind.
  std::optional<Candidate> best_;
  std::int64_t cost_ = 0;
  std::int64_t lastCost_ = 0;
  std::vector<Candidate> found_;
};

}  // namespace

std::vector<Candidate> searchLayouts(const Analysis& analysis, const Target& target,
                                     const std::vector<std::uint32_t>& pitches, const std::stop_token& stop) {
  Search search(analysis, target, stop);
  search.pads();
  search.skews(pitches);
  search.swizzles();
  search.swaps();
  search.structPads();
  return std::move(search).found();
}

std::vector<Candidate> searchPads(const Analysis& analysis, const Target& target, const std::stop_token& stop) {
  Search search(analysis, target, stop);
  search.pads();
  return std::move(search).found();
}

std::optional<Pad> padToTakeOut(const Analysis& analysis, const Target& target) {
  const Shape& shape = target.shape;
  if (shape.extents.size() < 2 || !target.growable) return std::nullopt;
  const std::uint32_t used = Workload(analysis, target, ReadingKind::Written).highestIndex(shape.last()) + 1;
  const std::uint32_t spare = shape.extents.back() - used;
  const bool round = used % 8 == 0 || std::has_single_bit(used);
  // A longer unused tail is more likely meant for another launch than as padding.
  if (spare == 0 || !round || 2 * spare > used || spare * shape.elementBytes > 64) return std::nullopt;
  return Pad{shape.last(), -static_cast<int>(spare)};
}

}  // namespace bankscope::fixing

#include "model/request.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope {

std::shared_ptr<const CopySource> CopySource::of(LaneMask lanes,
                                                 const std::array<std::uint64_t, warpLanes>& addresses) {
  std::uint64_t first = ~std::uint64_t{0};
  for (const int lane : LanesOf(lanes)) first = std::min(first, addresses[lane] / 128 * 128);
  CopySource source{.lanes = lanes};
  for (const int lane : LanesOf(lanes)) {
    if (addresses[lane] % widestAccess != 0 || (addresses[lane] - first) >> 31 != 0) return nullptr;
    source.offset[lane] = static_cast<std::uint32_t>(addresses[lane] - first);
  }
  return std::make_shared<const CopySource>(source);
}

std::size_t RequestHash::operator()(const Request& request) const {
  // Every request is hashed. The products do not wait for each other, as the steps of `std::hash` on bytes would.
  std::uint64_t sum =
      std::uint64_t{request.active} * 1021 + static_cast<std::uint64_t>(request.op) * 32 + request.bytes;
  constexpr int half = warpLanes / 2;
  static constexpr auto salts = [] {
    std::array<Address, warpLanes> powers{};
    Address power = 1;
    for (Address& each : powers) each = power *= 0x9E3779B9U;
    return powers;
  }();
  for (int lane = 0; lane < half; ++lane) {
    const Address low = request.address[lane] + salts[lane];
    const Address high = request.address[half + lane] + salts[half + lane];
    sum += std::uint64_t{low} * high;
  }
  if (request.source) {
    for (const std::uint32_t offset : request.source->offset) sum = sum * 31 + offset;
  }
  return sum ^ sum >> 29;
}

LaneMask addressedLanes(Op op) { return matricesOf(op) > 0 ? laneRun(0, 8 * matricesOf(op)) : allLanes; }

bool someShareAnAddress(const Request& request) {
  for (int lane : LanesOf(request.active)) {
    for (int other : LanesOf(request.active & laneRun(0, lane))) {
      if (request.address[lane] == request.address[other]) return true;
    }
  }
  return false;
}

Capability firstWith(Op op, int bytes) {
  if (matricesOf(op) > 0) return groupOf(op) == OpGroup::Load ? Capability{7, 5} : Capability{9, 0};
  if (op == Op::CpAsync) return {8, 0};
  if (groupOf(op) == OpGroup::Atomic) return bytes == 8 ? Capability{2, 0} : Capability{1, 2};
  return {1, 0};
}

std::optional<std::string> whyUnavailable(Op op, int bytes, const Arch& arch) {
  if (!hasWidth(op, bytes)) {
    const std::span<const int> widths = widthsOf(op);
    const std::string others =
        widths.size() > 1 ? fmt::format("{} or ", fmt::join(widths.first(widths.size() - 1), ", ")) : "";
    return fmt::format("{} moves {}{} bytes a lane, not {}", nameOf(op), others, widths.back(), bytes);
  }
  if (const Capability first = firstWith(op, bytes); arch.capability < first) {
    return fmt::format("{} of {} bytes needs compute capability {} or later, and this is {}", nameOf(op), bytes,
                       dottedName(first), dottedName(arch.capability));
  }
  return std::nullopt;
}

std::optional<std::string> whyInvalid(const Request& request, const Arch& arch) {
  if (auto reason = whyUnavailable(request.op, request.bytes, arch)) return reason;
  const Address allBits = std::reduce(request.address.begin(), request.address.end(), Address{0}, std::bit_or());
  for (int lane : LanesOf(allBits % request.bytes != 0 ? servedLanes(request) : 0)) {
    if (request.address[lane] % request.bytes != 0) {
      return fmt::format("lane {} is misaligned: address {} is not a multiple of {} bytes", lane, request.address[lane],
                         request.bytes);
    }
  }
  return std::nullopt;
}

}  // namespace bankscope

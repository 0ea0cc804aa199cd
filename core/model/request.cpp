#include "model/request.h"

#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope {

std::size_t RequestHash::operator()(const Request& request) const {
  const std::string_view addresses(reinterpret_cast<const char*>(request.address.data()), sizeof request.address);
  const std::size_t kind = static_cast<std::size_t>(request.op) * 32 + request.bytes;
  return std::hash<std::string_view>{}(addresses) ^ (std::size_t{request.active} * 1021 + kind);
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
  for (int lane : LanesOf(servedLanes(request))) {
    if (request.address[lane] % request.bytes != 0) {
      return fmt::format("lane {} is misaligned: address {} is not a multiple of {} bytes", lane, request.address[lane],
                         request.bytes);
    }
  }
  return std::nullopt;
}

}  // namespace bankscope

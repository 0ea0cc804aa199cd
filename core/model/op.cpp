#include "model/op.h"

#include <algorithm>
#include <utility>

namespace bankscope {
namespace {

constexpr std::array allWidths{1, 2, 4, 8, 16};

constexpr std::span<const int> widthsFrom(int narrowest, int widest) {
  return {std::ranges::find(allWidths, narrowest), std::ranges::find(allWidths, widest) + 1};
}

struct OpFacts {
  std::string_view name;
  OpGroup group;
  int matrices;
  std::span<const int> widths;
};

constexpr std::array<OpFacts, allOps.size()> facts{{
    {"load", OpGroup::Load, 0, widthsFrom(1, 16)},
    {"store", OpGroup::Store, 0, widthsFrom(1, 16)},
    {"atomic", OpGroup::Atomic, 0, widthsFrom(4, 8)},
    {"atomic.inc", OpGroup::Atomic, 0, widthsFrom(4, 4)},
    {"atomic.cas", OpGroup::Atomic, 0, widthsFrom(4, 8)},
    {"cp.async", OpGroup::Store, 0, widthsFrom(4, 16)},
    {"ldmatrix.x1", OpGroup::Load, 1, widthsFrom(16, 16)},
    {"ldmatrix.x2", OpGroup::Load, 2, widthsFrom(16, 16)},
    {"ldmatrix.x4", OpGroup::Load, 4, widthsFrom(16, 16)},
    {"stmatrix.x1", OpGroup::Store, 1, widthsFrom(16, 16)},
    {"stmatrix.x2", OpGroup::Store, 2, widthsFrom(16, 16)},
    {"stmatrix.x4", OpGroup::Store, 4, widthsFrom(16, 16)},
}};

const OpFacts& factsOf(Op op) { return facts[static_cast<std::size_t>(op)]; }

}  // namespace

std::string_view nameOf(Op op) { return factsOf(op).name; }

std::string_view nameOf(OpGroup group) {
  constexpr std::array<std::string_view, allOpGroups.size()> names{"load", "store", "atomic"};
  return names[static_cast<std::size_t>(group)];
}

std::optional<Op> opNamed(std::string_view name) {
  for (Op op : allOps) {
    if (nameOf(op) == name) return op;
  }
  return std::nullopt;
}

OpGroup groupOf(Op op) { return factsOf(op).group; }
int matricesOf(Op op) { return factsOf(op).matrices; }
std::span<const int> widthsOf(Op op) { return factsOf(op).widths; }

bool hasWidth(Op op, std::uint64_t bytes) {
  return std::ranges::any_of(widthsOf(op), [&](int width) { return std::cmp_equal(width, bytes); });
}

}  // namespace bankscope

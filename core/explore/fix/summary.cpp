#include "explore/fix/summary.h"

#include <fmt/format.h>

#include "trace/numbers.h"

namespace bankscope {

std::string titleOf(const Fix& fix) {
  std::string title;
  for (const LayoutChange& change : fix.changes) title += (title.empty() ? "" : "; ") + change.title;
  return title;
}

std::string gainOf(const FixFigures& before, const FixFigures& after) {
  std::string gain = fmt::format("{} → {}", grouped(before.compiled), counted(after.compiled, "wavefront"));
  if (before.written && after.written && (before.written != before.compiled || after.written != after.compiled)) {
    gain += fmt::format(" as compiled ({} → {} as written)", grouped(*before.written), grouped(*after.written));
  }
  gain += after.compiled == after.floor ? " · no conflict left" : fmt::format(" · {} would do", grouped(after.floor));
  if (after.compiled == after.floor && after.writtenConflicts > 0)
    gain += fmt::format(" as compiled, but {} as written", grouped(after.writtenConflicts));
  if (after.requests > before.requests) {
    gain += fmt::format(" · splits wide accesses: {} → {} requests", grouped(before.requests), grouped(after.requests));
  }
  if (after.sectors != before.sectors)
    gain += fmt::format(" · {} → {} sectors fetched", grouped(before.sectors), grouped(after.sectors));
  if (before.registers && after.registers > before.registers)
    gain += fmt::format(" · {} → {} registers a thread", *before.registers, *after.registers);
  if (before.sharedBytes && after.sharedBytes) {
    const std::int64_t more = *after.sharedBytes - *before.sharedBytes;
    gain += more == 0 ? " · same size"
                      : fmt::format(" · {} {}", counted(std::abs(more), "byte"), more > 0 ? "more" : "less");
    if (before.blocks != after.blocks) {
      gain += fmt::format(" · {} → {} on a multiprocessor", before.blocks, counted(after.blocks, "block"));
    }
  }
  return gain;
}

std::vector<std::string> namesOf(const LayoutChange& change) {
  if (change.kind != LayoutKind::Swizzle || change.expression.empty()) return {};
  std::vector<std::string> names{"C: " + change.expression};
  if (!change.cute.empty()) names.push_back("CuTe: " + change.cute);
  if (!change.tensorMap.empty()) names.push_back("Tensor copy engine: " + change.tensorMap);
  return names;
}

std::string textOf(const DroppedFix& fix) {
  return fmt::format("“{}” is withdrawn, because {}.", fix.title, fix.reason);
}

std::string textOf(const Advice& advice, const FixFigures& before) {
  if (!advice.layout) return advice.reason;
  const std::string& cute = advice.layout->cute;
  return fmt::format("{} To adopt by hand, for about {} → {} (not proved): {}{}.", advice.reason,
                     grouped(before.compiled), counted(advice.expected, "wavefront"), advice.layout->title,
                     cute.empty() ? "" : fmt::format(" (CuTe: {})", cute));
}

}  // namespace bankscope

#include "trace/launch_notes.h"

#include <fmt/format.h>

namespace bankscope {

std::string settingText(Dim3 shape, std::uint32_t unit) {
  if (shape.z != unit) return fmt::format("{}, {}, {}", shape.x, shape.y, shape.z);
  return shape.y != unit ? fmt::format("{}, {}", shape.x, shape.y) : std::to_string(shape.x);
}

Diagnostic noteOnGuessedBlock(Dim3 block, Location kernel) {
  return {Severity::Note, DiagnosticCode::Assumed,
          fmt::format(
              "the block's shape is not given, so it is taken as {} threads, which is a guess; give it with block(...)",
              shapeText(block)),
          kernel};
}

Diagnostic noteOnLaunchBounds(Dim3 block, Location kernel) {
  return {
      Severity::Note, DiagnosticCode::Assumed,
      fmt::format("the block is taken as the {} threads of the kernel's launch bounds; give another with block(...)",
                  block.x),
      kernel};
}

std::optional<Dim3> otherLastBlockOf(const Launch& launch) {
  const Dim3 last{launch.grid.x - 1, launch.grid.y - 1, launch.grid.z - 1};
  return last == launch.blockIndex || launch.isBlockGuessed ? std::nullopt : std::optional(last);
}

}  // namespace bankscope

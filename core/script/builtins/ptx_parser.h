#pragma once

#include <string_view>
#include <vector>

namespace bankscope::script {

struct PtxInstruction {
  /// `p` or `!p`, after `@`.
  std::string_view guard;
  /// The opcode's pieces between dots.
  std::vector<std::string_view> parts;
  /// With their brackets.
  std::vector<std::string_view> operands;

  bool has(std::string_view part) const;
};

/// They point into `text`. Declarations and labels are left out.
std::vector<PtxInstruction> parsePtx(std::string_view text);

}  // namespace bankscope::script

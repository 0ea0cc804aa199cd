#include "toolchain/tools.h"

#include <array>

namespace bankscope::toolchain {

std::string_view nameOf(Tool tool) {
  constexpr std::array names{"nvcc", "ptxas", "nvdisasm", "cuobjdump"};
  return names[static_cast<std::size_t>(tool)];
}

std::optional<std::string> whyCannotCompile(const std::filesystem::path& nvcc) {
  for (const Tool tool : {Tool::Nvcc, Tool::Nvdisasm}) {
    if (const auto found = findTool(tool, nvcc); !found) return found.error().message;
  }
  return std::nullopt;
}

}  // namespace bankscope::toolchain

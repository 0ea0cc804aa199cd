#include <fmt/format.h>

#include "toolchain/tools.h"

namespace bankscope::toolchain {

tl::expected<std::filesystem::path, Diagnostic> findTool(Tool tool, const std::filesystem::path& /*nvcc*/) {
  return tl::unexpected(Diagnostic{
      .code = DiagnosticCode::Toolchain,
      .message = fmt::format(
          "a browser cannot run {}; use the desktop program, or open a listing that nvdisasm has made", nameOf(tool))});
}

}  // namespace bankscope::toolchain

#include "toolchain/tools.h"

#include <QDir>
#include <QFile>
#include <QStandardPaths>
#include <array>

#include <fmt/format.h>

namespace bankscope::toolchain {

std::string_view nameOf(Tool tool) {
  constexpr std::array names{"nvcc", "ptxas", "nvdisasm", "cuobjdump"};
  return names[static_cast<std::size_t>(tool)];
}

tl::expected<std::filesystem::path, Diagnostic> findTool(Tool tool, const std::filesystem::path& nvcc) {
  const auto missing = [](std::string message) {
    return tl::unexpected(Diagnostic{.code = DiagnosticCode::Toolchain, .message = std::move(message)});
  };
  QStringList folders;
  if (!nvcc.empty()) {
    const QFileInfo given(QFile::decodeName(nvcc.c_str()));
    if (!given.isFile() || !given.isExecutable())
      return missing(fmt::format("'{}' was given as nvcc, and is no program", nvcc.string()));
    if (tool == Tool::Nvcc) return given.filesystemAbsoluteFilePath();
    folders << given.absolutePath();
  }
  folders << qEnvironmentVariable("PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts);
  if (const QString home = qEnvironmentVariable("CUDA_HOME"); !home.isEmpty()) folders << home + "/bin";
  folders << "/usr/local/cuda/bin";

  const QString found = QStandardPaths::findExecutable(QString::fromUtf8(nameOf(tool)), folders);
  if (!found.isEmpty()) return QFileInfo(found).filesystemAbsoluteFilePath();
  return missing(
      fmt::format("{} was not found on PATH, or under CUDA_HOME or /usr/local/cuda; it comes with the CUDA Toolkit, "
                  "and in conda-forge's package cuda-{}",
                  nameOf(tool), nameOf(tool == Tool::Ptxas ? Tool::Nvcc : tool)));
}

std::optional<std::string> whyCannotCompile(const std::filesystem::path& nvcc) {
  for (const Tool tool : {Tool::Nvcc, Tool::Nvdisasm}) {
    if (const auto found = findTool(tool, nvcc); !found) return found.error().message;
  }
  return std::nullopt;
}

}  // namespace bankscope::toolchain

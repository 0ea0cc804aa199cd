#include <QDir>
#include <QFile>
#include <QStandardPaths>

#include <fmt/format.h>

#include "toolchain/tools.h"

namespace bankscope::toolchain {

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

}  // namespace bankscope::toolchain

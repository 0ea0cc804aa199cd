#include "io/ncu.h"

#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <filesystem>

#include <fmt/format.h>

namespace bankscope::io {
namespace {

tl::expected<Profile, std::string> pageOf(const QString& ncu, const QString& report, const QStringList& page) {
  constexpr int longestMilliseconds = 120'000;
  QProcess process;
  process.start(ncu, QStringList{"--import", report, "--csv", "--print-units", "base", "--page"} + page);
  if (!process.waitForFinished(longestMilliseconds))
    return tl::unexpected<std::string>("ncu did not print the report within 120 s");
  const QByteArray output = process.readAllStandardOutput();
  if (process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0) return readProfile(output.toStdString());
  return tl::unexpected(fmt::format("ncu cannot open this report, which may be damaged or of a later version: {}",
                                    (output + process.readAllStandardError()).simplified().left(200).toStdString()));
}

}  // namespace

tl::expected<Profile, std::string> importedReport(const std::string& path) {
  QString ncu = QStandardPaths::findExecutable("ncu");
  if (ncu.isEmpty())
    ncu = QStandardPaths::findExecutable("ncu", {qEnvironmentVariable("CUDA_HOME") + "/bin", "/usr/local/cuda/bin"});
  if (ncu.isEmpty()) {
    return tl::unexpected<std::string>(
        "an .ncu-rep file needs ncu, which was not found on PATH; or export it with `ncu --import FILE --page raw "
        "--csv`");
  }
  // ncu expands macros such as %p in a report's name, so it is given a name of ours.
  const QTemporaryDir folder;
  const QString report = folder.filePath("report.ncu-rep");
  std::error_code error;
  std::filesystem::create_symlink(std::filesystem::absolute(path, error), report.toStdString(), error);
  if (error) return tl::unexpected("the report cannot be handed to ncu: " + error.message());
  tl::expected<Profile, std::string> profile = pageOf(ncu, report, {"raw"});
  if (!profile) return profile;
  if (const auto source = pageOf(ncu, report, {"source", "--print-source", "sass"})) addInstructions(*profile, *source);
  return profile;
}

}  // namespace bankscope::io

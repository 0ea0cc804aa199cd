#include "gpu/support/probes.h"

#include <QFile>
#include <QProcess>
#include <stdexcept>

#include "gpu/probe.h"
#include "support/files.h"

namespace bankscope::test {

QString standInProbe(const QString& mode) {
  return QString("\"%1\" %2").arg(QString::fromStdString(programPath("stand-in-probe").string()), mode).trimmed();
}

void ScriptedProbe::rewrite(const QString& body) const {
  QFile script(folder_.filePath("the probe"));
  if (!script.open(QIODevice::WriteOnly)) throw std::runtime_error("cannot write a scripted probe");
  // Every process that it starts inherits its hold on the lock.
  script.write(QString(R"sh(#!/bin/sh
cd "$(dirname "$0")"
echo >>starts
exec 9>lock
flock --shared 9
greet() { echo '{"bankscope_probe":1}'; }
standIn() { exec %1; }
%2
)sh")
                   .arg(standInProbe(), body)
                   .toUtf8());
  script.setPermissions(script.permissions() | QFile::ExeOwner);
}

QString ScriptedProbe::command() const { return '"' + folder_.filePath("the probe") + '"'; }

int ScriptedProbe::starts() const { return static_cast<int>(QFile(folder_.filePath("starts")).size()); }

bool ScriptedProbe::leftProcesses() const {
  return QProcess::execute("flock", {"--wait", "3", folder_.filePath("lock"), "true"}) != 0;
}

const std::optional<std::string>& whyNoGpu() {
  static const std::optional<std::string> why = []() -> std::optional<std::string> {
    const auto devices = Probe().devices();
    return devices ? std::nullopt : std::optional(devices.error().cause);
  }();
  return why;
}

}  // namespace bankscope::test

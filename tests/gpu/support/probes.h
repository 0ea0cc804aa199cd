#pragma once

#include <QTemporaryDir>
#include <optional>
#include <string>

namespace bankscope::test {

/// The command of a probe whose GPU 0 is an sm_90 and GPU 1 an sm_75. Each takes 0.01 cycle more than predicted,
/// unless `mode` is one of those in stand_in_probe.cpp.
QString standInProbe(const QString& mode = {});

/// A shell script in the probe's place, in a folder of its own. In it, `greet` prints the probe's greeting and
/// `standIn` becomes the stand-in probe.
class ScriptedProbe {
 public:
  explicit ScriptedProbe(const QString& body) { rewrite(body); }

  void rewrite(const QString& body) const;
  QString command() const;
  /// How often the script was started.
  int starts() const;
  /// Whether any process that it started is still there, after a moment for the killed ones to go.
  bool leftProcesses() const;

 private:
  QTemporaryDir folder_;
};

/// Why this machine's probe cannot measure, if it cannot.
const std::optional<std::string>& whyNoGpu();

}  // namespace bankscope::test

#define SKIP_WITHOUT_GPU() \
  if (const auto& why = bankscope::test::whyNoGpu()) GTEST_SKIP() << "needs a GPU: " << *why

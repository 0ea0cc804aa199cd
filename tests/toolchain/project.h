#pragma once

#include <QProcess>
#include <QTemporaryDir>
#include <fstream>

#include <gmock/gmock.h>

#include "support/files.h"
#include "toolchain/analyzers.h"
#include "toolchain/tools.h"

#define SKIP_WITHOUT_TOOL(name) \
  if (const auto found = toolchain::findTool(toolchain::Tool::name); !found) GTEST_SKIP() << found.error().message
#define SKIP_WITHOUT_COMPILER() \
  if (const auto why = toolchain::whyCannotCompile()) GTEST_SKIP() << *why

namespace bankscope::test {

/// Sets a variable of the environment for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::filesystem::path& value) : name_(name), before_(qgetenv(name)) {
    qputenv(name, value.c_str());
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { before_.isNull() ? qunsetenv(name_) : qputenv(name_, before_); }

 private:
  const char* name_;
  QByteArray before_;
};

/// A user's folder, with a cache of its own.
class Project {
 public:
  Project() { tools.cacheFolder = path("cache"); }

  std::filesystem::path path(const std::string& name) const { return folder_.path().toStdString() + '/' + name; }

  std::filesystem::path add(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

  /// Puts a shell script in a tool's place.
  void replaceTool(const std::string& tool, const std::string& body) {
    std::filesystem::permissions(add("bin/" + tool, "#!/bin/sh\n" + body + '\n'), std::filesystem::perms::owner_all);
    tools.nvcc = path("bin/nvcc");
  }

  /// From now on each run of the real nvcc adds its arguments to `nvccRuns`.
  void watchNvcc() {
    replaceTool("nvcc", fmt::format("echo \"$PWD $*\" >>'{}'\nexec '{}' \"$@\"", add("runs", "").string(),
                                    toolchain::findTool(toolchain::Tool::Nvcc)->string()));
  }
  QStringList nvccRuns() const {
    return QString::fromStdString(contentsOf(path("runs"))).split('\n', Qt::SkipEmptyParts);
  }

  /// The text is not saved.
  Analysis compile(std::string text, ScriptOptions options = {}, const std::string& name = "k.cu",
                   const std::stop_token& stop = {}) const {
    return toolchain::compilingAnalyzer(tools, std::move(options))({path(name).string(), std::move(text)}, stop);
  }

  Analysis open(const std::string& name, std::vector<Setting> settings = {}) const {
    return toolchain::machineCodeAnalyzer(path(name), tools, {.settings = std::move(settings)})({name});
  }

  /// Runs a tool in the folder, as its user would, and returns what it prints.
  std::string run(toolchain::Tool tool, const QStringList& arguments) const {
    QProcess process;
    process.setWorkingDirectory(folder_.path());
    process.start(QString::fromStdString(toolchain::findTool(tool)->string()), arguments);
    EXPECT_TRUE(process.waitForFinished(300'000));
    EXPECT_EQ(process.exitCode(), 0) << process.readAllStandardError().toStdString();
    return process.readAllStandardOutput().toStdString();
  }

  toolchain::Options tools;

 private:
  QTemporaryDir folder_;
};

/// Each diagnostic as "k.cu:3 compile: message".
inline std::string problemsOf(const Analysis& analysis) {
  std::string problems;
  for (const Diagnostic& each : analysis.leading().report.diagnostics) {
    const std::filesystem::path file = analysis.leading().trace.sources.fileNameOf(each.location);
    problems +=
        fmt::format("{}:{} {}: {}\n", file.filename().string(), each.location.line, nameOf(each.code), each.message);
  }
  return problems;
}

/// The wavefronts in the machine code. The test fails unless their count is complete.
inline std::int64_t exactWavefronts(const Analysis& analysis, OpGroup group = OpGroup::Store) {
  EXPECT_TRUE(analysis.isExact() && analysis.compiled.report.complete) << problemsOf(analysis);
  return analysis.compiled.report.totals[group].wavefronts;
}

/// A kernel whose one warp stores with that stride. For a power of two up to 32, the stride is also its wavefronts.
inline std::string storingWithStride(std::string_view stride) {
  return fmt::format(
      "#pragma bankscope block(32)\n"
      "__global__ void k(float* data, int n) {{\n"
      "  __shared__ float s[1024];\n"
      "  s[threadIdx.x * ({})] = data[threadIdx.x];\n"
      "  __syncthreads();\n"
      "  data[threadIdx.x] = s[0];\n"
      "}}\n",
      stride);
}

}  // namespace bankscope::test

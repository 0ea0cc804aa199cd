#pragma once

#include <optional>
#include <string>

#include "cli/console.h"
#include "cli/flags.h"
#include "io/files.h"
#include "pipeline/analysis.h"
#include "toolchain/options.h"

namespace bankscope::cli {

/// The flags that give a command its script (FILE, `-` or `-e TEXT`) and say how to run it: the settings, -D, -I and
/// --compile.
class ScriptInput {
 public:
  /// Call it after adding the command's own flags, which the help then lists first.
  void declare(Flags& flags);
  /// The same for a command that has no use for machine code.
  void declareForSource(Flags& flags);

  bool isGiven() const { return file_ || text_; }
  const std::optional<std::string>& file() const { return file_; }
  const std::optional<std::string>& text() const { return text_; }
  /// Whether `path` names the script's own file or its machine code, so that writing to it would destroy that.
  bool isAt(const std::string& path) const;
  const ScriptOptions& options() const { return options_; }
  const toolchain::Options& tools() const { return tools_; }
  /// Whether FILE is machine code, or a launch script that includes some.
  bool isMachineCode() const { return isCodeItself() || launchScript(); }
  /// The file that holds that machine code.
  tl::expected<std::filesystem::path, Diagnostic> codeFile() const;
  /// Whether the count as compiled will come from machine code.
  bool isExact() const { return compiles_ || isMachineCode(); }

  /// Returns a function that analyses any text with these options.
  Analyzer analyzer() const;
  /// The same, as with --compile.
  Analyzer exactAnalyzer() const;

  /// A file of machine code gives an empty script under its name. Only `analyzer` reads its bytes.
  tl::expected<io::ScriptFile, io::ReadFailure> read(const Console& console) const;

  /// Analyses the file with these options. If it could not be read, the analysis holds only that error.
  Analysis analyze(const tl::expected<io::ScriptFile, io::ReadFailure>& file) const;
  Analysis analyze(const Console& console) const { return analyze(read(console)); }

 private:
  bool isCodeItself() const;
  /// FILE, if it is a launch script for machine code.
  std::optional<SourceFile> launchScript() const;

  std::optional<std::string> file_;
  std::optional<std::string> text_;
  ScriptOptions options_;
  toolchain::Options tools_;
  bool compiles_ = false;
};

/// Declares -D, -I and the settings.
void declareScriptOptions(Flags& flags, ScriptOptions& options);

/// Wraps a read error in an otherwise empty analysis, so that it is printed like any other report.
Analysis analysisOfFailure(const io::ReadFailure& failure);

}  // namespace bankscope::cli

#pragma once

#include <optional>
#include <string>

#include "cli/console.h"
#include "cli/flags.h"
#include "io/files.h"
#include "pipeline/analysis.h"

namespace bankscope::cli {

/// A command's script: FILE, `-` or `-e TEXT`, with every setting as a flag, -D and -I.
class ScriptInput {
 public:
  /// Call it after adding the command's own flags, which the help then lists first.
  void declare(Flags& flags);

  bool isGiven() const { return file_ || text_; }
  const std::optional<std::string>& file() const { return file_; }
  const std::optional<std::string>& text() const { return text_; }
  /// Whether writing to this path would replace the file.
  bool isAt(const std::string& path) const;
  const ScriptOptions& options() const { return options_; }

  /// Runs any text under these options.
  Analyzer analyzer() const;

  tl::expected<io::ScriptFile, io::ReadFailure> read(const Console& console) const;

  /// Under these options. Of a file that could not be read, the analysis holds only that error.
  Analysis analyze(const tl::expected<io::ScriptFile, io::ReadFailure>& file) const;
  Analysis analyze(const Console& console) const { return analyze(read(console)); }

 private:
  std::optional<std::string> file_;
  std::optional<std::string> text_;
  ScriptOptions options_;
};

/// An analysis of nothing, with that one error, so that it prints as any other report does.
Analysis analysisOfFailure(const io::ReadFailure& failure);

}  // namespace bankscope::cli

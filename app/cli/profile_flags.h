#pragma once

#include "cli/script_input.h"
#include "io/json.h"
#include "profile/comparison.h"

namespace bankscope::cli {

/// `--profile` and `--launch`, and the comparison with that report. Errors are worded as diagnostics' messages.
class ProfileFlags {
 public:
  void declare(Flags& flags);
  bool isGiven() const { return path_.has_value(); }

  /// Reads the report, and analyses the script with the profiled launch. Flags win over that, and that over the script.
  /// A report that cannot be read or is of another kernel gives a broken analysis, whose error says so.
  Analysis analyze(const ScriptInput& input, const Console& console);

  /// These do nothing unless `analyze` has made a comparison.
  void print(std::ostream& out, const Analysis& analysis) const;
  void addTo(io::Json& report, const Analysis& analysis) const;

 private:
  tl::expected<Analysis, std::string> compared(const ScriptInput& input, const SourceFile& script);

  std::optional<std::string> path_;
  std::optional<std::size_t> number_;
  Profile profile_;
  std::size_t launch_ = 0;
  std::optional<ProfileComparison> comparison_;
};

}  // namespace bankscope::cli

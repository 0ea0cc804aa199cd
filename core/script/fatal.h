#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "trace/diagnostic.h"

namespace bankscope::script {

/// Ends the run. `runScript` turns it into a diagnostic.
class Fatal : public std::runtime_error {
 public:
  Fatal(DiagnosticCode why, const std::string& message, std::optional<SourceRange> where = {})
      : std::runtime_error(message), code(why), range(where) {}

  DiagnosticCode code;
  /// None stands for the statement that was running.
  std::optional<SourceRange> range;
};

}  // namespace bankscope::script

#include "trace/diagnostic.h"

#include <algorithm>
#include <array>

namespace bankscope {

Outcome outcomeOf(const Diagnostic& diagnostic) {
  if (diagnostic.severity != Severity::Error) return Outcome::Done;
  switch (diagnostic.code) {
    case DiagnosticCode::Syntax:
    case DiagnosticCode::Setting:
    case DiagnosticCode::Limit:
    case DiagnosticCode::Io:
    case DiagnosticCode::Toolchain:
    case DiagnosticCode::Compile:
    case DiagnosticCode::Internal:
      return Outcome::Broken;
    default:
      return Outcome::AtFault;
  }
}

std::string_view nameOf(Severity severity) {
  constexpr std::array names{"note", "warning", "error"};
  return names[static_cast<std::size_t>(severity)];
}

std::string_view nameOf(DiagnosticCode code) {
  constexpr std::array names{"uninitialized",
                             "unknown-value",
                             "assumed",
                             "undeclared",
                             "not-costed",
                             "unused-setting",
                             "races-unchecked",
                             "may-overrun",
                             "warp-race",
                             "unsupported",
                             "no-shared-access",
                             "out-of-bounds",
                             "misaligned",
                             "race",
                             "divergent-barrier",
                             "division-by-zero",
                             "capacity",
                             "syntax",
                             "setting",
                             "limit",
                             "io",
                             "toolchain",
                             "compile",
                             "internal"};
  static_assert(names.size() == static_cast<std::size_t>(DiagnosticCode::Internal) + 1);
  return names[static_cast<std::size_t>(code)];
}

Outcome outcomeOf(std::span<const Diagnostic> diagnostics) {
  Outcome worst = Outcome::Done;
  for (const Diagnostic& diagnostic : diagnostics) worst = std::max(worst, outcomeOf(diagnostic));
  return worst;
}

}  // namespace bankscope

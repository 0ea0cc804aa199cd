#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

#include "trace/diagnostic.h"

namespace bankscope::cli {

enum class ExitStatus : std::uint8_t {
  Done = 0,
  /// The script ran and has a bug, or a check that was asked for failed.
  AtFault = 1,
  /// The call is wrong, or a file could not be read, parsed, run to its end or written.
  Failed = 2,
  NoGpu = 3,
};

inline ExitStatus exitStatusOf(Outcome outcome) { return static_cast<ExitStatus>(outcome); }

/// The streams that a command uses. Tests pass string streams in place of the standard ones.
struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;

  /// Prints "bankscope: error: MESSAGE" with control characters replaced, and returns `status`.
  ExitStatus fail(std::string_view message, ExitStatus status = ExitStatus::Failed) const;
  /// These print "bankscope: warning: MESSAGE" and "bankscope: note: MESSAGE" in the same way.
  void warn(std::string_view message) const;
  void note(std::string_view message) const;

  /// Writes as `writeOutput` does, and prints the reason if that fails. The path "-" means standard output.
  ExitStatus write(const std::string& path, std::string_view bytes) const;
};

}  // namespace bankscope::cli

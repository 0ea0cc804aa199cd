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

/// The standard streams, or a test's.
struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;

  /// Prints "bankscope: error: MESSAGE", made `printable`, and gives `status` back.
  ExitStatus fail(std::string_view message, ExitStatus status = ExitStatus::Failed) const;
  /// The same with "note".
  void note(std::string_view message) const;

  /// Replaces the file whole or not at all, and prints why if it could not. "-" is standard output.
  ExitStatus write(const std::string& path, std::string_view bytes) const;
};

}  // namespace bankscope::cli

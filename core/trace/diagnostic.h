#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "trace/source.h"

namespace bankscope {

enum class Severity : std::uint8_t { Note, Warning, Error };

enum class DiagnosticCode : std::uint8_t {
  Uninitialized,
  UnknownValue,
  Assumed,
  Undeclared,
  NotCosted,
  UnusedSetting,
  RacesUnchecked,
  MayOverrun,
  WarpRace,
  Unsupported,
  NoSharedAccess,
  OutOfBounds,
  Misaligned,
  Race,
  DivergentBarrier,
  DivisionByZero,
  Capacity,
  Syntax,
  Setting,
  Limit,
  Io,
  /// A tool of the CUDA Toolkit is missing, or has failed.
  Toolchain,
  /// One of nvcc's own errors.
  Compile,
  /// Bankscope has caught a fault of its own.
  Internal,
};

struct Diagnostic {
  Severity severity = Severity::Error;
  DiagnosticCode code = DiagnosticCode::Syntax;
  /// It is worded like a compiler's message: it starts in lower case, has no final full stop, and names the cure if
  /// there is one.
  std::string message;
  /// A diagnostic about a flag, or about the run as a whole, has no file.
  Location location;

  bool operator==(const Diagnostic&) const = default;
};

/// How a script fared. The values are the exit statuses of the commands.
enum class Outcome : std::uint8_t {
  Done = 0,
  /// It ran, and has a bug.
  AtFault = 1,
  /// It could not be read, parsed or run to its end, so its counts are at best those so far.
  Broken = 2,
};

std::string_view nameOf(Severity severity);
/// The code in JSON, such as "out-of-bounds".
std::string_view nameOf(DiagnosticCode code);

Outcome outcomeOf(const Diagnostic& diagnostic);
/// Returns the worst outcome of any of the diagnostics.
Outcome outcomeOf(std::span<const Diagnostic> diagnostics);

}  // namespace bankscope

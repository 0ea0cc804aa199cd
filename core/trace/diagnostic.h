#pragma once

#include <cstdint>
#include <optional>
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

/// The cure that a message names, in a form that core/edit/repair.h can carry out.
struct Repair {
  enum class Kind : std::uint8_t {
    /// `wrong` is a name, two names with a dot between them, or a stray character.
    Spelling,
    /// `wrong` is a qualifier without its underscores, which may also be the name of a variable.
    Qualifier,
    /// The call `right` is missing at `place`.
    Barrier,
  };

  Kind kind = Kind::Spelling;
  std::string wrong;
  std::string right;
  /// Where it was found. A misspelling may stand in other places too.
  SourceRange place;

  bool operator==(const Repair&) const = default;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  DiagnosticCode code = DiagnosticCode::Syntax;
  /// It is worded like a compiler's message: it starts in lower case, has no final full stop, and names the cure if
  /// there is one.
  std::string message;
  /// A diagnostic about a flag, or about the run as a whole, has no file.
  Location location;
  std::optional<Repair> repair;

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

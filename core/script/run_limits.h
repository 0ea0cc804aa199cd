#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

#include "trace/diagnostic.h"

namespace bankscope::script {

/// These bound the time and memory that any input can take. Each is stated in docs/script.md.
namespace limits {
inline constexpr std::size_t fileBytes = std::size_t{2} << 20;
/// Counts the tokens that are read from files together with those that macros make.
inline constexpr std::size_t tokens = 1'500'000;
inline constexpr int includeDepth = 32;
/// The depth to which brackets, statements, macro arguments and types may nest.
inline constexpr int nesting = 256;
inline constexpr std::size_t skippedStatements = 2000;
inline constexpr int callDepth = 64;
/// The depth of the evaluator's own recursion, which adds up across calls.
inline constexpr int evaluationDepth = 1200;
inline constexpr std::int64_t steps = 50'000'000;
inline constexpr std::size_t requests = 4'000'000;
/// An outermost loop of at most this many rounds, which is on course to end within the next two limits, may pass the
/// last two. A GEMM's loop over its tiles is such a one.
inline constexpr std::uint64_t longLoopRounds = 32'768;
inline constexpr std::int64_t longLoopSteps = 400'000'000;
inline constexpr std::size_t longLoopRequests = 20'000'000;
inline constexpr std::size_t distinctRequests = 500'000;
inline constexpr std::size_t types = 50'000;
inline constexpr std::size_t sites = 20'000;
inline constexpr std::size_t sharedArrays = 4096;
/// Counts the scalars in all variables and tables that are alive at one time.
inline constexpr std::size_t scalars = 1'000'000;
/// The memory for values that differ between threads.
inline constexpr std::size_t valueBytes = std::size_t{256} << 20;
}  // namespace limits

/// No request has an address past this, which is more than any GPU has.
inline constexpr std::int64_t addressLimit = std::int64_t{1} << 20;

/// An error that ends the run. `runScript` catches it and turns it into a diagnostic.
class Fatal : public std::runtime_error {
 public:
  Fatal(DiagnosticCode why, const std::string& message, std::optional<SourceRange> where = {})
      : std::runtime_error(message), code(why), range(where) {}
  /// An error that has no place in the text is reported at `otherwise`.
  Fatal(const Diagnostic& error, SourceRange otherwise) : Fatal(error.code, error.message, otherwise) {
    if (const Location& at = error.location; at.file && at.bytes)
      range = SourceRange{*at.file, at.bytes->begin, at.bytes->end};
  }

  DiagnosticCode code;
  /// If this is empty, the error is reported at the statement that was running.
  std::optional<SourceRange> range;
};

struct Stmt;

/// A limit that a smaller bound on some loop would avoid.
class TooMuchWork : public Fatal {
 public:
  explicit TooMuchWork(const std::string& message) : Fatal(DiagnosticCode::Limit, message) {}

  /// Of the loops that were running, the one that had gone round most often. It is null outside all loops.
  const Stmt* loop = nullptr;
  std::uint64_t rounds = 0;
};

}  // namespace bankscope::script

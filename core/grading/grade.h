#pragma once

#include <memory>
#include <stop_token>

#include <tl/expected.hpp>

#include "analysis/report.h"
#include "script/options.h"

// Judges a script by what it writes to global memory, against a reference that runs on the same data.

namespace bankscope {

/// A script gets the first of these that applies.
enum class Verdict : std::uint8_t { Unreadable, Bug, NotAnalysed, WrongOutput, Conflicts, Pass };

/// "not-analysed"
std::string_view nameOf(Verdict verdict);

struct Grade {
  Verdict verdict = Verdict::Unreadable;
  /// A clause that says what is wrong, and where. It is empty for a pass.
  std::string reason;
  /// One block's counts as written. There are none unless they are complete.
  std::optional<Counts> counts;
  /// The estimate of its wavefronts as compiled.
  std::int64_t compiledWavefronts = 0;
  std::uint64_t sharedBytes = 0;
  /// Names the access with the most conflicts, as in "the load on line 12 is 32-way". It is empty if there are none.
  std::string worstAccess;
  /// The paths of the files that it includes.
  std::vector<std::string> headers;
  bool hasKernel = true;
};

struct Submission {
  SourceFile script;
  /// Its headers are looked for here too.
  std::vector<std::filesystem::path> headerFolders;
};

/// A right answer, with its launch and its output. Several threads may grade with one at the same time.
class Reference {
 public:
  /// The error says in a clause why nothing could be checked against this script.
  static tl::expected<Reference, std::string> of(const SourceFile& script, const ScriptOptions& options = {},
                                                 const std::stop_token& stop = {});

  /// Whether its blocks differ and its grid is not known, so that only one block can be checked.
  bool lacksGrid() const;

  Grade grade(Submission submission, std::int64_t mostConflicts = 0, const std::stop_token& stop = {}) const;

 private:
  class Runs;

  explicit Reference(std::shared_ptr<Runs> runs) : runs_(std::move(runs)) {}

  std::shared_ptr<Runs> runs_;
};

}  // namespace bankscope

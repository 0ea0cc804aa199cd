#pragma once

#include <functional>
#include <set>

#include "script/preprocess/preprocessor.h"
#include "script/script.h"

namespace bankscope::script {

/// Finds out whether a run rests on what a missing header defines.
///
/// An `#ifdef PAD` after such a header could go either way, and so could every include guard and debug switch. Only a
/// run tells them apart. So the script is run again with macros that turn each such condition the other way, and the
/// condition matters if the requests then differ.
class MissingHeaderCheck {
 public:
  using Runner = std::function<ScriptRun(Preprocessed&)>;

  /// Make it before `source` is run, which uses it up.
  MissingHeaderCheck(const Preprocessed& source, ScriptOptions options);

  /// Adds a note for each condition that matters to the run, which is then not complete.
  void judge(ScriptRun& run, const Runner& runner);

 private:
  bool changesRequests(const Trace& trace, const OpenCondition& condition, const Runner& runner);
  /// `cause` is the condition whose other arm led to those of `source`, if there is one.
  void queue(const Preprocessed& source, const OpenCondition* cause);

  ScriptOptions options_;
  std::vector<OpenCondition> waiting_;
  /// The conditions that have been queued, by the name of their file and their place in it.
  std::set<std::pair<std::string, std::uint32_t>> seen_;
  std::set<SupposedMacros> suppositions_;
  std::uint64_t tokensHash_ = 0;
  std::size_t tokens_ = 0;
  bool namesKernel_ = false;
  bool meetsError_ = false;
};

}  // namespace bankscope::script

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "trace/trace.h"

namespace bankscope {

struct ImposedRun;

/// A setting from outside the text, spelled as it would be in the text: {"block", "32, 8"} or {"arg", "n, 128"}.
struct Setting {
  std::string name;
  std::string arguments;
};

/// A macro given as `-D NAME=VALUE`.
struct Definition {
  std::string name;
  std::string value;
};

/// What the command line adds to a script. It overrides the text, and if a name is given twice the later one counts.
struct ScriptOptions {
  std::vector<Setting> settings;
  std::vector<Definition> definitions;
  std::vector<std::filesystem::path> includeFolders;
  /// Headers with changes that are not saved, each under its canonical path. They are read in place of the files.
  std::vector<SourceFile> unsavedHeaders;
  /// What to guess if nothing gives a kernel's block. It keeps two versions of a text on the same guess.
  std::optional<Dim3> guessedBlock;
  /// How many rounds a loop runs whose bound is unknown but the same in all threads. Only a search for races between
  /// rounds asks for more than one.
  unsigned assumedRounds = 1;
  /// See `AtomicOrder`.
  bool trustsAtomicResults = true;
  /// Set for a run that is compared with another script's.
  std::shared_ptr<const ImposedRun> imposed;
};

}  // namespace bankscope

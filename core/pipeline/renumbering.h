#pragma once

#include <vector>

#include "trace/source.h"

namespace bankscope {

/// Moves locations from the files that a tool names into the source reader's, which have their text and keep their
/// numbers. Other files are added after those. A place in a file without a name gives way to the call that leads to it.
class Renumbering {
 public:
  Renumbering(const Sources& theirs, Sources ours);

  Location operator()(const Location& theirs) const;
  const Sources& sources() const { return sources_; }

 private:
  Sources sources_;
  /// For each of their files, its new number if it has one.
  std::vector<std::optional<FileId>> files_;
  /// For each of their calls, the innermost of ours that stands for it, if any.
  std::vector<std::optional<CallId>> calls_;
};

}  // namespace bankscope

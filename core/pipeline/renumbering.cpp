#include "pipeline/renumbering.h"

#include <filesystem>
#include <map>

namespace bankscope {

Renumbering::Renumbering(const Sources& theirs, Sources ours) : sources_(std::move(ours)) {
  const auto keyOf = [](const SourceFile& file) {
    std::error_code error;
    return std::filesystem::absolute(file.name, error).lexically_normal();
  };
  std::map<std::filesystem::path, FileId> known;
  for (FileId id = 0; id < sources_.files.size(); ++id) {
    if (id != sources_.script) known.emplace(keyOf(sources_.files[id]), id);
  }
  for (FileId id = 0; id < theirs.files.size(); ++id) {
    const SourceFile& file = theirs.files[id];
    if (id == theirs.script || file.name.empty()) {
      files_.push_back(id == theirs.script ? sources_.script : std::nullopt);
      continue;
    }
    const auto [entry, isNew] = known.emplace(keyOf(file), sources_.files.size());
    if (isNew) sources_.files.push_back({std::filesystem::path(file.name).lexically_normal().string(), file.text});
    files_.emplace_back(entry->second);
  }
  sources_.calls.clear();
  for (const Location& call : theirs.calls) {
    if (!call.file || !files_[*call.file]) {
      calls_.push_back(call.caller ? calls_[*call.caller] : std::nullopt);
      continue;
    }
    calls_.emplace_back(sources_.calls.size());
    sources_.calls.push_back((*this)(call));
  }
}

Location Renumbering::operator()(const Location& theirs) const {
  const std::optional<CallId> caller = theirs.caller ? calls_[*theirs.caller] : std::nullopt;
  if (!theirs.file || !files_[*theirs.file]) return caller ? sources_.calls[*caller] : Location{};
  Location location = theirs;
  location.file = files_[*theirs.file];
  location.caller = caller;
  return location;
}

}  // namespace bankscope

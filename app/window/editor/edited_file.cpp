#include "window/editor/edited_file.h"

#include "window/accesses.h"
#include "window/headers/open_headers.h"

namespace bankscope {

std::optional<FileId> fileAt(const Sources& sources, const std::string& path) {
  if (path.empty()) return sources.script;
  for (FileId file = 0; file < sources.files.size(); ++file) {
    const std::string& name = sources.files[file].name;
    if (!sources.isScript(file) && (name == path || OpenHeaders::pathOf(name) == path)) return file;
  }
  return std::nullopt;
}

std::optional<EditedFile> EditedFile::in(const Sources& sources, const std::string& path, std::string_view text) {
  const std::optional<FileId> file = fileAt(sources, path);
  if (!file) return std::nullopt;
  // A header that only nvcc has read has no text there.
  const std::string_view read = sources.files[*file].text;
  if (path.empty() || read.empty()) return EditedFile{*file, text};
  if (withoutByteOrderMark(read) != text) return std::nullopt;
  return EditedFile{*file, text, static_cast<std::uint32_t>(read.size() - text.size())};
}

std::optional<ByteRange> EditedFile::bytesOf(const Location& place) const {
  if (!place.bytes) return bytesOfLine(text, place.line);
  const auto inEditor = [&](std::uint32_t at) {
    return std::min(std::max(at, skipped) - skipped, static_cast<std::uint32_t>(text.size()));
  };
  return ByteRange{inEditor(place.bytes->begin), inEditor(place.bytes->end)};
}

}  // namespace bankscope

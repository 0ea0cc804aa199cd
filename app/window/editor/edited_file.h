#pragma once

#include "trace/trace.h"

namespace bankscope {

/// The number that the sources give the header with this canonical path. An empty path means the script.
std::optional<FileId> fileAt(const Sources& sources, const std::string& path);

/// An editor's text as one of an analysis's sources.
struct EditedFile {
  /// There is none if the sources lack the file, or have another text of it.
  static std::optional<EditedFile> in(const Sources& sources, const std::string& path, std::string_view text);

  /// The editor's bytes at a place in this file. They are those of its line if no more is known.
  std::optional<ByteRange> bytesOf(const Location& place) const;

  FileId id = 0;
  std::string_view text;
  /// The length of the byte-order mark that the source has, and that the editor leaves out.
  std::uint32_t skipped = 0;
};

}  // namespace bankscope

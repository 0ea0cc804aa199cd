#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trace/text.h"

namespace bankscope {

/// Indices into the lists of `Sources`.
using FileId = std::uint32_t;
using CallId = std::uint32_t;

/// A file's bytes as they were read, a byte-order mark and carriage returns included.
struct SourceFile {
  /// The path as the user gave it, in UTF-8; includes are looked for beside it.
  std::string name;
  /// The text is empty for a file that is named but was not read, such as a library's header in a compiler's line
  /// table.
  std::string text;
};

/// Bytes `begin` to `end` of a text.
struct ByteRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  auto operator<=>(const ByteRange&) const = default;
};

/// Bytes `begin` to `end` of a file whose text is at hand, as a token has them.
struct SourceRange {
  FileId file = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  auto operator<=>(const SourceRange&) const = default;
};

inline std::string_view textIn(std::string_view text, SourceRange range) {
  return text.substr(range.begin, range.end - range.begin);
}

/// Where something stands in the source, as far as that is known.
struct Location {
  /// There is no file for a command-line flag, or for machine code without line information.
  std::optional<FileId> file;
  /// Both count from 1, and are 0 where they are not known. The builder of a trace works them out from `bytes`.
  int line = 0;
  int column = 0;
  /// The bytes are absent if only the line is known.
  std::optional<ByteRange> bytes;
  /// The call that leads here. That call's own `caller` leads on outward, to the kernel.
  std::optional<CallId> caller;

  static Location of(SourceRange range) { return {.file = range.file, .bytes = ByteRange{range.begin, range.end}}; }

  auto operator<=>(const Location&) const = default;
};

/// What the locations of one trace point into.
struct Sources {
  std::vector<SourceFile> files;
  /// The file that the user opened and edits. Machine code may have none.
  std::optional<FileId> script;
  /// The locations of function calls. Each is listed after its own caller.
  std::vector<Location> calls;

  /// Makes the sources of a trace that has only this script.
  static Sources of(SourceFile file) { return {.files = {std::move(file)}, .script = 0}; }

  bool isScript(std::optional<FileId> file) const { return file && file == script; }
  /// Returns the location itself if it is in the script, and otherwise the innermost call in the script that leads to
  /// it.
  std::optional<Location> inScript(Location location) const;
  /// The place in the user's own code: `inScript(location)`, or else the outermost call, which is in the kernel itself.
  Location inOwnCode(Location location) const;
  /// Returns the bytes of `inScript(location)`, if they are known.
  std::optional<ByteRange> bytesInScript(const Location& location) const;
  /// Returns the name of the location's file. A location with no file is reported under the script's name.
  std::string_view fileNameOf(const Location& location) const;
  /// Every file but the script.
  std::vector<const SourceFile*> includes() const;
};

/// Fills in the line and column of locations that have bytes. It scans each file only once, however many locations it
/// has.
class LineFinder {
 public:
  explicit LineFinder(const Sources& sources) : sources_(sources), starts_(sources.files.size()) {}

  void complete(Location& location);
  /// The other way round: gives a location that has only a line the bytes from its column, or else from its first word,
  /// to the line's end. It does nothing if the file's text is not at hand.
  void markLine(Location& location);

 private:
  const std::vector<std::uint32_t>& startsIn(FileId file);

  const Sources& sources_;
  /// For each file that was asked about, where its lines start.
  std::vector<std::vector<std::uint32_t>> starts_;
};

/// Orders locations by file, line and column. A location with no file ties with the start of the first file.
bool comesBefore(const Location& a, const Location& b);

/// Names a line for a message about the file `seenFrom`: "line 8" in that file, "line 8 of tile.cuh" in another, or "an
/// unknown line".
std::string lineNameOf(const Sources& sources, const Location& location, std::optional<FileId> seenFrom);
/// Names a line for a message about the script.
inline std::string lineNameOf(const Sources& sources, const Location& location) {
  return lineNameOf(sources, location, sources.script);
}

}  // namespace bankscope

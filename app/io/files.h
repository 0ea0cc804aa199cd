#pragma once

#include <iosfwd>
#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "figure/export/embedded_script.h"
#include "trace/diagnostic.h"

namespace bankscope::io {

/// Why a file could not be read as text.
struct ReadFailure {
  std::string name;
  /// This is worded as a diagnostic's message, and does not name the file.
  std::string message;
  DiagnosticCode code = DiagnosticCode::Io;
};

/// The most bytes that are read from any one file, including pictures and files of patterns.
inline constexpr std::size_t fileBytesLimit = std::size_t{64} << 20;

struct ScriptFile {
  SourceFile script;
  /// Set if the script came out of a picture or a link. The script must then not be saved to that path.
  std::optional<EmbeddedScript> embedded;
};

/// Reads a script, or the one in a picture or a link. If `standardInput` is given, the path "-" means that stream.
tl::expected<ScriptFile, ReadFailure> readScript(const std::string& path, std::istream* standardInput = nullptr);

/// Reads any file, and fails if it is not text.
tl::expected<SourceFile, ReadFailure> readText(const std::string& path, std::istream* standardInput = nullptr);

}  // namespace bankscope::io

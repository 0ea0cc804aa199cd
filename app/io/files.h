#pragma once

#include <iosfwd>
#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "figure/export/embedded_script.h"
#include "trace/diagnostic.h"

namespace bankscope::io {

/// Why there is no text to work on.
struct ReadFailure {
  std::string name;
  /// As a diagnostic's, without the file's name.
  std::string message;
  DiagnosticCode code = DiagnosticCode::Io;
};

/// The most that is read of any one file, be it a picture or a file of patterns.
inline constexpr std::size_t fileBytesLimit = std::size_t{64} << 20;

struct ScriptFile {
  SourceFile script;
  /// Set if it came out of a PNG or SVG, whose path it must then not be saved to.
  std::optional<EmbeddedScript> embedded;
};

/// A script, or the one that a PNG or SVG carries. With `standardInput`, the path "-" means that stream.
tl::expected<ScriptFile, ReadFailure> readScript(const std::string& path, std::istream* standardInput = nullptr);

/// Any file that must be text.
tl::expected<SourceFile, ReadFailure> readText(const std::string& path, std::istream* standardInput = nullptr);

}  // namespace bankscope::io

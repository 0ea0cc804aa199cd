#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "window/session.h"

// What is wrong with the newest text, gathered from the source reader, the compiler and the machine code.

namespace bankscope {

struct Problem {
  Severity severity = Severity::Error;
  DiagnosticCode code = DiagnosticCode::Syntax;
  QString message;
  /// The message with its place in front.
  QString text;
  /// Where the script has it or leads to it. If only the line is known, that is the whole line.
  std::optional<ByteRange> bytes;
  /// The header in which it stands, or empty, and its place there.
  std::string header;
  Location inHeader;
  std::optional<Repair> repair;
};

/// Returns the innermost place on the way to a location that is in the user's own files, and not in a library that only
/// nvcc has read.
Location ownPlaceOf(const Sources& sources, Location location);

/// Lists the problems, the gravest first. If the source reader has counts for a text that nvcc rejects, as it often has
/// for a pasted kernel, nvcc's errors are only warnings.
std::vector<Problem> problemsOf(const Session& session);

/// Returns the error to show under the editor, if there is one.
std::optional<Problem> firstErrorOf(const Session& session);

/// Whether a file of machine code has several kernels, and its settings choose none. That is a question, and no error.
bool lacksKernel(const Session& session);

/// Returns why the exact reading has failed, if it has.
std::optional<Problem> compileFailureOf(const Session& session);

/// "line 7", or "tile.cuh, line 7" for an included file. The location must have a file.
QString placeName(const Trace& trace, const Location& location);

/// Puts "Line 7: " before the text, or "tile.cuh, line 7: " for an included file. A location with no file adds nothing.
QString withPlace(const Trace& trace, const Location& location, const QString& text);

/// Cuts a message to a few lines. One about a template may fill pages, and only the list of problems has room for that.
QString shortened(const QString& text);

/// Returns the diagnostic's message with its place in front.
QString problemText(const Trace& trace, const Diagnostic& diagnostic);

/// Returns the diagnostic that the user should read first: one that kept the script from running, else one within
/// `site`, else the most severe. Returns null if there is none.
const Diagnostic* firstProblem(const Reading& reading, std::optional<SiteId> site = {});

}  // namespace bankscope

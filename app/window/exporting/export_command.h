#pragma once

#include <QString>
#include <optional>
#include <string>
#include <vector>

#include "io/figure_call.h"
#include "trace/source.h"

// The paths and words of the `render` command that makes what the export dialog shows.

namespace bankscope {

QString withoutEnding(const QString& path);

/// The script's path without its ending, to name a file beside it. None if it has no file.
std::optional<QString> stemBeside(const SourceFile& script);

/// Without an ending: beside the script, and never the picture that the script came out of.
QString firstPathFor(const SourceFile& script);

/// The path itself if it ends as the format does, and otherwise with that ending.
std::string figurePathAt(const QString& path, Format format);

/// Where the measurements of a figure at this path go.
std::string measurementsPathAt(const QString& path);

/// What follows `bankscope`. It names the script's file if that holds this very text, and otherwise holds the text.
std::vector<std::string> renderArguments(const io::FigureCall& call, const FigureSource& source);

/// As bash and zsh read it, and any POSIX shell unless a word has a carriage return or is not UTF-8.
std::string shellLine(const std::vector<std::string>& words);

}  // namespace bankscope

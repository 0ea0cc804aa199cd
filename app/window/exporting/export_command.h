#pragma once

#include <QString>

#include "io/figure_call.h"

// The paths and words of the `render` command that makes what the export dialog shows.

namespace bankscope {

/// Without an ending: beside the script, and never the picture that the script came out of.
QString firstPathFor(const SourceFile& script);

/// The path itself if it ends as the format does, and otherwise with that ending.
std::string figurePathAt(const QString& path, Format format);

/// Where the measurements of a figure at this path go.
std::string measurementsPathAt(const QString& path);

/// What follows `bankscope`. It names the script's file if that holds this very text, and otherwise holds the text.
std::vector<std::string> renderArguments(const io::FigureCall& call, const FigureSource& source);

}  // namespace bankscope

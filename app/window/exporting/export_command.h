#pragma once

#include <QString>
#include <optional>
#include <string>
#include <vector>

#include "figure/handout/handout_options.h"
#include "io/figure_call.h"
#include "trace/source.h"

// The file names and the command lines that reproduce what the export dialogs show.

namespace bankscope {

QString withoutEnding(const QString& path);

/// Returns the script's path without its extension, for naming a file beside it, or nothing if the script has no file.
std::optional<QString> stemBeside(const SourceFile& script);

/// Suggests a path for the figure, without an extension. It is beside the script, and never that of the picture that
/// the script came out of.
QString firstPathFor(const SourceFile& script);

/// Returns the path with the format's extension, adding or replacing one if need be.
std::string figurePathAt(const QString& path, Format format);

/// Where the measurements of a figure at this path go.
std::string measurementsPathAt(const QString& path);

/// Returns the arguments that follow `bankscope`. They name the script's file if it holds exactly this text, and
/// otherwise contain the text itself. `compilerFlags` are added for a figure of machine code.
std::vector<std::string> renderArguments(const io::FigureCall& call, const FigureSource& source,
                                         const std::vector<std::string>& compilerFlags = {});

/// The same for a handout. It has the standard questions if `source` is null.
std::vector<std::string> handoutArguments(const HandoutOptions& options, const std::string& sheets,
                                          const std::string& key, const FigureSource* source);

/// Quotes the words for bash and zsh. Any POSIX shell reads the result too, unless a word has a carriage return or is
/// not UTF-8.
std::string shellLine(const std::vector<std::string>& words);

}  // namespace bankscope
